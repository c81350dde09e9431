"""Vintages: a market's model as it would have been at the end of each year, and as it is now.

A day is served by the newest one trained by then, so a backtest and a forecast for a past day are the same thing.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
import pandas as pd

from marquee.frames import latest_by
from marquee.models.inputs import MIN_FILMS
from marquee.storage.digests import digest, rows_digest

STORED_HORIZONS = (1, 7, 30, 60)
"""Those of the backtest table."""
_CALIBRATING_VINTAGES = 5
_YEARLY_FROM, _YEARS_APART_BEFORE = 2007, 4


@dataclass(frozen=True)
class Vintage:
    market: str
    trained_through: pd.Timestamp
    model_version: str
    """A digest of the code and of every row seen."""
    seen: pd.DataFrame = field(compare=False)
    """The rows whose outcome was known by `trained_through`."""
    unseen: pd.DataFrame = field(compare=False)
    """Those that the next vintage adds."""
    calibrated_by: tuple[Vintage, ...] = field(compare=False)
    """The earlier vintages whose errors on their unseen rows give this one's range."""


def plan_vintages(
    features: pd.DataFrame, code_version: str = "", markets: Sequence[str] = ()
) -> list[Vintage]:
    """Each market's, or those markets', oldest first."""
    order = features[["market", "known_on", "release_id", "days_ahead"]].reset_index(drop=True)
    order = order.sort_values(list(order))
    return [
        each
        for market in markets or order["market"].unique()
        for each in _plan(market, features.iloc[order.index[order["market"] == market]], code_version)
    ]


def is_vintage_year(year: int, earlier_vintages: int, yearly_from: int) -> bool:
    """Few ask for old forecasts, and each vintage takes seconds to train."""
    return earlier_vintages < 2 or year >= yearly_from or (yearly_from - year) % _YEARS_APART_BEFORE == 0


def choose_vintages(rows: pd.DataFrame, vintages: pd.DataFrame) -> pd.Series:
    """The `model_version` for each row's `market` and `as_of`; null where none had been trained by then."""
    trained = vintages[["market", "trained_through", "model_version"]]
    return latest_by(rows["market"], rows["as_of"], trained, "trained_through")["model_version"]


def nearest_horizon(days_ahead: pd.Series) -> np.ndarray:
    """The stored horizon that knows no more than was known so many days ahead, or else the farthest."""
    return np.take(STORED_HORIZONS, np.searchsorted(STORED_HORIZONS, days_ahead), mode="clip")


def _plan(market: str, features: pd.DataFrame, version: str) -> list[Vintage]:
    rows = features.reset_index(drop=True)
    first, last = rows["known_on"].iloc[[0, -1]]
    first_day_with: dict[int, pd.Timestamp] = {}
    for day in [*pd.date_range(first, last, freq="YE", inclusive="left"), last]:
        count = int(rows["known_on"].searchsorted(day, side="right"))
        is_due = day == last or is_vintage_year(day.year, len(first_day_with), _YEARLY_FROM)
        if is_due and rows["release_id"].iloc[:count].nunique() >= MIN_FILMS:
            first_day_with.setdefault(count, day)
    vintages: list[Vintage] = []
    for count, next_count in pairwise([*first_day_with, len(rows)]):
        version = digest(version, rows_digest(rows.iloc[len(vintages[-1].seen) if vintages else 0 : count]))
        earlier = tuple(vintages[-_CALIBRATING_VINTAGES:])
        vintages.append(
            Vintage(
                market,
                first_day_with[count],
                version,
                rows.iloc[:count],
                rows.iloc[count:next_count],
                earlier,
            )
        )
    return vintages
