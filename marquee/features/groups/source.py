"""What the film is based on, and the shared universe that it is part of."""

import pandas as pd

from marquee.features.group import FeatureGroup, Film, about, has
from marquee.features.kinds import SOURCES
from marquee.features.known import Known
from marquee.features.sequels import series_keys
from marquee.features.track_records import Filing

_IN_WORDS = {
    "comic": "Based on a comic",
    "brand": "Based on a game, toy or series",
    "remake": "A remake",
    "book": "Based on a book",
}


def _universes(films: pd.DataFrame) -> pd.Series:
    return series_keys(films["universe"])


def _claims(films: pd.DataFrame) -> pd.Series:
    return series_keys(films["universe"].fillna(films["series"]))


def _build(films: pd.DataFrame, known: Known) -> pd.DataFrame:
    universe = known.track_record(
        films,
        by=Filing("universe", _universes),
        claimed=_claims,
        measures=["wide_opening"],
        half_life_years=3,
    )
    # 0 rather than null: an original and a film whose source is not listed must look alike, as hits are listed more.
    features = {f"from_{source}": (films["film_source"] == source).astype(float) for source in SOURCES}
    return pd.DataFrame(features).assign(universe_size=universe["wide_opening"])


def _reason(film: Film) -> str | None:
    if has(film, "universe_size"):
        name = film["universe"] if has(film, "universe") else film["series"]
        return f"Recent films of {name} opened to {about(film, 'universe_size')}"
    return _IN_WORDS.get(film["film_source"])


GROUP = FeatureGroup(
    "source",
    columns={
        **{
            f"from_{source}": f"Whether it is known to be this: {words.lower()}"
            for source, words in _IN_WORDS.items()
        },
        "universe_size": "Mean size of the wide openings of its shared universe",
    },
    inputs=("based_on", "universe"),
    build=_build,
    reason=_reason,
)
