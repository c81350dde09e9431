"""Grosses laid out so that any figure, as it stood on any day, is one search."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd

from marquee.features.daily_views import day_numbers
from marquee.frames import places_in, spanned

_DAYS = 200_000
"""Twice the most that any date lies from 1970."""
_RUNS = 100_000_000


class Figures(NamedTuple):
    """Null where there is none. Takings of 0 are none: a chart prints them for what it does not know."""

    gross: np.ndarray
    theaters: np.ndarray
    to_date: np.ndarray
    known_on: np.ndarray
    """A day number."""


def laid_out(grosses: pd.DataFrame, release_ids: pd.Index) -> pd.DataFrame:
    """For `Takings`, from rows of the grosses table in its order. A `run` is a release's position in `release_ids`."""
    runs, known = places_in(grosses["release_id"], release_ids), day_numbers(grosses["known_on"])
    amounts = grosses[["gross", "theaters", "to_date"]].astype(float)
    rows = amounts.where(amounts > 0).assign(
        known_on=known.astype(float),
        market=grosses["market"],
        place=_places(runs, day_numbers(grosses["date"]), known),
    )
    return rows[runs >= 0].sort_values("place", kind="stable")


class Takings:
    """The figures of one period, days or weekends, `laid_out`."""

    def __init__(self, rows: pd.DataFrame) -> None:
        self._markets, self._places = rows["market"], rows["place"].to_numpy()
        self._figures = [rows[name].to_numpy() for name in Figures._fields]

    def on(self, runs: np.ndarray, days: np.ndarray, as_of: np.ndarray) -> Figures:
        """Each run's figures for that day number, in the revision that held on `as_of`."""
        if not len(self._places):
            return Figures(*np.full((len(Figures._fields), len(runs)), np.nan))
        asked = _places(runs, days, as_of)
        found = np.searchsorted(self._places, asked, side="right") - 1
        is_its_own = (self._places[found] // _DAYS == asked // _DAYS) & (runs >= 0) & (found >= 0)
        return Figures(*(np.where(is_its_own, each[found], np.nan) for each in self._figures))

    def listed(self, asked: pd.DataFrame, days_after: Iterable[int]) -> pd.DataFrame:
        """Each asked row beside each `run` that its `market` ever lists so many days after its `weekend`."""
        days = day_numbers(asked["weekend"])[:, None] + list(days_after)
        first, end = (
            self._places.searchsorted(_places(0, days.ravel() + more, -_DAYS // 2)) for more in (0, 1)
        )
        spans, found = spanned(first, end)
        rows, (codes, markets) = spans // days.shape[1], pd.factorize(asked["market"])
        is_local = places_in(self._markets.iloc[found], markets) == codes[rows]
        pairs = pd.unique((rows * _RUNS + self._places[found] // _DAYS % _RUNS)[is_local])
        return asked.iloc[pairs // _RUNS].assign(run=pairs % _RUNS).reset_index(drop=True)


def _places(runs: np.ndarray | int, days: np.ndarray, known: np.ndarray | int) -> np.ndarray:
    return ((days + _DAYS // 2) * _RUNS + runs) * _DAYS + known + _DAYS // 2
