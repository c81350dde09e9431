"""Past runs as they were seen at each stage of a week, beside what came: for training and for the backtest."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from marquee.features.history import HISTORY_TABLES, History
from marquee.features.known_runs import MOST_WEEKS_AHEAD
from marquee.features.market_level import CLOSED_BELOW, is_wide
from marquee.features.runs.build import DAYS, RUN_GROUPS, build_run_features
from marquee.features.runs.film import TRAITS
from marquee.features.runs.openers import GENRE_FLAGS
from marquee.features.table import FEATURES
from marquee.features.targets import final_totals, in_hindsight, total_outcomes, weekend_outcomes
from marquee.frames import DAY, WEEK, has_rows, look_up
from marquee.storage.digests import digest
from marquee.storage.store import Store
from marquee.tables.catalog import SIGNALS
from marquee.tables.forecasts import BACKTEST

MONDAY, THURSDAY, UNCOUNTED, FRIDAY, SATURDAY = (
    "monday",
    "thursday",
    "thursday_no_counts",
    "friday",
    "saturday",
)
UNOPENED, MIDWEEK = "unopened", "midweek"
"""Only for training: films on the eve of their release, and on each day between it and their first weekend."""
STAGES = (MONDAY, THURSDAY, UNCOUNTED, FRIDAY, SATURDAY, MIDWEEK, UNOPENED)
PAST_RUNS_TABLES = (*HISTORY_TABLES, FEATURES, BACKTEST, SIGNALS)
_WEEKS_AHEAD = (1, 1, 1, 2, 2, 3, 4, 5, 6, 7, MOST_WEEKS_AHEAD)
_FADE = 0.25
"""What a film that has left the charts is taken to keep, each week, of its last figure."""
_LEADING_PLACES, _LEADING_OPENING_SIZE = 15, -5.5
_LOTS, _SMALL_RUNS_DRAWN, _SMALL_OPENINGS_DRAWN = 960, 48, 240
"""Each weekend of a run has a lot, by which the same few small films are always drawn."""
_MOST_DRAWN, _CHART_ROWS_AT_ONCE = 50, 40_000
"""Of a day, and in a batch. These bound the memory."""
_OPENERS_BY = {MONDAY: (7, False), THURSDAY: (1, True), UNCOUNTED: (1, False)}
"""The backtest's forecasts that stand for a weekend's new films: days ahead, and whether with a count."""


def expected_openings(forecasts: pd.DataFrame) -> pd.Series:
    """What a new film takes from its rivals. One that may open wide counts by that chance."""
    chance = forecasts["chance_wide"]
    return (chance * forecasts["if_wide"]).where((chance > 0) & (chance < 1), forecasts["forecast"])


def _is_drawn(runs: pd.DataFrame) -> pd.Series:
    is_new = runs["weekend"] == runs["first_weekend"]
    drawn = runs[runs["leads"] | (runs["lot"] < np.where(is_new, _SMALL_OPENINGS_DRAWN, _SMALL_RUNS_DRAWN))]
    first = drawn.sort_values(["leads", "lot"], ascending=[False, True]).groupby("as_of").head(_MOST_DRAWN)
    return pd.Series(runs.index.isin(first.index), runs.index)


@dataclass
class PastRuns:
    history: History
    features: pd.DataFrame
    """The features table's rows of the eve, with `TRAITS`."""
    openings: pd.DataFrame
    """The backtest's forecasts of openings, 1 and 7 days ahead."""
    previews: pd.DataFrame
    """`market`, `release_id`, `value` and `known_on`."""

    @classmethod
    def read(cls, store: Store) -> PastRuns:
        named = ["market", "release_id", "release_date"]
        forecasts = [
            "title",
            "days_ahead",
            "theaters_known",
            "forecast",
            "low",
            "high",
            "chance_wide",
            "if_wide",
        ]
        return cls(
            History.read(store),
            store.read(FEATURES, [*named, *TRAITS], {"days_ahead": [1]}),
            store.read(BACKTEST, [*named, *forecasts], {"days_ahead": [1, 7]}),
            store.read(
                SIGNALS, ["market", "release_id", "value", "known_on"], {"signal": ["previews"]}
            ).dropna(),
        )

    def weekends(self, market: str) -> pd.Series:
        rows = self.history.charts.weekend_rows
        return rows.loc[rows["market"] == market, "date"].drop_duplicates().sort_values(ignore_index=True)

    def batches(self, market: str, weekends: pd.Series) -> list[pd.Series]:
        rows = self.history.charts.weekend_rows
        sizes = rows.loc[rows["market"] == market, "date"].value_counts().reindex(weekends).to_numpy()
        return [each for _, each in weekends.groupby(sizes.cumsum() // _CHART_ROWS_AT_ONCE)] or [weekends]

    def stages(self, market: str) -> list[str]:
        """Those that its charts can show: a list of openings has no holdovers, and a weekend chart no days."""
        weekends, days = self.history.charts.weekend_rows, self.history.charts.day_rows
        runs = weekends.loc[weekends["market"] == market, ["release_id", "date"]].drop_duplicates()
        has_holdovers, has_days = runs["release_id"].duplicated().any(), (days["market"] == market).any()
        shown = {
            MONDAY: has_holdovers,
            THURSDAY: has_holdovers,
            UNCOUNTED: has_holdovers,
            FRIDAY: has_days,
            SATURDAY: has_days,
            MIDWEEK: has_days,
        }
        return [stage for stage in STAGES if shown.get(stage, True)]

    def digests(self, market: str, days: Sequence[pd.Timestamp]) -> list[str]:
        """For each day, of what the examples between it and the day before are made from."""
        charts, spans = self.history.charts, pd.DatetimeIndex(days)
        dated = [
            (charts.weekend_rows, "date"),
            (charts.day_rows, "date"),
            (self.history.releases[["market", "release_id", "release_date", "total_gross"]], "release_date"),
            (self.history.other_runs, "release_date"),
            (self.features, "release_date"),
            (self.openings, "release_date"),
            (self.previews, "known_on"),
        ]
        parts = []
        for table, name in dated:
            rows = table[table["market"] == market]
            hashes = pd.util.hash_pandas_object(rows, index=False)
            parts.append(
                hashes.groupby(spans.searchsorted(rows[name])).sum().reindex(range(len(days)), fill_value=0)
            )
        rules = self.history.markets.query("market == @market").to_numpy().tolist()
        return [digest(rules, each) for each in zip(*parts, strict=True)]

    def examples(self, market: str, weekends: pd.Series, stage: str) -> pd.DataFrame:
        """To learn from, oldest first: the leading runs and a few of the rest, while cinemas were open."""
        parts = [self._examples(market, each, stage) for each in self.batches(market, weekends)]
        return pd.concat(parts, ignore_index=True)

    def to_score(self, market: str, weekends: pd.Series, stage: str) -> pd.DataFrame:
        """The runs of openings that led the chart, were new, or were wide."""

        def is_scored(runs: pd.DataFrame) -> pd.Series:
            is_wide_now = is_wide(runs["actual_theaters"], runs["market"], self.history.markets) == 1
            return runs["is_opening_run"] & (
                runs["leads"] | is_wide_now | (runs["weekend"] == runs["first_weekend"])
            )

        return self._seen(market, weekends, stage, is_scored)

    def _examples(self, market: str, weekends: pd.Series, stage: str) -> pd.DataFrame:
        rows = self._with_later_outcomes(self._seen(market, weekends, stage, _is_drawn))
        rows = rows[~(rows["market_lately"] < CLOSED_BELOW)].drop(columns=["title", "largest_opener"])
        small = [name for group in RUN_GROUPS.values() for name in group.columns]
        features = pd.DataFrame(rows[small].to_numpy(np.float32), rows.index, small)
        rows = pd.concat([rows.drop(columns=small).copy(), features], axis=1)  # the copy joins pandas' blocks
        return rows.sort_values("weekend", kind="stable", ignore_index=True)

    def _seen(
        self, market: str, weekends: pd.Series, stage: str, is_kept: Callable[[pd.DataFrame], pd.Series]
    ) -> pd.DataFrame:
        """The runs before those weekends, with their features and outcomes."""
        length = self.history.markets.set_index("market").loc[market, "weekend_days"]
        days = {MONDAY: length - 7, FRIDAY: length - 2, SATURDAY: length - 1}.get(stage, -1)
        asked = pd.DataFrame({"market": market, "weekend": weekends, "as_of": weekends + days * DAY})
        runs = (
            self._unopened(asked)
            if stage in (UNOPENED, MIDWEEK)
            else self.history.in_play(asked).merge(asked)
        )
        if stage == MIDWEEK:
            runs = runs.merge(pd.DataFrame({"days": range(2, 7)}), how="cross")
            runs["as_of"] += runs.pop("days") * DAY
            runs = runs[runs["as_of"] <= runs["weekend"]].reset_index(drop=True)
        runs = runs.join(weekend_outcomes(runs, self.history))
        runs["theaters"] = runs["actual_theaters"] if stage in (THURSDAY, UNOPENED) else np.nan
        lots = pd.util.hash_pandas_object(runs[["release_id", "weekend"]], index=False) % _LOTS
        runs = runs.assign(leads=self._leads(runs, stage), lot=lots.astype(int))
        runs = runs[is_kept(runs)].reset_index(drop=True)
        runs = runs.join(self._traits, on="release_id").assign(previews=self._previews_by(runs), stage=stage)
        rows = build_run_features(runs, self.history, self._openers(asked, stage))
        return pd.concat([rows, total_outcomes(rows, self._totals)], axis=1)

    def _with_later_outcomes(self, runs: pd.DataFrame) -> pd.DataFrame:
        """What only training needs: the days, the weekdays, and one later weekend for each row."""
        settled = in_hindsight(runs, self.history)
        opens = (runs["release_date"] - runs["weekend"]) / DAY
        days = {f"actual_day_{day}": np.where(opens <= day, settled.day(day).gross, np.nan) for day in DAYS}
        after = in_hindsight(runs.assign(weekend=runs["weekend"] + WEEK), self.history).last_to_date()
        weekdays = (-opens).clip(upper=7 - runs["weekend_days"]).where(opens < 0)

        ahead = np.take(_WEEKS_AHEAD, (runs["lot"] + runs["lot"] // 24).to_numpy(), mode="wrap")
        later = runs[["market", "release_id"]].assign(weekend=runs["weekend"] + ahead * WEEK)
        outcomes, faded = weekend_outcomes(later, self.history), runs["actual"].to_numpy()
        for week in range(1, MOST_WEEKS_AHEAD + 1):
            gross = settled.weekend(week).gross
            faded = np.where(week > ahead, faded, np.where(np.isnan(gross), faded * _FADE, gross))
        was_charted = has_rows(
            later[["market", "weekend"]], self.history.charts.levels[["market", "weekend"]]
        )
        return runs.assign(
            **days,
            actual_weekday=(after - runs["last_to_date"] - runs["actual"]) / weekdays,
            weeks_ahead=ahead,
            actual_later=np.where(was_charted, faded, np.nan),
            actual_later_theaters=outcomes["actual_theaters"],
            later_known_on=outcomes["known_on"],
        )

    def _unopened(self, asked: pd.DataFrame) -> pd.DataFrame:
        runs = self.history.charts.runs.reset_index().query("is_opening_run")
        runs = runs[runs["release_id"].isin(self._traits.index)]
        rows = runs.merge(self.history.releases[["release_id", "market"]]).merge(asked.drop(columns="as_of"))
        return rows.assign(first_weekend=rows["weekend"], as_of=rows["release_date"] - DAY)

    def _leads(self, runs: pd.DataFrame, stage: str) -> pd.Series:
        known = self.history.runs_as_of(runs)
        if stage == MIDWEEK:
            best_day = np.fmax.reduce([known.day(day).gross for day in range(-4, 0)])
            return np.log(best_day) - known.levels["level"] > _LEADING_OPENING_SIZE - 1
        if stage == UNOPENED:  # by takings, since its count is one of the outcomes
            return np.log(runs["actual"]) - known.levels["level"] > _LEADING_OPENING_SIZE
        last = known.weekend(-1)
        place = pd.Series(last.gross, runs.index).groupby(runs["weekend"]).rank(ascending=False)
        theaters = np.fmax(last.theaters, np.fmax(known.day(0).theaters, runs["theaters"]))
        return (place <= _LEADING_PLACES) | (theaters >= known.rule("wide_theaters"))

    def _previews_by(self, runs: pd.DataFrame) -> pd.Series:
        asked = runs[["release_id", "as_of"]].reset_index(names="run").merge(self.previews, on="release_id")
        known = asked[asked["known_on"] <= asked["as_of"]].sort_values("known_on", kind="stable")
        return known.groupby("run")["value"].last().reindex(runs.index)

    def _openers(self, asked: pd.DataFrame, stage: str) -> pd.DataFrame:
        days_ahead, counted = _OPENERS_BY.get(stage, _OPENERS_BY[THURSDAY])
        rows = self.openings[self.openings["days_ahead"] == days_ahead]
        rows = rows[rows["theaters_known"] <= counted].sort_values("theaters_known")
        rows = rows.drop_duplicates("release_id", keep="last")
        rows = rows[["market", "release_id", "title"]].assign(
            expected=expected_openings(rows),
            weekend=look_up(rows["release_id"], self.history.charts.runs["weekend"]),
        )
        return rows.merge(asked).join(self._traits[GENRE_FLAGS], on="release_id")

    @cached_property
    def _traits(self) -> pd.DataFrame:
        return self.features.set_index("release_id")[TRAITS]

    @cached_property
    def _totals(self) -> pd.DataFrame:
        return final_totals(self.history)
