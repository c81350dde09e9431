"""How the distributor's earlier films opened in this market."""

import numpy as np
import pandas as pd

from marquee.features.group import FeatureGroup, Film, about, has
from marquee.features.known import Known
from marquee.features.track_records import by_column

_DISTRIBUTOR = by_column("distributor_key")


def distributors_track_record(films: pd.DataFrame, known: Known) -> pd.DataFrame:
    measures = ["size", "wide", "wide_opening", "wide_surprise", "log_budget", "wide_width", "log_theaters"]
    return known.track_record(films, by=_DISTRIBUTOR, measures=measures, half_life_years=2, else_in_us=False)


def _build(films: pd.DataFrame, known: Known) -> pd.DataFrame:
    recent = known.once(distributors_track_record, films)
    steady = known.track_record(
        films, by=_DISTRIBUTOR, measures=["surprise"], half_life_years=3, prior_films=3, else_in_us=False
    )
    features = {
        "distributor_size": recent["size"],
        "distributor_wide_share": recent["wide"],
        "distributor_wide_size": recent["wide_opening"],
        "distributor_wide_surprise": recent["wide_surprise"],
        "distributor_theaters": recent["log_theaters"],
        "distributor_width": recent["wide_width"],
        "distributor_surprise": steady["surprise"],
        "distributor_budget": recent["log_budget"],
        "distributor_films": np.log1p(recent["weight"]),
    }
    return pd.DataFrame(features)


def _reason(film: Film) -> str | None:
    if not has(film, "distributor_size"):
        return None
    if film["distributor_wide_share"] > 0 and film["on_wide_scale"]:
        return (
            f"Recent wide releases of {film['distributor']} opened to {about(film, 'distributor_wide_size')}"
        )
    return f"Recent releases of {film['distributor']} opened to {about(film, 'distributor_size')}"


GROUP = FeatureGroup(
    "distributor",
    columns={
        "distributor_size": "The distributor's mean size",
        "distributor_wide_share": "Share of its releases that opened wide",
        "distributor_wide_size": "Mean size of those",
        "distributor_wide_surprise": "Their mean surprise",
        "distributor_theaters": "Mean log theater count of all its releases",
        "distributor_width": "Mean width of its wide releases",
        "distributor_surprise": "Mean surprise of all its releases",
        "distributor_budget": "Mean log budget of its films",
        "distributor_films": "Log count of its recent releases",
    },
    inputs=("distributor",),
    build=_build,
    reason=_reason,
)
