"""The dumps in the input folder, together with those downloaded earlier, as tables."""

import logging
from functools import partial
from pathlib import Path

import pandas as pd

from marquee.errors import InputError
from marquee.sources.dumps.days import whole_days
from marquee.sources.dumps.names import period_of
from marquee.sources.dumps.scan import scan_file
from marquee.sources.dumps.scan_cache import ScanCache
from marquee.sources.dumps.target_titles import titles_of
from marquee.sources.dumps.workers import Workers
from marquee.sources.files.intake import Intake
from marquee.sources.formats.files import file_state
from marquee.tables.dumps import DUMP_FILES

log = logging.getLogger("marquee")


def read_dumps(
    intake: Intake, cache: Path, target_titles: pd.DataFrame, workers: Workers
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The views, and the files. Only files that are new, changed or lacking a target title are read."""
    scan_cache = ScanCache(cache, titles_of(target_titles))
    scans, states, tasks, uncounted = {}, {}, {}, {}
    for source, path in intake.files().items():
        period, state = period_of(path.name), file_state(path)
        states[source] = f"{state.st_size} {state.st_mtime_ns}"
        if period is None:
            uncounted[source] = "not a dump"
        elif scan := scan_cache.find(source, states[source]):
            scans[source] = scan
        else:
            tasks[source] = partial(scan_file, path, period.kind, scan_cache.titles)
    for source, counts in workers.scan(tasks):
        if not isinstance(counts, InputError):
            scans[source] = scan_cache.keep(source, counts, states[source])
        elif scan := scan_cache.last(source):
            scans[source] = scan
            intake.refuse(source, counts, kept=True)
        else:
            uncounted[source] = "damaged"
            intake.refuse(source, counts, kept=False)

    views, files = whole_days(
        [*(scans[source] for source in sorted(scans)), *scan_cache.downloads()], scan_cache, target_titles
    )
    files = DUMP_FILES.concat([files, pd.DataFrame(sorted(uncounted.items()), columns=["source", "status"])])
    _mention_losses(files)
    return views, files


def _mention_losses(files: pd.DataFrame) -> None:
    partial_days = files[files["status"] == "partial day"].drop_duplicates(["method", "date"])
    losses = {
        "malformed lines skipped": files["malformed_lines"].sum(),
        "days left out for lack of some of their 24 hours": len(partial_days),
        "files not named like a dump of an hour or of a day's users": (files["status"] == "not a dump").sum(),
        "downloads not scanned for every title known now": (files["unscanned_titles"] > 0).sum(),
    }
    if reasons := [f"{loss}: {count:,.0f}" for loss, count in losses.items() if count]:
        log.warning("In the dumps, %s. See `marquee show dump_files`.", "; ".join(reasons))
