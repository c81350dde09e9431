"""Concerts, anime, faith-based films and events, whose audiences the other facts say little of."""

import pandas as pd

from marquee.features.group import FeatureGroup, Film, about, has
from marquee.features.kinds import SPECIAL_KINDS
from marquee.features.known import Known
from marquee.features.track_records import Filing

_IN_WORDS = {
    "concert": "A concert film",
    "anime": "Anime",
    "faith": "A faith-based film",
    "event": "Event cinema",
}


def _special(films: pd.DataFrame) -> pd.Series:
    return films["film_kind"].where(films["film_kind"].isin(SPECIAL_KINDS))


def _build(films: pd.DataFrame, known: Known) -> pd.DataFrame:
    by_kind = Filing("kind", _special)
    record = known.track_record(
        films, by=by_kind, measures=["wide_surprise"], half_life_years=3, prior_films=2
    )
    openings = known.track_record(films, by=by_kind, measures=["wide_opening"], half_life_years=3)
    features = {f"kind_is_{kind}": (films["film_kind"] == kind).astype(float) for kind in SPECIAL_KINDS}
    return pd.DataFrame(features).assign(
        special_surprise=record["wide_surprise"].reindex(films.index).fillna(0),
        special_size=openings["wide_opening"],
    )


def _reason(film: Film) -> str | None:
    kind = _IN_WORDS.get(film["film_kind"])
    if kind and has(film, "special_size"):
        return f"{kind}; recent wide ones opened to {about(film, 'special_size')}"
    return kind


GROUP = FeatureGroup(
    "kind",
    columns={
        **{f"kind_is_{kind}": f"Whether its kind is {kind}" for kind in SPECIAL_KINDS},
        "special_surprise": "Mean surprise of recent wide films of such a kind",
        "special_size": "Their mean size",
    },
    inputs=("kind",),
    build=_build,
    reason=_reason,
)
