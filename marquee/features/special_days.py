"""A country's holidays and other days that move the box office, as day numbers."""

from collections.abc import Iterable
from datetime import date
from functools import cache

import holidays
import numpy as np
import pandas as pd

from marquee.features.daily_views import day_numbers

_EPOCH = date(1970, 1, 1)
_PLACES = {
    **dict.fromkeys([-7, -6, -5], "the weekend before"),
    **dict.fromkeys([-3, -2], "midweek"),
    **{day: f"day {day}" for day in (-4, -1, 0, 1, 2, 3)},
}
"""Where a day may fall, counted from a weekend's first."""
_RARE_DAYS, _RARE_DAYS_WEIGHT = ("Christmas", "New Year", "Independence Day", "Halloween", "Valentine"), 2.5
_WEEKS, _WEEK_BLUR_DAYS, _LEAST_TERM = 52, 5, 0.02


def public_holidays(country: str, days: np.ndarray) -> list[int]:
    """Those of the years around the day numbers, in order."""
    years = days.astype("datetime64[D]").astype("datetime64[Y]").astype(int) + _EPOCH.year
    return [day for year in range(years.min() - 1, years.max() + 2) for day in _public(country, year)]


def are_holidays(countries: pd.Series, weekends: pd.Series, days: Iterable[int]) -> pd.DataFrame:
    """For each of so many days after each weekend's first: whether it is a public holiday."""
    first, days = day_numbers(weekends), list(days)
    found = np.zeros((len(first), len(days)), bool)
    for country, rows in countries.groupby(countries.to_numpy()).indices.items():
        found[rows] = np.isin(first[rows, None] + days, public_holidays(str(country), first[rows]))
    return pd.DataFrame(found, weekends.index, days)


@cache
def calendar_terms(country: str, weekend: int) -> dict[str, float]:
    """What sets a weekend apart: each named day by where it falls, and the weeks of the year that are near."""
    day = pd.Timestamp(weekend, unit="D")
    terms = {
        f"{name}, {place}": 1.0
        for days, place in _PLACES.items()
        for year in {day.year - 1, day.year, day.year + 1}
        for name in _named(country, year).get(weekend + days, ())
    }
    # Days that halve or double takings whatever the weekday have few years to be learnt from, so they count more.
    terms = {name: _RARE_DAYS_WEIGHT if name.startswith(_RARE_DAYS) else 1.0 for name in terms}
    apart = np.abs(day.day_of_year - np.arange(_WEEKS) * 365 / _WEEKS)
    nearness = np.exp(-((np.minimum(apart, 365 - apart) / _WEEK_BLUR_DAYS) ** 2) / 2)
    return terms | {f"week {week}": near for week, near in enumerate(nearness.tolist()) if near > _LEAST_TERM}


def names_on(country: str, day: pd.Timestamp) -> list[str]:
    return _named(country, day.year).get((day.date() - _EPOCH).days, [])


@cache
def _public(country: str, year: int) -> list[int]:
    try:
        return sorted((day - _EPOCH).days for day in holidays.country_holidays(country, years=year))
    except NotImplementedError:  # a market that is not a country has none
        return []


@cache
def _named(country: str, year: int) -> dict[int, list[str]]:
    try:
        kinds = {"public", "unofficial"} & set(holidays.country_holidays(country).supported_categories)
    except NotImplementedError:
        return {}
    # Stored models know the days by name, so the names must not follow the machine's language.
    found = holidays.country_holidays(country, years=year, categories=kinds, observed=False, language="en_US")
    named = {day: found.get_list(day) for day in found}
    if country == "US":
        named.setdefault(_super_bowl(year), []).append("Super Bowl")
    return {(day - _EPOCH).days: names for day, names in named.items()}


def _super_bowl(year: int) -> date:
    """It halves a Sunday's takings. It was January's last, then February's first, and is now its second."""
    weeks = 1 if year >= 2022 else 0 if year >= 2004 or year == 2002 else -1
    return date(year, 2, 7 - date(year, 2, 7).isoweekday() % 7) + weeks * pd.Timedelta(weeks=1)
