"""The films that a home knows to have opened or to be due, and which of them a user's rows are."""

from datetime import date
from functools import cached_property

import pandas as pd

from marquee.catalog.grosses import usually_known_on
from marquee.catalog.identity import (
    as_opened,
    namesake_dates,
    same_releases,
    without_earlier_namesakes,
)
from marquee.catalog.matching import match_releases
from marquee.catalog.run_segments import weekend_of
from marquee.features.facts import with_film_facts
from marquee.features.history import History
from marquee.features.kinds import RERELEASE, given_kinds
from marquee.frames import filled
from marquee.storage.store import Store
from marquee.tables import catalog, raw

HORIZON_DAYS = 90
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


class Schedule:
    def __init__(self, store: Store, history: History) -> None:
        self._store, self._history, self._markets = store, history, history.markets

    @cached_property
    def calendar(self) -> pd.DataFrame:
        """The catalog's, with the `release_id` and `opened_on` of each film that has opened."""
        rows = self._store.read(catalog.CALENDAR)
        pairs = same_releases(_first_runs(rows), self._runs)
        return rows.assign(**self._runs.loc[pairs, _OF_A_RUN].set_axis(pairs.index).reindex(rows.index))

    @cached_property
    def films(self) -> pd.DataFrame:
        """Every dated release, past or to come, as it was announced: without takings or a dump's theater count."""
        listed = self.calendar.dropna(subset="release_id")
        listed = listed.assign(**listed[_OF_THE_OPENING].where(~self.is_after_opening(listed), axis=0))
        # Where a film has opened, the dump has the date that held, and the calendar may add what else was announced.
        added = listed.groupby("release_id")[[*_LOOKED_UP, *_OF_THE_OPENING]].first()
        opened = filled(self._runs, added.reindex(self._runs["release_id"]).set_axis(self._runs.index))
        rows = pd.concat([self.calendar.drop(listed.index), opened], ignore_index=True)
        rows = rows.assign(namesake_on=namesake_dates(rows, self._runs), is_asked_about=False)
        return rows.sort_values(["release_date", "market", "title"], ignore_index=True)

    def upcoming(self, as_of: date, days: int = HORIZON_DAYS) -> pd.DataFrame:
        """The films that open within so many days, or whose opening weekend is not over."""
        day, films = pd.Timestamp(as_of), self.films
        near = films[(films["release_date"] - day).dt.days.between(-7, days)]
        over = usually_known_on(self.weekends(near), near["market"], self._markets)
        return near[
            (over > day) & ~near["release_id"].isin(self._history.other_runs["release_id"])
        ].reset_index(drop=True)

    def listed_again(self, as_of: date) -> pd.DataFrame:
        """The user's calendar films that would be due, had they not opened already."""
        rows = self.calendar[
            self.calendar["source"].isin(self._store.read(raw.LISTED_CALENDAR, ["source"])["source"])
        ]
        return rows[(rows["release_date"] - pd.Timestamp(as_of)).dt.days.between(1, HORIZON_DAYS)]

    def identify(self, calendar: pd.DataFrame) -> pd.DataFrame:
        """A user's rows, with what they lack looked up in the catalog, and `opened_on` for films that have opened."""
        names_its_film = calendar["imdb_id"].notna() | calendar["article"].notna()
        rows, films = filled(calendar, self._matched(calendar[names_its_film])), self.films
        pairs = same_releases(_first_runs(rows), with_film_facts(films, self._history.films))
        found = films.loc[pairs].set_axis(pairs.index)
        rows = filled(rows, found[_LOOKED_UP])
        rows = filled(rows, self._matched(rows[~rows.index.isin(pairs.index) & ~names_its_film]))
        rows = rows.assign(**found[_OF_A_RUN].reindex(rows.index))
        return rows.assign(is_asked_about=True, namesake_on=namesake_dates(rows, self._opened))

    def with_own(self, own: pd.DataFrame) -> pd.DataFrame:
        """The catalog's openings and a user's, whose rows win, each with its `weekend`."""
        own = own[~self.is_after_opening(own)]
        listed = self.films.drop(same_releases(own, self.films).to_numpy())
        ids = pd.concat([own["release_id"].dropna(), self._history.other_runs["release_id"]])
        own = own.drop_duplicates(["market", "title", "release_date"])
        rows = pd.concat([own, listed[~listed["release_id"].isin(ids)]], ignore_index=True)
        return rows.assign(weekend=self.weekends(rows))

    def weekends(self, films: pd.DataFrame, dated: str = "release_date") -> pd.Series:
        return weekend_of(films[dated], films["market"], self._markets)

    def is_after_opening(self, films: pd.DataFrame) -> pd.Series:
        """Whether a row is dated in a later weekend than its film opened in."""
        return self.weekends(films) > self.weekends(films, "opened_on")

    @cached_property
    def _opened(self) -> pd.DataFrame:
        return as_opened(self._history.releases)

    @cached_property
    def _runs(self) -> pd.DataFrame:
        """Those that a chart shows, as a calendar would list them. A re-release is no earlier film's run."""
        releases, others = self._history.releases, self._history.other_runs
        is_charted = releases["opening_gross"].notna() | releases["total_gross"].isna()
        rows = pd.concat([releases[is_charted].dropna(subset="release_date"), others[~others["rerelease"]]])
        ids, last_charted = (
            rows["release_id"].array,
            self._history.charts.weekend_rows.groupby("release_id")["date"].max(),
        )
        listed = catalog.CALENDAR.pad(rows.filter(catalog.CALENDAR.names).assign(source="releases"))
        return as_opened(listed.assign(release_id=ids, charted_until=last_charted.reindex(ids).array))

    def _matched(self, rows: pd.DataFrame) -> pd.DataFrame:
        if len(rows):
            films = self._history.films
            tables = self._store.read(catalog.ARTICLES), films, self._store.read(raw.OVERRIDES)
            rows = without_earlier_namesakes(
                match_releases(rows, self._markets, *tables), self._opened, films
            )
        return rows[["article", "film_id"]]
