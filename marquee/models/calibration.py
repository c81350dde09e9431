"""The forecaster's second step, learnt from earlier out-of-sample errors: pageviews, rivals, tentpoles, the range."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from marquee.features.missing_inputs import share_missing
from marquee.models.attention import Attention, by_kind_of_count
from marquee.models.learners import Linear, ridge
from marquee.models.quantiles import error_quantiles

RIVALS = "rivals"
_PENALTY_ON_SPREAD = 100
_PRIOR_CROWDING, _EVIDENCE_OF_PRIOR, _MOST_CROWDING = 0.2, 10, 1.5
"""A few years hold few crowded weekends, so their effect is pulled towards that of the development years."""
_LARGEST_ERROR_LEARNT = 1.2
_PENALTY_ON_PULLS, _WIDEST_GAP, _SURE_TENTPOLE = 1, 1.5, 0.3
_STRONGEST_PULL = 0.4
"""Together they stay under 1, so that a bigger guess stays a bigger forecast."""
_NARROWEST_SPREAD = 0.1
_BANDS = [0.15, 0.5, 0.85]
_FILMS_FOR_BANDS, _PRIOR_FILMS, _PRIOR_FILMS_OF_A_BAND = 150, 4, 15
_HALF_LIFE_DAYS = 800
_WEIGHT_OF_BARE_TITLES, _SHARE_OF_ALL_BANDS, _LEAST_SLOPE = 0.3, 0.1, 0.5


@dataclass
class Calibration:
    """For one case: a scale, with or without a theater count."""

    attention: dict[str, Attention]
    """By kind of count."""
    usual_crowding: float
    crowding: float
    """How much each unit of it beyond the usual takes off."""
    pulls: list[float]
    """How far a tentpole's sequel goes towards its last part's size; and further, the less else is known of it."""
    sizes: list[float]
    offsets: list[float]
    """The median error at each of those sizes: a first step shrinks the biggest films too far."""
    spread: Linear
    quantiles: list[list[float]]
    """At each of those sizes, of the errors over their spread."""

    @classmethod
    def fit(cls, features: pd.DataFrame, guesses: np.ndarray) -> Self:
        errors = features["size"].to_numpy() - guesses
        age = (features["release_date"].max() - features["release_date"]).dt.days.to_numpy()
        # Each film has many rows, and those from its title alone are the rarer case.
        weights = 0.5 ** (age / _HALF_LIFE_DAYS) * np.where(
            share_missing(features) == 1, _WEIGHT_OF_BARE_TITLES, 1
        )
        weights /= pd.Series(weights).groupby(features["release_id"].to_numpy()).transform("size").to_numpy()

        centred = np.clip(errors - _median(errors, weights), -_LARGEST_ERROR_LEARNT, _LARGEST_ERROR_LEARNT)
        attention = {
            kind: fitted
            for kind, rows in by_kind_of_count(features).items()
            if (fitted := Attention.fit(features.iloc[rows], guesses[rows], errors[rows]))
        }
        usual_crowding = _median(features["crowding"].to_numpy(), weights)
        room = _room(features, usual_crowding)
        crowding = np.sum(weights * (room - np.average(room, weights=weights)) * centred)
        crowding = (crowding + _PRIOR_CROWDING * _EVIDENCE_OF_PRIOR) / (
            weights.sum() * np.cov(room, aweights=weights, ddof=0) + _EVIDENCE_OF_PRIOR
        )
        model = cls(
            attention, usual_crowding, max(float(crowding), 0), [0, 0], [], [], Linear([], [], [], 0), []
        )
        shift = model.shift(features, guesses)
        rest = np.clip(
            errors - shift - _median(errors - shift, weights), -_LARGEST_ERROR_LEARNT, _LARGEST_ERROR_LEARNT
        )
        pulls = ridge(_gaps_to_last_part(features, guesses + shift), rest, weights, _PENALTY_ON_PULLS)[0]
        model.pulls = pulls.clip(0, _STRONGEST_PULL).tolist()
        shift = model.shift(features, guesses)
        errors, centres = errors - shift, guesses + shift

        bands = _BANDS if features["release_id"].nunique() >= _FILMS_FOR_BANDS else [0.5]
        model.sizes = np.quantile(centres, bands, weights=weights, method="inverted_cdf").tolist()
        nearness = [weights * np.interp(centres, model.sizes, each) + 1e-9 for each in np.eye(len(bands))]
        films = [max(each.sum(), 1) for each in nearness]
        overall = _median(errors, weights) * sum(films) / (sum(films) + _PRIOR_FILMS)
        offsets = [
            overall + (_median(errors, near) - overall) * count / (count + _PRIOR_FILMS_OF_A_BAND)
            for near, count in zip(nearness, films, strict=True)
        ]
        # A bigger guess must stay a bigger forecast.
        least = _LEAST_SLOPE * np.array(model.sizes)
        model.offsets = (np.maximum.accumulate(model.sizes - least + offsets) + least - model.sizes).tolist()

        errors, doubts = errors - np.interp(centres, model.sizes, model.offsets), _doubts(features, centres)
        model.spread = Linear.fit(doubts, np.abs(errors), _PENALTY_ON_SPREAD, weights / weights.mean())
        scaled = errors / model._spreads(doubts)
        model.quantiles = [
            error_quantiles(
                scaled, near + _SHARE_OF_ALL_BANDS * weights, count + _SHARE_OF_ALL_BANDS * sum(films)
            )
            for near, count in zip(nearness, films, strict=True)
        ]
        return model

    def shifts(self, features: pd.DataFrame, guesses: np.ndarray) -> dict[str, np.ndarray]:
        """What this step adds to each guess, by feature group, and for the `rivals`."""
        views = np.zeros(len(features))
        for kind, rows in by_kind_of_count(features).items():
            if kind in self.attention:
                views[rows] = self.attention[kind].shift(features.iloc[rows], guesses[rows])
        rivals = self.crowding * _room(features, self.usual_crowding)
        franchise = _gaps_to_last_part(features, guesses + views + rivals) @ self.pulls
        return {"pageviews": views, RIVALS: rivals, "franchise": franchise}

    def medians(self, features: pd.DataFrame, guesses: np.ndarray) -> np.ndarray:
        centres = guesses + self.shift(features, guesses)
        return centres + np.interp(centres, self.sizes, self.offsets)

    def shift(self, features: pd.DataFrame, guesses: np.ndarray) -> np.ndarray:
        return np.sum(list(self.shifts(features, guesses).values()), axis=0)

    def outcomes(self, features: pd.DataFrame, guesses: np.ndarray) -> np.ndarray:
        """Equally likely sizes for each row, in rising order."""
        centres = guesses + self.shift(features, guesses)
        nearness = np.column_stack([np.interp(centres, self.sizes, each) for each in np.eye(len(self.sizes))])
        errors = self._spreads(_doubts(features, centres))[:, None] * (nearness @ self.quantiles)
        middle = np.median(errors, axis=1)
        return (centres + nearness @ self.offsets - middle)[:, None] + errors

    def _spreads(self, doubts: np.ndarray) -> np.ndarray:
        return np.maximum(self.spread.predict(doubts), max(self.spread.intercept / 2, _NARROWEST_SPREAD))


def _median(values: np.ndarray, weights: np.ndarray) -> float:
    return float(np.quantile(values, 0.5, weights=weights, method="inverted_cdf"))


def _room(features: pd.DataFrame, usual_crowding: float) -> np.ndarray:
    """Never above 0: a calendar that lists few rivals may just lack them."""
    crowding = features["crowding"].to_numpy() if "crowding" in features else np.zeros(len(features))
    # Little up to the usual crowding, and then nearly all that goes beyond it.
    return -(crowding**2 / np.maximum(crowding + usual_crowding, 1e-9)).clip(0, _MOST_CROWDING)


def _gaps_to_last_part(features: pd.DataFrame, centres: np.ndarray) -> np.ndarray:
    """The first step shrinks the biggest franchises towards the usual sequel, and with a market that they defy."""
    gaps = (features["franchise_last"].to_numpy() - centres).clip(-_WIDEST_GAP, _WIDEST_GAP)
    gaps = np.nan_to_num(gaps * (features["franchise_tentpole"].to_numpy() / _SURE_TENTPOLE).clip(0, 1))
    return np.column_stack([gaps, gaps * share_missing(features)])


def _doubts(features: pd.DataFrame, centres: np.ndarray) -> np.ndarray:
    return np.column_stack(
        [
            centres,
            share_missing(features),
            features["franchise_last"].notna(),
            features["us_size"].notna(),
            features["views_level"].notna(),
            features["width"],
        ]
    )
