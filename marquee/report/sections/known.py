"""The as-of rule for the page: which results had come in by the report's day."""

from collections.abc import Collection
from datetime import date
from typing import Any

import pandas as pd

from marquee.catalog.grosses import usually_known_on
from marquee.catalog.run_segments import weekend_of
from marquee.features.chart_age import are_old
from marquee.features.history import History
from marquee.frames import DAY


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


def old_charts(history: History, day: date, shown: Collection[str]) -> list[dict[Any, Any]]:
    """Each `market` whose last chart came well before the day: of those shown, or of all if none is."""
    charts = history.charts.levels
    charts = charts[charts["known_on"] <= pd.Timestamp(day)]
    ends = charts.groupby("market", as_index=False).agg(charts_date=("known_on", "max"))
    ends = ends[are_old(ends["charts_date"], pd.Timestamp(day)) & (ends["market"].isin(shown) | (not shown))]
    last_days = ends["charts_date"] - DAY
    return ends.assign(last_day=last_days, age=(pd.Timestamp(day) - last_days).dt.days).to_dict("records")
