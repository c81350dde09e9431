"""The films that led the last chart. New rivals are sized by their forecasts, so `models.rivals` has them."""

import numpy as np
import pandas as pd

from marquee.amounts import say_amount
from marquee.features.chart_age import are_old
from marquee.features.genres import broad_genre_flags, jaccard
from marquee.features.group import FeatureGroup, Film, has
from marquee.features.known import Known
from marquee.frames import DAY

_OLDEST_CHART = 120 * DAY


def _build(films: pd.DataFrame, known: Known) -> pd.DataFrame:
    """It does not fade with the horizon, or the models would read every far forecast as an empty market."""
    leaders = known.chart_leaders(films)
    leaders = leaders[films["weekend"].loc[leaders.index] - leaders["known_on"] <= _OLDEST_CHART]
    took = leaders["gross"] / np.exp(films["level"].loc[leaders.index])
    alike = jaccard(
        broad_genre_flags(films["genres"]).loc[leaders.index].to_numpy(),
        broad_genre_flags(leaders["genres"]).to_numpy(),
    )
    sums = pd.DataFrame({"holdovers": took, "similar_holdovers": took * alike}).groupby(level=0).sum()
    return sums.assign(chart_leader=leaders["title"][~leaders.index.duplicated()])


def _reason(film: Film) -> str | None:
    if not has(film, "holdovers") or are_old(film["charts_date"], film["as_of"]):
        return None
    took = say_amount(float(film["holdovers"] * np.exp(film["level"])), film["unit"])
    return f"The last chart's top five took {took}" + f", led by {film['chart_leader']}" * has(
        film, "chart_leader"
    )


GROUP = FeatureGroup(
    "competition",
    columns={
        "holdovers": "What the last chart's top five took, against the level",
        "similar_holdovers": "The same, weighed by shared genres",
    },
    inputs=("release_date",),
    build=_build,
    reason=_reason,
)
