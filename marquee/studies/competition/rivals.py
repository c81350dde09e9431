"""He and Lee's seven competition features: a film's reviews, and its rivals this week and last."""

import numpy as np
import pandas as pd

from marquee.features.genres import genre_names, jaccard

COMPETITION_FEATURES = (
    "sentiment",
    "last_week_wide",
    "this_week_wide",
    "last_week_underestimated",
    "last_week_overestimated",
    "last_week_similar",
    "this_week_similar",
)
_CELLS_AT_ONCE = 2**22
_A_MONDAY = pd.Timestamp("2001-01-01")


class Rivals:
    """Who opens against whom, worked out once so that any δ and θ can be counted quickly.

    `films` has release_date, theaters, genres and sentiment. `errors` is predicted less real gross, null
    where unknown; a film's features read only the errors of the week before its own.
    """

    def __init__(self, films: pd.DataFrame, errors: np.ndarray) -> None:
        self._theaters = films["theaters"].to_numpy()
        self._sentiment = films["sentiment"].fillna(0).to_numpy()
        self._errors = errors
        # Films of one week with the same genres are one kind, so a crowded week does not square the work.
        weeks = (films["release_date"] - _A_MONDAY).dt.days // 7
        keys = pd.DataFrame({"week": weeks, "genres": genre_names(films["genres"])})
        self._kind = keys.groupby(["week", "genres"], sort=False).ngroup().to_numpy()
        kinds = keys.drop_duplicates(ignore_index=True).reset_index(names="kind")
        self._kinds = len(kinds)
        self._has_genres = (keys["genres"] != "").to_numpy()
        self._this_week, self._last_week = _pairs(kinds, weeks_back=0), _pairs(kinds, weeks_back=1)

    def features(self, min_theaters: float, min_similarity: float) -> np.ndarray:
        """A row a film, in the order of COMPETITION_FEATURES. A rival has more than δ screens."""
        wide = self._theaters > min_theaters
        like_itself = wide & self._has_genres & (min_similarity < 1)
        return np.column_stack(
            [
                self._sentiment,
                self._count(self._last_week, wide),
                self._count(self._this_week, wide) - wide,
                self._count(self._last_week, wide & (self._errors < 0)),
                self._count(self._last_week, wide & (self._errors > 0)),
                self._count(self._last_week, wide, min_similarity),
                self._count(self._this_week, wide, min_similarity) - like_itself,
            ]
        )

    def _count(self, pairs: tuple[np.ndarray, ...], counted: np.ndarray, above: float = -1) -> np.ndarray:
        kind, rival, similarity = pairs
        films_of_kind = np.bincount(self._kind, counted, self._kinds)
        return np.bincount(kind, films_of_kind[rival] * (similarity > above), self._kinds)[self._kind]


def _pairs(kinds: pd.DataFrame, weeks_back: int) -> tuple[np.ndarray, ...]:
    """Each kind, a kind that opened `weeks_back` earlier, and the Jaccard similarity of their genres."""
    pairs = kinds.merge(kinds.assign(week=kinds["week"] + weeks_back), on="week", validate="many_to_many")
    one, other = pairs["kind_x"].to_numpy(), pairs["kind_y"].to_numpy()
    flags = kinds["genres"].str.get_dummies("|").drop(columns="", errors="ignore").to_numpy(bool)
    # A few at a time: a user's file may name thousands of genres of its own.
    parts = np.array_split(np.arange(len(one)), len(one) * flags.shape[1] // _CELLS_AT_ONCE + 1)
    similarity = [jaccard(flags[one[at]].astype(float), flags[other[at]].astype(float)) for at in parts]
    return one, other, np.concatenate(similarity)
