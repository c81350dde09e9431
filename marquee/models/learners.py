"""The forecaster's learners, fitted. Each is plain numbers and text, so a stored one outlives a library upgrade."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import lightgbm
import numpy as np

# One thread and a seed: the same rows always give the same trees.
_TREES: dict[str, Any] = {
    "num_leaves": 12,
    "min_data_in_leaf": 24,
    "feature_fraction": 0.3,
    "max_bin": 31,
    "bin_construct_sample_cnt": 3000,
    "is_enable_sparse": False,
    "enable_bundle": False,
    "extra_trees": True,
    "num_threads": 1,
    "deterministic": True,
    "force_col_wise": True,
    "seed": 1,
    "verbose": -1,
}


def ridge(
    inputs: np.ndarray, target: np.ndarray, weights: np.ndarray | None, penalty: float
) -> tuple[np.ndarray, float]:
    """The effects and intercept of scikit-learn's `Ridge`, without the copies that take most of its time."""
    weights = np.ones(len(inputs)) if weights is None else weights
    shares = weights / weights.sum()
    means, mean = shares.astype(inputs.dtype) @ inputs, shares @ target
    roots = np.sqrt(weights).astype(inputs.dtype)
    centred = inputs - means
    centred *= roots[:, None]
    moments = centred.T @ centred + penalty * np.eye(len(means))
    effects = np.linalg.solve(moments, ((target - mean) * roots).astype(inputs.dtype) @ centred)
    return effects, float(mean - means @ effects)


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
        model = cls.scaling(rows)
        stretch = np.sqrt(np.max(penalty) / np.asarray(penalty))  # a stretched input needs a smaller weight
        inputs = model.standardised(rows) * stretch
        while True:
            effects, model.intercept = ridge(inputs, target, weights, np.max(penalty))
            if not (falling := (effects < -1e-12) & rising).any():
                break
            inputs[:, falling] = 0
        model.weights = (effects * stretch).tolist()
        return model

    @classmethod
    def scaling(cls, rows: np.ndarray) -> Self:
        """The means and scales alone, with no weights yet."""
        is_known = np.isfinite(rows)
        counts = np.maximum(is_known.sum(axis=0), 1)
        means = np.where(is_known, rows, 0).sum(axis=0, dtype=float) / counts
        gaps = np.where(is_known, rows - means, 0)
        spread = np.sqrt(np.einsum("ij,ij->j", gaps, gaps) / counts)
        return cls(means.tolist(), np.where(spread > 1e-9, spread, 1).tolist(), [], 0.0)

    def centred_first(self, rows: np.ndarray) -> np.ndarray:
        return np.nan_to_num(rows[:, 0] - self.means[0])

    def contributions(self, rows: np.ndarray) -> np.ndarray:
        return self.standardised(rows) * self.weights

    def predict(self, rows: np.ndarray) -> np.ndarray:
        return self.contributions(rows).sum(axis=1) + self.intercept

    def standardised(self, rows: np.ndarray) -> np.ndarray:
        scores = np.clip((rows - self.means) / self.scales, -self.most, self.most)
        scores[np.isnan(scores)] = 0
        return scores


@dataclass
class Trees:
    text: str
    """LightGBM's own model format."""

    @classmethod
    def fit(
        cls, rows: np.ndarray, target: np.ndarray, weights: np.ndarray, rounds: int, **settings: Any
    ) -> Self:
        data = lightgbm.Dataset(rows, target, weight=weights)
        booster = lightgbm.train(_TREES | settings, data, rounds, keep_training_booster=True)
        return cls(booster.model_to_string())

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
        penalties: list[float],
    ) -> Self:
        scaling = Linear.scaling(rows)
        target = target - anchor * scaling.centred_first(rows)
        linear = Linear.fit(rows, target, penalties, weights, rising)
        step, robust = (
            min(20 / rounds, 0.2),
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
