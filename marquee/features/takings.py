"""Grosses laid out so that any figure, as it stood on any day, is one search."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd

from marquee.features.daily_views import day_numbers
from marquee.frames import DAY

_DAYS = 200_000
"""Twice the most that any date lies from 1970."""


class Figures(NamedTuple):
    """Null where there is none. Takings of 0 are none: a chart prints them for what it does not know."""

    gross: np.ndarray
    theaters: np.ndarray
    to_date: np.ndarray
    known_on: np.ndarray
    """A day number."""


class Takings:
    """The figures of one period, days or weekends, from rows of the grosses table in its order.

    A `run` is a release's position in `release_ids`.
    """

    def __init__(self, grosses: pd.DataFrame, release_ids: pd.Index) -> None:
        rows = grosses[["market", "date"]].assign(run=release_ids.get_indexer(grosses["release_id"]))
        known = day_numbers(grosses["known_on"])
        places = _places(rows["run"].to_numpy(), day_numbers(rows["date"]), known)
        order = places.argsort(kind="stable")
        amounts = grosses[["gross", "theaters", "to_date"]].to_numpy(float)
        figures = np.column_stack([np.where(amounts > 0, amounts, np.nan), known])[order]
        self._places = np.append(places[order], -1)
        self._figures = np.vstack([figures, np.full(len(Figures._fields), np.nan)])
        self._listed = rows[rows["run"] >= 0].sort_values("date", kind="stable")

    def on(self, runs: np.ndarray, days: np.ndarray, as_of: np.ndarray) -> Figures:
        """Each run's figures for that day number, in the revision that held on `as_of`."""
        asked = _places(runs, days, as_of)
        found = np.searchsorted(self._places[:-1], asked, side="right") - 1
        is_its_own = (self._places[found] // _DAYS == asked // _DAYS) & (runs >= 0)
        return Figures(*self._figures[np.where(is_its_own, found, -1)].T)

    def listed(self, asked: pd.DataFrame, days_after: Iterable[int]) -> pd.DataFrame:
        """Each asked row beside each `run` that its `market` ever lists so many days after its `weekend`."""
        dated = asked.merge(pd.DataFrame({"after": list(days_after)}), how="cross")
        dated["date"] = dated["weekend"] + dated.pop("after") * DAY
        dates = self._listed["date"]
        near = self._listed[dates.between(dated["date"].min(), dated["date"].max())]
        found = dated.merge(near, on=["market", "date"], validate="many_to_many")
        return found.drop(columns="date").drop_duplicates(ignore_index=True)


def _places(runs: np.ndarray, days: np.ndarray, known: np.ndarray) -> np.ndarray:
    return (runs * _DAYS + days + _DAYS // 2) * _DAYS + known + _DAYS // 2
