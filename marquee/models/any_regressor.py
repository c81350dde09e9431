"""Any scikit-learn regressor as a forecaster with ranges."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline

from marquee.features.groups import GROUPS
from marquee.features.missing_inputs import has_count, with_and_without_counts, without
from marquee.models.inputs import own_columns, own_name, require_own_columns
from marquee.models.ranged import RangedEstimator

_INPUTS = [
    "level",
    "days_ahead",
    "theaters",
    "wide",
    *(name for group in GROUPS.values() for name in group.columns),
]
_FEWEST_FILMS_OF_A_CASE = 30
_ROWS_TRIED = 50
_LARGEST_LOG = 30
"""Keeps a wild prediction a number."""


class WithRanges(RangedEstimator):
    """The regressor learns the log of the outcome at the market's latest level, from the features and own columns.

    One clone serves rows with a theater count, and another those without. A regressor that takes no nulls gets
    medians in their place. The range comes from the quantiles of earlier errors on rows of the same case.
    """

    def __init__(self, regressor: BaseEstimator, horizons: Sequence[int] | None = None) -> None:
        self.regressor = regressor
        self.horizons = horizons

    def learn(self, seen: pd.DataFrame) -> Self:
        rows = self._at_its_horizons(seen)
        self.own_inputs_ = own_columns(rows)
        self.level_ = rows["level"].iloc[rows["release_date"].argmax()]
        sizes = np.log(rows["actual"]) - rows["level"] + self.level_
        self.regressors_, self.never_known_ = {}, {}
        for counted, own in rows.groupby(has_count(rows)):
            inputs = self._inputs(own, counted)
            # Some regressors that take nulls still refuse a column of nothing else.
            blank = self.never_known_[counted] = dict.fromkeys(inputs.columns[inputs.isna().all()], 0.0)
            self.regressors_[counted] = self._fitted(inputs.assign(**blank), sizes[own.index])
        return self

    def trials(self, unseen: pd.DataFrame) -> pd.DataFrame:
        rows = self._at_its_horizons(unseen)
        return rows[["release_id"]].assign(case=_cases(rows), error=np.log(rows["actual"]) - self._logs(rows))

    def ranges(self, rows: pd.DataFrame, share: float, others: pd.DataFrame) -> pd.DataFrame:
        require_own_columns(rows, self.own_inputs_)
        logs, cases = self._logs(rows), _cases(rows)
        ends = {
            case: self._errors_of(case).quantile([(1 - share) / 2, (1 + share) / 2])
            for case in cases.unique()
        }
        low, high = (cases.map({case: each.iloc[end] for case, each in ends.items()}) for end in (0, 1))
        found = pd.DataFrame(
            {"forecast": logs, "low": logs + low.clip(upper=0), "high": logs + high.clip(lower=0)}
        )
        return np.exp(found.clip(upper=_LARGEST_LOG)).round()

    def _calibrate(self, trials: pd.DataFrame) -> Self:
        self.trials_ = trials
        return self

    def _errors_of(self, case: str) -> pd.Series:
        alike = self.trials_[self.trials_["case"] == case]
        return (alike if alike["release_id"].nunique() >= _FEWEST_FILMS_OF_A_CASE else self.trials_)["error"]

    def _at_its_horizons(self, rows: pd.DataFrame) -> pd.DataFrame:
        rows = rows if self.horizons is None else rows[rows["days_ahead"].isin(self.horizons)]
        return with_and_without_counts(rows)

    def _logs(self, rows: pd.DataFrame) -> pd.Series:
        sizes = pd.Series(np.nan, rows.index)
        # A market's first films may all lack a count, and then no regressor has learnt from one.
        for counted, own in rows.groupby(has_count(rows) & (True in self.regressors_)):
            inputs = self._inputs(own, counted).assign(**self.never_known_[counted])
            sizes[own.index] = np.ravel(self.regressors_[counted].predict(inputs))
        return sizes - self.level_ + rows["level"]

    def _inputs(self, rows: pd.DataFrame, counted: object) -> pd.DataFrame:
        # The pageviews at hand cover wide releases only. Without a count, having any would give the scale away.
        rows = rows if counted else without(rows, ["theaters", "pageviews"])
        return rows[[*_INPUTS, *self.own_inputs_]].astype(float).rename(columns=own_name)

    def _fitted(self, inputs: pd.DataFrame, sizes: pd.Series) -> BaseEstimator:
        # Only trying tells whether a pipeline or a search takes nulls. Any other fault comes up again below.
        with suppress(ValueError):
            regressor = clone(self.regressor).fit(inputs, sizes)
            if np.isfinite(regressor.predict(inputs.tail(_ROWS_TRIED))).all():
                return regressor
        filler = SimpleImputer(strategy="median").set_output(transform="pandas")
        return make_pipeline(filler, clone(self.regressor)).fit(inputs, sizes)


def _cases(rows: pd.DataFrame) -> pd.Series:
    return rows["wide"].map({1: "wide", 0: "limited"}).where(has_count(rows)).fillna("uncounted")
