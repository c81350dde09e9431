"""The ratios that a run's forecast is made of: what each is a ratio of, and what it learns from."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from marquee.features.runs.build import RUN_GROUPS
from marquee.features.runs.calendar import calendar_features
from marquee.features.runs.days_so_far import SMALL_SIZE
from marquee.frames import WEEK

SPLIT_DAYS = range(-2, 5)
"""Those that a weekend's split or a long weekend can take in."""
_OF_THE_FORECAST = (
    "expected_hold",
    "expected_size",
    "expected_per_theater",
    "is_unopened",
    "days_in",
    "weekdays_in",
)
_OF_A_LATER_WEEKEND = ("weeks_ahead", "log_weeks_ahead", "calendars_share", "next_is_second")


def _of(*groups: str) -> tuple[str, ...]:
    return tuple(name for group in groups for name in RUN_GROUPS[group].columns)


@dataclass(frozen=True)
class Step:
    """It forecasts the log of (`outcome` - `sure`) / `base`."""

    outcome: str
    base: str
    inputs: tuple[str, ...]
    rounds: int = 0
    most_rows: int = 6000
    usual_error: float = 0.15
    sure: str | None = None
    known_on: str = "known_on"
    weekends: tuple[str, ...] = ("weekend",)
    has_range: bool = True
    ridges_share: float = 0.7
    """Of the ridge's trend that the trees start from. Less than all makes their errors differ."""
    learning_rate: float = 0.25
    widening: float = 1.04
    """Of the range: a year's errors share their causes, so next year's spread more than any past year's."""
    favours: tuple[int, ...] = ()
    """Weeks of a run that count more, as they are few and matter most."""

    def ratios(self, rows: pd.DataFrame) -> pd.Series:
        rest = rows[self.outcome] - (rows[self.sure] if self.sure else 0)
        return np.log(rest.where(rest > 0) / rows[self.base]) / self.weeks(rows)

    def weeks(self, rows: pd.DataFrame) -> np.ndarray:
        """What the log is divided by. A later weekend's is learnt as a hold for each week up to it."""
        return rows["weeks_ahead"].to_numpy(float) if "weeks_ahead" in self.inputs else np.ones(len(rows))

    def amounts(self, rows: pd.DataFrame, ratios: np.ndarray) -> np.ndarray:
        """`ratios` has a column for each amount."""
        return rows[[self.base]].to_numpy() * np.exp(ratios * self.weeks(rows)[:, None]) + (
            rows[[self.sure]].to_numpy() if self.sure else 0
        )


_HOLDOVER = _of("last_weekend", "openers", "calendar", "film")
_UNDER_WAY = (*_of("days_so_far", "theaters", "calendar", "film"), "log_week")
_RUN = (*_OF_THE_FORECAST, *_of("last_weekend", "calendar", "film"), "coming_log_theaters", "theaters_change")
_DAY = (*_of("calendar", "film"), "sure_hold", "expected_size", "opening_size", "previews_part", "log_week")
_DAY += ("is_opening", "opens_on_first_day", "last_rest", "second_day_rise", "third_day_rise")

STEPS: dict[str, Step] = {
    "monday": Step("actual", "last_gross", _HOLDOVER, 160, 16_000),
    "monday_counted": Step("actual", "last_gross", (*_HOLDOVER, *_of("theaters")), 120, 8000),
    "thursday": Step("actual", "last_gross", (*_HOLDOVER, *_of("weekdays")), 160, 16_000),
    "thursday_counted": Step(
        "actual",
        "last_gross",
        (*_HOLDOVER, *_of("theaters", "weekdays")),
        400,
        20_000,
        ridges_share=0.75,
        learning_rate=0.12,
    ),
    "theaters": Step(
        "actual_theaters",
        "last_theaters",
        (*_HOLDOVER, *_of("weekdays")),
        150,
        8000,
        0.08,
        weekends=(),
        has_range=False,
        ridges_share=0,
    ),
    "midweek": Step("actual", "mean_weekday", _UNDER_WAY, 130, usual_error=0.2),
    "friday": Step("actual", "latest_day", _UNDER_WAY, 200, 14_000, 0.1, sure="so_far", favours=(1,)),
    "saturday": Step("actual", "latest_day", _UNDER_WAY, 60, sure="so_far", favours=(1,)),
    "opening_theaters": Step(
        "actual_theaters",
        "wide_theaters",
        (*_of("film"), "expected_size", "opening_size", "years"),
        120,
        3000,
        usual_error=0.5,
        weekends=(),
        has_range=False,
    ),
    "total": Step(
        "actual_total",
        "forecast",
        tuple(name for name in _RUN if name != "log_budget"),  # or more of it could lower a total
        200,
        14_000,
        0.3,
        "in_hand",
        "total_known_on",
        favours=(1, 2),
        widening=1.18,
    ),
    "later": Step(
        "actual_later",
        "forecast",
        (*_RUN, *_OF_A_LATER_WEEKEND),
        150,
        12_000,
        usual_error=0.3,
        ridges_share=0.5,
        known_on="later_known_on",
        weekends=("weekend", "later_weekend"),
    ),
    "later_theaters": Step(
        "actual_later_theaters",
        "theaters",
        (
            *_OF_THE_FORECAST,
            *_OF_A_LATER_WEEKEND,
            "later_hold",
            "later_size",
            "log_week",
            "coming_log_theaters",
        ),
        120,
        usual_error=0.1,
        known_on="later_known_on",
        weekends=(),
        has_range=False,
    ),
    "weekday": Step("actual_weekday", "forecast", _DAY, has_range=False),
    **{
        f"day_{day}": Step(f"actual_day_{day}", "forecast", _DAY, 0, 4000, has_range=False)
        for day in SPLIT_DAYS
    },
}


