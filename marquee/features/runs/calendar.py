"""The holidays from the last weekend to just after the coming one. The models add named days and seasons."""

import pandas as pd

from marquee.features.group import FeatureGroup, Film
from marquee.features.known_runs import KnownRuns
from marquee.features.special_days import are_holidays, names_on
from marquee.frames import DAY

_DAYS = range(-7, 5)


def calendar_features(runs: pd.DataFrame) -> pd.DataFrame:
    weekends = runs["weekend"]
    flags = are_holidays(runs["country"], weekends, _DAYS).add_prefix("holiday_on_day_")
    years = weekends.dt.year + weekends.dt.day_of_year / 366
    return flags.assign(weekend_of_year=weekends.dt.day_of_year, years=years).astype(float)


def _build(runs: pd.DataFrame, known: KnownRuns) -> pd.DataFrame:
    return calendar_features(runs)


def _reason(film: Film) -> str | None:
    for days, words in [(range(-2, 4), "The weekend of"), (range(-7, -2), "The weekend after")]:
        if names := [name for day in days for name in names_on(film["country"], film["weekend"] + day * DAY)]:
            return f"{words} {names[0]}"
    return f"A weekend in {film['weekend']:%B}"


GROUP = FeatureGroup(
    "calendar",
    columns={
        **{f"holiday_on_day_{day}": f"Whether day {day} is a public holiday" for day in _DAYS},
        "weekend_of_year": "The weekend's day of the year",
        "years": "The date in years, for habits that drift",
    },
    inputs=("market",),
    build=_build,
    reason=_reason,
)
