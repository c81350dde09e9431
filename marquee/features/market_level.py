"""A market's level over time, and each past opening measured against it."""

import numpy as np
import pandas as pd

from marquee.catalog.grosses import usually_known_on
from marquee.features.decayed_means import decayed_mean_as_of
from marquee.frames import latest_by, rule_of

CLOSED_BELOW = -1.3
"""Recent weekends this far under the level (a log) mean that cinemas are mostly shut, as in 2020-21."""
_STEPS, _STEPS_BELOW_ZERO, _LEAST_WEIGHT = 22, 4, 1e-6
_SETTLED_WEEKS = 156
_WIDTH_STEP = 0.08
"""Openings are compared within steps of this share of the widest recent release."""


def market_levels(units: pd.DataFrame, weekends: pd.DataFrame, markets: pd.DataFrame) -> pd.DataFrame:
    """After each weekend: the usual takings of a weekend (`level`, a log), and how recent weeks compare."""
    rows = weekends[weekends["gross"] > 0].merge(units, validate="many_to_one")
    weekly = rows.groupby(["market", "weekend"], as_index=False).agg(
        gross=("gross", "sum"), widest=("theaters", "max")
    )
    weekly["known_on"] = usually_known_on(weekly["weekend"], weekly["market"], markets)
    weekly["log"] = np.log(weekly["gross"])

    def over(weeks: int, column: str, quantile: float) -> pd.Series:
        return weekly.groupby("market")[column].transform(
            lambda values: values.rolling(weeks, min_periods=1).quantile(quantile)
        )

    # An upper quantile of seven years follows ticket prices, but not a year of closed cinemas.
    weekly["level"] = over(7 * 52, "log", 0.7)
    # Once settled it does not fall: when a market shrinks, its biggest openings do not.
    settled = weekly["level"].where(weekly.groupby("market").cumcount() >= _SETTLED_WEEKS)
    weekly["level"] = settled.groupby(weekly["market"]).cummax().fillna(weekly["level"])
    weekly["market_lately"] = over(8, "log", 0.5) - weekly["level"]
    weekly["market_this_year"] = over(40, "log", 0.5) - weekly["level"]
    weekly["widest"] = over(104, "widest", 0.9)
    return weekly[["market", "known_on", "level", "market_lately", "market_this_year", "widest"]]


def level_on(levels: pd.DataFrame, asked: pd.DataFrame, day: str) -> pd.DataFrame:
    """The market's last known levels on each row's `day`."""
    return latest_by(asked["market"], asked[day], levels, "known_on").rename(
        columns={"known_on": "charts_date"}
    )


def usual_at_width(openings: pd.DataFrame, asked: pd.DataFrame) -> pd.Series:
    """The recent `size` of openings of about each row's `width`, by `market` and `as_of`. It rises with width."""
    sizes = pd.Series(np.nan, asked.index)
    for market, rows in asked.dropna(subset="width").groupby("market"):
        past = openings[openings["market"] == market].dropna(subset=["width", "size"])
        days = np.unique(past["known_on"])
        last_known = np.searchsorted(days, rows["as_of"], side="right") - 1
        rows, last_known = rows[last_known >= 0], last_known[last_known >= 0]
        if rows.empty:
            continue
        needed, day = np.unique(last_known, return_inverse=True)
        grid = pd.DataFrame(
            {"as_of": days[needed].repeat(_STEPS), "key": np.tile(range(_STEPS), len(needed))}
        )
        events = past[["known_on", "size"]].assign(key=_steps(past).round().astype(int))
        means = decayed_mean_as_of(events, grid, half_life_years=2)
        curves = _rising(
            *(means[name].fillna(0).to_numpy().reshape(-1, _STEPS) for name in ("size", "weight"))
        )
        step, onward = np.divmod(_steps(rows).to_numpy(), 1)
        below, above = (curves[day, np.minimum(step.astype(int) + more, _STEPS - 1)] for more in (0, 1))
        sizes[rows.index] = below + onward * (above - below)
    return sizes


def _steps(rows: pd.DataFrame) -> pd.Series:
    # Finer among the smallest releases, where ten cinemas make a great difference.
    steps = (rows["width"] + 0.03 * np.log(rows["width"].clip(lower=1e-9))) / _WIDTH_STEP
    return (steps + _STEPS_BELOW_ZERO).clip(0, _STEPS - 1)


def _rising(means: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Each row's weighted isotonic fit, by its max-min formula. A step with no weight takes a neighbour's value."""
    sums, counts = (np.pad(each.cumsum(axis=1), [(0, 0), (1, 0)]) for each in (means * weights, weights))
    fitted = np.full(means.shape, np.nan)
    for first in range(_STEPS):
        count = counts[:, first + 1 :] - counts[:, [first]]
        spans = (sums[:, first + 1 :] - sums[:, [first]]) / np.where(count > _LEAST_WEIGHT, count, np.nan)
        fitted[:, first:] = np.fmax(fitted[:, first:], np.fmin.accumulate(spans[:, ::-1], axis=1)[:, ::-1])
    return fitted


def measure_openings(releases: pd.DataFrame, levels: pd.DataFrame, markets: pd.DataFrame) -> pd.DataFrame:
    """Each opening's `size` against the market's level, and its `surprise` against others of its width."""
    rows = releases.dropna(subset="weekend").sort_values(["weekend", "release_id"])
    rows["known_on"] = usually_known_on(rows["weekend"], rows["market"], markets)
    level = level_on(levels, rows, "known_on")
    rows["size"] = np.log(rows["opening_gross"]) - level["level"]
    rows["width"] = rows["opening_theaters"] / level["widest"]
    rows["wide"] = is_wide(rows["opening_theaters"], rows["market"], markets)
    rows["surprise"] = rows["size"] - usual_at_width(rows, rows.assign(as_of=rows["weekend"]))
    rows["wide_size"] = np.log(rows["wide_gross"]) - level["level"]
    rows["closed"] = level["market_lately"] < CLOSED_BELOW
    return rows


def is_wide(theaters: pd.Series, codes: pd.Series, markets: pd.DataFrame) -> pd.Series:
    """1 or 0, and null where the count is unknown."""
    return (theaters >= rule_of(codes, markets, "wide_theaters")).astype(float).where(theaters.notna())
