"""Monday to Wednesday, against the last weekend and the week before."""

import numpy as np
import pandas as pd

from marquee.amounts import say_amount
from marquee.features.group import FeatureGroup, Film, has
from marquee.features.known_runs import KnownRuns, Measure
from marquee.features.runs.measures import beside_leaders, described_beside_leaders

_MONDAY, _TUESDAY, _WEDNESDAY = -4, -3, -2
"""As they lie before a Friday."""


def _three_days(known: KnownRuns, days_back: int = 0) -> np.ndarray:
    return np.sum([known.day(day - days_back).gross for day in (_MONDAY, _TUESDAY, _WEDNESDAY)], axis=0)


def _over_weekend(day: int) -> Measure:
    return lambda known: np.log(known.day(day).gross / known.weekend(-1).gross)


def _over_day(day: int, other: int) -> Measure:
    return lambda known: np.log(known.day(day).gross / known.day(other).gross)


_MEASURES: dict[str, tuple[Measure, str]] = {
    "monday_share": (_over_weekend(_MONDAY), "Log of Monday over the last weekend"),
    "tuesday_share": (_over_weekend(_TUESDAY), "The same for Tuesday"),
    "wednesday_share": (_over_weekend(_WEDNESDAY), "The same for Wednesday"),
    "weekdays_share": (
        lambda known: np.log(_three_days(known) / known.weekend(-1).gross),
        "The same for the three together",
    ),
    "monday_hold": (_over_day(_MONDAY, _MONDAY - 7), "Log of Monday over the Monday before"),
    "wednesday_hold": (_over_day(_WEDNESDAY, _WEDNESDAY - 7), "The same for Wednesday"),
    "weekdays_hold": (
        lambda known: np.log(_three_days(known) / _three_days(known, 7)),
        "The same for the three together",
    ),
    "weekdays_slope": (_over_day(_WEDNESDAY, _MONDAY), "Log of Wednesday over Monday"),
}


def _build(runs: pd.DataFrame, known: KnownRuns) -> pd.DataFrame:
    measures = {name: measure for name, (measure, _) in _MEASURES.items()}
    return pd.DataFrame(beside_leaders(known, measures), runs.index)


def _reason(film: Film) -> str | None:
    if not has(film, "weekdays_share"):
        return None
    share, theirs = np.exp([film["weekdays_share"], film["weekdays_share_of_leaders"]])
    took = say_amount(share * film["last_gross"], film["unit"])
    return f"Three weekdays took {took}, {share:.0%} of its last weekend; the chart's leaders, {theirs:.0%}"


GROUP = FeatureGroup(
    "weekdays",
    columns=described_beside_leaders({name: meaning for name, (_, meaning) in _MEASURES.items()}),
    inputs=("grosses",),
    build=_build,
    reason=_reason,
)
