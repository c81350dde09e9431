"""A film's announced facts, from its own row and its record, in one spelling."""

import pandas as pd

from marquee.features.kinds import film_kinds, film_sources
from marquee.features.sequels import title_stems
from marquee.frames import look_up, places_in
from marquee.sources.shorthand import company_keys

FILM_FACTS = [
    "budget",
    "genres",
    "rating",
    "director",
    "cast",
    "distributor",
    "runtime",
    "original_language",
    "series",
    "companies",
    "premiere",
    "based_on",
    "universe",
    "last_part_on",
]

_YOUNGEST_AGE = {"g": 0, "u": 0, "pg": 8, "pg13": 13, "12a": 12, "r": 17, "nc17": 18}


def with_film_facts(rows: pd.DataFrame, films: pd.DataFrame) -> pd.DataFrame:
    """What a row lacks is taken from its film's record."""
    at = places_in(rows["film_id"], films["film_id"])
    known = films[FILM_FACTS].reset_index(drop=True).reindex(at).set_axis(rows.index)
    for name in rows.columns.intersection(FILM_FACTS):
        if rows[name].notna().any():
            known[name] = rows[name].fillna(known[name])
    return pd.concat([rows.drop(columns=FILM_FACTS, errors="ignore"), known], axis=1)


def youngest_age(ratings: pd.Series) -> pd.Series:
    plain = ratings.str.lower().str.replace(r"[^a-z0-9]|^fsk", "", regex=True)
    return look_up(plain, pd.Series(_YOUNGEST_AGE, dtype=float)).fillna(
        plain.where(plain.str.fullmatch(r"\d\d?")).astype(float)
    )


def with_names(films: pd.DataFrame) -> pd.DataFrame:
    """Films with their facts, beside the names that track records know them by."""
    return films.assign(
        stem=title_stems(films["title"]),
        distributor_key=company_keys(films["distributor"]),
        film_kind=film_kinds(films),
        film_source=film_sources(films),
    )
