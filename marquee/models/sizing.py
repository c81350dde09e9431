"""The forecaster's first step: a film's size if it opens wide, its size if not, and the chance of each."""

from dataclasses import dataclass, field
from itertools import product
from typing import Self

import numpy as np
import pandas as pd

from marquee.features.groups import GROUPS
from marquee.features.market_level import CLOSED_BELOW
from marquee.features.missing_inputs import has_count, with_random_gaps, without_facts_of_wide_films_alone
from marquee.models.inputs import own_columns
from marquee.models.learners import Blend, Trees

# Pageviews come later. The histories at hand cover wide releases only, so here their presence would leak.
COUNTED = [
    *(name for group in GROUPS.values() if group.name != "pageviews" for name in group.columns),
    "wide",
]
_UNCOUNTED = [name for name in COUNTED if name not in GROUPS["theaters"].columns]
_RISING = {*GROUPS["theaters"].columns, *GROUPS["budget"].columns}
"""More of these never lowers a forecast."""
_ANCHOR = 0.7
"""The share of `usual_at_width`, the first input, that is taken as given."""
_PENALTY, _PENALTY_ON_OWN = 45, 10
"""A caller's column stands alone against groups of features that overlap, so it is pulled less."""
_HALF_LIFE_YEARS = 6
_WEIGHT_WHEN_CLOSED = 0.1
_ANY_PRIME = 97
_ENOUGH_ALONE = 1000
"""With fewer films of its own scale, a model learns from the other scale too."""
_MOST_WIDE, _MOST_LIMITED = 2500, 2000


def case_name(wide: bool, counted: bool) -> str:
    return f"{'wide' if wide else 'limited'}, theaters {'known' if counted else 'unknown'}"


def share_of_wide(features: pd.DataFrame) -> pd.Series:
    """How far each row is the wide model's to forecast; null where its scale is not known.

    Near the threshold both models have a share, so that one more theater makes no jump.
    """
    return features["wideness"].fillna(features["wide"])


def cases(features: pd.DataFrame, wide: bool) -> list[tuple[str, np.ndarray]]:
    """The model for each row that may open on this scale: its name, and the rows' positions."""
    possible = (share_of_wide(features) != float(not wide)).to_numpy()
    counted = has_count(features).to_numpy()
    found = [
        (case_name(wide, with_count), np.flatnonzero(possible & (counted == with_count)))
        for with_count in (True, False)
    ]
    return [(name, rows) for name, rows in found if len(rows)]


