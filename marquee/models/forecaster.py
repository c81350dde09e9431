"""Marquee's forecaster as a scikit-learn estimator."""

from itertools import product
from typing import Self

import numpy as np
import pandas as pd

from marquee.errors import MarqueeError
from marquee.features.market_level import CLOSED_BELOW
from marquee.features.missing_inputs import has_count, title_only, wide_or_assumed, without
from marquee.models.calibration import Calibration
from marquee.models.inputs import MIN_FILMS, differing_by_horizon, require_own_columns
from marquee.models.ranged import RangedEstimator
from marquee.models.sizing import COUNTED, Sizer, case_name
from marquee.models.trained import Trained

_FEWEST_FILMS_OF_A_CASE = 15
_FEWEST_ROUNDS = 10


class Forecaster(RangedEstimator):
    """A market's model has `sizer_` once it has learnt, and `trained_` once it is calibrated."""

    def __init__(self, rounds: int = 330) -> None:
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
        self.sizer_ = Sizer.fit(_with_size(seen), self.rounds)
        return self

    def trials(self, unseen: pd.DataFrame) -> pd.DataFrame:
        """First-step guesses: with the theater count, without, and from the title alone."""
        rows = _with_size(unseen)
        uncounted = without(rows, ["theaters"]).assign(wide=rows["wide"])
        bare = [title_only(each.drop_duplicates("release_id")) for each in (rows, uncounted)]
        trials = pd.concat([rows, uncounted, *bare], ignore_index=True)
        return trials.assign(
            guess=np.fmax(self.sizer_.predict(trials, True), self.sizer_.predict(trials, False))
        )

    def ranges(self, rows: pd.DataFrame, share: float) -> pd.DataFrame:
        require_own_columns(rows, self.sizer_.own_inputs)
        return self.trained_.predict_range(rows, share)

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
        return self


def _with_size(rows: pd.DataFrame) -> pd.DataFrame:
    size = np.log(rows["actual"]) - rows["level"]
    return rows.assign(size=size, wide=wide_or_assumed(rows, rows["actual"])).reset_index(drop=True)
