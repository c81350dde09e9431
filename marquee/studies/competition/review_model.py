"""Marquee's own model for the competition study: takings a screen, from metadata and dated reviews."""

from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.impute import SimpleImputer
from sklearn.pipeline import FeatureUnion, make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.svm import LinearSVR
from sklearn.utils.validation import check_is_fitted

from marquee.studies.competition.features import wider_metadata
from marquee.studies.feature_maps import Words, smooth_curves

_WIDE_THEATERS = 2500


class ReviewRegressor(RegressorMixin, BaseEstimator):
    """A support-vector regression of log gross a screen.

    Its loss is absolute, as the study's error is, so a film with another's figures does little harm. Wide
    releases weigh most, since they make nearly all of the error in dollars.
    """

    def __init__(self, C: float = 2.0, review_weight: float = 0.7) -> None:
        self.C = C
        self.review_weight = review_weight

    def fit(self, X: pd.DataFrame, y: ArrayLike) -> Self:
        theaters = X["theaters"].to_numpy()
        metadata = make_pipeline(
            FunctionTransformer(wider_metadata),
            SimpleImputer(strategy="median", keep_empty_features=True),
            StandardScaler(with_std=False),
            FeatureUnion(
                [("lines", "passthrough"), ("curves", smooth_curves(0.01, len(X)))],
                transformer_weights={"lines": 0.1, "curves": 0.5},
            ),
        )
        prose = {"sublinear_tf": True, "stop_words": "english"}
        self.features_ = FeatureUnion(
            [
                ("metadata", metadata),
                ("reviews", Words("reviews", prose | {"min_df": 5})),
                ("distributor", Words("distributor", prose)),
            ],
            transformer_weights={"reviews": self.review_weight, "distributor": 0.2},
        )
        per_screen = np.log(np.asarray(y, float) / theaters)
        self.centre_ = np.median(per_screen)
        self.regression_ = LinearSVR(epsilon=0.05, C=self.C, tol=0.01, max_iter=10_000, random_state=0).fit(
            self.features_.fit_transform(X),
            per_screen - self.centre_,
            sample_weight=np.clip(theaters / _WIDE_THEATERS, 0.02, None),
        )
        return self

    def predict(self, X: pd.DataFrame) -> np.ndarray:
        check_is_fitted(self)
        per_screen = self.regression_.predict(self.features_.transform(X)) + self.centre_
        return np.exp(per_screen) * X["theaters"].to_numpy()
