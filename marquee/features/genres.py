"""One name for a genre, whether Metacritic, TMDB, Douban or a person spells it, and how alike two films' are."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache

import numpy as np
import pandas as pd

from marquee.sources.shorthand import spelt_out

_SPELLINGS = {
    "action": "action|动作",
    "adventure": "adventure|冒险",
    "animation": "animat(ion|ed)?|anime|cartoon|zeichentrick|动画",
    "biography": "biogra(phy|phical)?|biopic|传记",
    "children": r"(?<!family)(?<!family\W)kids|children|kinder|儿童",
    "comedy": "comed(y|ies)?|komödie|喜剧",
    "costume": r"costume|^period$|ancient.?history|古装",
    "crime": "crime|krimi|犯罪",
    "disaster": "disaster|灾难",
    "documentary": "do[ck]ument(ary|ation)?|纪录片?",
    "drama": "drama|剧情",
    "family": "family(kids)?|家庭",
    "fantasy": "fantasy|奇幻",
    "history": r"(?<!ancient)(?<!ancient\W)histor(y|ical)?|历史",
    "horror": "horror|恐怖",
    "music": "music(al)?|concert|音乐|歌舞",
    "mystery": "mystery|悬疑",
    "romance": "roman(ce|tic)?|love|爱情",
    "science_fiction": "sci(fi|encefiction)?|科幻",
    "sport": r"\bsports?|运动",
    "thriller": "thriller|suspense(thriller)?|惊悚",
    "war": r"\bwar\b|战争",
    "western": "western|西部",
    "wuxia": r"wuxia|martial.?arts|武侠",
}
GENRES = tuple(_SPELLINGS)
_TOO_RARE = ("biography", "children", "costume", "disaster", "sport", "war", "western", "wuxia")
BROAD_GENRES: Mapping[str, Sequence[str]] = {
    genre: (genre,) for genre in GENRES if genre not in _TOO_RARE
} | {
    "family": ("family", "children"),
    "history": ("history", "war", "biography"),
}
"""The forecaster's: those with few wide releases are folded into another, or left out."""


def genre_names(genres: pd.Series) -> pd.Series:
    """Each film's genres, sorted and joined by |; empty where unknown.

    As the papers count them, each listed label is one genre. One that is not in the vocabulary keeps its own name.
    """
    genres = genres.astype("str").fillna("")
    return genres.map({listed: "|".join(sorted(_named(listed))) for listed in genres.unique()}).astype("str")


def genre_flags(genres: pd.Series) -> pd.DataFrame:
    """1 or 0 for each of `genre_names` in the vocabulary; null where a film's genres are unknown."""
    return _flags(genres, _named, {genre: (genre,) for genre in GENRES})


def broad_genre_flags(genres: pd.Series) -> pd.DataFrame:
    """The same for `BROAD_GENRES`. Here a label counts for each genre that it mentions, as "comedy drama" does."""
    return _flags(genres, _mentioned, BROAD_GENRES)


def jaccard(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """Shared flags over the flags that either has, along the last axis; 0 where either is unknown."""
    one, other = (np.packbits(flags == 1, axis=-1) for flags in (one, other))
    shared, either = (np.bitwise_count(each).sum(axis=-1) for each in (one & other, one | other))
    return shared / np.maximum(either, 1)


def _flags(
    genres: pd.Series, read: Callable[[str], frozenset[str]], groups: Mapping[str, Sequence[str]]
) -> pd.DataFrame:
    codes, distinct = pd.factorize(genres)
    flags = [
        [not read(listed).isdisjoint(group) for group in groups.values()] for listed in distinct.tolist()
    ]
    return pd.DataFrame(np.array([*flags, [np.nan] * len(groups)], float)[codes], genres.index, list(groups))


@cache
def _named(listed: str) -> frozenset[str]:
    labels = {re.sub(r"[\W_]", "", label) for label in _labels(listed)} - {""}
    return frozenset(
        next((genre for genre, pattern in _SPELLINGS.items() if re.fullmatch(pattern, label)), label)
        for label in labels
    )


@cache
def _mentioned(listed: str) -> frozenset[str]:
    return frozenset(
        genre
        for label in _labels(listed)
        for genre, pattern in _SPELLINGS.items()
        if re.search(pattern, label)
    )


def _labels(listed: str) -> list[str]:
    return [label.casefold() for written in listed.split("|") for label in spelt_out(written)]
