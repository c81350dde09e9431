"""The films that a home knows to have opened or to be due, and which of them a user's rows are."""

from datetime import date
from functools import cached_property

import numpy as np
import pandas as pd

from marquee.catalog.grosses import usually_known_on
from marquee.catalog.identity import (
    as_opened,
    namesake_dates,
    same_releases,
    within_reach,
    without_earlier_namesakes,
)
from marquee.catalog.labels import without_labels
from marquee.catalog.matching import match_releases
from marquee.catalog.run_segments import weekend_of
from marquee.features.facts import with_film_facts
from marquee.features.history import KEPT_FROM, History
from marquee.features.kinds import RERELEASE, given_kinds
from marquee.features.market_level import is_wide
from marquee.frames import DAY, WEEK, filled, look_up, places_in
from marquee.sources.titles import title_keys
from marquee.storage.derived import in_home
from marquee.storage.store import Store
from marquee.tables import catalog, raw

HORIZON_DAYS = 90
_ANNIVERSARY = r"(?i)\d(?:st|nd|rd|th) anniversary\)?$"
_LIKE_A_TITLE = r"(?i)^(?!(?:an? )?true story$)\S+ \S"
_AROUND = 3 * WEEK
_LOOKED_UP = [
    "distributor",
    "article",
    "film_id",
    "imdb_id",
    "scale",
    "budget",
    "genres",
    "rating",
    "director",
    "cast",
    "sequel_to",
    "series",
    "based_on",
    "kind",
    "runtime",
    "companies",
]
_OF_THE_OPENING = ["theaters", "previews", "tracking"]
"""A calendar's row that is dated in a later weekend says nothing of these."""
_OF_A_RUN = ["release_id", "opened_on"]


