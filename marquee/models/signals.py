"""What a signal says of an opening, beyond Marquee's own forecast. Each model is a few plain numbers.

A model reads rows of the features table with the signal's `value`, the `days_before` release on which that became
known, and Marquee's forecast: `prior`, and `if_wide`. It learns from such rows beside their `actual`.
"""

from dataclasses import dataclass
from typing import Annotated, ClassVar, Literal, Self

import numpy as np
import pandas as pd
from pydantic import Field, TypeAdapter

from marquee.features.decayed_means import DAYS_A_YEAR
from marquee.features.missing_inputs import has_count
from marquee.features.runs.film import is_for_families
from marquee.models.learners import Linear
from marquee.models.quantiles import error_quantiles

PREVIEWS, TRACKING = "previews", "tracking"
PREVIEWS_HALF_LIFE_YEARS = 1.5
"""An opening was 19 times its previews in 2014, and 9 times in 2024."""
_PREVIEWS_PENALTY, _USUAL_PREVIEWS_ERROR, _REWEIGHINGS = 6, 0.2, 2
_SUMMER_DAYS = (160, 230)
_LARGEST_GAP = 1.0
"""Marquee's forecast counts only this far (a log) from what a signal says: beyond, it has mistaken the film."""
RELEASE_WEEK = 7
_PRIOR_FILMS = 40
_PENALTY_ON_EFFECT, _LEAST_EVIDENCE, _LARGEST_ERROR_LEARNT = 10, 2, 2


def _on_its_scale(films: pd.DataFrame) -> pd.Series:
    """Previews and tracking are published for wide releases."""
    return np.log(films["if_wide"].fillna(films["prior"]).clip(lower=1))


@dataclass
class Previews:
    """The opening as a multiple of its previews, which depends on the audience, the season and the year."""

    linear: Linear
    latest_year: float
    usual_gap: float
    quantiles: list[float]
    kind: Literal["previews"] = "previews"
    FEWEST_FILMS: ClassVar[int] = 30

    @classmethod
    def fit(cls, films: pd.DataFrame) -> Self:
        years = _in_years(films)
        weights = 0.5 ** ((years.max() - years) / PREVIEWS_HALF_LIFE_YEARS)
        weights = robust = weights / weights.mean()
        multiples = np.log(films["actual"] / films["value"]).to_numpy()
        model = cls(Linear([], [], [], 0), years.max(), float(np.average(multiples, weights=weights)), [])
        inputs = model._inputs(films)
        for _ in range(_REWEIGHINGS + 1):
            model.linear = Linear.fit(inputs, multiples, _PREVIEWS_PENALTY, robust)
            errors = multiples - model.linear.predict(inputs)
            robust = weights * _USUAL_PREVIEWS_ERROR / np.maximum(np.abs(errors), _USUAL_PREVIEWS_ERROR)
        # These errors were fitted, so they are widened by the inputs' share of the films that count.
        counted = films["release_id"].nunique() * weights.mean() ** 2 / (weights**2).mean()
        model.quantiles = error_quantiles(
            errors * (1 + inputs.shape[1] / (counted + inputs.shape[1])), weights, counted
        )
        return model

    def update(self, films: pd.DataFrame, outcomes: np.ndarray) -> np.ndarray:
        centres = np.log(films["value"].to_numpy()) + self.linear.predict(self._inputs(films))
        return centres[:, None] + np.array(self.quantiles)

    def _inputs(self, films: pd.DataFrame) -> np.ndarray:
        previews, counted = np.log(films["value"]), has_count(films)
        gap = (_on_its_scale(films) - previews - self.usual_gap).clip(-_LARGEST_GAP, _LARGEST_GAP)
        inputs = [
            previews,
            gap,
            gap.where(counted, 0),
            np.minimum(_in_years(films), self.latest_year + 0.5),  # the drift is not carried on for ever
            is_for_families(films),
            films["days_early"] > 0,
            films["day_of_year"].between(*_SUMMER_DAYS),
            *(films[name] for name in ("is_horror", "age_limit", "log_budget", "franchise_found")),
            *(films[name] for name in ("holiday_before", "holiday_after", "season_cosin_1")),
        ]
        return np.column_stack(inputs).astype(float)


def _in_years(films: pd.DataFrame) -> np.ndarray:
    dates = films["release_date"]
    return (dates.dt.year + dates.dt.day_of_year / DAYS_A_YEAR).to_numpy()


