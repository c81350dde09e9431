"""The films that open on the same weekend, and those that led the last chart."""

import numpy as np
import pandas as pd

from marquee.features.genres import broad_genre_flags, jaccard
from marquee.features.group import FeatureGroup, Film
from marquee.features.known import Known
from marquee.frames import DAY
from marquee.sources.titles import title_keys

_RIVALS, _HOLDOVERS = 10, 5
_LEAST_RIVAL_BUDGET, _BUDGET_UNIT = 1e6, 1e7
_OLDEST_CHART = 120 * DAY


def _build(films: pd.DataFrame, known: Known) -> pd.DataFrame:
    return _rivals(films, known.schedule).join(_holdovers(films, known))


def _rivals(films: pd.DataFrame, schedule: pd.DataFrame) -> pd.DataFrame:
    """Weighed by budget: their theater counts are not yet known."""

    def side(rows: pd.DataFrame) -> pd.DataFrame:
        return rows[["market", "weekend", "film_id"]].assign(
            key=title_keys(rows["title"]), at=range(len(rows))
        )

    rivals = schedule[
        (schedule["budget"] >= _LEAST_RIVAL_BUDGET) & schedule["weekend"].isin(films["weekend"].unique())
    ]
    rivals = rivals[~side(rivals).duplicated(["market", "weekend", "key"])]
    rivals = (
        rivals.sort_values("budget", ascending=False, kind="stable")
        .groupby(["market", "weekend"])
        .head(_RIVALS)
    )
    pairs = side(films).merge(
        side(rivals), on=["market", "weekend"], suffixes=("", "_rival"), validate="many_to_many"
    )
    pairs = pairs[(pairs["key"] != pairs["key_rival"]) & (pairs["film_id"] != pairs["film_id_rival"])]
    budgets = rivals["budget"].to_numpy()[pairs["at_rival"]] / _BUDGET_UNIT
    alike = jaccard(
        broad_genre_flags(films["genres"]).to_numpy()[pairs["at"]],
        broad_genre_flags(rivals["genres"]).to_numpy()[pairs["at_rival"]],
    )
    totals = {"rivals": budgets, "similar_rivals": budgets * alike}
    return pd.DataFrame(
        {name: np.log1p(np.bincount(pairs["at"], weights, len(films))) for name, weights in totals.items()},
        films.index,
    )


def _holdovers(films: pd.DataFrame, known: Known) -> pd.DataFrame:
    """It does not fade with the horizon, or the models would read every far forecast as an empty market."""
    leaders = known.chart_leaders(films, _HOLDOVERS)
    leaders = leaders[films["weekend"].loc[leaders.index] - leaders["known_on"] <= _OLDEST_CHART]
    took = leaders["gross"] / np.exp(films["level"].loc[leaders.index])
    alike = jaccard(
        broad_genre_flags(films["genres"]).loc[leaders.index].to_numpy(),
        broad_genre_flags(leaders["genres"]).to_numpy(),
    )
    return pd.DataFrame({"holdovers": took, "similar_holdovers": took * alike}).groupby(level=0).sum()


def _reason(film: Film, helps: bool) -> str:
    return f"{'Light' if helps else 'Heavy'} competition that weekend"


GROUP = FeatureGroup(
    "competition",
    columns={
        "rivals": "Log of the budgets of the ten dearest films that open that weekend",
        "similar_rivals": "The same, weighed by shared genres",
        "holdovers": "What the last chart's top five took, against the level",
        "similar_holdovers": "The same, weighed by shared genres",
    },
    inputs=("release_date",),
    build=_build,
    reason=_reason,
)
