"""The forecaster's second step, learnt from earlier out-of-sample errors: what pageviews add, and the range."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from marquee.features.groups import GROUPS
from marquee.features.missing_inputs import share_missing
from marquee.models.learners import Linear
from marquee.models.quantiles import QUANTILES

_PENALTY_ON_READERSHIP = 200
_READERSHIP_PENALTIES = {
    # The two that matter most are pulled less.
    "guess": _PENALTY_ON_READERSHIP / 4,
    "log_views_gap": _PENALTY_ON_READERSHIP / 4,
    **dict.fromkeys(
        [
            "views_gap",
            *GROUPS["genre"].columns,
            *GROUPS["franchise"].columns,
            "log_budget",
            "cast_stardom",
            "cast_oscars",
            "director_oscars",
            "director_stardom",
            "us_weeks_before",
        ],
        _PENALTY_ON_READERSHIP,
    ),
}
"""What tells how many readers such a film usually has."""
_PENALTY_ON_EFFECT, _PENALTY_ON_SPREAD = 300, 100
_FEWEST_WITH_VIEWS = 25
_SPOILED = -2.5
"""Views this far (a log) under what such a film gets are a count under the wrong title, not a lack of interest."""
_EXCESS_COUNTED = (-1, 1.5)
"""The log of views over the usual counts only within these bounds."""
_LARGEST_ERROR_LEARNT = 1.2
_NEAR_DAYS = 14
"""Trend and surge count only from a window that ends this near release."""
_NARROWEST_SPREAD = 0.1
_PRIOR_FILMS = 4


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
            if features.loc[rows, "release_id"].nunique() < _FEWEST_WITH_VIEWS:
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
        return cls(usual, Linear.fit(interest[rows], centred, _PENALTY_ON_EFFECT))

    def shift(self, features: pd.DataFrame, guesses: np.ndarray) -> np.ndarray:
        return self.effect.contributions(_interest(self.usual_views, features, guesses)).sum(axis=1)


def _readership(features: pd.DataFrame, guesses: np.ndarray) -> np.ndarray:
    inputs = features.assign(guess=guesses, log_views_gap=np.log(features["views_gap"]))
    return inputs[list(_READERSHIP_PENALTIES)].to_numpy()


def _interest(usual: Linear, features: pd.DataFrame, guesses: np.ndarray) -> np.ndarray:
    excess = features["views_level"].to_numpy() - usual.predict(_readership(features, guesses))
    excess = np.where(excess > _SPOILED, np.clip(excess, *_EXCESS_COUNTED), np.nan)
    near = np.where(features["views_gap"] <= _NEAR_DAYS, 1, np.nan)
    interest = [
        excess,
        np.maximum(excess, 0),
        excess / np.sqrt(features["views_gap"]),
        features["views_trend"] * near,
        features["views_surge"] * near,
    ]
    return np.where(np.isnan(excess)[:, None], np.nan, np.column_stack(interest))


@dataclass
class Calibration:
    """For one case: a scale, with or without a theater count."""

    attention: dict[str, Attention]
    """By kind of count, since the old and new kinds differ in level."""
    spread: Linear
    quantiles: list[float]

    @classmethod
    def fit(cls, features: pd.DataFrame, guesses: np.ndarray) -> Self:
        errors = features["size"].to_numpy() - guesses
        attention = {}
        for kind, rows in _kinds(features).items():
            if fitted := Attention.fit(features.iloc[rows], guesses[rows], errors[rows]):
                attention[kind] = fitted
        model = cls(attention, Linear([], [], [], 0), [])
        shift = model.shift(features, guesses)
        errors, doubts = errors - shift, _doubts(features, guesses + shift)
        model.spread = Linear.fit(doubts, np.abs(errors - np.median(errors)), _PENALTY_ON_SPREAD)
        quantiles = np.quantile(errors / model._spreads(doubts), QUANTILES)
        # A few films give a median that is mostly noise, and a range that is too narrow.
        trust = (films := features["release_id"].nunique()) / (films + _PRIOR_FILMS)
        model.quantiles = (trust * np.median(quantiles) + (quantiles - np.median(quantiles)) / trust).tolist()
        return model

    def shift(self, features: pd.DataFrame, guesses: np.ndarray) -> np.ndarray:
        shifts = np.zeros(len(features))
        for kind, rows in _kinds(features).items():
            if kind in self.attention:
                shifts[rows] = self.attention[kind].shift(features.iloc[rows], guesses[rows])
        return shifts

    def outcomes(self, features: pd.DataFrame, guesses: np.ndarray) -> np.ndarray:
        """Equally likely sizes for each row, in rising order."""
        centres = guesses + self.shift(features, guesses)
        return centres[:, None] + self._spreads(_doubts(features, centres))[:, None] * self.quantiles

    def _spreads(self, doubts: np.ndarray) -> np.ndarray:
        return np.maximum(self.spread.predict(doubts), max(self.spread.intercept / 2, _NARROWEST_SPREAD))


def _kinds(features: pd.DataFrame) -> dict[str, np.ndarray]:
    return {
        "with bots" if flag else "people": rows
        for flag, rows in features.groupby("views_with_bots").indices.items()
    }


def _doubts(features: pd.DataFrame, centres: np.ndarray) -> np.ndarray:
    return np.column_stack(
        [
            centres,
            share_missing(features),
            features["franchise_last"].notna(),
            features["us_size"].notna(),
            features["views_level"].notna(),
            features["width"],
        ]
    )
