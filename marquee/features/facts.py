"""A film's announced facts, from its own row and its record, in one spelling."""

import re

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from marquee.frames import look_up
from marquee.sources.titles import title_key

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
]

_YOUNGEST_AGE = {"g": 0, "u": 0, "pg": 8, "pg13": 13, "12a": 12, "r": 17, "nc17": 18}
_COMPANY_WORDS = re.compile(
    r"\b(pictures?|studios?|films?|filmverleih|entertainment|releasing|distribution|motion|walt|the|company|group|media"
    r"|international|intl|int|l|inc|ltd|llc|gmbh|uk|germany|bros|brothers|features|corporation)\b"
)


def with_film_facts(rows: pd.DataFrame, films: pd.DataFrame) -> pd.DataFrame:
    """What a row lacks is taken from its film's record."""
    known = films.set_index("film_id")[FILM_FACTS].reindex(rows["film_id"]).set_axis(rows.index)
    return rows.assign(
        **{name: rows[name].fillna(known[name]) if name in rows else known[name] for name in FILM_FACTS}
    )


def youngest_age(ratings: pd.Series) -> pd.Series:
    plain = ratings.str.lower().str.replace(r"[^a-z0-9]|^fsk", "", regex=True)
    return look_up(plain, pd.Series(_YOUNGEST_AGE, dtype=float)).fillna(
        plain.where(plain.str.fullmatch(r"\d\d?")).astype(float)
    )


def company_keys(names: pd.Series) -> pd.Series:
    """Disney for Walt Disney Studios Motion Pictures."""
    keys = {
        name: _COMPANY_WORDS.sub("", title_key(name)).replace(" ", "") or title_key(name)
        for name in names.dropna().unique().tolist()
    }
    return names.map(keys).astype("str")


def names_in(lists: pd.Series, first: int) -> pd.Series:
    """The first few names of each list, one a row under the list's label, without case or punctuation."""
    split = pc.list_slice(
        pc.split_pattern(pa.array(lists.to_numpy(object, na_value=None), pa.string()), "|"), 0, first
    )
    names = pc.list_flatten(split).dictionary_encode()
    plain = pc.replace_substring_regex(
        pc.utf8_lower(pc.utf8_normalize(names.dictionary, "NFKD")), "[\u0300-\u036f .,'’-]", ""
    )
    return pd.Series(
        pd.array(plain.take(names.indices), "str"), lists.index[pc.list_parent_indices(split).to_numpy()]
    )
