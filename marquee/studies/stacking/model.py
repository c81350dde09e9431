"""Liao et al.'s stacking: XGBoost, LightGBM and a random forest, with nearest neighbours on top."""

from typing import Any, Self

import numpy as np
from lightgbm import LGBMClassifier
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import KFold
from sklearn.neighbors import KNeighborsClassifier
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data
from xgboost import XGBClassifier


class EarlyStacking(ClassifierMixin, BaseEstimator):
    """The neighbours learn from out-of-fold classes, so they never see a learner's memory of a film.

    As in the paper's Figure 3, each learner's five fold models all predict a new film, and the mean of their
    classes goes to the neighbours. Classes are ordered, so their numbers are distances. With no `trees`, a
    learner has one for every 25 films, from 5 to 50. scikit-learn's StackingClassifier is not used, since
    XGBoost refuses a fold that lacks a class.
    """

    def __init__(
        self, trees: int | None = None, neighbours: int = 50, folds: int = 5, random_state: int = 0
    ) -> None:
        self.trees = trees
        self.neighbours = neighbours
        self.folds = folds
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        features, labels = validate_data(self, X, y, ensure_min_samples=self.folds)
        check_classification_targets(labels)
        self.classes_, ranks = np.unique(labels, return_inverse=True)
        learners = self._learners(self.trees or int(np.clip(len(ranks) // 25, 5, 50)))
        self.learners_: dict[str, list[tuple[BaseEstimator, np.ndarray]]] = {name: [] for name in learners}
        out_of_fold = np.empty((len(ranks), len(learners)))
        for known, held in KFold(self.folds, shuffle=True, random_state=self.random_state).split(features):
            present, targets = np.unique(ranks[known], return_inverse=True)
            for column, (name, learner) in enumerate(learners.items()):
                fitted = clone(learner).fit(features[known], targets)
                self.learners_[name].append((fitted, present))
                out_of_fold[held, column] = present[fitted.predict(features[held])]
        neighbours = min(self.neighbours, max(len(ranks) // 5, 1))
        self.neighbours_ = KNeighborsClassifier(neighbours).fit(out_of_fold, ranks)
        return self

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        votes = [shares.argmax(axis=2).mean(axis=0) for shares in self._fold_shares(X).values()]
        return self.neighbours_.predict_proba(np.column_stack(votes))

    def predict(self, X: ArrayLike) -> np.ndarray:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]

    def predict_each(self, X: ArrayLike) -> dict[str, np.ndarray]:
        """Each primary learner's classes on its own."""
        shares = self._fold_shares(X)
        return {name: self.classes_[each.mean(axis=0).argmax(axis=1)] for name, each in shares.items()}

    def contributions(self) -> dict[str, np.ndarray]:
        """Each learner's gain by feature, as shares of 1."""
        check_is_fitted(self)
        gains = {
            name: np.sum([np.nan_to_num(fitted.feature_importances_) for fitted, _ in folds], axis=0)
            for name, folds in self.learners_.items()
        }
        return {name: gain / (gain.sum() or 1) for name, gain in gains.items()}

    def _fold_shares(self, X: ArrayLike) -> dict[str, np.ndarray]:
        """For each learner, probabilities by fold, film and class."""
        check_is_fitted(self)
        features = validate_data(self, X, reset=False)
        shares = {name: np.zeros((self.folds, len(features), len(self.classes_))) for name in self.learners_}
        for name, folds in self.learners_.items():
            for fold, (fitted, present) in enumerate(folds):
                shares[name][fold][:, present] = fitted.predict_proba(features)[:, : len(present)]
        return shares

    def _learners(self, trees: int) -> dict[str, BaseEstimator]:
        # One thread each: the data is small, and the result must not depend on the machine's cores.
        shared: dict[str, Any] = {"random_state": self.random_state, "n_jobs": 1}
        boosted: dict[str, Any] = dict(
            shared, n_estimators=trees, learning_rate=0.08, max_depth=3, max_bin=63
        )
        return {
            "xgboost": XGBClassifier(importance_type="total_gain", **boosted),
            "lightgbm": LGBMClassifier(importance_type="gain", verbose=-1, **boosted),
            "random_forest": RandomForestClassifier(trees, min_samples_leaf=4, **shared),
        }