@dataclass
class Sizer:
    models: dict[str, Blend]
    goes_wide: Trees
    own_inputs: list[str] = field(default_factory=list)
    """A caller's columns beyond the features."""

    @classmethod
    def fit(cls, features: pd.DataFrame, rounds: int) -> Self:
        """`features` has `size`, and `wide` for every row."""
        # Outside pageviews the horizons differ little, so each film lends one. Theaters are counted in
        # release week, so the models that use them learn from the nearest.
        by_film = features[["release_id", "days_ahead", "size"]].groupby("release_id")
        turn = (
            by_film.cumcount() + pd.util.hash_pandas_object(features["release_id"], index=False) % _ANY_PRIME
        )
        lent = {
            True: _weighed(features.loc[by_film["days_ahead"].idxmin()]),
            False: _weighed(features[turn % by_film["size"].transform("size") == 0]),
        }
        models, own_inputs = {}, own_columns(features)
        for wide, (counted, films) in product((True, False), lent.items()):
            own = (share_of_wide(films) if counted else films["wide"]) != float(not wide)
            rows = (
                films[own]
                if own.sum() >= _ENOUGH_ALONE
                else films.assign(weight=films["weight"].where(own, films["weight"] / 2))
            )
            rows = rows if wide and not counted else _without_sources(rows)
            rows = rows.tail(_MOST_WIDE if wide else _MOST_LIMITED)
            steps = int(np.clip(len(rows) // 4, rounds // 5, rounds if wide else rounds // 3))
            columns = _columns(counted, own_inputs)
            if counted and own.sum() >= _ENOUGH_ALONE:
                rows = rows.assign(wide=float(wide))
            models[case_name(wide, counted)] = Blend.fit(
                *_training(rows, columns, "size"),
                steps,
                _ANCHOR * counted,
                [name in _RISING for name in columns],
                [_PENALTY_ON_OWN if name in own_inputs else _PENALTY for name in columns],
            )
        recent = without_facts_of_wide_films_alone(_without_sources(lent[False].tail(2 * _MOST_LIMITED)))
        scale = _training(recent, _columns(False, own_inputs)[:-1], "wide", gaps_weight=1)
        rising = [int(name in _RISING) for name in _columns(False, own_inputs)[:-1]]
        goes_wide = Trees.fit(
            *scale, rounds // 3, objective="binary", learning_rate=0.13, monotone_constraints=rising
        )
        return cls(models, goes_wide, own_inputs)

    def predict(self, features: pd.DataFrame, wide: bool) -> np.ndarray:
        """Each row's size on this scale; null where the row is known to have the other."""
        sizes = np.full(len(features), np.nan)
        for name, rows in cases(features, wide):
            sizes[rows] = self.models[name].predict(self._inputs(features.iloc[rows], wide).to_numpy())
        return sizes

    def contributions(self, features: pd.DataFrame, wide: bool) -> pd.DataFrame:
        parts = pd.DataFrame(0.0, features.index, _columns(True, self.own_inputs))
        for name, rows in cases(features, wide):
            inputs = self._inputs(features.iloc[rows], wide)
            parts.loc[inputs.index, inputs.columns] = self.models[name].contributions(inputs.to_numpy())
        return parts

    def chance_wide(self, features: pd.DataFrame) -> np.ndarray:
        chances = features["wide"].to_numpy(copy=True)
        if (unknown := np.isnan(chances)).any():
            inputs = features.loc[unknown, _columns(False, self.own_inputs)[:-1]]
            chances[unknown] = self.goes_wide.predict(inputs.to_numpy())
        return chances

    def expected_sizes(self, features: pd.DataFrame) -> np.ndarray:
        """What each would take from its rivals, as a share of the market's level."""
        return np.nan_to_num(self.chance_wide(features) * np.exp(self.predict(features, True)))

    def _inputs(self, features: pd.DataFrame, wide: bool) -> pd.DataFrame:
        columns = _columns(bool(has_count(features).all()), self.own_inputs)
        return features[columns].assign(wide=float(wide))


def _columns(counted: bool, own_inputs: list[str]) -> list[str]:
    """`wide` comes last."""
    return [*(COUNTED if counted else _UNCOUNTED)[:-1], *own_inputs, "wide"]


def _without_sources(films: pd.DataFrame) -> pd.DataFrame:
    """Lists tell the sources of hits. Beside a scale or a theater count, little else is left in them."""
    return films.assign(**dict.fromkeys(GROUPS["source"].columns, 0.0))


def _weighed(films: pd.DataFrame) -> pd.DataFrame:
    """Oldest first, with a `weight` that favours recent films in open cinemas."""
    age = (films["release_date"].max() - films["release_date"]).dt.days / 365
    weight = 0.5 ** (age / _HALF_LIFE_YEARS) * np.where(
        films["market_lately"] < CLOSED_BELOW, _WEIGHT_WHEN_CLOSED, 1
    )
    return films.assign(weight=weight).sort_values(["release_date", "release_id"])


def _training(
    films: pd.DataFrame, columns: list[str], target: str, gaps_weight: float = 0.25
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    weights = films["weight"].to_numpy() / films["weight"].mean() / 2
    with_gaps = with_random_gaps(films[columns], len(columns), own_columns(films))
    rows = np.vstack([films[columns].to_numpy(dtype=float), with_gaps.to_numpy()])
    return rows, np.tile(films[target].to_numpy(), 2), np.concatenate([weights, gaps_weight * weights])
