"""Marquee's own model for the stacking study: the chance of each revenue class before production."""

from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.compose import ColumnTransformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.utils.validation import check_is_fitted

from marquee.studies.feature_maps import Words


class GreenlightClassifier(ClassifierMixin, BaseEstimator):
    """The mean of a random forest and an ordinal logistic regression, which also reads the title.

    It takes the frames of `producer_features`, and classes that sort from flop to blockbuster.
    """

    def __init__(self, trees: int = 200, C: float = 0.3, random_state: int = 0) -> None:
        self.trees = trees
        self.C = C
        self.random_state = random_state

    def fit(self, X: pd.DataFrame, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        characters = Words("title", {"analyzer": "char", "ngram_range": (1, 2), "min_df": 2})
        self.features_ = ColumnTransformer(
            [("title", characters, ["title"])], remainder="passthrough", sparse_threshold=1
        )
        self.forest_ = RandomForestClassifier(self.trees, min_samples_leaf=4, random_state=self.random_state)
        self.forest_.fit(X.drop(columns="title"), y, sample_weight)
        self.classes_, features = self.forest_.classes_, self.features_.fit_transform(X)
        self.regressions_ = [
            LogisticRegression(alpha=1 / self.C, max_iter=1000).fit(
                features, np.asarray(y) > label, sample_weight
            )
            for label in self.classes_[:-1]
        ]
        return self

    def predict_proba(self, X: pd.DataFrame) -> np.ndarray:
        check_is_fitted(self)
        features = self.features_.transform(X)
        above = np.column_stack([each.predict_proba(features)[:, 1] for each in self.regressions_])
        by_regression = -np.diff(np.minimum.accumulate(above, axis=1), prepend=1, append=0)
        return (by_regression + self.forest_.predict_proba(X.drop(columns="title"))) / 2

    def predict(self, X: pd.DataFrame) -> np.ndarray:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]
