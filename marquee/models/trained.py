"""A trained forecaster as plain data: it forecasts, explains and stores itself, without importing scikit-learn."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd
from pydantic import TypeAdapter, ValidationError

from marquee.errors import MarqueeError
from marquee.features.groups import GROUPS
from marquee.models.calibration import Calibration
from marquee.models.quantiles import QUANTILES, as_share, central_range
from marquee.models.sizing import COUNTED, Sizer, cases

_WIDE_WEIGHT = 4
"""Taking a wide film for a limited one is the costlier mistake, so a wide outcome counts this many times."""
WIDE_FROM = 1 / (1 + _WIDE_WEIGHT)


@dataclass
class Trained:
    inputs: list[str]
    sizer: Sizer
    calibrations: dict[str, Calibration]

    @staticmethod
    def from_json(stored: bytes) -> "Trained":
        with suppress(ValidationError):
            trained = _STORED.validate_json(stored)
            if trained.inputs == COUNTED:
                return trained
        raise MarqueeError(
            "The stored forecaster is from another version of Marquee. `marquee run` trains it again."
        )

    def to_json(self) -> bytes:
        return _STORED.dump_json(self)

    def predict_range(self, X: pd.DataFrame, level: float = 0.8) -> pd.DataFrame:
        """`forecast`, the range `low` to `high` that holds `level` of outcomes, and `chance_wide`.

        The forecast is the median on the weightier scale. The range spans both, by their weights.
        """
        chance = self.sizer.chance_wide(X)
        wide, limited = (self._outcomes(X, scale) for scale in (True, False))
        weight = (_WIDE_WEIGHT * chance / (_WIDE_WEIGHT * chance + 1 - chance))[:, None]
        weights = np.hstack([weight, 1 - weight]).repeat(len(QUANTILES), axis=1) / len(QUANTILES)
        low, high = central_range(np.hstack([wide, limited]), weights, as_share(level))
        centre = np.median(np.where(chance[:, None] >= WIDE_FROM, wide, limited), axis=1)
        sizes = pd.DataFrame(
            {"forecast": centre, "low": np.minimum(low, centre), "high": np.maximum(high, centre)}, X.index
        )
        return np.exp(sizes.add(X["level"], axis=0)).round().assign(chance_wide=chance)

    def contributions(self, X: pd.DataFrame) -> pd.DataFrame:
        """What each feature group adds to the log of the forecast, against the average film of its scale."""
        likelier = X.assign(wide=(self.sizer.chance_wide(X) >= WIDE_FROM).astype(float))
        parts = self.sizer.contributions(likelier, True) + self.sizer.contributions(likelier, False)
        groups = pd.DataFrame(
            {name: parts.filter(list(group.columns)).sum(axis=1) for name, group in GROUPS.items()}
        )
        for wide in (True, False):
            guesses = self.sizer.predict(likelier, wide)
            for name, rows in cases(likelier, wide):
                groups.loc[X.index[rows], "pageviews"] = self.calibrations[name].shift(
                    X.iloc[rows], guesses[rows]
                )
        return groups

    def _outcomes(self, X: pd.DataFrame, wide: bool) -> np.ndarray:
        outcomes, guesses = np.full((len(X), len(QUANTILES)), np.nan), self.sizer.predict(X, wide)
        for name, rows in cases(X, wide):
            outcomes[rows] = self.calibrations[name].outcomes(X.iloc[rows], guesses[rows])
        return outcomes


_STORED = TypeAdapter(Trained)
