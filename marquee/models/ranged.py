"""What the backtest asks of a model: a forecast with a range, calibrated on errors that were made out of sample."""

import logging
from abc import ABC, abstractmethod
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin, clone
from sklearn.utils.validation import check_is_fitted

from marquee.errors import MarqueeError, NotEnoughData
from marquee.models.inputs import MIN_FILMS, as_features
from marquee.models.quantiles import as_share

_SHARE_HELD_OUT = 0.3
log = logging.getLogger("marquee")


class RangedEstimator(RegressorMixin, BaseEstimator, ABC):
    """Fits rows of the features table to their outcomes, with a model of its own for each market.

    Any further column is an input too. `learn`, `trials` and `calibrate` are the steps of `fit` for one market,
    which the backtest calls apart, on rows from `as_features` whose `actual` is the outcome.
    """

    def fit(self, X: pd.DataFrame, y: ArrayLike) -> Self:
        outcomes = np.asarray(y, dtype=float)
        if outcomes.shape != (len(X),) or not (np.isfinite(outcomes) & (outcomes > 0)).all():
            raise MarqueeError("y must hold an amount above 0 for each row of X.")
        rows = as_features(X).assign(actual=outcomes)
        films = rows.groupby("market")["release_id"].nunique()
        if not (films >= MIN_FILMS).any():
            raise NotEnoughData(
                f"not enough data: {max(films, default=0)} openings, and a market needs {MIN_FILMS}"
            )
        self.by_market_: dict[str, Self] = {}
        for market, own in rows.groupby("market"):
            if own["unit"].nunique() > 1:
                raise MarqueeError(f"The rows of {market} are in several units. Keep one.")
            if films[market] < MIN_FILMS:
                log.warning("%s has fewer than %d openings, so it gets no model.", market, MIN_FILMS)
            else:
                self.by_market_[str(market)] = clone(self).learn(own).calibrate(own)
        return self

    def predict(self, X: pd.DataFrame) -> np.ndarray:
        return self.predict_range(X)["forecast"].to_numpy()

    def predict_range(self, X: pd.DataFrame, level: float = 0.8) -> pd.DataFrame:
        """`forecast`, and the range `low` to `high` that holds `level` of outcomes: 0.8 or 80 for four in five.

        A row of a market that has no model is null.
        """
        check_is_fitted(self, "by_market_")
        share, rows = as_share(level), as_features(X)
        found = [
            self.by_market_[market].ranges(own, share, own)
            for market, own in rows.groupby("market")
            if market in self.by_market_
        ]
        if not found:
            raise MarqueeError(f"No row is of a market that the model knows: {', '.join(self.by_market_)}.")
        return pd.concat(found).reindex(rows.index).set_axis(X.index)

    def calibrate(self, seen: pd.DataFrame, trials: pd.DataFrame | None = None) -> Self:
        """`trials` are those of earlier models. Without enough of them, the latest films are held out to make some."""
        if trials is None or trials["release_id"].nunique() < MIN_FILMS:
            order = seen.sort_values(["release_date", "release_id"])["release_id"].unique()
            late = seen["release_id"].isin(order[-int(_SHARE_HELD_OUT * len(order)) :])
            trials = clone(self).learn(seen[~late]).trials(seen[late])
        return self._calibrate(trials)

    @abstractmethod
    def learn(self, seen: pd.DataFrame) -> Self: ...

    @abstractmethod
    def trials(self, unseen: pd.DataFrame) -> pd.DataFrame:
        """The learnt model's guesses beside the outcomes, with each row's `release_id`."""

    @abstractmethod
    def ranges(self, rows: pd.DataFrame, share: float, others: pd.DataFrame) -> pd.DataFrame:
        """`forecast`, `low` and `high` under the rows' labels. Their rivals are among the `others`."""

    @abstractmethod
    def _calibrate(self, trials: pd.DataFrame) -> Self: ...
