"""What kind of film it is, and how that kind has done."""

from functools import partial

import numpy as np
import pandas as pd

from marquee.features.facts import youngest_age
from marquee.features.genres import BROAD_GENRES, broad_genre_flags
from marquee.features.group import FeatureGroup, Film, has
from marquee.features.known import Known
from marquee.features.track_records import Filing
from marquee.frames import DAY

_MONTH = 30 * DAY


def _build(films: pd.DataFrame, known: Known) -> pd.DataFrame:
    surprise = partial(known.track_record, films, measures=["wide_surprise"], prior_films=5, else_in_us=False)
    # A premiere that is still to come is not yet a fact.
    quarters = ((films["as_of"] - films["premiere"]) / _MONTH).clip(lower=0) // 3
    language = films["original_language"]
    return (
        broad_genre_flags(films["genres"])
        .add_prefix("is_")
        .assign(
            genre_surprise=surprise(by=Filing("genre", _genres), half_life_years=2)["wide_surprise"]
            .groupby(level=0)
            .mean(),
            kind_surprise=surprise(by=Filing("genres_and_rating", _kind), half_life_years=4)["wide_surprise"],
            age_limit=youngest_age(films["rating"]),
            local_language=(language == films["language"]).astype(float).where(language.notna()),
            log_quarters_since_premiere=np.log1p(quarters),
        )
    )


def _genres(films: pd.DataFrame) -> pd.Series:
    flags = broad_genre_flags(films["genres"])
    row, genre = np.nonzero(flags.to_numpy() == 1)
    return pd.Series(flags.columns[genre], films.index[row], dtype="str")


def _kind(films: pd.DataFrame) -> pd.Series:
    first_two = films["genres"].str.lower().str.extract(r"^([^|]*\|?[^|]*)", expand=False)
    return first_two + films["rating"].fillna("")


def _reason(film: Film) -> str | None:
    facts = film["genres"].split("|")[:3] if has(film, "genres") else []
    facts += [f"rated {film['rating']}"] if has(film, "rating") else []
    facts += [f"{film['runtime']:.0f} minutes"] if has(film, "runtime") else []
    return f"What kind of film it is ({', '.join(facts)})" if facts else None


GROUP = FeatureGroup(
    "genre",
    columns={
        **{f"is_{genre}": f"Whether the genres include {genre.replace('_', ' ')}" for genre in BROAD_GENRES},
        "genre_surprise": "Mean surprise of recent wide films of its genres",
        "kind_surprise": "The same for its first two genres and rating together",
        "age_limit": "The rating as an age",
        "runtime": "Minutes",
        "local_language": "Whether the film is in the market's language",
        "log_quarters_since_premiere": "Log of the whole quarters since it was first shown anywhere",
    },
    inputs=("genres", "rating", "runtime", "original_language", "premiere"),
    build=_build,
    reason=_reason,
)
