"""What was known of runs on a day: the gate between the charts and a run's features."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
import pandas as pd

from marquee.catalog.run_segments import weekend_of
from marquee.features.charts import Charts
from marquee.features.daily_views import day_numbers
from marquee.features.takings import Figures
from marquee.frames import DAY, WEEK, latest_by, places_in

LEADERS = 12
MOST_WEEKS_AHEAD = 9
"""How far past its coming weekend a run is followed."""
_CHART = ["market", "weekend", "as_of"]
Measure = Callable[["KnownRuns"], np.ndarray]


class KnownRuns:
    """Get one from `History.runs_as_of`. Each row is a `release_id` and its coming `weekend`, seen on `as_of`.

    Days are counted from the weekend's first, so -2 is the Wednesday before a Friday.
    """

    def __init__(self, charts: Charts, rows: pd.DataFrame, openers: pd.DataFrame | None = None) -> None:
        self._charts, self.rows, self.openers = charts, rows, openers
        self._runs = (
            rows["run"].to_numpy() if "run" in rows else places_in(rows["release_id"], charts.runs.index)
        )
        self._weekends, self._as_of = day_numbers(rows["weekend"]), day_numbers(rows["as_of"])
        self._found: dict[tuple[bool, int], Figures] = {}
        self.markets = charts.markets
        self._markets_at = places_in(rows["market"], self.markets["market"])

    def weekend(self, weeks: int) -> Figures:
        """-1 is the last weekend. 0 is the coming one, of which an estimate may be out."""
        return self._figures(False, 7 * weeks)

    def day(self, days: int) -> Figures:
        return self._figures(True, days)

    def rule(self, name: str) -> pd.Series:
        """A column of the markets table, for each row."""
        return self.markets[name].iloc[self._markets_at].set_axis(self.rows.index)

    def last_to_date(self) -> np.ndarray:
        """The running total after the last weekend, by its chart or else its last day's."""
        last, total = self.weekend(-1), self.weekend(-1).to_date
        for length in self.rule("weekend_days").unique():
            by_days = np.where(self.rule("weekend_days") == length, self.day(length - 8).to_date, np.nan)
            total = np.where(np.isnan(total), by_days, total)
        return np.where(total >= 0.9 * last.gross, np.fmax(total, last.gross), np.nan)

    @cached_property
    def levels(self) -> pd.DataFrame:
        """The market's, by its last whole chart; `weekend` is that chart's."""
        return latest_by(self.rows["market"], self.rows["as_of"], self._charts.levels, "known_on")

    def among_leaders(self, measure: Measure, summary: str = "median") -> np.ndarray:
        """For each row, the measure's median or sum over the top of its market's last chart."""
        theirs = self._by_chart(measure)
        counts = (~np.isnan(theirs)).sum(axis=1)
        if summary == "sum":
            return np.where(counts > 0, np.nansum(theirs, axis=1), np.nan)[self._charts_of_rows]
        middle = np.take_along_axis(
            np.sort(theirs), np.column_stack([(counts - 1) // 2, counts // 2]), axis=1
        )
        return middle.mean(axis=1)[self._charts_of_rows]

    def place_among_leaders(self, measure: Measure) -> np.ndarray:
        """1 for a row whose measure no leader's passes."""
        theirs, ours = self._by_chart(measure), measure(self)
        return np.where(
            np.isnan(ours), np.nan, 1 + (theirs[self._charts_of_rows] > ours[:, None]).sum(axis=1)
        )

    def _by_chart(self, measure: Measure) -> np.ndarray:
        """A row for each chart, with its leaders' measures."""
        leaders = self._leaders.rows
        theirs = np.full((self._charts_of_rows.max(initial=0) + 1, LEADERS), np.nan)
        theirs[leaders["chart"].to_numpy(), leaders["place"].to_numpy()] = measure(self._leaders)
        return theirs

    @cached_property
    def _charts_of_rows(self) -> np.ndarray:
        return self.rows.groupby(_CHART, sort=False).ngroup().to_numpy()

    @cached_property
    def _leaders(self) -> KnownRuns:
        asked = self.rows[_CHART].assign(chart=self._charts_of_rows).drop_duplicates("chart")
        rows = self._charts.weekends.listed(asked, [-7])
        rows = rows.assign(gross=KnownRuns(self._charts, rows).weekend(-1).gross).dropna(subset="gross")
        rows = rows.sort_values("gross", ascending=False, kind="stable").groupby("chart").head(LEADERS)
        return KnownRuns(
            self._charts, rows.assign(place=rows.groupby("chart").cumcount()).sort_values(["weekend", "run"])
        )

    def _figures(self, daily: bool, days: int) -> Figures:
        if (daily, days) not in self._found:
            takings = self._charts.days if daily else self._charts.weekends
            self._found[daily, days] = takings.on(self._runs, self._weekends + days, self._as_of)
        return self._found[daily, days]


def runs_in_play(charts: Charts, asked: pd.DataFrame) -> pd.DataFrame:
    """For each `market` and `as_of`, the runs on its last chart or seen since, each with its coming `weekend`.

    That is the one after the last whose takings are in, so it may be past if the charts are late.
    """
    asked = asked[["market", "as_of"]].drop_duplicates(ignore_index=True)
    if asked.empty:
        dates = dict.fromkeys(["weekend", "first_weekend"], asked["as_of"])
        return asked.assign(**dates, **charts.runs.iloc[:0].reset_index().drop(columns="weekend"))
    current = weekend_of(asked["as_of"], asked["market"], charts.markets)
    last_chart = latest_by(asked["market"], asked["as_of"], charts.levels, "known_on")["weekend"]
    asked = asked.assign(current=current, last_chart=last_chart)
    asked = asked.merge(pd.DataFrame({"back": range(MOST_WEEKS_AHEAD + 1)}), how="cross")
    asked = asked.assign(weekend=asked["current"] - asked["back"] * WEEK).query("weekend > last_chart")[
        _CHART
    ]

    days = range(int(charts.markets["weekend_days"].min()) - 7, int(charts.markets["weekend_days"].max()) - 1)
    listed = [charts.weekends.listed(asked, [-7, 0]), charts.days.listed(asked, days)]
    rows = pd.concat(listed).drop_duplicates().sort_values(["as_of", "weekend", "run"], ignore_index=True)
    runs = charts.runs.iloc[rows["run"]].reset_index().rename(columns={"weekend": "first_weekend"})
    rows = pd.concat([rows, runs], axis=1)
    known = KnownRuns(charts, rows)
    is_seen = ~np.isnan(known.weekend(-1).gross) | ~np.isnan(known.weekend(0).gross)
    opens = ((rows["release_date"] - rows["weekend"]) / DAY).to_numpy()
    is_new = (rows["is_opening_run"] & (rows["first_weekend"] == rows["weekend"])).to_numpy()
    for day in days:
        # Previews do not count, and a weekday alone is more often a one-night event.
        is_seen |= ~np.isnan(known.day(day).gross) & (day >= opens) & (is_new | (day >= 0))
    return rows[is_seen].drop_duplicates(["run", "as_of"], keep="last", ignore_index=True).drop(columns="run")
