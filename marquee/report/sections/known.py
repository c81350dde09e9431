"""The as-of rule for the page: which results had come in by the report's day."""

from datetime import date

import pandas as pd

from marquee.catalog.grosses import usually_known_on
from marquee.catalog.run_segments import weekend_of


def opened_by(
    rows: pd.DataFrame, day: date, markets: pd.DataFrame, column: str = "release_date"
) -> pd.Series:
    """Whether each row's opening weekend was over by the day."""
    weekends = weekend_of(rows[column], rows["market"], markets)
    return usually_known_on(weekends, rows["market"], markets) <= pd.Timestamp(day)


def releases_by(releases: pd.DataFrame, day: date, markets: pd.DataFrame) -> pd.DataFrame:
    """The releases whose figures were known. One without a date counts once its year is over."""
    undated = releases["release_date"].isna() & (releases["year"] < day.year)
    return releases[opened_by(releases, day, markets) | undated]
