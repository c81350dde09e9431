"""A re-release is no opening, so the forecaster never learns from one. It is forecast by the latest others."""

import numpy as np
import pandas as pd

from marquee.catalog.grosses import usually_known_on
from marquee.features.history import History
from marquee.features.kinds import RERELEASE
from marquee.models.quantiles import QUANTILES
from marquee.models.trained import Openings

_FEWEST, _LATEST = 8, 60
_NARROWEST, _SLOPES = 20, (0.5, 1.3)
"""A count scales those in at least a twentieth of a wide release's theaters, about in proportion."""


def as_rereleases(films: pd.DataFrame, openings: Openings, history: History) -> pd.Series:
    """Replaces the re-releases' outcomes by those of others, and tells how many each rests on.

    One with no count or scale is taken to be wide, as few others are announced.
    """
    rests_on, asked = pd.Series(np.nan, films.index), films[films["film_kind"] == RERELEASE]
    if asked.empty:
        return rests_on
    past = history.other_runs.query("rerelease").sort_values("weekend")[["market", "release_id", "weekend"]]
    for label, film in asked.iterrows():
        known = past[(past["market"] == film["market"])].assign(as_of=film["as_of"])
        known = known[usually_known_on(known["weekend"], known["market"], history.markets) <= film["as_of"]]
        first = history.runs_as_of(known).weekend(0)
        known = known.assign(gross=first.gross, theaters=first.theaters).dropna(subset=["gross", "theaters"])
        wide, is_counted = float(film["wide"] != 0), pd.notna(film["theaters"])
        wide_from = history.markets.set_index("market").loc[film["market"], "wide_theaters"]
        is_alike = (
            known["theaters"] >= wide_from / _NARROWEST
            if is_counted
            else (known["theaters"] >= wide_from) == wide
        )
        if len(alike := known[is_alike].tail(_LATEST)) >= _FEWEST:
            at, sizes, counts = films.index.get_loc(label), np.log(alike["gross"]), np.log(alike["theaters"])
            if is_counted:
                slope = np.nan_to_num(sizes.cov(counts) / max(counts.var(), 1e-9)).clip(*_SLOPES)
                sizes += slope * (np.log(film["theaters"]) - counts)
            openings.outcomes[at] = np.quantile(sizes, QUANTILES)
            openings.if_wide[at] = openings.outcomes[at] if wide else np.nan
            openings.chance_wide[at], rests_on[label] = wide, len(alike)
    return rests_on
