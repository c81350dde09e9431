"""The one function that builds runs' features, for training, backtests and live forecasts alike."""

import numpy as np
import pandas as pd

from marquee.features.group import FeatureGroup
from marquee.features.history import History
from marquee.features.known_runs import KnownRuns
from marquee.features.runs import calendar, days_so_far, film, last_weekend, openers, theaters, weekdays
from marquee.frames import DAY, WEEK, look_up
from marquee.sources.files.markets import FIRST_DAY

RUN_GROUPS: dict[str, FeatureGroup[KnownRuns]] = {
    module.GROUP.name: module.GROUP
    for module in (last_weekend, weekdays, days_so_far, theaters, openers, calendar, film)
}
DAYS = range(-6, 7)
"""Those around a weekend's first that can belong to it or to the week before it."""


def day_column(day: int) -> str:
    return f"day_{day}"


def build_run_features(runs: pd.DataFrame, history: History, new_films: pd.DataFrame) -> pd.DataFrame:
    """The runs beside what was known of each on its `as_of`.

    A run has its `market`, `release_id`, coming `weekend`, `first_weekend`, `release_date` and `film.TRAITS`, and
    perhaps `theaters` and `previews`. `new_films` are as `openers` needs them.
    """
    known = history.runs_as_of(runs, new_films)
    runs = pd.concat([runs.drop(columns="theaters"), _figures(runs, known)], axis=1)
    runs["unit"] = look_up(runs["market"], history.market_units.set_index("market")["unit"])
    return pd.concat([runs, *(group.build(runs, known) for group in RUN_GROUPS.values())], axis=1)


def _figures(runs: pd.DataFrame, known: KnownRuns) -> pd.DataFrame:
    """The amounts that forecasts are ratios to."""
    length = known.rule("weekend_days").to_numpy()[:, None]
    first_day = ((runs["release_date"] - runs["weekend"]) / DAY).to_numpy()[:, None]
    days = np.array(DAYS)
    has_opened = (days >= first_day) & (days >= length - 7) & (days < length - 1)
    takings = np.where(has_opened, np.column_stack([known.day(day).gross for day in DAYS]), np.nan)
    counts = np.column_stack([known.day(day).theaters for day in DAYS])
    is_in = ~np.isnan(takings)

    # The weekend's days count only up to the first that is lacking.
    is_whole = np.cumsum(~is_in & has_opened & (days >= 0), axis=1) == 0
    counted = is_in & is_whole
    latest = np.where(counted, np.arange(len(days)), -1).max(axis=1)
    in_weekend = counted & (days >= 0)
    has_begun, has_day = in_weekend.any(axis=1), latest >= 0

    week = (runs["weekend"] - runs["first_weekend"]) / WEEK + 1
    seen_in = np.where(
        known.rule("theaters_counted") == FIRST_DAY,
        counts[np.arange(len(runs)), in_weekend.argmax(axis=1)],
        np.fmax.reduce(np.where(in_weekend, counts, np.nan), axis=1),
    )
    theaters = pd.Series(np.where(has_begun, seen_in, np.nan), runs.index).fillna(runs["theaters"])
    # A film that opened midweek keeps about the count that it opened in.
    theaters = theaters.fillna(
        pd.Series(counts[np.arange(len(runs)), latest], runs.index).where(has_day & (week == 1))
    )
    weekdays, last_to_date = is_in & (days < 0), np.where(week == 1, 0, known.last_to_date())
    weekdays_in = np.nansum(takings * weekdays, axis=1)
    figures = {
        "country": known.rule("country"),
        "weekend_days": length[:, 0],
        "wide_theaters": known.rule("wide_theaters"),
        "level": known.levels["level"],
        "market_lately": known.levels["market_lately"],
        "charts_date": known.levels["known_on"],
        "week": week,
        "days_early": ((runs["first_weekend"] - runs["release_date"]) / DAY).clip(lower=0),
        "last_gross": known.weekend(-1).gross,
        "last_theaters": known.weekend(-1).theaters,
        "last_to_date": last_to_date,
        "in_hand": last_to_date + weekdays_in,
        "weekdays_counted": weekdays.sum(axis=1),
        "mean_weekday": weekdays_in / np.where(weekdays.any(axis=1), weekdays.sum(axis=1), np.nan),
        "theaters": theaters,
        "theaters_known": theaters.notna(),
        "so_far": np.where(has_begun, np.nansum(takings * in_weekend, axis=1), np.nan),
        "latest_day": np.where(has_day, takings[np.arange(len(runs)), latest], np.nan),
        "latest_date": (runs["weekend"] + days[latest] * DAY).where(has_day),
        "days_left": np.where(has_day, length[:, 0] - 1 - days[latest], np.nan),
        "estimate": known.weekend(0).gross,
        **dict(zip(map(day_column, DAYS), takings.T, strict=True)),
    }
    return pd.DataFrame(figures, runs.index)
