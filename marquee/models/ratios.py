"""A model of one log ratio, such as a weekend's to the last, with the range of its errors. It is plain data."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Self

import numpy as np
import pandas as pd

from marquee.features.daily_views import day_numbers
from marquee.features.special_days import calendar_terms
from marquee.models.learners import Linear, Trees, ridge
from marquee.models.quantiles import error_quantiles

_PENALTY, _PENALTY_ON_CALENDAR = 30, 8
_REWEIGHINGS = 2
_FARTHEST = 12
"""In standard deviations: an expansion is rare, and far out."""
_ROUNDS_TO_MAKE_UP = 120
"""With fewer, the trees could not make up for a part of the ridge that is left out."""
_ROWS_A_ROUND, _FEWEST_ROUNDS = 20, 10
_ROWS_TO_QUANTIZE = 5000
"""Among so many, rounding the gradients costs no accuracy, and saves a third of the time."""
_SHOCK_FORGOTTEN = 0.5
"""Of what all films of a weekend missed by. Trees would learn the rest by heart, from its date."""
_PENALTY_ON_SPREAD, _LEAST_ERROR = 20, 0.3
_FEWEST_OF_A_SCALE, _HALF_LIFE_DAYS = 80, 500


@dataclass
class Ratio:
    """A robust ridge regression on the inputs and the calendar, which boosted trees correct."""

    inputs: list[str]
    bounds: tuple[list[float], list[float]]
    """An input counts only as far as training saw it go."""
    linear: Linear
    weekends: list[str]
    """The columns whose calendars count."""
    calendar: dict[str, tuple[float, float]]
    """Each term's effect, and its further effect on films for families."""
    trees: Trees | None = None
    ridges_share: float = 1

    @classmethod
    def fit(
        cls,
        rows: pd.DataFrame,
        ratios: np.ndarray,
        weights: np.ndarray,
        *,
        inputs: Sequence[str],
        weekends: Sequence[str],
        rounds: int,
        usual_error: float,
        ridges_share: float,
        learning_rate: float,
    ) -> Self:
        """Errors beyond the `usual_error` count by their size, and not by its square."""
        known = rows[list(inputs)].dropna(axis=1, how="all")
        values = known.to_numpy(np.float32)
        bounds = np.nanmin(values, axis=0).tolist(), np.nanmax(values, axis=0).tolist()
        model = cls(list(known), bounds, replace(Linear.scaling(values), most=_FARTHEST), list(weekends), {})
        terms, at = model._calendar_terms(rows)
        terms = terms.loc[:, (terms > 0).sum() > 1]
        stretch = np.sqrt(_PENALTY / _PENALTY_ON_CALENDAR)
        days = (stretch * terms).to_numpy(np.float32)[at] * model._calendars_share(rows)
        design = np.hstack(
            [model.linear.standardised(values), days, days * _for_families(rows)], dtype=np.float32
        )

        weights = robust = weights / weights.mean()
        for _ in range(_REWEIGHINGS + 1):
            slopes, model.linear.intercept = ridge(design, ratios, robust, _PENALTY)
            fitted = design @ slopes.astype(np.float32) + model.linear.intercept
            robust = weights * usual_error / np.maximum(np.abs(ratios - fitted), usual_error)
        own, effects = np.split(slopes, [len(model.inputs)])
        model.linear.weights = own.tolist()
        model.calendar = dict(
            zip(terms, map(tuple, (stretch * effects).reshape(2, -1).T.tolist()), strict=True)
        )

        if (rounds := min(rounds, len(rows) // _ROWS_A_ROUND)) >= _FEWEST_ROUNDS:
            model.ridges_share = ridges_share if rounds >= _ROUNDS_TO_MAKE_UP else 1
            missed = pd.Series(ratios - fitted).where(rows["leads"].to_numpy()).groupby(at)
            shocks = missed.transform("median").where(missed.transform("count") > 4).fillna(0).to_numpy()
            rest = ratios - model.ridges_share * fitted - _SHOCK_FORGOTTEN * shocks
            settings = {
                "objective": "huber",
                "alpha": usual_error / 1.5,
                "learning_rate": learning_rate,
                "num_leaves": 20,
                "use_quantized_grad": len(rows) >= _ROWS_TO_QUANTIZE,
                "num_grad_quant_bins": 16,
            }
            model.trees = Trees.fit(values, rest, weights, rounds, **settings)
        return model

    def predict(self, rows: pd.DataFrame) -> np.ndarray:
        values = self._values(rows)
        trend = self.ridges_share * (self.linear.predict(values) + self._calendars_effect(rows))
        return trend + (self.trees.predict(values) if self.trees else 0)

    def contributions(self, rows: pd.DataFrame) -> pd.DataFrame:
        """What each input adds against the average row, and the named days and seasons as `calendar`."""
        values = self._values(rows)
        parts = self.ridges_share * self.linear.contributions(values)
        parts += self.trees.contributions(values) if self.trees else 0
        calendar = self.ridges_share * self._calendars_effect(rows)
        return pd.DataFrame(parts, rows.index, self.inputs).assign(calendar=calendar)

    def _values(self, rows: pd.DataFrame) -> np.ndarray:
        return np.clip(rows[self.inputs].to_numpy(np.float32), *self.bounds)

    def _calendars_effect(self, rows: pd.DataFrame) -> np.ndarray:
        terms, at = self._calendar_terms(rows)
        effects = np.array(list(self.calendar.values())).reshape(-1, 2)
        on_all, on_families = (terms.reindex(columns=list(self.calendar), fill_value=0).to_numpy() @ effects)[
            at
        ].T
        return (on_all + on_families * _for_families(rows)[:, 0]) * self._calendars_share(rows)[:, 0]

    def _calendars_share(self, rows: pd.DataFrame) -> np.ndarray:
        return (
            rows[["calendars_share"]].to_numpy(np.float32)
            if "calendars_share" in self.inputs
            else np.ones((1, 1), np.float32)
        )

    def _calendar_terms(self, rows: pd.DataFrame) -> tuple[pd.DataFrame, np.ndarray]:
        """A row for each distinct set of weekends, and which of them each run has."""
        country, parts = rows["country"].iloc[0], [pd.DataFrame(index=[0])]
        at = np.zeros(len(rows), int)
        if self.weekends:
            days = np.column_stack([day_numbers(rows[name]) for name in self.weekends])
            distinct, at = np.unique(days, axis=0, return_inverse=True)
            parts = []
            for name, weekends in zip(self.weekends, distinct.T, strict=True):
                each, which = np.unique(weekends, return_inverse=True)
                names, terms = _as_matrix([calendar_terms(country, day) for day in each.tolist()])
                parts.append(pd.DataFrame(terms[which], columns=[f"{name}: {term}" for term in names]))
        return pd.concat(parts, axis=1), at


def _as_matrix(rows: list[dict[str, float]]) -> tuple[list[str], np.ndarray]:
    """The names, and a column for each, with 0 where a row lacks it."""
    columns = {name: at for at, name in enumerate(dict.fromkeys(chain.from_iterable(rows)))}
    matrix = np.zeros((len(rows), len(columns)))
    at = np.arange(len(rows)).repeat(list(map(len, rows)))
    matrix[at, [columns[name] for row in rows for name in row]] = [
        value for row in rows for value in row.values()
    ]
    return list(columns), matrix


def _for_families(rows: pd.DataFrame) -> np.ndarray:
    return rows[["for_families"]].to_numpy(np.float32)


@dataclass
class Errors:
    """How a ratio's errors spread, learnt from errors that were made out of sample."""

    doubts: list[str]
    spread: Linear
    quantiles: list[list[float]]
    """Of the errors over their spread, by `_scales`."""

    @classmethod
    def fit(cls, trials: pd.DataFrame) -> Self:
        """`trials` has each `error`, the day that it was `known_on`, and the doubts."""
        doubts, errors = trials.drop(columns=["error", "known_on"]), trials["error"].to_numpy()
        age = (trials["known_on"].max() - trials["known_on"]).dt.days.to_numpy()
        weights = 0.5 ** (age / _HALF_LIFE_DAYS)
        sizes = np.log(np.abs(errors) + _LEAST_ERROR * np.median(np.abs(errors)) + 1e-4)
        spread = Linear.fit(doubts.to_numpy(float), sizes, _PENALTY_ON_SPREAD, weights / weights.mean())
        model, scales = cls(list(doubts), spread, []), _scales(doubts)
        scaled = errors / model.spreads(doubts)
        for scale in range(3):
            pools = [scales == scale, (scales > 0) == (scale > 0), scales >= 0]
            own = next((rows for rows in pools if rows.sum() >= _FEWEST_OF_A_SCALE), pools[-1])
            model.quantiles.append(error_quantiles(scaled[own], weights[own]))
        return model

    def spreads(self, doubts: pd.DataFrame) -> np.ndarray:
        return np.exp(self.spread.predict(doubts[self.doubts].to_numpy(float)))

    def outcomes(self, doubts: pd.DataFrame) -> np.ndarray:
        """Each row's errors at `QUANTILES`."""
        return self.spreads(doubts)[:, None] * np.array(self.quantiles)[_scales(doubts)]


def _scales(doubts: pd.DataFrame) -> np.ndarray:
    """0 for a film that is not wide, 1 for one that is, and 2 if it is young too."""
    return (doubts["is_wide"] + doubts["is_wide_and_young"]).to_numpy(int)