@dataclass
class Tracking:
    """Someone's forecast, blended with Marquee's by the record of the two, in release week and before it."""

    own_share: dict[str, float]
    quantiles: dict[str, list[float]]
    kind: Literal["tracking"] = "tracking"
    FEWEST_FILMS: ClassVar[int] = 15

    @classmethod
    def fit(cls, films: pd.DataFrame) -> Self:
        model = cls({}, {})
        for case, rows in films.groupby(_tracking_cases(films)):
            if (count := rows["release_id"].nunique()) >= cls.FEWEST_FILMS:
                gaps, errors = _gaps(rows), np.log(rows["actual"] / rows["value"]).to_numpy()
                shares = np.linspace(0, 1, 21)
                misses = np.abs(errors - shares[:, None] * gaps).mean(axis=1)
                # The tracking has the benefit of the doubt.
                share = model.own_share[str(case)] = shares[misses.argmin()] * count / (count + _PRIOR_FILMS)
                model.quantiles[str(case)] = error_quantiles(errors - share * gaps, np.ones(len(rows)), count)
        return model

    def update(self, films: pd.DataFrame, outcomes: np.ndarray) -> np.ndarray:
        """With no record to go on, the tracking is the forecast, in the range that Marquee's had."""
        cases = _tracking_cases(films)
        shares = cases.map(self.own_share).astype(float).fillna(0).to_numpy()
        errors = outcomes - np.median(outcomes, axis=1, keepdims=True)
        for case, quantiles in self.quantiles.items():
            errors[(cases == case).to_numpy()] = quantiles
        return (np.log(films["value"].to_numpy()) + shares * _gaps(films))[:, None] + errors


def _tracking_cases(films: pd.DataFrame) -> pd.Series:
    near = (films["days_before"] <= RELEASE_WEEK).map({True: "release week", False: "earlier"})
    return near + has_count(films).map({True: ", counted", False: ", uncounted"})


def _gaps(films: pd.DataFrame) -> np.ndarray:
    return (_on_its_scale(films) - np.log(films["value"])).clip(-_LARGEST_GAP, _LARGEST_GAP).to_numpy()


@dataclass
class Measurement:
    """Any other signal: how much bigger a film opens when it measures more than films with its forecast do."""

    is_count: bool
    """Values that span orders of magnitude, such as views, count by their log."""
    usual: Linear
    effects: tuple[float, float]
    """Without a theater count, and with one. 0 where the record shows none."""
    narrowing: tuple[float, float]
    kind: Literal["measurement"] = "measurement"
    FEWEST_FILMS: ClassVar[int] = 30

    @classmethod
    def fit(cls, films: pd.DataFrame) -> Self:
        low, high = films["value"].quantile([0.1, 0.9])
        model = cls(
            bool(films["value"].min() >= 0 and high > 4 * low and high > 100),
            Linear([], [], [], 0),
            (0, 0),
            (1, 1),
        )
        model.usual = Linear.fit(_circumstances(films), model._values(films), 1)
        scale = float(model._excess(films).std()) or 1.0
        found = []
        for counted in (False, True):
            rows = films[has_count(films) == counted]
            rows = rows if rows["release_id"].nunique() >= cls.FEWEST_FILMS else films
            errors = np.log(rows["actual"] / rows["prior"].clip(lower=1)).to_numpy()
            errors = np.clip(errors - np.median(errors), -_LARGEST_ERROR_LEARNT, _LARGEST_ERROR_LEARNT)
            excess, count = model._excess(rows) / scale, rows["release_id"].nunique()
            effect = np.mean(excess * errors) / (np.mean(excess**2) + _PENALTY_ON_EFFECT / count)
            left = min(np.std(errors - effect * excess) / max(np.std(errors), 1e-9), 1)
            is_shown = (1 - left**2) * count >= (_LEAST_EVIDENCE * left) ** 2
            found.append((effect / scale, left) if is_shown else (0.0, 1.0))
        model.effects, model.narrowing = zip(*found, strict=True)
        return model

    def update(self, films: pd.DataFrame, outcomes: np.ndarray) -> np.ndarray:
        case, medians = has_count(films).to_numpy(int), np.median(outcomes, axis=1, keepdims=True)
        shifts = np.array(self.effects)[case] * self._excess(films.assign(prior=np.exp(medians[:, 0])))
        shifts = shifts.clip(-_LARGEST_ERROR_LEARNT, _LARGEST_ERROR_LEARNT)
        return medians + shifts[:, None] + np.array(self.narrowing)[case, None] * (outcomes - medians)

    def _values(self, films: pd.DataFrame) -> np.ndarray:
        return (np.log1p(films["value"].clip(lower=0)) if self.is_count else films["value"]).to_numpy()

    def _excess(self, films: pd.DataFrame) -> np.ndarray:
        return self._values(films) - self.usual.predict(_circumstances(films))


def _circumstances(films: pd.DataFrame) -> np.ndarray:
    return np.column_stack(
        [np.log(films["prior"].clip(lower=1)), np.log1p(films["days_before"].clip(lower=0))]
    )


SignalModel = Previews | Tracking | Measurement
STORED: TypeAdapter[SignalModel] = TypeAdapter(Annotated[SignalModel, Field(discriminator="kind")])


def kind_of(signal: str) -> type[SignalModel]:
    return Previews if signal == PREVIEWS else Tracking if signal == TRACKING else Measurement
