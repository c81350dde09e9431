"""Every run's weekends and days, with all that came later. Features see them only through `KnownRuns`."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from marquee.catalog.grosses import latest_revisions, usually_known_on
from marquee.features.market_level import market_levels
from marquee.features.takings import Takings, laid_out
from marquee.frames import has_rows, look_up, rule_of
from marquee.storage.derived import Keep


@dataclass
class Charts:
    markets: pd.DataFrame
    market_units: pd.DataFrame
    runs: pd.DataFrame
    """By `release_id`: `title`, `release_date`, the first `weekend`, and whether it `is_opening_run`."""
    read_weekends: Callable[[], pd.DataFrame]
    read_days: Callable[[], pd.DataFrame]
    keep: Keep

    @cached_property
    def weekend_rows(self) -> pd.DataFrame:
        return self.read_weekends()

    @cached_property
    def day_rows(self) -> pd.DataFrame:
        return self.read_days()

    @cached_property
    def weekends(self) -> Takings:
        return Takings(
            self.keep(
                "weekend_takings", lambda: laid_out(self._in_usual_unit(self.weekend_rows), self.runs.index)
            )
        )

    @cached_property
    def days(self) -> Takings:
        return Takings(self.keep("day_takings", self._days))

    @property
    def levels(self) -> pd.DataFrame:
        """`market_levels`, of each whole chart as it first came, so that no later correction changes them."""
        return self.keep("chart_levels", self._levels)

    def market_totals(self, weekends: pd.Series) -> pd.DataFrame:
        """By `market`, `weekend` and `unit`, what each of those whole charts took in the end, and when it was known."""
        rows = self.whole_charts(weekends).query("not partial").groupby(["market", "weekend", "unit"])
        return rows.agg(actual=("gross", "sum"), known_on=("known_on", "max"))

    def whole_charts(self, weekends: pd.Series) -> pd.DataFrame:
        """The last word on each of their rows."""
        rows = self.weekend_rows[self.weekend_rows["date"].isin(weekends.unique())]
        rows = latest_revisions(rows).rename(columns={"date": "weekend"})
        return rows[has_rows(rows[["market", "weekend"]], self.levels[["market", "weekend"]])]

    def _days(self) -> pd.DataFrame:
        """Where a chart has no running total, its days are added up as they were first published."""
        rows = self._in_usual_unit(self.day_rows)
        firsts = rows["gross"].mask(rows.duplicated(["release_id", "date"]), 0)
        is_opening = look_up(rows["release_id"], self.runs["is_opening_run"].astype(float)) == 1
        sums = firsts.groupby(rows["release_id"]).cumsum().where(is_opening)
        return laid_out(rows.assign(to_date=rows["to_date"].fillna(sums)), self.runs.index)

    def _levels(self) -> pd.DataFrame:
        rows = self._in_usual_unit(self.weekend_rows).query("not partial")
        due = usually_known_on(rows["date"], rows["market"], self.markets)
        # Sunday's estimates are of the top films only.
        came = (
            rows["known_on"]
            .where(rows["known_on"] >= due)
            .groupby([rows["market"], rows["date"]])
            .transform("min")
        )
        rows = latest_revisions(rows.assign(came=came)[rows["known_on"] <= came])
        rows = rows.rename(columns={"date": "weekend"})
        days = rows[["market", "weekend", "came"]].drop_duplicates()
        days["known_on"] = usually_known_on(days["weekend"], days["market"], self.markets)
        levels = market_levels(self.market_units, rows, self.markets).merge(days, validate="one_to_one")
        levels["known_on"] = levels.pop("came")
        # A chart that came after a later one is not the last.
        levels = levels.sort_values(["known_on", "weekend"])
        return levels[levels["weekend"] == levels.groupby("market")["weekend"].cummax()]

    def _in_usual_unit(self, rows: pd.DataFrame) -> pd.DataFrame:
        return rows[rows["unit"] == rule_of(rows["market"], self.market_units, "unit")]
