"""Everything that features are drawn from. `History.as_of` and `runs_as_of` are the only ways to it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property, partial

import numpy as np
import pandas as pd

from marquee.catalog.grosses import ONE_DAY, WEEKEND, latest_revisions, usually_known_on
from marquee.catalog.merging import usual_units
from marquee.errors import MarqueeError
from marquee.features.charts import Charts
from marquee.features.daily_views import DailyViews
from marquee.features.facts import with_film_facts, with_names
from marquee.features.known import Known
from marquee.features.known_runs import KnownRuns, runs_in_play
from marquee.features.timeline import Timeline
from marquee.frames import has_rows
from marquee.storage.store import Store
from marquee.tables import catalog, raw
from marquee.tables.schema import Table

HISTORY_TABLES = (
    raw.MARKETS,
    catalog.RELEASES,
    catalog.GROSSES,
    catalog.FILMS,
    catalog.PAGEVIEWS,
    raw.OSCARS,
    catalog.OTHER_RUNS,
)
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
    read_days: Callable[[], pd.DataFrame] | None = None
    """For the days, where `grosses` holds only the weekends."""

    @classmethod
    def read(cls, store: Store) -> "History":
        releases = store.read(catalog.RELEASES)
        return cls(
            store.read(raw.MARKETS),
            usual_units(releases),
            releases,
            read_grosses(store),
            store.read(catalog.FILMS, [name for name in catalog.FILMS.names if name != "overview"]),
            store.read(catalog.PAGEVIEWS),
            store.read(raw.OSCARS),
            store.read(catalog.OTHER_RUNS),
            partial(read_grosses, store, ONE_DAY),
        )

    def as_of(self, day: date | pd.Series) -> Known:
        """What was known on a day, or on each film's own day, by the film's label.

        Where figures came late, days go together only as `each_as_of` batches them.
        """
        asked = day if isinstance(day, pd.Series) else pd.Timestamp(day)
        (revision,) = set(self._revision(pd.Series(asked))) or {_SETTLED}
        timeline = self._settled if revision == _SETTLED else self._timeline(self._before_revision(revision))
        return Known(asked, timeline, self.pageviews, lambda: self._daily_views, self.oscars)

    def each_as_of(self, films: pd.DataFrame) -> Iterator[tuple[pd.DataFrame, Known]]:
        """The films in as few batches as may be, each with what was known on its films' `as_of` days."""
        for rows in [rows for _, rows in films.groupby(self._revision(films["as_of"]))] or [films]:
            yield rows, self.as_of(rows["as_of"])

    def runs_as_of(self, rows: pd.DataFrame, openers: pd.DataFrame | None = None) -> KnownRuns:
        """What was known of each row's run on its `as_of`. `openers` are the new films' forecasts."""
        return KnownRuns(self.charts, rows, openers)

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
            self._weekends,
            self.read_days or (lambda: self.grosses[self.grosses["period"] == ONE_DAY]),
        )

    def _revision(self, days: pd.Series) -> pd.Series:
        """Days share a number if the weekends before them had the same figures, late or corrected ones included."""
        due = usually_known_on(self._late["date"], self._late["market"], self.markets)
        came = self._late.groupby(_FIGURE)["known_on"].transform("max")
        at = days.to_numpy("datetime64[us]")
        awaited = np.searchsorted(np.sort(due), at, "right") - np.searchsorted(np.sort(came), at, "right")
        return pd.Series(
            np.where(awaited > 0, np.searchsorted(self._late_days, at, "right"), _SETTLED), days.index
        )

    @cached_property
    def described(self) -> pd.DataFrame:
        """The dated releases with their films' facts, and their figures as they were settled."""
        rows = with_film_facts(self.releases.dropna(subset="release_date"), self.films)
        return with_names(rows)

    @cached_property
    def _weekends(self) -> pd.DataFrame:
        return self.grosses[self.grosses["period"] == WEEKEND]

    @cached_property
    def _came_late(self) -> pd.Series:
        rows = self._weekends
        return rows["known_on"] > usually_known_on(rows["date"], rows["market"], self.markets)

    @cached_property
    def _late(self) -> pd.DataFrame:
        """Every revision of the figures that came, or changed, later than the day after their weekend."""
        rows = self._weekends
        return rows[has_rows(rows[_FIGURE], rows.loc[self._came_late, _FIGURE])]

    @cached_property
    def _late_days(self) -> np.ndarray:
        return np.unique(self._late["known_on"])

    @cached_property
    def _settled(self) -> Timeline:
        return self._timeline(self._weekends)

    @cached_property
    def _daily_views(self) -> DailyViews:
        return DailyViews(self.pageviews)

    def _before_revision(self, revision: int) -> pd.DataFrame:
        rows = self._weekends
        return rows[~self._came_late | (rows["known_on"] < self._late_days[revision])]

    def _timeline(self, revisions: pd.DataFrame) -> Timeline:
        weekends, releases = latest_revisions(revisions).rename(columns={"date": "weekend"}), self.described
        if len(revisions) < len(self._weekends):
            figures = weekends.set_index(["release_id", "weekend"])[["gross", "theaters"]]
            for prefix, weekend in [("opening_", "weekend"), ("wide_", "wide_weekend")]:
                keys = releases[["release_id", weekend]]
                then = figures.reindex(pd.MultiIndex.from_frame(keys)).set_axis(keys.index).add_prefix(prefix)
                was_revised = has_rows(keys, self._late[_FIGURE])
                releases = releases.assign(**releases[then.columns].mask(was_revised, then, axis=0))
        return Timeline(self.markets, self.market_units, releases, weekends)
