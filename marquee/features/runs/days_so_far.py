"""The coming weekend's own days, once some are in, and the weekdays of a film that opened before it."""

import numpy as np
import pandas as pd

from marquee.amounts import say_amount
from marquee.features.group import FeatureGroup, Film, has
from marquee.features.known_runs import KnownRuns, Measure
from marquee.features.runs.measures import beside_leaders, described_beside_leaders

SMALL_SIZE = -5
"""Fans crowd into the first day only of openings above this."""
_MOST_PREVIEWS = 0.9
_MEASURES: dict[str, Measure] = {
    "first_day_rise": lambda known: np.log(known.day(0).gross / known.day(-1).gross),
    "first_day_hold": lambda known: np.log(known.day(0).gross / known.day(-7).gross),
    "rise_so_far": lambda known: np.log(known.day(1).gross / known.day(0).gross),
    "last_rest": lambda known: np.log((known.weekend(-1).gross / known.day(-7).gross - 1).clip(0.1)),
}


def _build(runs: pd.DataFrame, known: KnownRuns) -> pd.DataFrame:
    is_opening, size = runs["week"] == 1, np.log(runs["latest_day"]) - runs["level"]
    from_first_day = is_opening & (runs["days_early"] == 0)
    previews = (runs["previews"] / known.day(0).gross).where(from_first_day).clip(upper=_MOST_PREVIEWS)
    features = beside_leaders(known, _MEASURES) | {
        "day_size": size,
        "day_per_theater": size - np.log(runs["theaters"]),
        "first_day_over_midweek": np.log(known.day(0).gross / known.day(-2).gross),
        "midweek_rise": np.log(known.day(-1).gross / known.day(-2).gross),
        "is_opening": is_opening,
        "opens_on_first_day": from_first_day,
        "opening_day_size": (size - SMALL_SIZE).clip(lower=0).where(from_first_day, 0),
        "sequels_first_day": runs["franchise_found"].where(from_first_day, 0),
        "previews_share": previews,
        "log_day_without_previews": np.log1p(-previews),
        "days_to_come": runs["days_left"],
        "log_weekdays_in": np.log1p(runs["weekdays_counted"].where(is_opening, 0)),
        "is_first_of_its_days": is_opening & (runs["latest_date"] == runs["release_date"]),
        "latest_over_weekdays": np.log(runs["latest_day"] / runs["mean_weekday"]).where(is_opening),
    }
    columns = pd.DataFrame(features, runs.index, dtype=float)
    # Before a film's first day, a figure is that of its previews.
    return columns.assign(
        first_day_rise=columns["first_day_rise"].mask(from_first_day),
        first_day_rise_beyond_leaders=columns["first_day_rise_beyond_leaders"].mask(from_first_day),
        first_day_over_midweek=columns["first_day_over_midweek"].mask(from_first_day),
    )


def _reason(film: Film) -> str | None:
    day = f"{film['latest_date']:%A} took {say_amount(film['latest_day'], film['unit'])}"
    if has(film, "previews_share") and film["latest_date"] == film["weekend"]:
        return f"{day}, {film['previews_share']:.0%} of it in previews"
    return (
        f"{day}, {np.expm1(film['rise_so_far']):+.0%} on the day before"
        if film["days_in"] == 2 and has(film, "rise_so_far")
        else day
    )


GROUP = FeatureGroup(
    "days_so_far",
    columns={
        **described_beside_leaders(
            {
                "first_day_rise": "Log of the weekend's first day over the day before",
                "first_day_hold": "The same over the last weekend's first day",
                "rise_so_far": "Log of the second day over the first",
                "last_rest": "Log of the rest of the last weekend over its first day",
            }
        ),
        "day_size": "Log of the latest day, less the market's level",
        "day_per_theater": "The same for each theater",
        "first_day_over_midweek": "Log of the first day over two days before",
        "midweek_rise": "Log of the weekend's eve over the day before",
        "is_opening": "Whether the weekend is the opening",
        "opens_on_first_day": "Whether the film opened with the weekend",
        "opening_day_size": "If so, the day's size beyond a small one",
        "sequels_first_day": "If so, whether it has an earlier part",
        "previews_share": "The previews' share of the first day",
        "log_day_without_previews": "Log of the remaining share",
        "log_weekdays_in": "Log of the weekdays that an opener has had",
        "is_first_of_its_days": "Whether the latest day is the film's first",
        "latest_over_weekdays": "Log of an opener's latest day over its mean weekday",
        "days_to_come": "Days of the weekend that are not in",
    },
    inputs=("grosses", "signals"),
    build=_build,
    reason=_reason,
)
