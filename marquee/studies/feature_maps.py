"""Transformers that the studies' own models share: curves and words as columns for a linear model."""

from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.kernel_approximation import Nystroem

NAMES = r"[^|]+"
"""The token pattern for names joined by |."""


def smooth_curves(gamma: float, rows: int) -> Nystroem:
    """A Gaussian kernel through a few hundred landmarks, so that cost grows linearly with the rows."""
    return Nystroem(gamma=gamma, n_components=min(rows, 300), random_state=0)


class Words(TransformerMixin, BaseEstimator):
    """A TfidfVectorizer with these options over one column of a frame, which may be empty."""

    def __init__(self, column: str, options: dict[str, Any]) -> None:
        self.column = column
        self.options = options

    def fit(self, X: pd.DataFrame, y: object = None) -> Self:
        self.fit_transform(X)
        return self

    def fit_transform(self, X: pd.DataFrame, y: object = None) -> sparse.csr_matrix:
        self.vectorizer_: TfidfVectorizer | None = TfidfVectorizer(**self.options)
        try:
            return self.vectorizer_.fit_transform(X[self.column].fillna(""))
        except ValueError:  # no word is common enough to learn from
            self.vectorizer_ = None
            return self.transform(X)

    def transform(self, X: pd.DataFrame) -> sparse.csr_matrix:
        if self.vectorizer_ is None:
            return sparse.csr_matrix(np.zeros((len(X), 1)))
        return self.vectorizer_.transform(X[self.column].fillna(""))
