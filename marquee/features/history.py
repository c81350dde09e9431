"""Everything that features are drawn from. `History.as_of` and `runs_as_of` are the only ways to it."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property, partial

import numpy as np
import pandas as pd

from marquee.catalog.grosses import ONE_DAY, WEEKEND, latest_revisions, usually_known_on
from marquee.catalog.merging import usual_units
from marquee.errors import MarqueeError
from marquee.features.charts import Charts
from marquee.features.facts import with_film_facts, with_names
from marquee.features.known import Known
from marquee.features.known_runs import KnownRuns, runs_in_play
from marquee.features.timeline import Timeline
from marquee.frames import has_rows
from marquee.storage.derived import Keep, in_home, in_memory, tables_state
from marquee.storage.store import Store
from marquee.tables import catalog, raw
from marquee.tables.schema import Table

KEPT_FROM = (raw.MARKETS, catalog.RELEASES, catalog.GROSSES, catalog.FILMS, catalog.OTHER_RUNS)
"""What `History.keep` holds rests on these alone."""
HISTORY_TABLES = (*KEPT_FROM, catalog.PAGEVIEWS, raw.OSCARS)
_DATED_BY = {
    catalog.GROSSES: "known_on",
    catalog.SIGNALS: "known_on",
    raw.OSCARS: "known_on",
    catalog.PAGEVIEWS: "date",
}
_SETTLED = -1
_FIGURE = ["release_id", "date"]


def read_grosses(store: Store, period: str = WEEKEND) -> pd.DataFrame:
    """One period at a time: three quarters of `grosses` are days, which only runs' features draw on."""
    columns = [name for name in catalog.GROSSES.names if name not in ("title", "year", "source")]
    return store.read(catalog.GROSSES, columns, {"period": [period]})


def facts_as_of(table: Table, rows: pd.DataFrame, day: date) -> pd.DataFrame:
    """The rows of a table of dated facts that stood on the day."""
    if table not in _DATED_BY:
        raise MarqueeError(f"Only {', '.join(each.name for each in _DATED_BY)} can be shown as of a day.")
    known = rows[rows[_DATED_BY[table]] <= pd.Timestamp(day)]
    return (latest_revisions(known) if table is catalog.GROSSES else known).reset_index(drop=True)