def _first_runs(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[given_kinds(rows["kind"]) != RERELEASE]


def as_listed(runs: pd.DataFrame) -> pd.DataFrame:
    """Runs that have opened, as rows of a calendar."""
    listed = catalog.CALENDAR.pad(runs.filter(catalog.CALENDAR.names).assign(source="releases"))
    return as_opened(listed.assign(release_id=runs["release_id"].array))


class Schedule:
    def __init__(self, store: Store, history: History) -> None:
        self._store, self._history, self._markets = store, history, history.markets
        self._keep = in_home(store, [*KEPT_FROM, catalog.CALENDAR], history.read_from)

    @property
    def calendar(self) -> pd.DataFrame:
        """The catalog's, with the `release_id` and `opened_on` of each film that has opened."""
        return self._keep("calendar", self._calendar)

    @property
    def films(self) -> pd.DataFrame:
        """Every dated release, past or to come, as it was announced: without takings or a dump's theater count."""
        return self._keep("schedule", self._films)

    def titled(self, title: str) -> pd.DataFrame:
        keys = self._keep("schedule_titles", lambda: title_keys(self.films["title"]).to_frame("key"))["key"]
        return self.films[keys == title_keys(pd.Series([title])).iloc[0]]

    def upcoming(self, as_of: date, days: int = HORIZON_DAYS) -> pd.DataFrame:
        """The films that open within so many days, or whose opening weekend is not over."""
        day = pd.Timestamp(as_of)
        near = self._between(day - WEEK, day + days * DAY)
        over = usually_known_on(self.weekends(near), near["market"], self._markets)
        return near[(over > day) & self._are_openings(near)].reset_index(drop=True)

    def listed_again(self, as_of: date) -> pd.DataFrame:
        """The user's calendar films that would be due, had they not opened already."""
        rows = self.calendar[
            self.calendar["source"].isin(self._store.read(raw.LISTED_CALENDAR, ["source"])["source"])
        ]
        return rows[(rows["release_date"] - pd.Timestamp(as_of)).dt.days.between(1, HORIZON_DAYS)]

    def identify(self, calendar: pd.DataFrame) -> pd.DataFrame:
        """A user's rows, with what they lack looked up in the catalog, and `opened_on` for films that have opened."""
        calendar = self._with_implied_facts(calendar)
        names_its_film = calendar["imdb_id"].notna() | calendar["article"].notna()
        rows = filled(calendar, self._matched(calendar[names_its_film]))
        films = within_reach(rows, self.films)
        pairs = same_releases(_first_runs(rows), with_film_facts(films, self._history.films))
        found = films.loc[pairs].set_axis(pairs.index)
        rows = filled(rows, found[_LOOKED_UP])
        rows = filled(rows, self._matched(rows[~rows.index.isin(pairs.index) & ~names_its_film]))
        rows = rows.assign(**found[_OF_A_RUN].reindex(rows.index))
        return rows.assign(is_asked_about=True, namesake_on=namesake_dates(rows, self._opened))

    def with_own(self, own: pd.DataFrame, weekends: pd.Series) -> pd.DataFrame:
        """A user's openings, and the catalog's others around those weekends, each with its `weekend`."""
        rows = self._between(weekends.min() - _AROUND, weekends.max() + _AROUND)
        rows = rows[self._are_openings(rows)]
        if len(own := own[~self.is_after_opening(own)]):
            is_given = rows.index.isin(same_releases(own, self.films)) | rows["release_id"].isin(
                own["release_id"].dropna()
            )
            rows = pd.concat([own.drop_duplicates(["market", "title", "release_date"]), rows[~is_given]])
        rows = rows.reset_index(drop=True)
        return rows.assign(weekend=self.weekends(rows))

    def weekends(self, films: pd.DataFrame, dated: str = "release_date") -> pd.Series:
        return weekend_of(films[dated], films["market"], self._markets)

    def is_after_opening(self, films: pd.DataFrame) -> pd.Series:
        """Whether a row is dated in a later weekend than its film opened in."""
        return self.weekends(films) > self.weekends(films, "opened_on")

    def _calendar(self) -> pd.DataFrame:
        rows = self._with_implied_facts(self._store.read(catalog.CALENDAR))
        pairs = same_releases(_first_runs(rows), self._runs)
        return rows.assign(**self._runs.loc[pairs, _OF_A_RUN].set_axis(pairs.index).reindex(rows.index))

    def _films(self) -> pd.DataFrame:
        listed = self.calendar.dropna(subset="release_id")
        listed = listed.assign(**listed[_OF_THE_OPENING].where(~self.is_after_opening(listed), axis=0))
        # Where a film has opened, the dump has the date that held, and the calendar may add what else was announced.
        added = listed.groupby("release_id")[[*_LOOKED_UP, *_OF_THE_OPENING]].first()
        opened = filled(self._runs, added.reindex(self._runs["release_id"]).set_axis(self._runs.index))
        rows = pd.concat([self.calendar.drop(listed.index), opened], ignore_index=True)
        rows = rows.assign(namesake_on=namesake_dates(rows, self._runs), is_asked_about=False)
        return rows.sort_values(["release_date", "market", "title"], ignore_index=True)

    def _with_implied_facts(self, rows: pd.DataFrame) -> pd.DataFrame:
        """A title may say that it is a re-release, and `based_on` may name the film that it remakes."""
        is_again = without_labels(rows["title"])["rerelease"] | rows["title"].str.contains(_ANNIVERSARY)
        rows = rows.assign(kind=rows["kind"].mask(rows["kind"].isna() & is_again, RERELEASE))
        if (named := rows["based_on"].str.contains(_LIKE_A_TITLE)).any():
            releases = self._history.releases
            wide = releases.loc[
                is_wide(releases["opening_theaters"], releases["market"], self._markets) == 1, "title"
            ]
            rows.loc[named & title_keys(rows["based_on"]).isin(title_keys(wide)), "based_on"] = "remake"
        return rows

    def _between(self, first: pd.Timestamp, last: pd.Timestamp) -> pd.DataFrame:
        return self.films[self.films["release_date"].between(first, last)]

    def _are_openings(self, films: pd.DataFrame) -> np.ndarray:
        return places_in(films["release_id"], self._history.other_runs["release_id"]) < 0

    @cached_property
    def _opened(self) -> pd.DataFrame:
        return as_opened(self._history.releases)

    @cached_property
    def _runs(self) -> pd.DataFrame:
        """Those that a chart shows, as a calendar would list them. A re-release is no earlier film's run."""
        releases, others = self._history.releases, self._history.other_runs
        is_charted = releases["opening_gross"].notna() | releases["total_gross"].isna()
        rows = pd.concat([releases[is_charted].dropna(subset="release_date"), others[~others["rerelease"]]])
        last_charted, listed = (
            self._history.charts.weekend_rows.groupby("release_id")["date"].max(),
            as_listed(rows),
        )
        return listed.assign(charted_until=look_up(listed["release_id"], last_charted))

    def _matched(self, rows: pd.DataFrame) -> pd.DataFrame:
        if len(rows):
            films = self._history.films
            tables = self._store.read(catalog.ARTICLES), films, self._store.read(raw.OVERRIDES)
            rows = without_earlier_namesakes(
                match_releases(rows, self._markets, *tables), self._opened, films
            )
        return rows[["article", "film_id"]]
