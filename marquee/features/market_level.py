"""A market's level over time, and each past opening measured against it."""

import numpy as np
import pandas as pd

from marquee.catalog.grosses import usually_known_on
from marquee.features.decayed_means import decayed_mean_as_of
from marquee.frames import latest_by, look_up

CLOSED_BELOW = -1.3
"""Recent weekends this far under the level (a log) mean that cinemas are mostly shut, as in 2020-21."""
_FARTHEST_STEP = 30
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
    """The recent `size` of openings of about each row's `width`, for its `market` and `as_of`."""

    def steps(rows: pd.DataFrame) -> pd.Series:
        # Finer among the smallest releases, where ten cinemas make a great difference.
        return (rows["width"].clip(upper=2) + 0.03 * np.log(rows["width"])) / _WIDTH_STEP

    def keys(rows: pd.DataFrame, step: pd.Series) -> pd.Series:
        return look_up(rows["market"], codes) * 1000 + step.to_numpy()

    codes = pd.Series(range(openings["market"].nunique()), openings["market"].unique(), dtype=float)
    events = openings[["known_on", "size"]].assign(key=keys(openings, steps(openings).round()))
    place = steps(asked)

    def nearest(start: pd.Series, direction: int) -> pd.Series:
        """From `start` outwards, the first step with any opening."""
        found = decayed_mean_as_of(
            events, asked[["as_of"]].assign(key=keys(asked, start)), half_life_years=2
        )["size"]
        lacking = start.index[found.isna() & start.notna()].repeat(_FARTHEST_STEP)
        if lacking.empty:
            return found
        further = start[lacking] + direction * (np.arange(len(lacking)) % _FARTHEST_STEP + 1)
        rows = asked.loc[lacking]
        beyond = decayed_mean_as_of(
            events, rows[["as_of"]].assign(key=keys(rows, further).array), half_life_years=2
        )["size"]
        return found.fillna(beyond.groupby(level=0).first())

    below, above = nearest(place // 1, -1), nearest(place // 1 + 1, 1)
    return below.fillna(above) * (1 - place % 1) + above.fillna(below) * (place % 1)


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
    return (
        (theaters >= look_up(codes, markets.set_index("market")["wide_theaters"]))
        .astype(float)
        .where(theaters.notna())
    )
