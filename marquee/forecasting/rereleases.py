"""A re-release is no opening, so the forecaster never learns from one. It is forecast by the latest others."""

import numpy as np
import pandas as pd

from marquee.catalog.grosses import usually_known_on
from marquee.features.history import History
from marquee.features.kinds import RERELEASE
from marquee.features.market_level import is_wide
from marquee.models.quantiles import QUANTILES
from marquee.models.trained import Openings

_FEWEST, _LATEST = 8, 40


def as_rereleases(films: pd.DataFrame, openings: Openings, history: History) -> pd.Series:
    """Replaces the re-releases' outcomes by those of others of their scale, and tells how many each rests on.

    One with no count or scale is taken to be wide, as few others are announced.
    """
    counts, asked = pd.Series(np.nan, films.index), films[films["film_kind"] == RERELEASE]
    if asked.empty:
        return counts
    past = history.other_runs.query("rerelease").sort_values("weekend")[["market", "release_id", "weekend"]]
    for label, film in asked.iterrows():
        known = past[(past["market"] == film["market"])].assign(as_of=film["as_of"])
        known = known[usually_known_on(known["weekend"], known["market"], history.markets) <= film["as_of"]]
        first = history.runs_as_of(known).weekend(0)
        known = known.assign(gross=first.gross, theaters=first.theaters).dropna(subset=["gross", "theaters"])
        wide = float(film["wide"] != 0)
        alike = known[is_wide(known["theaters"], known["market"], history.markets) == wide].tail(_LATEST)
        if len(alike) >= _FEWEST:
            at, scale = films.index.get_loc(label), (film["theaters"] / alike["theaters"]).fillna(1)
            openings.outcomes[at] = np.quantile(np.log(alike["gross"] * scale), QUANTILES)
            openings.if_wide[at] = openings.outcomes[at] if wide else np.nan
            openings.chance_wide[at], counts[label] = wide, len(alike)
    return counts
