"""Specht's general regression neural network as a two-class classifier, with σ given or found by flies."""

import math
from collections.abc import Iterator
from typing import Self

import numpy as np
from numpy.polynomial import Chebyshev
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from marquee.studies.grnn.fruit_flies import Optimizer, search

_BLOCK_CELLS = 2**16  # distances held at once: few enough to stay in the processor's cache
_MOST_HELD_OUT = 3200
_BAND = math.log(4)
_DEGREE = 9


def grnn_outputs(
    known: np.ndarray, targets: np.ndarray, asked: np.ndarray, sigmas: ArrayLike, precision: type = np.float64
) -> np.ndarray:
    """The mean of the targets, weighted by exp(-distance² / 2σ²): a row a σ, a column an asked film."""
    sums: np.ndarray = np.column_stack([targets, np.ones(len(targets))]).astype(precision)
    rates = np.minimum(0.5 / np.asarray(sigmas, float) ** 2, 1e30).astype(precision)
    blocks = []
    for gaps in _gaps(known, asked, precision):
        weights, block = np.empty_like(gaps), []
        for rate in rates:
            # Weights below e^-50 change nothing, and the processor is slow near underflow.
            np.minimum(gaps, 50 / rate, out=weights)
            weights *= -rate
            weighted, total = (np.exp(weights, out=weights) @ sums).T
            block.append(weighted / total)
        blocks.append(block)
    return np.hstack(blocks).astype(float)


def _gaps(known: np.ndarray, asked: np.ndarray, precision: type) -> Iterator[np.ndarray]:
    """Squared distances less each row's smallest: the nearest film weighs 1, so no σ can give 0 / 0."""
    rows = max(1, _BLOCK_CELLS // len(known))
    for start in range(0, len(asked), rows):
        distances = cdist(asked[start : start + rows], known, "sqeuclidean")
        yield (distances - distances.min(axis=1, keepdims=True)).astype(precision)


def fold_numbers(rows: int, folds: int, seed: int) -> np.ndarray:
    return np.random.default_rng(seed).permutation(rows) % folds


class CrossValidatedError:
    """The k-fold RMSE as a function of σ.

    It is smooth in log σ, so ten exact values fix it to about six digits over a fourfold band of σ. A
    thousand flies then cost a few dozen passes over the distances. Of very many films, a sample is held out.
    """

    def __init__(self, features: np.ndarray, targets: np.ndarray, folds: np.ndarray) -> None:
        self._features, self._targets, self._folds = features, targets, folds
        self._bands: dict[int, Chebyshev] = {}

    def __call__(self, sigma: float) -> float:
        log_sigma = math.log(sigma)
        band = math.floor(log_sigma / _BAND)
        if band not in self._bands:
            domain = [band * _BAND, (band + 1) * _BAND]
            self._bands[band] = Chebyshev.interpolate(lambda logs: self.exact(np.exp(logs)), _DEGREE, domain)
        return max(float(self._bands[band](log_sigma)), 0.0)

    def exact(self, sigmas: ArrayLike) -> np.ndarray:
        errors, every = [], math.ceil(len(self._folds) / _MOST_HELD_OUT)
        for fold in np.unique(self._folds):
            known, held = self._folds != fold, np.flatnonzero(self._folds == fold)[::every]
            outputs = grnn_outputs(
                self._features[known], self._targets[known], self._features[held], sigmas, np.float32
            )
            errors.append(outputs - self._targets[held])
        return np.sqrt((np.hstack(errors) ** 2).mean(axis=1))


class _Network(ClassifierMixin, BaseEstimator):
    sigma_: float

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        asked = validate_data(self, X, reset=False)
        output = grnn_outputs(self.features_, self.targets_, asked, [self.sigma_])[0].clip(0, 1)
        return np.column_stack([1 - output, output])

    def predict(self, X: ArrayLike) -> np.ndarray:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags

    def _remember(self, X: ArrayLike, y: ArrayLike) -> None:
        self.features_, labels = validate_data(self, X, y, ensure_min_samples=2)
        check_classification_targets(labels)
        self.classes_, self.targets_ = np.unique(labels, return_inverse=True)
        if len(self.classes_) != 2:
            raise ValueError(
                f"Only binary classification is supported, and y has {len(self.classes_)} classes."
            )


class GRNN(_Network):
    def __init__(self, sigma: float = 1.0) -> None:
        self.sigma = sigma

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        if not self.sigma > 0:
            raise ValueError(f"sigma must be above 0, not {self.sigma}.")
        self._remember(X, y)
        self.sigma_ = self.sigma
        return self


class FruitFlyGRNN(_Network):
    """A GRNN whose σ has the lowest cross-validated RMSE that the flies find. `convergence_` traces it."""

    def __init__(
        self,
        optimizer: Optimizer = "IFOA",
        flies: int = 10,
        generations: int = 100,
        folds: int = 10,
        random_state: int = 0,
    ) -> None:
        self.optimizer = optimizer
        self.flies = flies
        self.generations = generations
        self.folds = folds
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self._remember(X, y)
        folds = fold_numbers(len(self.targets_), self.folds, self.random_state)
        error = CrossValidatedError(self.features_, self.targets_, folds)
        self.convergence_ = search(error, self.optimizer, self.flies, self.generations, self.random_state)
        self.sigma_, self.rmse_ = self.convergence_[["sigma", "rmse"]].iloc[-1]
        return self
