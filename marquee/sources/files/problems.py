"""What the readers could not use: as one table, in words, and by the forecasts that it bears on."""

from collections.abc import Iterable

import pandas as pd

from marquee.sources.files import inputs
from marquee.sources.files.intake import KEPT, NOT_READ, SET_ASIDE, SKIPPED
from marquee.sources.formats.files import source_name
from marquee.storage.home import Settings
from marquee.storage.stamped_file import Stamp
from marquee.tables.raw import INPUT_PROBLEMS

_MOST_SAID = 50
_MOST_UNREAD_SAID = 10
_OUTCOMES = {
    SET_ASIDE: "The file is set aside.",
    KEPT: "What it last said stands in.",
    SKIPPED: "The line is skipped.",
    NOT_READ: "It is not read.",
}


def gather_problems(settings: Settings, stamps: Iterable[Stamp]) -> pd.DataFrame:
    """Those that the readers noted in their tables' stamps, and the files that no reader takes."""
    unread = [
        {
            "file": source_name(path, settings.data),
            "problem": "nothing reads it. Check its name and folder against docs/data.md.",
            "outcome": NOT_READ,
            "refused": False,
        }
        for path in inputs.unread_files(settings)
    ]
    noted = [problem for stamp in stamps for problem in stamp.input_problems]
    return INPUT_PROBLEMS.pad(pd.DataFrame([*noted, *unread])).sort_values(
        ["file", "line"], ignore_index=True
    )


def problems_in_words(problems: pd.DataFrame) -> list[str]:
    """A line for each, with the file, the line, the fix and what was done."""
    unread, noted = problems.loc[problems["input"].isna(), "file"], problems.dropna(subset="input")
    said = [
        f"{row.file}{f', line {row.line:.0f}' if pd.notna(row.line) else ''}: {row.problem} {_OUTCOMES[row.outcome]}"
        for row in noted.head(_MOST_SAID).itertuples()
    ]
    if len(noted) > _MOST_SAID:
        said.append(f"`marquee show input_problems` names {len(noted) - _MOST_SAID:,} more.")
    if len(unread):
        more = f" and {len(unread) - _MOST_UNREAD_SAID} more" if len(unread) > _MOST_UNREAD_SAID else ""
        names = ", ".join(unread.head(_MOST_UNREAD_SAID))
        said.append(f"Nothing reads {names}{more}. Check the name and folder against docs/data.md.")
    return said


def bearing_on_forecasts(problems: pd.DataFrame) -> pd.DataFrame:
    """The refusals that leave forecasts short of data: `market` and `title`, null for all, and the `reason`."""
    kinds = [kind.name for kind in inputs.ALL if kind.bears_on_forecasts]
    rows = problems[problems["refused"] & problems["input"].isin(kinds)]
    # A calendar's line that is dropped leaves its film out, and no other film short of anything.
    rows = rows[(rows["input"] != inputs.CALENDAR.name) | (rows["outcome"] != SKIPPED)]
    return rows[["market", "title"]].assign(reason=rows["file"] + " cannot be read whole.").drop_duplicates()
