"""Pageview level and trend, from daily counts or window totals, one method of counting at a time."""

import numpy as np
import pandas as pd

from marquee.amounts import say_count
from marquee.features.group import FeatureGroup, Film, has
from marquee.features.known import Known
from marquee.frames import DAY

WINDOW = 28
_WINDOW_ENDS_BY = 7 * DAY
"""The level is read at least this long before release, as window totals are; `views_surge` has the last week."""
_OLDEST = 45 * DAY
_WITH_BOTS = ("wikipredict", "pagecounts-raw")
_COLLAPSE = np.log(10)


def _build(films: pd.DataFrame, known: Known) -> pd.DataFrame:
    """`views_level` is the log of daily views in a window that ends `views_gap` days before release."""
    # Views answer to the date that was advertised, even in a forecast for another.
    asked = films[["language", "article", "as_of"]].assign(release_date=films["views_due"]).dropna()
    found = pd.concat([_from_days(asked, known), _from_windows(asked, known)])
    found = found[found["end"] >= found["as_of"] - _OLDEST].dropna(subset="now")
    found = (
        found.sort_values(["end", "before", "method"], ascending=False)
        .drop_duplicates("row")
        .set_index("row")
    )
    # A rename empties one title and fills another: only the higher of two such windows is a real count.
    renamed = (found["now"] - found["before"]).abs() > _COLLAPSE
    features = {
        "views_level": found["now"].mask(renamed, np.fmax(found["now"], found["before"])),
        "views_trend": (found["now"] - found["before"]).mask(renamed),
        "views_surge": (found["latest"] - found["now"]).mask(renamed),
        "views_gap": (found["release_date"] - found["end"]) / DAY,
        "views_with_bots": found["method"].isin(_WITH_BOTS).astype(float),
        "views_date": found["through"],
    }
    return pd.DataFrame(features, films.index)


def _from_days(asked: pd.DataFrame, known: Known) -> pd.DataFrame:
    rows = known.daily_series(asked)
    rows["end"] = np.minimum(rows["through"], rows["release_date"] - _WINDOW_ENDS_BY)
    for name, last, days in [
        ("now", rows["end"], WINDOW),
        ("before", rows["end"] - WINDOW * DAY, WINDOW),
        ("latest", rows["through"], 7),
    ]:
        span = known.views_over(rows, last, days)
        rows[name] = np.log1p(span["views"] / span["counted"].where(span["counted"] >= days / 2))
    return rows


def _from_windows(asked: pd.DataFrame, known: Known) -> pd.DataFrame:
    rows = known.view_windows(asked)
    rows = rows.assign(end=rows["date"], through=rows["date"], now=np.log1p(rows["views"] / rows["days"]))
    return rows.assign(before=rows.groupby(["row", "method"])["now"].shift())


def _reason(film: Film) -> str | None:
    if not has(film, "views_level"):
        return None
    trend = f", {np.expm1(film['views_trend']):+.0%} on the month before" if has(film, "views_trend") else ""
    return f"{say_count(np.expm1(film['views_level']))} Wikipedia views a day{trend}"


GROUP = FeatureGroup(
    "pageviews",
    columns={
        "views_level": "Log of daily views in the latest 28-day window",
        "views_trend": "Less that of the window before",
        "views_surge": "Log of the last week's daily views, less the level",
        "views_gap": "Days from the window's end to the release",
        "views_with_bots": "Whether the counts are of the old kind, which includes bots",
    },
    inputs=("article",),
    build=_build,
    reason=_reason,
)
