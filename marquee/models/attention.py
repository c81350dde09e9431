"""What Wikipedia's readers say of an opening, beyond the first step's guess."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from marquee.features.groups import GROUPS
from marquee.models.learners import Linear

_PENALTY_ON_READERSHIP = 200
READERSHIP_FEATURES = [
    "views_gap",
    *GROUPS["genre"].columns,
    *GROUPS["franchise"].columns,
    *GROUPS["source"].columns,
    "cast_stardom",
    "cast_oscars",
    "director_oscars",
    "director_stardom",
    "us_weeks_before",
]
_READERSHIP_PENALTIES = {
    # The two that matter most are pulled less.
    "guess": _PENALTY_ON_READERSHIP / 4,
    "log_views_gap": _PENALTY_ON_READERSHIP / 4,
    **dict.fromkeys(READERSHIP_FEATURES, _PENALTY_ON_READERSHIP),
}
"""What tells how many readers such a film usually has."""
_PENALTY_ON_EFFECT = 100
FEWEST_WITH_VIEWS = 25
_SPOILED = -2.5
"""Views this far (a log) under what such a film gets are a count under the wrong title, not a lack of interest."""
_EXCESS_COUNTED = (-1, 1.5)
"""The log of views over the usual counts only within these bounds."""
_LARGEST_ERROR_LEARNT = 1.2
_NEAR_DAYS = 14
"""Trend and surge count only from a window that ends this near release."""
_EXCESS_COUNTED_BY_DAY = (-2.2, 2.5)
"""Daily counts follow an article through its renames, so they are trusted further."""


@dataclass
class Attention:
    """How much bigger a film opens when it has more readers than films like it.

    It has no intercept: whether a film has pageviews at all must say nothing.
    """

    usual_views: Linear
    effect: Linear

    @classmethod
    def fit(cls, features: pd.DataFrame, guesses: np.ndarray, errors: np.ndarray) -> Self | None:
        rows = features["views_level"].notna().to_numpy()
        for _ in range(2):  # the second pass leaves out the spoiled counts that the first one finds
            if features.loc[rows, "release_id"].nunique() < FEWEST_WITH_VIEWS:
                return None
            usual = Linear.fit(
                _readership(features, guesses)[rows],
                features["views_level"].to_numpy()[rows],
                list(_READERSHIP_PENALTIES.values()),
            )
            interest = _interest(usual, features, guesses)
            rows = ~np.isnan(interest[:, 0])
        centred = np.clip(
            errors[rows] - np.median(errors[rows]), -_LARGEST_ERROR_LEARNT, _LARGEST_ERROR_LEARNT
        )
        return cls(usual, Linear.fit(interest[rows], centred, _PENALTY_ON_EFFECT, rising=True))

    def shift(self, features: pd.DataFrame, guesses: np.ndarray) -> np.ndarray:
        return self.effect.contributions(_interest(self.usual_views, features, guesses)).sum(axis=1)


def _readership(features: pd.DataFrame, guesses: np.ndarray) -> np.ndarray:
    inputs = features.assign(guess=guesses, log_views_gap=np.log(features["views_gap"]))
    return inputs[list(_READERSHIP_PENALTIES)].to_numpy()


def _interest(usual: Linear, features: pd.DataFrame, guesses: np.ndarray) -> np.ndarray:
    excess = features["views_level"].to_numpy() - usual.predict(_readership(features, guesses))
    by_window = np.where(excess > _SPOILED, np.clip(excess, *_EXCESS_COUNTED), np.nan)
    excess = np.where(features["views_surge"].notna(), np.clip(excess, *_EXCESS_COUNTED_BY_DAY), by_window)
    near = np.where(features["views_gap"] <= _NEAR_DAYS, 1, np.nan)
    interest = [
        excess,
        np.maximum(excess, 0),
        excess / np.sqrt(features["views_gap"]),
        features["views_trend"] * near,
        features["views_surge"] * near,
    ]
    return np.where(np.isnan(excess)[:, None], np.nan, np.column_stack(interest))


def by_kind_of_count(features: pd.DataFrame) -> dict[str, np.ndarray]:
    """The rows' positions. The old and new kinds differ in level."""
    return {
        "with bots" if flag else "people": rows
        for flag, rows in features.groupby("views_with_bots").indices.items()
    }
