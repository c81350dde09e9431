"""The cast's and director's Oscar nominations and wins."""

import numpy as np
import pandas as pd

from marquee.features.group import FeatureGroup, Film
from marquee.features.known import Known
from marquee.sources.titles import names_in

_NAMES_COUNTED = {"cast": 5, "director": 2}


def _build(films: pd.DataFrame, known: Known) -> pd.DataFrame:
    counts = {}
    for role, count in _NAMES_COUNTED.items():
        found = known.nominations(names_in(films[role], count), half_life_years=20)
        counts[f"{role}_oscars"] = (
            np.nan if found is None else (found["weight"] * (1 + found["won"])).groupby(level=0).sum()
        )
    return np.log1p(pd.DataFrame(counts, films.index, dtype=float))


def _reason(film: Film) -> str | None:
    who = [name for name in _NAMES_COUNTED if film[f"{name}_oscars"] > 0]
    return f"Oscar nominations for its {' and '.join(who)}" if who else None


GROUP = FeatureGroup(
    "oscars",
    columns={
        "cast_oscars": "Log count of the cast's nominations and wins so far",
        "director_oscars": "The same for the director",
    },
    inputs=("cast", "director"),
    build=_build,
    reason=_reason,
)
