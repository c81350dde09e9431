"""The chance of a wide opening, corrected by earlier out-of-sample errors and by pageviews."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np
import pandas as pd

from marquee.models.attention import FEWEST_WITH_VIEWS
from marquee.models.learners import Linear

_PENALTY_ON_SCALE = 30
_FEWEST_OF_A_SCALE = 40
_SIGNS = ("log_budget", "franchise_last")
_SHARE_WITH_A_SIGN, _NEARLY_ALL, _RAMP = 0.2, 0.8, 0.7


@dataclass
class Odds:
    """A line through the first step's log odds."""

    intercept: float = 0
    slope: float = 1

    @classmethod
    def fit(cls, features: pd.DataFrame, chances: np.ndarray) -> Self:
        from sklearn.linear_model import LogisticRegression  # only training pays for the import

        films = features.groupby("wide")["release_id"].nunique()
        if len(films) < 2 or films.min() < _FEWEST_OF_A_SCALE:
            return cls()
        fitted = LogisticRegression().fit(_log_odds(chances)[:, None], features["wide"])
        return cls(float(fitted.intercept_[0]), max(float(fitted.coef_[0, 0]), 0))

    def update(self, chances: np.ndarray) -> np.ndarray:
        return 1 / (1 + np.exp(-self.intercept - self.slope * _log_odds(chances)))


@dataclass
class SureSigns:
    """A great budget or a great earlier part means a wide release, even if nothing else is known.

    The first step cannot learn that: in the past, the films of which little is known were small.
    """

    bounds: dict[str, tuple[float, float]] = field(default_factory=dict)
    """For a feature, the value from which nearly all films opened wide, and their share."""

    @classmethod
    def fit(cls, films: pd.DataFrame) -> Self:
        bounds = {}
        for name in _SIGNS:
            known = films.dropna(subset=[name, "distributor_size"])
            top = known.nlargest(max(int(_SHARE_WITH_A_SIGN * len(known)), _FEWEST_OF_A_SCALE), name)
            if len(known) >= 2 * len(top) and top["wide"].mean() >= _NEARLY_ALL:
                bounds[name] = float(top[name].min()), float(top["wide"].sum() / (len(top) + 1))
        return cls(bounds)

    def update(self, features: pd.DataFrame, chances: np.ndarray) -> np.ndarray:
        """A distributor's record says more, where there is one."""
        is_bare = features["wide"].isna() & features["distributor_size"].isna()
        for name, (bound, share) in self.bounds.items():
            least = share * np.clip(1 + (features[name].to_numpy() - bound) / _RAMP, 0, 1)
            chances = np.where(is_bare, np.fmax(chances, least), chances)
        return chances


@dataclass
class ScaleByViews:
    """How the odds of a wide opening move with a film's readers. It takes views of limited releases too."""

    usual_views: Linear
    slope: float

    @classmethod
    def fit(cls, features: pd.DataFrame, chances: np.ndarray) -> Self | None:
        from sklearn.linear_model import LogisticRegression  # only training pays for the import

        rows = features["views_surge"].notna().to_numpy()
        films = features[rows].groupby("wide")["release_id"].nunique()
        if len(films) < 2 or films.min() < FEWEST_WITH_VIEWS:
            return None
        odds, views = _log_odds(chances[rows]), features["views_level"].to_numpy()[rows]
        circumstances = np.column_stack([odds, np.log(features["views_gap"].to_numpy()[rows])])
        usual = Linear.fit(circumstances, views, 1)
        inputs = np.column_stack([views - usual.predict(circumstances), odds])
        fitted = LogisticRegression(alpha=_PENALTY_ON_SCALE).fit(inputs, features["wide"].to_numpy()[rows])
        return cls(usual, max(float(fitted.coef_[0, 0]), 0))

    def update(self, features: pd.DataFrame, chances: np.ndarray) -> np.ndarray:
        """Only views beyond the usual count, since having any must say nothing."""
        odds = _log_odds(chances)
        usual = self.usual_views.predict(np.column_stack([odds, np.log(features["views_gap"])]))
        moved = 1 / (
            1 + np.exp(-odds - self.slope * (features["views_level"].to_numpy() - usual).clip(-3, 3))
        )
        return np.where(
            features["views_surge"].notna() & features["wide"].isna() & ~np.isnan(moved), moved, chances
        )


def _log_odds(chances: np.ndarray) -> np.ndarray:
    chances = chances.clip(1e-3, 1 - 1e-3)
    return np.log(chances / (1 - chances))
