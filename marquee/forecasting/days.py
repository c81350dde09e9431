"""A weekend's forecast split by day, the long weekend around it, and the weekdays before it."""

import numpy as np
import pandas as pd

from marquee.features.runs.build import DAYS, day_column
from marquee.frames import DAY
from marquee.models.run_forecaster import RunForecaster
from marquee.models.run_steps import SPLIT_DAYS
from marquee.tables.forecasts import DAY_NAMES

_LONGEST_WEEKEND = 5


def split_by_day(runs: pd.DataFrame, model: RunForecaster) -> pd.DataFrame:
    """`DAY_NAMES`, `long_weekend`, `long_weekend_days`, and the `weekdays` since the last weekend together.

    Days that are in stand, and the weekend's others share what is left of its forecast.
    """
    days, length = np.array(SPLIT_DAYS), runs[["weekend_days"]].to_numpy()
    known = runs[[day_column(day) for day in SPLIT_DAYS]].to_numpy()
    expected = np.column_stack([model.centre(f"day_{day}", runs) for day in SPLIT_DAYS])
    has_opened = days >= _first_days(runs)
    in_weekend = has_opened & (days >= 0) & (days < length)
    to_come = in_weekend & np.isnan(known)
    left = runs["forecast"].to_numpy() - np.nansum(known * in_weekend, axis=1)
    shares = np.where(to_come, expected, 0)
    shares = np.divide(shares, shares.sum(axis=1, keepdims=True), out=shares, where=to_come)
    takings = np.where(
        to_come, shares * left.clip(0)[:, None], np.where(np.isnan(known), expected, known)
    ).round()

    is_holiday = runs[[f"holiday_on_day_{day}" for day in SPLIT_DAYS]].to_numpy() == 1
    spare = _LONGEST_WEEKEND - length
    before, after = (days < 0) & (days >= -spare), (days >= length) & (days < _LONGEST_WEEKEND)
    # A holiday on Wednesday or Thursday makes five days from Wednesday; one after the weekend, the days up to it.
    starts_early = (is_holiday & before).any(axis=1, keepdims=True)
    last_holiday = np.where(is_holiday & after, days, -1).max(axis=1, keepdims=True)
    added = has_opened & np.where(starts_early, before, after & (days <= last_holiday))
    extra = np.where(added, takings, 0).sum(axis=1)
    is_long = added.any(axis=1) & ~np.isnan(extra)

    named = np.full((len(runs), len(DAY_NAMES)), np.nan)
    weekdays = (runs["weekend"].dt.day_of_week.to_numpy()[:, None] + days) % 7
    np.put_along_axis(named, weekdays, np.where(in_weekend | added, takings, np.nan), axis=1)
    return pd.DataFrame(named, runs.index, list(DAY_NAMES)).assign(
        weekdays=_weekdays(runs, model, np.where(added, takings, np.nan)),
        long_weekend=(runs["forecast"] + extra).where(is_long),
        long_weekend_days=np.where(is_long, (in_weekend | added).sum(axis=1), np.nan),
    )


def _weekdays(runs: pd.DataFrame, model: RunForecaster, of_holiday: np.ndarray) -> np.ndarray:
    """`of_holiday` has the long weekend's own days, at `SPLIT_DAYS`."""
    days = np.array(DAYS)
    between = (days < 0) & (days >= runs[["weekend_days"]].to_numpy() - 7) & (days >= _first_days(runs))
    takings = runs[[day_column(day) for day in DAYS]].to_numpy(copy=True)
    split = np.isin(days, SPLIT_DAYS)
    takings[:, split] = np.where(np.isnan(of_holiday), takings[:, split], of_holiday)
    takings = np.where(np.isnan(takings), model.centre("weekday", runs).to_numpy()[:, None], takings)
    return np.where(between, takings, 0).sum(axis=1)


def _first_days(runs: pd.DataFrame) -> np.ndarray:
    return ((runs["release_date"] - runs["weekend"]) / DAY).to_numpy()[:, None]
