"""Figures and dates as the page says them. What is unknown is a dash."""

import functools
import re
from collections.abc import Callable
from datetime import date
from typing import Any

import pandas as pd

from marquee.amounts import say_amount

UNKNOWN = "–"
_MINUS = "−"
_TERMS = {
    "r2": "R²",
    "mae": "mean error",
    "usd": "in dollars",
    "log": "log scale,",
    "loo": "leave-one-out",
    "r": "correlation",
    "lightgbm": "LightGBM",
    "xgboost": "XGBoost",
} | {word: word.upper() for word in ["us", "gb", "rmse", "cv", "knn", "svm", "foa", "ifoa", "grnn"]}


_SHARES = {"median_error", "accuracy", "precision", "recall", "f1", "bingo", "one_away"}
_STAGES = {
    "pre_release": "Before release",
    "previews": "Previews are in",
    "monday": "Last weekend is in",
    "thursday": "Midweek update",
    "friday": "Friday is in",
    "saturday": "Saturday is in",
    "estimate": "Sunday's estimate",
}


def _or_dash(say: Callable[..., str]) -> Callable[..., str]:
    @functools.wraps(say)
    def said(value: Any, *arguments: Any) -> str:
        return UNKNOWN if pd.isna(value) else say(value, *arguments)

    return said


def span(low: float, high: float, unit: str) -> str:
    """A unit in words is said once: 410k to 620k admissions."""
    return f"{say_amount(low, unit).removesuffix(f' {unit}')} to {say_amount(high, unit)}"


def number(value: float) -> str:
    return f"{value:,.0f}"


def roughly(value: float) -> str:
    return number(float(f"{value:.2g}"))


def percent(share: float, decimals: int = 0) -> str:
    return f"{share:,.{decimals}%}"


def chance(share: float) -> str:
    """Only what is certain is 0% or 100%."""
    return "over 99%" if 0.995 <= share < 1 else "under 1%" if 0 < share <= 0.005 else percent(share)


def stage(name: str) -> str:
    return _STAGES[name]


def change(share: float) -> str:
    return "0%" if abs(share) <= 0.005 else f"{share:+,.0%}".replace("-", _MINUS)


def days(value: float) -> str:
    return f"{value:,.0f} day{'' if value == 1 else 's'}"


def day(value: date, pattern: str = "%b") -> str:
    """The day of the month, then the rest of the date."""
    return f"{value.day} {value.strftime(pattern)}"


def spoken(name: str) -> str:
    """A study's model or measure: loo_r2 is "Leave-one-out R²"."""
    name = re.sub(r"day_-(\d+)", lambda found: f"{days(int(found[1]))} ahead", name)
    text = " ".join(_TERMS.get(word, word) for word in re.split("[_ ]", name))
    return text[:1].upper() + text[1:]


def result(value: float, metric: str) -> str:
    """A study's figure."""
    if metric.endswith("_usd"):
        return f"${value / 1e6:.2f}M"  # the models differ in the second decimal
    if metric in _SHARES:
        return percent(value, 1)
    return number(value) if metric.endswith("films") else f"{value:.3f}"


FILTERS = {
    say.__name__.removeprefix("say_"): _or_dash(say)
    for say in (say_amount, span, number, roughly, percent, chance, stage, change, days, day, spoken, result)
}
