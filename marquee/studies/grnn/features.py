"""The IFOA-GRNN paper's cleaning of TMDB 5000, and its factors as numbers."""

from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse, stats
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.preprocessing import MultiLabelBinarizer
from sklearn.utils.validation import check_is_fitted

from marquee.features.genres import genre_names

FACTORS = ("budget", "genres", "popularity", "companies", "countries", "runtime", "homepage")
"""The seven that pass the paper's significance screen; the eighth is original_language."""
BEFORE_RELEASE = tuple(factor for factor in FACTORS if factor != "popularity")
LISTS = ("genres", "companies", "countries")
_VOTES = ["vote_average", "vote_count"]
_COUNTRIES = (
    (r"(?<![^|])(?:us|usa|u\.s\.a?\.?|united states)(?![^|])", "united states of america"),
    (r"(?<![^|])(?:uk|gb|great britain)(?![^|])", "united kingdom"),
)


def clean_films(films: pd.DataFrame) -> pd.DataFrame:
    """Drop films with a zero or unknown factor or revenue, and split the rest at the median revenue."""
    known = films.dropna(subset=[*FACTORS, *_VOTES, "revenue", "original_language"])
    known = known[known["popularity"] > 0]
    return known.assign(high=known["revenue"] > known["revenue"].median()).reset_index(drop=True)


def comparable_names(films: pd.DataFrame) -> pd.DataFrame:
    """The films with their genres, companies and countries in one spelling; empty where unknown."""
    countries = films["countries"].fillna("").str.lower()
    for short, full in _COUNTRIES:
        countries = countries.str.replace(short, full, regex=True)
    companies = films["companies"].fillna("").str.lower().str.replace(r"[.,]", "", regex=True)
    return films.assign(genres=genre_names(films["genres"]), companies=companies, countries=countries)


class FactorScores(TransformerMixin, BaseEstimator):
    """A column a factor. A genre, company or country scores (z of mean rating + z of mean votes) / 2.

    Scores come from the training films alone, and a film has the mean of its names' scores. As with
    scikit-learn's TargetEncoder, `fit_transform` leaves each training film's own votes out of its scores.
    """

    def __init__(self, factors: tuple[str, ...] = FACTORS) -> None:
        self.factors = factors

    def fit(self, X: pd.DataFrame, y: object = None) -> Self:
        self.fit_transform(X)
        return self

    def fit_transform(self, X: pd.DataFrame, y: object = None) -> np.ndarray:
        films = comparable_names(X)
        votes = np.nan_to_num(stats.zscore(X[_VOTES].to_numpy(float))).mean(axis=1)
        self.names_, self.sums_, self.counts_, scores = {}, {}, {}, {}
        for column in LISTS:
            self.names_[column] = MultiLabelBinarizer(sparse_output=True)
            has = sparse.coo_array(self.names_[column].fit_transform(films[column].str.split("|")))
            self.sums_[column], self.counts_[column] = (
                np.bincount(has.col, votes[has.row]),
                np.bincount(has.col),
            )
            others = self.sums_[column][has.col] - votes[has.row], self.counts_[column][has.col] - 1
            scores[column] = _mean_score(has, *others)
        return self._columns(X, scores)

    def transform(self, X: pd.DataFrame) -> np.ndarray:
        check_is_fitted(self)
        films, scores = comparable_names(X), {}
        for column, names in self.names_.items():
            known = set(names.classes_)
            has = sparse.coo_array(names.transform([known & set(each.split("|")) for each in films[column]]))
            scores[column] = _mean_score(has, self.sums_[column][has.col], self.counts_[column][has.col])
        return self._columns(X, scores)

    def _columns(self, films: pd.DataFrame, scores: dict[str, np.ndarray]) -> np.ndarray:
        return np.column_stack([scores.get(name, films[name]) for name in self.factors]).astype(float)


def significance(films: pd.DataFrame) -> pd.Series:
    """Each of the eight factors' p-value in a least-squares regression of the class on them all."""
    english = films["original_language"] == "en"
    design = np.column_stack([FactorScores().fit_transform(films), english])
    design = np.column_stack([np.nan_to_num(stats.zscore(design)), np.ones(len(films))])
    inverse, high = np.linalg.pinv(design), films["high"].to_numpy(float)
    weights, freedom = inverse @ high, len(films) - design.shape[1]
    errors = np.sqrt(((high - design @ weights) ** 2).sum() / freedom * (inverse**2).sum(axis=1))
    t = np.divide(weights, errors, out=np.zeros_like(weights), where=errors > 1e-12)
    return pd.Series(2 * stats.t.sf(abs(t[:-1]), freedom), [*FACTORS, "original_language"])


def _mean_score(has: sparse.coo_array, sums: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Each film's mean over its names that other films have; with none, the average film's score of 0."""
    films = has.shape[0]
    total = np.bincount(has.row, np.where(counts > 0, sums / np.maximum(counts, 1), 0), films)
    return total / np.maximum(np.bincount(has.row, counts > 0, films), 1)