def _has_counts(runs: pd.DataFrame) -> pd.Series:
    return runs["theaters_known"] & runs["last_theaters"].notna()


WEEKEND_STEPS: dict[str, Callable[[pd.DataFrame], pd.Series]] = {
    "saturday": lambda runs: runs["so_far"].notna() & (runs["days_left"] == 1),
    "friday": lambda runs: runs["so_far"].notna() & (runs["days_left"] > 1),
    "thursday_counted": lambda runs: runs["wednesday_share"].notna() & _has_counts(runs),
    "thursday": lambda runs: runs["wednesday_share"].notna(),
    "monday_counted": lambda runs: runs["last_gross"].notna() & _has_counts(runs),
    "monday": lambda runs: runs["last_gross"].notna(),
    "midweek": lambda runs: runs["mean_weekday"].notna() & runs["so_far"].isna(),
}
"""The steps that forecast the coming weekend, best first, each with the runs that it can."""


def with_forecasts_features(runs: pd.DataFrame) -> pd.DataFrame:
    """What the steps beyond the coming weekend read off its `forecast`."""
    forecast, is_opening = np.log(runs["forecast"].to_numpy()), runs["week"].to_numpy() == 1
    size, hold = forecast - runs["level"].to_numpy(), forecast - np.log(runs["last_gross"].to_numpy())
    return runs.assign(
        expected_hold=hold,
        sure_hold=np.nan_to_num(hold.clip(-2, 0)),
        expected_size=size,
        opening_size=np.where(is_opening, (size - SMALL_SIZE).clip(0), 0),
        expected_per_theater=size - np.log(runs["theaters"].to_numpy()),
        is_unopened=(is_opening & runs["latest_day"].isna()).astype(float),
        weekdays_in=runs["weekdays_counted"].astype(float),
        days_in=np.fmax(runs["weekend_days"] - runs["days_left"], 0),
        previews_part=np.where(is_opening, np.minimum(runs["previews"] / runs["forecast"], 0.5), np.nan),
    )


def with_later_features(runs: pd.DataFrame) -> pd.DataFrame:
    """For the weekend that lies `weeks_ahead` of the coming one."""
    ahead = runs["weeks_ahead"].astype(float)
    return runs.assign(
        later_weekend=runs["weekend"] + ahead * WEEK,
        log_weeks_ahead=np.log(ahead),
        calendars_share=1 / ahead,  # a holiday lifts its own weekend, however far off
        next_is_second=(runs["week"] == 1) / ahead,
    )


def with_later_forecast(runs: pd.DataFrame, later: pd.Series) -> pd.DataFrame:
    return runs.assign(
        later_hold=np.log(later / runs["forecast"]) / runs["weeks_ahead"],
        later_size=np.log(later) - runs["level"],
    )


def moved_on(runs: pd.DataFrame, forecast: pd.Series, last: pd.Series) -> pd.DataFrame:
    """The runs as they may stand before their `later_weekend`, for the steps that split a week into days."""
    rows = runs.assign(
        weekend=runs["later_weekend"],
        week=runs["week"] + runs["weeks_ahead"],
        forecast=forecast,
        last_gross=last,
        log_week=np.log(runs["week"] + runs["weeks_ahead"]),
        **dict.fromkeys(["is_opening", "opens_on_first_day"], 0.0),
        **dict.fromkeys(["days_left", "so_far", "last_rest"], np.nan),
        **{name: np.nan for name in runs if name.startswith("day_")},
    )
    return with_forecasts_features(rows.assign(**calendar_features(rows)))


def is_rare_weekend(runs: pd.DataFrame) -> pd.Series:
    """Christmas to New Year, and a holiday on the weekend itself, come in the same form only every few years."""
    at_years_end = (runs["weekend_of_year"] + 10) % 365 < 13
    return at_years_end | (runs[[f"holiday_on_day_{day}" for day in range(3)]] == 1).any(axis=1)


def doubts(runs: pd.DataFrame) -> pd.DataFrame:
    """What may widen a step's range."""
    size = (
        np.log(runs["last_gross"].fillna(runs["latest_day"]).fillna(runs.get("forecast", np.nan)))
        - runs["level"]
    )
    is_wide = np.fmax(runs["theaters"], runs["last_theaters"]) >= runs["wide_theaters"]
    holidays = runs.filter(like="holiday_on_day_").sum(axis=1)
    found = {
        "is_wide": is_wide,
        "is_wide_and_young": is_wide & (runs["week"] <= 2),
        "size": size,
        "log_theaters": runs["coming_log_theaters"].fillna(runs["last_log_theaters"]),
        "theaters_known": runs["theaters_known"],
        "expansion": runs["theaters_change"].clip(0, 1).fillna(0),
        "contraction": runs["theaters_change"].clip(-2, 0).fillna(0),
        "may_expand": ~runs["theaters_known"] & ~is_wide,
        "is_opening": runs["week"] == 1,
        "is_second_weekend": runs["week"] == 2,
        "log_week": runs["log_week"],
        "has_days": runs["second_day_share"].notna(),
        "has_holidays": holidays > 0,
        "is_rare_weekend": is_rare_weekend(runs),
        "days_left": runs["days_left"].fillna(runs["weekend_days"] + 4),
        "log_weeks_ahead": runs.get("log_weeks_ahead", 0),
        "legs_so_far": runs["legs_so_far"].fillna(0),
    }
    return pd.DataFrame(found, runs.index, dtype=float)
