"""Cumulative pageviews on each day before release: the input of de Silva and Compton's regressions."""

import pandas as pd

from marquee.features.daily_views import DailyViews

DAYS = range(-60, 0)
_COUNTED_FROM = 500
"""Views count from this many days before release, as in the wikipredict pack."""


def cumulative_views(releases: pd.DataFrame, pageviews: pd.DataFrame) -> pd.DataFrame:
    """A row for each release (with `language`) and day that its article's daily counts reach."""
    views = DailyViews(pageviews)
    found = views.candidates(releases.dropna(subset=["article", "release_date", "opening_theaters"]))
    # Counts of much later years must not matter, or new ones would make every past year stale.
    found["last"] = views.last_day(found["series"], found["release_date"] + pd.Timedelta(days=365))
    found = found.dropna(subset="last")
    # The method that covers most of the last two months; the others are left out, not added.
    _, found["covered"] = views.over(found["series"], found["release_date"] - pd.Timedelta(days=1), len(DAYS))
    found = (
        found.sort_values("covered", ascending=False, kind="stable").drop_duplicates("row").sort_values("row")
    )
    rows = found.merge(pd.DataFrame({"day": DAYS}), how="cross")
    dates = rows["release_date"] + pd.to_timedelta(rows["day"], unit="D")
    rows["views"], counted = views.over(rows["series"], dates, rows["day"].to_numpy() + _COUNTED_FROM + 1)
    return rows[(dates <= rows["last"]) & (counted > 0)]
