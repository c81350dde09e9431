"""Where the run stood after its last weekend, and how it had been holding."""

import numpy as np
import pandas as pd

from marquee.amounts import say_amount
from marquee.features.group import FeatureGroup, Film, has
from marquee.features.known_runs import KnownRuns, Measure
from marquee.features.runs.measures import beside_leaders, described_beside_leaders

_THEATERS_PULL = 0.7
"""About how far takings follow a change in theaters."""
_SHAPES: dict[str, Measure] = {
    "hold": lambda known: np.log(known.weekend(-1).gross / known.weekend(-2).gross),
    "second_day_rise": lambda known: np.log(known.day(-6).gross / known.day(-7).gross),
    "third_day_rise": lambda known: np.log(known.day(-5).gross / known.day(-6).gross),
}


def _per_theater(known: KnownRuns) -> np.ndarray:
    return np.log(known.weekend(-1).gross / known.weekend(-1).theaters)


def _build(runs: pd.DataFrame, known: KnownRuns) -> pd.DataFrame:
    last, before, level = known.weekend(-1), known.weekend(-2), runs["level"]
    shapes, is_second = beside_leaders(known, _SHAPES), runs["week"] == 2
    change = np.log(last.theaters / before.theaters)
    features = shapes | {
        "log_week": np.log(runs["week"].clip(lower=1)),
        "is_second_weekend": is_second,
        "last_size": np.log(last.gross) - level,
        "last_log_theaters": np.log(last.theaters),
        "was_wide": last.theaters >= known.rule("wide_theaters"),
        "last_per_theater": _per_theater(known) - level,
        "per_theater_beyond_leaders": _per_theater(known) - known.among_leaders(_per_theater),
        "log_rank": np.log(known.place_among_leaders(lambda each: each.weekend(-1).gross)),
        "log_rank_per_theater": np.log(known.place_among_leaders(_per_theater)),
        "legs_so_far": np.log(known.last_to_date() / last.gross),
        "last_theaters_change": change,
        "hold_at_same_width": shapes["hold"] - _THEATERS_PULL * change,
        "hold_before": np.log(before.gross / known.weekend(-3).gross),
        "second_day_share": np.log(known.day(-6).gross / last.gross),
        "opening_second_day_rise": np.where(is_second, shapes["second_day_rise_beyond_leaders"], 0),
        "opening_third_day_rise": np.where(is_second, shapes["third_day_rise_beyond_leaders"], 0),
        "opened_days_early": runs["days_early"].where(is_second, 0),
        "previews_in_last_weekend": (runs["previews"] / last.gross).where(is_second).clip(upper=1),
    }
    return pd.DataFrame(features, runs.index, dtype=float)


def _reason(film: Film) -> str | None:
    if not has(film, "last_gross"):
        return None
    change = f", a change of {np.expm1(film['hold']):+.0%}" if has(film, "hold") else ""
    weekend = "Its opening" if film["week"] == 2 else "Its last weekend"
    return f"{weekend} took {say_amount(film['last_gross'], film['unit'])}{change}"


GROUP = FeatureGroup(
    "last_weekend",
    columns={
        **described_beside_leaders(
            {
                "hold": "Log of the last weekend over the one before",
                "second_day_rise": "Log of the last weekend's second day over its first",
                "third_day_rise": "Log of its third day over its second",
            }
        ),
        "log_week": "Log of the coming weekend's number",
        "is_second_weekend": "Whether that is 2",
        "last_size": "Log of the last weekend, less the market's level",
        "last_log_theaters": "Log of its theater count",
        "was_wide": "Whether that count is wide",
        "last_per_theater": "Its size for each theater",
        "per_theater_beyond_leaders": "The same, less the leaders' median",
        "log_rank": "Log of its place among the leaders",
        "log_rank_per_theater": "The same, by takings for each theater",
        "legs_so_far": "Log of the running total over the last weekend",
        "last_theaters_change": "Log of the last count over the one before",
        "hold_at_same_width": "The hold, less what that change explains",
        "hold_before": "The hold of a week earlier",
        "second_day_share": "Log of the second day's share, which has no previews in it",
        "opening_second_day_rise": "The second day's rise beyond the leaders', if it was the opening's",
        "opening_third_day_rise": "The same for the third day",
        "opened_days_early": "Days in cinemas before that opening",
        "previews_in_last_weekend": "The previews' share of that opening",
    },
    inputs=("grosses",),
    build=_build,
    reason=_reason,
)
