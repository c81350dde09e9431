"""A trained forecaster as plain data: it forecasts, explains and stores itself, without importing scikit-learn."""

from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from pydantic import TypeAdapter, ValidationError

from marquee.errors import OutdatedModel
from marquee.features.groups import GROUPS
from marquee.models.attention import by_kind_of_count
from marquee.models.calibration import RIVALS, Calibration
from marquee.models.quantiles import QUANTILES, RANGE, Question, as_share, mixed
from marquee.models.scale import Odds, ScaleByViews, SureSigns
from marquee.models.sizing import COUNTED, Sizer, cases, share_of_wide

WIDE_FROM = 0.5
IF_WIDE = ["if_wide", "if_wide_low", "if_wide_high"]


@dataclass
class Openings:
    """Each film's log opening at `QUANTILES`: whatever its scale, and if it opens wide."""

    outcomes: np.ndarray
    if_wide: np.ndarray
    """Null for a film that is known not to."""
    chance_wide: np.ndarray

    def answer(self, question: Question, index: pd.Index) -> pd.DataFrame:
        wide = Question(question.share).answer(np.exp(self.if_wide), index)[RANGE].set_axis(IF_WIDE, axis=1)
        return question.answer(np.exp(self.outcomes), index).join(wide).assign(chance_wide=self.chance_wide)


@dataclass
class Trained:
    inputs: list[str]
    sizer: Sizer
    calibrations: dict[str, Calibration]
    odds: Odds = field(default_factory=Odds)
    sure_signs: SureSigns = field(default_factory=SureSigns)
    scale_by_views: dict[str, ScaleByViews] = field(default_factory=dict)
    """By kind of count."""

    @staticmethod
    def from_json(stored: bytes) -> Trained:
        with suppress(ValidationError):
            trained = _STORED.validate_json(stored)
            if trained.inputs == COUNTED:
                return trained
        raise OutdatedModel(
            "The stored forecaster is from another version of Marquee. `marquee run` trains it again."
        )

    def to_json(self) -> bytes:
        return _STORED.dump_json(self)

    def predict_range(self, X: pd.DataFrame, level: float = 0.8) -> pd.DataFrame:
        """The median `forecast`, and the range `low` to `high` that holds `level` of outcomes."""
        return self.distribution(X).answer(Question(as_share(level)), X.index)

    def distribution(self, X: pd.DataFrame) -> Openings:
        chance, levels = self.chance_wide(X), X[["level"]].to_numpy()
        wide, limited = (self._outcomes(X, scale) + levels for scale in (True, False))
        share = X[["wideness"]].to_numpy()
        outcomes = np.where(
            (share > 0) & (share < 1), share * wide + (1 - share) * limited, mixed(wide, limited, chance)
        )
        return Openings(
            outcomes,
            np.where((chance == 1)[:, None], outcomes, np.where((chance == 0)[:, None], np.nan, wide)),
            chance,
        )

    def chance_wide(self, X: pd.DataFrame) -> np.ndarray:
        chances = self.sizer.chance_wide(X)
        chances = np.where(X["wide"].isna(), self.odds.update(chances), chances)
        for kind, rows in by_kind_of_count(X).items():
            if kind in self.scale_by_views:
                chances[rows] = self.scale_by_views[kind].update(X.iloc[rows], chances[rows])
        return self.sure_signs.update(X, chances)

    def expected_sizes(self, X: pd.DataFrame) -> np.ndarray:
        """As `Sizer.expected_sizes`, by both steps. Each film's own rivals are left aside."""
        sizes, guesses = np.full(len(X), np.nan), self.sizer.predict(X, True)
        for name, rows in cases(X, True):
            sizes[rows] = self.calibrations[name].medians(X.iloc[rows], guesses[rows])
        return np.nan_to_num(self.chance_wide(X) * np.exp(sizes))

    def contributions(self, X: pd.DataFrame) -> pd.DataFrame:
        """What each feature group adds to the log of the forecast, against the average film of its scale."""
        likelier = X.assign(wide=(self.chance_wide(X) >= WIDE_FROM).astype(float))
        groups = pd.DataFrame(0.0, X.index, [*GROUPS, RIVALS])
        for wide in (True, False):
            parts, guesses = self.sizer.contributions(likelier, wide), self.sizer.predict(likelier, wide)
            own = pd.DataFrame(
                {name: parts.filter(list(group.columns)).sum(axis=1) for name, group in GROUPS.items()}
            )
            own[RIVALS] = 0.0
            for name, rows in cases(likelier, wide):
                shifts = pd.DataFrame(
                    self.calibrations[name].shifts(X.iloc[rows], guesses[rows]), X.index[rows]
                )
                own.loc[shifts.index, shifts.columns] += shifts
            groups += own.mul(share_of_wide(likelier) if wide else 1 - share_of_wide(likelier), axis=0)
        return groups

    def _outcomes(self, X: pd.DataFrame, wide: bool) -> np.ndarray:
        outcomes, guesses = np.full((len(X), len(QUANTILES)), np.nan), self.sizer.predict(X, wide)
        for name, rows in cases(X, wide):
            outcomes[rows] = self.calibrations[name].outcomes(X.iloc[rows], guesses[rows])
        return outcomes


_STORED = TypeAdapter(Trained)
