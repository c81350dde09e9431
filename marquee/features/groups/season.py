"""The weekend's place in the year, and its holidays."""

import numpy as np
import pandas as pd

from marquee.features.daily_views import day_numbers
from marquee.features.decayed_means import DAYS_A_YEAR
from marquee.features.group import FeatureGroup, Film
from marquee.features.known import Known
from marquee.features.special_days import public_holidays
from marquee.frames import look_up

_CHRISTMAS_EVE = 358


def _build(films: pd.DataFrame, known: Known) -> pd.DataFrame:
    rules = known.markets.set_index("market")
    first, length = day_numbers(films["weekend"]), look_up(films["market"], rules["weekend_days"]).to_numpy()
    early = (films["weekend"] - films["release_date"]).dt.days
    features = pd.DataFrame(
        {
            "day_of_year": films["weekend"].dt.day_of_year,
            "days_early": early.clip(lower=0),
            "days_missed": (-early).clip(lower=0),
            "christmas_week": (films["weekend"].dt.day_of_year - _CHRISTMAS_EVE).abs() <= 5,
        },
        dtype=float,
    )
    for cycles in (1, 2):
        angle = 2 * np.pi * cycles * features["day_of_year"] / DAYS_A_YEAR
        features[f"season_sin_{cycles}"], features[f"season_cosin_{cycles}"] = np.sin(angle), np.cos(angle)
    spans = {
        "holiday_before": (first - 2, first),
        "holiday_during": (first, first + length),
        "holiday_after": (first + length, first + length + 2),
    }
    features[list(spans)] = np.nan
    for market, rows in films.groupby("market").indices.items():
        days = public_holidays(rules.loc[market, "country"], first[rows])
        for name, (start, end) in spans.items():
            features.iloc[rows, features.columns.get_loc(name)] = np.searchsorted(
                days, end[rows]
            ) - np.searchsorted(days, start[rows])
    return features


def _reason(film: Film) -> str | None:
    holiday = film["holiday_before"] + film["holiday_during"] + film["holiday_after"] > 0
    start = f", after a start on {film['release_date']:%A}" if film["days_early"] > 0 else ""
    return f"A {'holiday ' * holiday}weekend in {film['weekend']:%B}{start}"


GROUP = FeatureGroup(
    "season",
    columns={
        "day_of_year": "The weekend's day of the year",
        **{
            f"season_{wave}_{cycles}": f"The {wave}e of that day, with {cycles} cycles a year"
            for wave in ("sin", "cosin")
            for cycles in (1, 2)
        },
        "days_early": "Days in cinemas before the weekend",
        "days_missed": "Days of the weekend before the release",
        "christmas_week": "Whether the weekend is within five days of Christmas Eve",
        "holiday_before": "Public holidays in the two days before the weekend",
        "holiday_during": "Public holidays in the weekend",
        "holiday_after": "Public holidays in the two days after it",
    },
    inputs=("release_date",),
    build=_build,
    reason=_reason,
)
