"""Means that favour the recent, under the as-of rule: what had been seen of a name by a given day."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from marquee.features.daily_views import SPAN, day_numbers
from marquee.frames import places_in

_EPOCH = 11_000  # about the year 2000, in days; keeps the growing weights within a float's range
DAYS_A_YEAR = 365.25


class Dated(NamedTuple):
    codes: np.ndarray
    """A number from 0 for each key."""
    days: np.ndarray


def decayed_mean_as_of(
    events: pd.DataFrame, asked: pd.DataFrame, half_life_years: float, prior_events: float = 0.0
) -> pd.DataFrame:
    """For each asked row (`key, as_of`), a summary of the events (`key, known_on`, values) known by then.

    Each value column gives its mean, with weights that halve every `half_life_years`, and `_last` and `_max`.
    `prior_events` pulls the mean of a few towards 0 by that many events. `weight` is the sum of the weights,
    and `years_since` the age of the last event. A key with no events gives nulls.
    """
    asked_codes, keys = pd.factorize(asked["key"])
    codes = places_in(events["key"], keys)
    values = {
        name: events[name].to_numpy(float)[codes >= 0]
        for name in events.columns.difference(["key", "known_on"])
    }
    summary = decayed_means(
        Dated(codes[codes >= 0], day_numbers(events["known_on"])[codes >= 0]),
        values,
        Dated(asked_codes, day_numbers(asked["as_of"])),
        half_life_years,
        prior_events,
    )
    return pd.DataFrame(summary, asked.index)


def decayed_means(
    events: Dated, values: Mapping[str, np.ndarray], asked: Dated, half_life_years: float, prior_events: float
) -> dict[str, np.ndarray]:
    """The columns of `decayed_mean_as_of`."""
    order = np.lexsort((events.days, events.codes))
    codes, days = events.codes[order].astype(np.int64), events.days[order]
    last = np.searchsorted(codes * SPAN + days, asked.codes.astype(np.int64) * SPAN + asked.days, "right") - 1
    last = np.where((np.append(codes, -2)[last] == asked.codes), last, -1)

    def at_last(running: np.ndarray) -> np.ndarray:
        return np.vstack([running, np.full(running.shape[1], np.nan)])[last].T

    seen = np.array([each[order] for each in values.values()]).reshape(len(values), len(order)).T
    is_seen = ~np.isnan(seen)
    growth = 2 ** ((days[:, None] - _EPOCH) / (DAYS_A_YEAR * half_life_years))
    decay = 2 ** (-(asked.days - _EPOCH) / (DAYS_A_YEAR * half_life_years))
    terms = np.hstack([growth, np.where(is_seen, seen, 0) * growth, is_seen * growth])
    all_weights, *sums = at_last(pd.DataFrame(terms).groupby(codes).cumsum().to_numpy()) * decay
    maxima = at_last(pd.DataFrame(np.where(is_seen, seen, -np.inf)).groupby(codes).cummax().to_numpy())
    latest = np.maximum.accumulate(np.where(is_seen, np.arange(len(seen))[:, None], 0))
    lasts = at_last(np.take_along_axis(seen, latest, axis=0))

    summary = {"years_since": (asked.days - at_last(days[:, None])[0]) / DAYS_A_YEAR, "weight": all_weights}
    for at, name in enumerate(values):
        weight = sums[len(values) + at]
        summary[name] = sums[at] / np.where(weight > 0, weight + prior_events, np.nan)
        summary[f"{name}_last"] = np.where(weight > 0, lasts[at], np.nan)
        summary[f"{name}_max"] = np.where(weight > 0, maxima[at], np.nan)
    return summary
