"""Adding scans up to whole days: each hour once, former titles included, and no partial day."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from datetime import date

import numpy as np
import pandas as pd

from marquee.sources.dumps.names import Period
from marquee.sources.dumps.scan_cache import Scan, ScanCache
from marquee.sources.dumps.target_titles import NEAR_YEARS, near_release
from marquee.tables.dumps import DUMP_FILES, DUMP_PAGEVIEWS

MAX_ROWS = 2_000_000
"""Past this, the table keeps only films near their release: a year of every film takes 1.4 GB to build."""
log = logging.getLogger("marquee")


def whole_days(
    scans: Sequence[Scan], scan_cache: ScanCache, target_titles: pd.DataFrame
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The views, and a row for each scan. Of two scans of one period, the first is counted."""
    grouped = target_titles.groupby(["language", "article"])
    article_of, articles = grouped.ngroup().to_numpy(np.int64), grouped.size().index.to_frame(index=False)
    language_of = articles["language"].factorize()[0]
    by_day: dict[tuple[str, date], list[Scan]] = defaultdict(list)
    for scan in scans:
        by_day[scan.period.method, scan.period.day].append(scan)

    years = target_titles["year"].to_numpy()
    narrow = len(by_day) * len(articles) > MAX_ROWS
    if narrow:
        log.info("There are many dumps, so a day keeps only the films within %d years of it.", NEAR_YEARS)

    days, files = [], []
    seen: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(len(articles), bool))
    for (method, day), of_day in sorted(by_day.items()):
        counted = {scan.period: scan for scan in reversed(of_day)}
        kind = of_day[0].period.kind
        whole = len(counted) == kind.files_a_day
        title_views, near = np.zeros(len(target_titles)), near_release(years, day)
        for scan in of_day:
            views = scan_cache.views(scan)
            files.append(_file_row(scan, views, near, _status(scan, counted, whole)))
            if counted[scan.period] is scan:
                title_views += views
        if not whole:
            continue
        if narrow:
            title_views[~near] = np.nan
        views = np.bincount(article_of, np.nan_to_num(title_views), len(articles))
        seen[method] |= views > 0
        # Absence from a whole day is a true zero, unless the article may not exist yet, was not looked
        # for, or the day lacks its wiki altogether.
        looked_for = np.bincount(article_of, ~np.isnan(title_views), len(articles)) > 0
        known = seen[method] & looked_for & (np.bincount(language_of, views) > 0)[language_of]
        source = of_day[0].source if kind.files_a_day == 1 else f"{kind.folder} dumps"
        days.append(
            articles[known].assign(
                date=pd.Timestamp(day), days=1, views=views[known], method=method, source=source
            )
        )
    return DUMP_PAGEVIEWS.concat(days), DUMP_FILES.conform(pd.DataFrame(files))


def _status(scan: Scan, counted: dict[Period, Scan], whole: bool) -> str:
    if counted[scan.period] is not scan:
        return "duplicate"
    return "counted" if whole else "partial day"


def _file_row(scan: Scan, views: np.ndarray, near: np.ndarray, status: str) -> dict[str, object]:
    period = scan.period
    return {
        "source": scan.source,
        "method": period.method,
        "date": period.day,
        "hour": period.start.hour if period.kind.files_a_day > 1 else None,
        "status": status,
        "lines": scan.lines,
        "malformed_lines": scan.malformed,
        "film_views": np.nansum(views),
        "unscanned_titles": np.isnan(views[near]).sum(),
    }