@dataclass
class History:
    """The catalog's tables, with all that came later. Titles, dates and credits count as announced ahead."""

    markets: pd.DataFrame
    market_units: pd.DataFrame
    releases: pd.DataFrame
    grosses: pd.DataFrame
    films: pd.DataFrame
    pageviews: pd.DataFrame
    oscars: pd.DataFrame
    other_runs: pd.DataFrame = field(default_factory=catalog.OTHER_RUNS.empty)
    keep: Keep = field(default_factory=in_memory, init=False)
    read_from: str = field(default="", init=False)
    """The state of the stored tables when they were read."""

    @staticmethod
    def read(store: Store) -> History:
        return _Stored(store)

    def as_of(self, day: date | pd.Series) -> Known:
        """What was known on a day, or on each film's own day, by the film's label.

        Where figures came late, days go together only as `each_as_of` batches them.
        """
        asked = day if isinstance(day, pd.Series) else pd.Timestamp(day)
        (revision,) = set(self._revision(pd.Series(asked))) or {_SETTLED}
        timeline = self._settled
        if revision != _SETTLED:
            timeline = replace(timeline, read=lambda: self._as_they_stood(revision), keep=in_memory())
        return Known(asked, timeline, self.pageviews, self.oscars)

    def each_as_of(self, films: pd.DataFrame) -> Iterator[tuple[pd.DataFrame, Known]]:
        """The films in as few batches as may be, each with what was known on its films' `as_of` days."""
        revisions = self._revision(films["as_of"])
        for rows in (rows for _, rows in films.groupby(revisions)) if revisions.nunique() > 1 else [films]:
            yield rows, self.as_of(rows["as_of"])

    def runs_as_of(self, rows: pd.DataFrame, openers: pd.DataFrame | None = None) -> KnownRuns:
        """What was known of each row's run on its `as_of`. `openers` are the new films' forecasts."""
        return KnownRuns(self.charts, rows, openers)

    def chart_as_of(self, asked: pd.DataFrame) -> pd.DataFrame:
        """For each `market` and `weekend`, each run's `gross` as it stood on `as_of`, and its `known_on`."""
        rows = self.charts.weekends.listed(asked[["market", "weekend", "as_of"]], [0])
        runs = self.charts.runs.iloc[rows["run"]].reset_index().rename(columns={"weekend": "first_weekend"})
        figures = self.runs_as_of(rows).weekend(0)
        known_on = pd.to_datetime(figures.known_on, unit="D")
        return (
            rows.drop(columns="run")
            .join(runs)
            .assign(gross=figures.gross, known_on=known_on)
            .dropna(subset="gross")
        )

    def in_play(self, asked: pd.DataFrame) -> pd.DataFrame:
        return runs_in_play(self.charts, asked)

    @cached_property
    def charts(self) -> Charts:
        named = ["release_id", "title", "release_date", "weekend"]
        runs = [
            self.releases[named].assign(is_opening_run=True),
            self.other_runs[named].assign(is_opening_run=False),
        ]
        return Charts(
            self.markets,
            self.market_units,
            pd.concat(runs).set_index("release_id"),
            lambda: self._weekends,
            self._days,
            self.keep,
        )

    def _revision(self, days: pd.Series) -> pd.Series:
        """Days share a number if the weekends before them had the same figures, late or corrected ones included."""
        if self._late.empty:
            return pd.Series(_SETTLED, days.index)
        due = usually_known_on(self._late["date"], self._late["market"], self.markets)
        came = self._late.groupby(_FIGURE)["known_on"].transform("max")
        at = days.to_numpy("datetime64[us]")
        awaited = np.searchsorted(np.sort(due), at, "right") - np.searchsorted(np.sort(came), at, "right")
        return pd.Series(
            np.where(awaited > 0, np.searchsorted(self._late_days, at, "right"), _SETTLED), days.index
        )

    @property
    def described(self) -> pd.DataFrame:
        """The dated releases with their films' facts, and their figures as they were settled."""
        return self.keep(
            "described",
            lambda: with_names(with_film_facts(self.releases.dropna(subset="release_date"), self.films)),
        )

    @cached_property
    def _weekends(self) -> pd.DataFrame:
        return self.grosses[self.grosses["period"] == WEEKEND]

    @cached_property
    def _came_late(self) -> pd.Series:
        rows = self._weekends
        return rows["known_on"] > usually_known_on(rows["date"], rows["market"], self.markets)

    @property
    def _late(self) -> pd.DataFrame:
        """Every revision of the figures that came, or changed, later than the day after their weekend."""

        def late() -> pd.DataFrame:
            rows = self._weekends
            return rows[has_rows(rows[_FIGURE], rows.loc[self._came_late, _FIGURE])]

        return self.keep("late_figures", late)

    @cached_property
    def _late_days(self) -> np.ndarray:
        return np.unique(self._late["known_on"])

    @cached_property
    def _settled(self) -> Timeline:
        return Timeline(
            self.markets, self.market_units, lambda: (self.described, _last_words(self._weekends)), self.keep
        )

    def _days(self) -> pd.DataFrame:
        return self.grosses[self.grosses["period"] == ONE_DAY]

    def _as_they_stood(self, revision: int) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The releases and the weekends, before the figures of that revision came."""
        rows, releases = self._weekends, self.described
        weekends = _last_words(rows[~self._came_late | (rows["known_on"] < self._late_days[revision])])
        figures = weekends.set_index(["release_id", "weekend"])[["gross", "theaters"]]
        for prefix, weekend in [("opening_", "weekend"), ("wide_", "wide_weekend")]:
            keys = releases[["release_id", weekend]]
            then = figures.reindex(pd.MultiIndex.from_frame(keys)).set_axis(keys.index).add_prefix(prefix)
            was_revised = has_rows(keys, self._late[_FIGURE])
            releases = releases.assign(**releases[then.columns].mask(was_revised, then, axis=0))
        return releases, weekends


def _last_words(revisions: pd.DataFrame) -> pd.DataFrame:
    return latest_revisions(revisions).rename(columns={"date": "weekend"})


class _Stored(History):
    """A home's. What is worked out from its tables is kept there, so a forecast reads few of them."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self.read_from = tables_state(store, KEPT_FROM)
        self.keep = in_home(store, KEPT_FROM, self.read_from)
        self.markets, self.oscars = store.read(raw.MARKETS), store.read(raw.OSCARS)
        self.releases = self.keep("releases", partial(store.read, catalog.RELEASES))
        self.market_units = self.keep("market_units", lambda: usual_units(self.releases))
        self.films = store.read(catalog.FILMS, [name for name in catalog.FILMS.names if name != "overview"])
        self.other_runs = store.read(catalog.OTHER_RUNS)

    @cached_property
    def grosses(self) -> pd.DataFrame:
        """Only the weekends."""
        return self.keep("weekends", partial(read_grosses, self._store))

    @cached_property
    def pageviews(self) -> pd.DataFrame:
        return self._store.read(catalog.PAGEVIEWS)

    @cached_property
    def _weekends(self) -> pd.DataFrame:
        return self.grosses

    def _days(self) -> pd.DataFrame:
        return read_grosses(self._store, ONE_DAY)
