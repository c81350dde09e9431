"""Marquee's own model for the GRNN study: the chance of revenue above a threshold, from the same inputs."""

from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse, special
from sklearn.base import BaseEstimator
from sklearn.compose import ColumnTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import FeatureUnion, make_pipeline
from sklearn.preprocessing import FunctionTransformer, QuantileTransformer
from sklearn.utils.validation import check_is_fitted

from marquee.features.genres import genre_flags
from marquee.studies.feature_maps import NAMES, Words, smooth_curves
from marquee.studies.grnn.features import FACTORS, LISTS, comparable_names


class HitModel(BaseEstimator):
    """A logistic regression on smooth curves of the amounts and genres, and on companies and countries.

    It is fitted on revenues rather than classes: a film just above the threshold counts as little more than
    half a hit, which tells it more than a bare label. With no threshold, the training median is used.
    """

    def __init__(
        self, threshold: float | None = None, factors: tuple[str, ...] = FACTORS, C: float = 3.0
    ) -> None:
        self.threshold = threshold
        self.factors = factors
        self.C = C

    def fit(self, X: pd.DataFrame, y: ArrayLike) -> Self:
        revenue = np.asarray(y, float)
        self.threshold_ = self.threshold or np.median(revenue)
        self.features_ = make_pipeline(FunctionTransformer(comparable_names), self._columns(len(X)))
        features = self.features_.fit_transform(X[list(self.factors)])
        hit = special.expit(2 * np.log(revenue / self.threshold_))
        self.regression_ = LogisticRegression(alpha=1 / self.C, max_iter=1000).fit(
            sparse.vstack([features, features]),
            np.repeat([True, False], len(X)),
            sample_weight=np.concatenate([hit, 1 - hit]),
        )
        return self

    def predict_proba(self, X: pd.DataFrame) -> np.ndarray:
        check_is_fitted(self)
        return self.regression_.predict_proba(self.features_.transform(X[list(self.factors)]))

    def predict(self, X: pd.DataFrame) -> np.ndarray:
        return self.predict_proba(X)[:, 1] > 0.5

    def _columns(self, rows: int) -> FeatureUnion:
        ranks = QuantileTransformer(n_quantiles=min(rows, 50), output_distribution="normal", random_state=0)
        ranks = make_pipeline(ranks, FunctionTransformer(np.clip, kw_args={"min": -3, "max": 3}))
        dense = ColumnTransformer(
            [
                ("money", ranks, [name for name in ("budget", "popularity") if name in self.factors]),
                ("runtime", ranks, ["runtime"]),
                ("others", FunctionTransformer(_genres_and_counts), [*LISTS, "homepage"]),
            ],
            transformer_weights={"money": 1.5, "runtime": 0.7, "others": 0.7},
        )
        presence = {"token_pattern": NAMES, "min_df": 2, "binary": True, "use_idf": False, "norm": None}
        return FeatureUnion(
            [
                ("curves", make_pipeline(dense, smooth_curves(0.07, rows))),
                ("companies", Words("companies", presence)),
                ("company_words", Words("companies", {"min_df": 2})),
                ("countries", Words("countries", presence)),
            ],
            transformer_weights={"companies": 0.24, "company_words": 0.5, "countries": 0.17},
        )


def _genres_and_counts(films: pd.DataFrame) -> np.ndarray:
    counts = [np.log1p(films[column].str.count(r"\|")) for column in ("companies", "countries")]
    return np.column_stack([genre_flags(films["genres"]).fillna(0), films["homepage"], *counts]).astype(float)
