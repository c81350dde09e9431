"""He and Lee's competition adjustment, around any base model, and their feature-based variant.

Films are frames with release_date, theaters, genres and sentiment, and whatever the base model takes. At
prediction a `gross` column may give the results known so far: a film reads only those of the week before.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn import config_context
from sklearn.base import BaseEstimator, RegressorMixin, clone
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.validation import check_is_fitted

from marquee.errors import NotEnoughData
from marquee.studies.competition.features import paper_metadata
from marquee.studies.competition.multi_model import MultiModel
from marquee.studies.competition.rivals import Rivals

SMALLEST_DIVISOR = 0.25
"""The adjustment can at most quadruple a prediction."""
_FEWEST_OF_A_SIGN = 10
_RIVAL_COLUMNS = ["release_date", "theaters", "genres", "sentiment"]


def metadata_multi_model() -> Pipeline:
    return make_pipeline(FunctionTransformer(paper_metadata), MultiModel())


def expected_competition(p_over: np.ndarray, if_over: np.ndarray, if_under: np.ndarray) -> np.ndarray:
    return p_over * if_over + (1 - p_over) * if_under


def adjusted(predicted: np.ndarray, competition: np.ndarray) -> np.ndarray:
    return predicted / np.maximum(1 + competition, SMALLEST_DIVISOR)


@dataclass(frozen=True)
class SignModel:
    """A tree for the sign of the competition, and a line for its value under each sign."""

    tree: DecisionTreeClassifier
    lines: tuple[np.ndarray, ...]

    @classmethod
    def learn(cls, features: np.ndarray, competition: np.ndarray, drop_share: float) -> Self:
        signs = []
        for sign in (1, -1):
            rows = np.flatnonzero(sign * competition > 0)
            by_size = rows[np.argsort(sign * competition[rows], kind="stable")]
            signs.append(by_size[int(round(drop_share * len(rows), 6)) :])
        if min(map(len, signs)) < _FEWEST_OF_A_SIGN:
            raise NotEnoughData(
                f"The adjustment needs {_FEWEST_OF_A_SIGN} overestimated and as many underestimated films."
            )
        kept = np.concatenate(signs)
        tree = DecisionTreeClassifier(criterion="entropy", max_depth=4, min_samples_leaf=6, random_state=0)
        # A grid search fits hundreds of these, and checking the input would be most of the work.
        with config_context(skip_parameter_validation=True):
            tree.fit(features[kept].astype(np.float32), competition[kept] > 0, check_input=False)
        lines = (np.linalg.lstsq(_with_ones(features[rows]), competition[rows])[0] for rows in signs)
        return cls(tree, tuple(lines))

    def p_over(self, features: np.ndarray) -> np.ndarray:
        return self.tree.predict_proba(features.astype(np.float32), check_input=False)[:, 1]

    def competition(self, features: np.ndarray) -> np.ndarray:
        if_over, if_under = (_with_ones(features) @ line for line in self.lines)
        return expected_competition(self.p_over(features), if_over, if_under)


class _AroundBase(RegressorMixin, BaseEstimator):
    """Fits the base model, and keeps the training films as the rivals of films that open beside them."""

    base: BaseEstimator | None
    min_theaters: float
    min_similarity: float

    def rivals(self, X: pd.DataFrame, predicted: np.ndarray) -> Rivals:
        """The rivals of `X`, whose rows come first, and then of the training films that opened before it."""
        known = X.reindex(columns=["gross"])["gross"].to_numpy(float)
        earlier = self.history_[self.history_["release_date"] < X["release_date"].min()]
        films = pd.concat([X[_RIVAL_COLUMNS].assign(error=predicted - known), earlier], ignore_index=True)
        return Rivals(films, films["error"].to_numpy())

    def fit_base(self, X: pd.DataFrame, gross: np.ndarray) -> np.ndarray:
        """Fit the base model alone, and return its predictions for the training films."""
        base = metadata_multi_model() if self.base is None else clone(self.base)
        self.base_ = base.fit(_without_gross(X), gross)
        predicted = self.predict_base(X)
        self.history_ = X[_RIVAL_COLUMNS].assign(error=predicted - gross)
        return predicted

    def predict_base(self, X: pd.DataFrame) -> np.ndarray:
        check_is_fitted(self)
        return self.base_.predict(_without_gross(X))

    def _features(self, X: pd.DataFrame, predicted: np.ndarray) -> np.ndarray:
        return self.rivals(X, predicted).features(self.min_theaters, self.min_similarity)[: len(X)]


class CompetitionAdjuster(_AroundBase):
    """Divides the base model's prediction by 1 + the expected (predicted - real) / real.

    `min_theaters`, `drop_share` and `min_similarity` are the paper's δ, α and θ. The base defaults to the
    multi-model.
    """

    def __init__(
        self,
        base: BaseEstimator | None = None,
        min_theaters: float = 1500,
        drop_share: float = 0.2,
        min_similarity: float = 0.3,
    ) -> None:
        self.base = base
        self.min_theaters = min_theaters
        self.drop_share = drop_share
        self.min_similarity = min_similarity

    def fit(self, X: pd.DataFrame, y: ArrayLike) -> Self:
        gross = np.asarray(y, float)
        predicted = self.fit_base(X, gross)
        features = self._features(X.assign(gross=gross), predicted)
        wide = (X["theaters"].to_numpy() > self.min_theaters) & (gross > 0)
        self.signs_ = SignModel.learn(features[wide], predicted[wide] / gross[wide] - 1, self.drop_share)
        return self

    def predict(self, X: pd.DataFrame) -> np.ndarray:
        return self.explain(X)["adjusted"].to_numpy()

    def explain(self, X: pd.DataFrame) -> pd.DataFrame:
        """The steps of the paper's Table 2. Films on δ screens or fewer keep the base prediction."""
        predicted = self.predict_base(X)
        features = self._features(X, predicted)
        wide = X["theaters"].to_numpy() > self.min_theaters
        competition = np.where(wide, self.signs_.competition(features), 0)
        steps = {
            "base": predicted,
            "p_overestimated": np.where(wide, self.signs_.p_over(features), np.nan),
            "competition": competition,
            "adjusted": adjusted(predicted, competition),
        }
        return pd.DataFrame(steps, X.index)


class CompetitionFeatureModel(_AroundBase):
    """A second multi-model, on the metadata and the seven competition features together."""

    def __init__(
        self, base: BaseEstimator | None = None, min_theaters: float = 1500, min_similarity: float = 0.3
    ) -> None:
        self.base = base
        self.min_theaters = min_theaters
        self.min_similarity = min_similarity

    def fit(self, X: pd.DataFrame, y: ArrayLike) -> Self:
        gross = np.asarray(y, float)
        features = self._features(X.assign(gross=gross), self.fit_base(X, gross))
        self.model_ = MultiModel().fit(np.column_stack([paper_metadata(X), features]), y)
        return self

    def predict(self, X: pd.DataFrame) -> np.ndarray:
        features = self._features(X, self.predict_base(X))
        return self.model_.predict(np.column_stack([paper_metadata(X), features]))


def _with_ones(features: np.ndarray) -> np.ndarray:
    return np.column_stack([np.ones(len(features)), features])


def _without_gross(films: pd.DataFrame) -> pd.DataFrame:
    return films.drop(columns="gross", errors="ignore")
