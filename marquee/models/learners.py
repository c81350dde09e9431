"""The forecaster's learners, fitted. Each is plain numbers and text, so a stored one outlives a library upgrade."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import lightgbm
import numpy as np

_BLEND_PENALTY = 45
# One thread and a seed: the same rows always give the same trees.
_TREES: dict[str, Any] = {
    "num_leaves": 12,
    "min_data_in_leaf": 24,
    "feature_fraction": 0.3,
    "bagging_fraction": 0.8,
    "bagging_freq": 1,
    "max_bin": 63,
    "extra_trees": True,
    "num_threads": 1,
    "deterministic": True,
    "force_col_wise": True,
    "seed": 1,
    "verbose": -1,
}


@dataclass
class Linear:
    """A ridge regression on standardised inputs, in which an unknown input counts as average."""

    means: list[float]
    scales: list[float]
    weights: list[float]
    intercept: float
    most: float = 3.5
    """Inputs count up to this many standard deviations."""

    @classmethod
    def fit(
        cls,
        rows: np.ndarray,
        target: np.ndarray,
        penalty: float | Sequence[float],
        weights: np.ndarray | None = None,
        rising: Sequence[bool] | bool = False,
    ) -> Self:
        """`penalty` is the ridge's pull towards no effect: one for all inputs, or one for each.

        An input that is `rising` never lowers the result: if it would, it is left out.
        """
        from sklearn.linear_model import Ridge  # only training pays for the import

        model = cls.scaling(rows)
        stretch = np.sqrt(np.max(penalty) / np.asarray(penalty))  # a stretched input needs a smaller weight
        inputs = model.standardised(rows) * stretch
        while True:
            ridge = Ridge(np.max(penalty)).fit(inputs, target, weights)
            if not (falling := (ridge.coef_ < -1e-12) & rising).any():
                break
            inputs[:, falling] = 0
        model.weights, model.intercept = (ridge.coef_ * stretch).tolist(), float(ridge.intercept_)
        return model

    @classmethod
    def scaling(cls, rows: np.ndarray) -> Self:
        """The means and scales alone, with no weights yet."""
        known = np.ma.masked_invalid(rows)
        spread = known.std(axis=0).filled(0)
        return cls(
            known.mean(axis=0).filled(0).tolist(), np.where(spread > 1e-9, spread, 1).tolist(), [], 0.0
        )

    def centred_first(self, rows: np.ndarray) -> np.ndarray:
        return np.nan_to_num(rows[:, 0] - self.means[0])

    def contributions(self, rows: np.ndarray) -> np.ndarray:
        return self.standardised(rows) * self.weights

    def predict(self, rows: np.ndarray) -> np.ndarray:
        return self.contributions(rows).sum(axis=1) + self.intercept

    def standardised(self, rows: np.ndarray) -> np.ndarray:
        return np.nan_to_num(np.clip((rows - self.means) / self.scales, -self.most, self.most))


@dataclass
class Trees:
    text: str
    """LightGBM's own model format."""

    @classmethod
    def fit(
        cls, rows: np.ndarray, target: np.ndarray, weights: np.ndarray, rounds: int, **settings: Any
    ) -> Self:
        return cls(
            lightgbm.train(
                _TREES | settings, lightgbm.Dataset(rows, target, weight=weights), rounds
            ).model_to_string()
        )

    @cached_property
    def _booster(self) -> lightgbm.Booster:
        return lightgbm.Booster(model_str=self.text)

    def contributions(self, rows: np.ndarray) -> np.ndarray:
        return np.asarray(self._booster.predict(rows, pred_contrib=True, num_threads=1))[:, :-1]

    def predict(self, rows: np.ndarray) -> np.ndarray:
        return np.asarray(self._booster.predict(rows, num_threads=1))


@dataclass
class Blend:
    """Boosted trees, averaged with a ridge regression that other trees correct.

    The trees find bends and pairs; the ridge carries the trend past the largest film seen so far.
    Both start from `anchor` times the first input, which few films would otherwise shrink too far.
    """

    trees: Trees
    linear: Linear
    corrections: Trees
    anchor: float

    @classmethod
    def fit(
        cls,
        rows: np.ndarray,
        target: np.ndarray,
        weights: np.ndarray,
        rounds: int,
        anchor: float,
        rising: list[bool],
    ) -> Self:
        scaling = Linear.scaling(rows)
        target = target - anchor * scaling.centred_first(rows)
        linear = Linear.fit(rows, target, _BLEND_PENALTY, weights, rising)
        step, robust = (
            min(20 / rounds, 0.15),
            {"objective": "huber", "alpha": 0.6, "monotone_constraints": list(map(int, rising))},
        )
        trees = Trees.fit(rows, target, weights, rounds, learning_rate=step, **robust)
        rest = target - linear.predict(rows)
        return cls(
            trees,
            linear,
            Trees.fit(rows, rest, weights, rounds * 2 // 3, learning_rate=0.7 * step, **robust),
            anchor,
        )

    def contributions(self, rows: np.ndarray) -> np.ndarray:
        parts = sum(part.contributions(rows) for part in (self.trees, self.linear, self.corrections)) / 2
        return parts + np.outer(self.anchor * self.linear.centred_first(rows), np.arange(rows.shape[1]) == 0)

    def predict(self, rows: np.ndarray) -> np.ndarray:
        learnt = sum(part.predict(rows) for part in (self.trees, self.linear, self.corrections)) / 2
        return learnt + self.anchor * self.linear.centred_first(rows)
