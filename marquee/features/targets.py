"""What is forecast: the opening, a later weekend, or the final total.

A target gives its outcomes in one shape, so that features, training, ranges, the backtest and the scorecard are
written once for all of them.
"""

from dataclasses import dataclass
from typing import Protocol

import pandas as pd

from marquee.catalog.grosses import WEEKEND, latest_revisions, usually_known_on
from marquee.frames import DAY, look_up

_WEEK = 7 * DAY
_OFF_THE_CHARTS = 4 * _WEEK
"""A run has ended once the market's charts have gone on this long without it."""


class Target(Protocol):
    def outcomes(self, releases: pd.DataFrame, grosses: pd.DataFrame, markets: pd.DataFrame) -> pd.DataFrame:
        """The releases whose outcome is in: its `actual` as settled, and the day that this was `known_on`.

        Horizons count back from `starts`, and `theaters` is the count on that day's weekend.
        """


@dataclass(frozen=True)
class Weekend:
    """Week 1 is the opening, which starts on the day of release."""

    week: int

    def outcomes(self, releases: pd.DataFrame, grosses: pd.DataFrame, markets: pd.DataFrame) -> pd.DataFrame:
        weekends = releases["weekend"] + (self.week - 1) * _WEEK
        figures = _settled_weekends(grosses).set_index(["release_id", "date"])
        found = figures.reindex(pd.MultiIndex.from_arrays([releases["release_id"], weekends])).set_axis(
            releases.index
        )
        due = usually_known_on(weekends, releases["market"], markets)
        rows = releases.assign(known_on=due.mask(found["known_on"] > due, found["known_on"]))
        if self.week == 1:
            rows = rows.assign(
                actual=rows["opening_gross"], theaters=rows["opening_theaters"], starts=rows["release_date"]
            )
        else:
            actual = found["gross"].where(found["unit"] == rows["unit"])
            rows = rows.assign(actual=actual, theaters=found["theaters"], starts=weekends)
        return rows.dropna(subset=["actual", "starts"])


@dataclass(frozen=True)
class FinalTotal:
    """The last running total of a run that has ended. One that has not is no outcome yet."""

    def outcomes(self, releases: pd.DataFrame, grosses: pd.DataFrame, markets: pd.DataFrame) -> pd.DataFrame:
        charts = _settled_weekends(grosses)
        last = charts.sort_values("date").drop_duplicates("release_id", keep="last").set_index("release_id")
        last = last.reindex(releases["release_id"]).set_axis(releases.index)
        over = last["date"] + _OFF_THE_CHARTS
        has_ended = over <= look_up(releases["market"], charts.groupby("market")["date"].max())
        due = usually_known_on(over, releases["market"], markets)
        rows = releases.assign(
            actual=last["to_date"].where(has_ended & (last["unit"] == releases["unit"])),
            theaters=releases["opening_theaters"],
            starts=releases["release_date"],
            known_on=due.mask(last["known_on"] > due, last["known_on"]),
        )
        return rows.dropna(subset=["actual", "starts"])


OPENING = Weekend(1)


def _settled_weekends(grosses: pd.DataFrame) -> pd.DataFrame:
    return latest_revisions(grosses[grosses["period"] == WEEKEND])
