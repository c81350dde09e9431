"""Means that favour the recent, under the as-of rule: what had been seen of a name by a given day."""

import numpy as np
import pandas as pd

from marquee.features.daily_views import SPAN, day_numbers

_EPOCH = 11_000  # about the year 2000, in days; keeps the growing weights within a float's range
DAYS_A_YEAR = 365.25


def decayed_mean_as_of(
    events: pd.DataFrame, asked: pd.DataFrame, half_life_years: float, prior_events: float = 0.0
) -> pd.DataFrame:
    """For each asked row (`key, as_of`), a summary of the events (`key, known_on`, values) known by then.

    Each value column gives its mean, with weights that halve every `half_life_years`, and `_last` and `_max`.
    `prior_events` pulls the mean of a few towards 0 by that many events. `weight` is the sum of the weights,
    and `years_since` the age of the last event. A key with no events gives nulls.
    """
    values = list(events.columns.difference(["key", "known_on"]))
    asked_codes, keys = pd.factorize(asked["key"])
    codes = keys.get_indexer(events["key"])
    days = day_numbers(events["known_on"])
    order = np.lexsort((days, codes))
    order = order[codes[order] >= 0]
    codes, days = codes[order], days[order]
    today = day_numbers(asked["as_of"])
    last = np.searchsorted(codes * SPAN + days, asked_codes * SPAN + today, side="right") - 1
    last = np.where((np.append(codes, -2)[last] == asked_codes), last, -1)

    def at_last(running: np.ndarray | pd.Series) -> np.ndarray:
        return np.append(np.asarray(running, dtype=float), np.nan)[last]

    growth = 2 ** ((days - _EPOCH) / (DAYS_A_YEAR * half_life_years))
    decay = 2 ** (-(today - _EPOCH) / (DAYS_A_YEAR * half_life_years))
    summary = {
        "years_since": (today - at_last(days)) / DAYS_A_YEAR,
        "weight": at_last(pd.Series(growth).groupby(codes).cumsum()) * decay,
    }
    for name in values:
        seen = pd.Series(events[name].to_numpy(dtype=float)[order])
        total = at_last((seen.fillna(0) * growth).groupby(codes).cumsum()) * decay
        weight = at_last((seen.notna() * growth).groupby(codes).cumsum()) * decay
        summary[name] = total / np.where(weight > 0, weight + prior_events, np.nan)
        summary[f"{name}_last"] = at_last(seen.groupby(codes).ffill())
        summary[f"{name}_max"] = at_last(
            seen.fillna(-np.inf).groupby(codes).cummax().replace(-np.inf, np.nan)
        )
    return pd.DataFrame(summary, asked.index)
