"""The dumps in the input folder, together with those downloaded earlier, as tables."""

import logging
from functools import partial
from pathlib import Path

import pandas as pd

from marquee.errors import InputError
from marquee.sources.dumps.days import whole_days
from marquee.sources.dumps.kept import KeptScans
from marquee.sources.dumps.names import period_of
from marquee.sources.dumps.scan import scan_file
from marquee.sources.dumps.wanted import titles_of
from marquee.sources.dumps.workers import Workers
from marquee.sources.intake import Intake
from marquee.tables.dumps import DUMP_FILES

log = logging.getLogger("marquee")


def read_dumps(
    intake: Intake, cache: Path, wanted: pd.DataFrame, workers: Workers
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The views, and the files. Only files that are new, changed or lacking a wanted title are read."""
    kept = KeptScans(cache, titles_of(wanted))
    scans, states, tasks, uncounted = {}, {}, {}, {}
    for source, path in intake.files().items():
        period, state = period_of(path.name), path.stat()
        states[source] = f"{state.st_size} {state.st_mtime_ns}"
        if period is None:
            uncounted[source] = "not a dump"
        elif scan := kept.find(source, states[source]):
            scans[source] = scan
        else:
            tasks[source] = partial(scan_file, path, period.kind, kept.titles)
    for source, counts in workers.scan(tasks):
        if not isinstance(counts, InputError):
            scans[source] = kept.keep(source, counts, states[source])
        elif scan := kept.last(source):
            scans[source] = scan
            intake.refuse(source, counts, kept=True)
        else:
            uncounted[source] = "damaged"
            intake.refuse(source, counts, kept=False)

    views, files = whole_days([*(scans[source] for source in sorted(scans)), *kept.downloads()], kept, wanted)
    files = DUMP_FILES.concat([files, pd.DataFrame(sorted(uncounted.items()), columns=["source", "status"])])
    _mention_losses(files)
    return views, files


def _mention_losses(files: pd.DataFrame) -> None:
    partial_days = files[files["status"] == "partial day"].drop_duplicates(["method", "date"])
    losses = {
        "malformed lines skipped": files["malformed_lines"].sum(),
        "days left out for lack of some of their 24 hours": len(partial_days),
        "files not named like a dump of an hour or of a day's users": (files["status"] == "not a dump").sum(),
        "downloads not scanned for every title wanted now": (files["unscanned_titles"] > 0).sum(),
    }
    if told := [f"{loss}: {count:,.0f}" for loss, count in losses.items() if count]:
        log.warning("In the dumps, %s. See `marquee show dump_files`.", "; ".join(told))
