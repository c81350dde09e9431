"""He and Lee's multi-model: EM splits the films into groups, and each group has its own regression."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.linear_model import Ridge
from sklearn.mixture import GaussianMixture
from sklearn.preprocessing import StandardScaler, scale
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.validation import check_is_fitted, validate_data


class MultiModel(RegressorMixin, BaseEstimator):
    """EM groups the training films by their first feature (screens) and their gross.

    A new film has no gross, so a shallow tree learns the groups from the features alone. No prediction is
    below the smallest gross in its group.
    """

    def __init__(self, n_groups: int = 3, alpha: float = 10.0, random_state: int = 0) -> None:
        self.n_groups = n_groups
        self.alpha = alpha
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        features, gross = validate_data(self, X, y, y_numeric=True, ensure_min_samples=self.n_groups)
        self.scaler_ = StandardScaler().fit(features)
        scaled = self.scaler_.transform(features)
        mixture = GaussianMixture(self.n_groups, reg_covar=1e-3, n_init=3, random_state=self.random_state)
        groups = mixture.fit_predict(np.column_stack([scaled[:, 0], scale(gross)]))
        self.chooser_ = DecisionTreeClassifier(max_depth=2, random_state=self.random_state).fit(
            scaled, groups
        )
        # Each regression learns from the films that it will be asked about.
        chosen = self.chooser_.predict(scaled)
        members = {group: chosen == group for group in np.unique(chosen)}
        self.regressions_ = {
            group: Ridge(self.alpha).fit(scaled[rows], gross[rows]) for group, rows in members.items()
        }
        self.floors_ = {group: gross[rows].min() for group, rows in members.items()}
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        scaled = self.scaler_.transform(validate_data(self, X, reset=False))
        chosen, predicted = self.chooser_.predict(scaled), np.empty(len(scaled))
        for group in np.unique(chosen):
            rows = chosen == group
            predicted[rows] = self.regressions_[group].predict(scaled[rows]).clip(min=self.floors_[group])
        return predicted
