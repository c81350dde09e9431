"""One name for a genre, whether Metacritic, TMDB, Douban or a person spells it, and how alike two films' are."""

import re
from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np
import pandas as pd

_SPELLINGS = {
    "action": "action|动作",
    "adventure": "adventure|冒险",
    "animation": "animat|anime|cartoon|zeichentrick|动画",
    "biography": "biogra|biopic|传记",
    "children": r"(?<!family)(?<!family\W)kids|children|kinder|儿童",
    "comedy": "comed|komödie|喜剧",
    "costume": r"costume|^period$|ancient.?history|古装",
    "crime": "crime|krimi|犯罪",
    "disaster": "disaster|灾难",
    "documentary": "document|dokument|纪录",
    "drama": "drama|剧情",
    "family": "family|家庭",
    "fantasy": "fantasy|奇幻",
    "history": r"(?<!ancient)(?<!ancient\W)histor|历史",
    "horror": "horror|恐怖",
    "music": "music|concert|音乐|歌舞",
    "mystery": "mystery|悬疑",
    "romance": "roman|love|爱情",
    "science_fiction": "sci|科幻",
    "sport": r"\bsport|运动",
    "thriller": "thriller|suspense|惊悚",
    "war": r"\bwar\b|战争",
    "western": "western|西部",
    "wuxia": r"wuxia|martial.?arts|武侠",
}
GENRES = tuple(_SPELLINGS)
Grouping = Mapping[str, Sequence[str]]
_EACH_ALONE = {genre: (genre,) for genre in GENRES}
_TOO_RARE = ("biography", "children", "costume", "disaster", "sport", "war", "western", "wuxia")
BROAD_GENRES: Grouping = {genre: (genre,) for genre in GENRES if genre not in _TOO_RARE} | {
    "family": ("family", "children"),
    "history": ("history", "war", "biography"),
}
"""The forecaster's: those with few wide releases are folded into another, or left out."""


def genre_names(genres: pd.Series) -> pd.Series:
    """Each film's genres, sorted and joined by |; empty where unknown. Other genres keep their own name."""
    genres = genres.astype("str").fillna("")
    return genres.map({listed: "|".join(sorted(_names(listed))) for listed in genres.unique()}).astype("str")


def genre_flags(genres: pd.Series, grouping: Grouping = _EACH_ALONE) -> pd.DataFrame:
    """1 or 0 for each genre of the grouping; null where a film's genres are unknown."""
    codes, distinct = pd.factorize(genres)
    groups = list(grouping.values())
    flags = [[not _names(listed).isdisjoint(group) for group in groups] for listed in distinct.tolist()]
    return pd.DataFrame(
        np.array([*flags, [np.nan] * len(groups)], float)[codes], genres.index, list(grouping)
    )


def broad_genre_flags(genres: pd.Series) -> pd.DataFrame:
    return genre_flags(genres, BROAD_GENRES)


def jaccard(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """Shared flags over the flags that either has, along the last axis; 0 where either is unknown."""
    one, other = np.nan_to_num(one), np.nan_to_num(other)
    shared = np.einsum("...g,...g->...", one, other)
    return shared / np.maximum(one.sum(axis=-1) + other.sum(axis=-1) - shared, 1)


@cache
def _names(listed: str) -> frozenset[str]:
    if "|" in listed:
        return frozenset().union(*map(_names, listed.split("|")))
    spelt = listed.casefold()
    found = {genre for genre, pattern in _SPELLINGS.items() if re.search(pattern, spelt)}
    return frozenset(found or {re.sub(r"[\W_]", "", spelt)} - {""})
