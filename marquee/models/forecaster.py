"""Marquee's forecaster as a scikit-learn estimator."""

from itertools import product
from typing import Self

import numpy as np
import pandas as pd

from marquee.errors import MarqueeError
from marquee.features.groups import GROUPS
from marquee.features.market_level import CLOSED_BELOW
from marquee.features.missing_inputs import has_count, share_missing, title_only, wide_or_assumed, without
from marquee.models.attention import READERSHIP_FEATURES, by_kind_of_count
from marquee.models.calibration import Calibration
from marquee.models.inputs import MIN_FILMS, differing_by_horizon, require_own_columns
from marquee.models.ranged import RangedEstimator
from marquee.models.rivals import among_features
from marquee.models.scale import Odds, ScaleByViews, SureSigns
from marquee.models.sizing import COUNTED, Sizer, case_name
from marquee.models.trained import Trained

_FEWEST_FILMS_OF_A_CASE = 15
_FEWEST_ROUNDS = 10
_MOST_ROWS_SEEN, _MOST_ROWS_TRIED = 100_000, 7_500
"""These bound a vintage's time and memory. A film has a row for each horizon."""
_OF_A_TRIAL = dict.fromkeys(
    [
        *(
            "release_id",
            "release_date",
            "size",
            "wide",
            "width",
            "log_theaters",
            "market_lately",
            "log_budget",
        ),
        *("distributor_size", "us_size", *GROUPS["pageviews"].columns, *READERSHIP_FEATURES),
    ]
)
"""The features that the second step reads."""


class Forecaster(RangedEstimator):
    """A market's model has `sizer_` once it has learnt, and `trained_` once it is calibrated."""

    def __init__(self, rounds: int = 250) -> None:
        self.rounds = rounds

    @classmethod
    def from_trained(cls, trained: Trained) -> Self:
        model = cls()
        model.sizer_, model.trained_ = trained.sizer, trained
        return model

    def learn(self, seen: pd.DataFrame) -> Self:
        if self.rounds < _FEWEST_ROUNDS:
            raise MarqueeError(f"rounds must be at least {_FEWEST_ROUNDS}.")
        if differing := differing_by_horizon(seen):  # each film lends the sizer one of its rows
            raise MarqueeError(
                f"{differing[0]!r} differs by horizon. Fit the rows of one days_ahead at a time."
            )
        if len(seen) > _MOST_ROWS_SEEN:
            seen = seen[seen["release_date"] >= seen["release_date"].nlargest(_MOST_ROWS_SEEN).min()]
        self.sizer_ = Sizer.fit(_with_size(seen), self.rounds)
        return self

    def trials(self, unseen: pd.DataFrame) -> pd.DataFrame:
        """First-step guesses: with the theater count, without, and from the title alone."""
        one_in = -(-len(unseen) // _MOST_ROWS_TRIED)
        rows = _with_size(
            unseen[pd.factorize(unseen["release_id"])[0] % one_in == 0] if one_in > 1 else unseen
        )
        uncounted = without(rows, ["theaters"]).assign(wide=rows["wide"])
        bare = [title_only(each.drop_duplicates("release_id")) for each in (rows, uncounted)]
        trials = pd.concat([rows, uncounted, *bare], ignore_index=True)
        wide, limited = (self.sizer_.predict(trials, scale) for scale in (True, False))
        return trials[[*_OF_A_TRIAL]].assign(
            chance=self.sizer_.chance_wide(trials.assign(wide=trials["wide"].where(has_count(trials)))),
            guess=np.where(trials["wide"] == 1, wide, limited),
            crowding=among_features(trials, unseen, self.sizer_),
        )

    def ranges(self, rows: pd.DataFrame, share: float, others: pd.DataFrame) -> pd.DataFrame:
        require_own_columns(rows, self.sizer_.own_inputs)
        return self.trained_.predict_range(
            rows.assign(crowding=among_features(rows, others, self.trained_)), share
        )

    def _calibrate(self, trials: pd.DataFrame) -> Self:
        usual = trials[~(trials["market_lately"] < CLOSED_BELOW)]
        trials = usual if usual["release_id"].nunique() >= MIN_FILMS else trials
        self.trained_ = Trained(COUNTED, self.sizer_, {})
        for wide, counted in product((True, False), repeat=2):
            alike = has_count(trials) == counted
            pools = [trials[alike & (trials["wide"] == wide)], trials[alike]]
            pool = next(
                (rows for rows in pools if rows["release_id"].nunique() >= _FEWEST_FILMS_OF_A_CASE), trials
            )
            self.trained_.calibrations[case_name(wide, counted)] = Calibration.fit(
                pool, pool["guess"].to_numpy()
            )
        uncounted = trials[~has_count(trials)]
        informed = uncounted[share_missing(uncounted) < 1]
        self.trained_.odds = Odds.fit(informed, informed["chance"].to_numpy())
        self.trained_.sure_signs = SureSigns.fit(informed.drop_duplicates("release_id"))
        chances = self.trained_.odds.update(uncounted["chance"].to_numpy())
        for kind, rows in by_kind_of_count(uncounted).items():
            if fitted := ScaleByViews.fit(uncounted.iloc[rows], chances[rows]):
                self.trained_.scale_by_views[kind] = fitted
        return self


def _with_size(rows: pd.DataFrame) -> pd.DataFrame:
    size = np.log(rows["actual"]) - rows["level"]
    return rows.assign(size=size, wide=wide_or_assumed(rows, rows["actual"])).reset_index(drop=True)
