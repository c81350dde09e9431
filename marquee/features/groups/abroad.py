"""The same film's openings in other markets, once they are known: the US's, and the mean of the rest."""

import numpy as np
import pandas as pd

from marquee.features.decayed_means import DAYS_A_YEAR
from marquee.features.group import FeatureGroup, Film, has, strength
from marquee.features.known import Known
from marquee.frames import DAY
from marquee.sources.files.calendar import DEFAULT_MARKET

_OLDEST_YEARS = 2


def _build(films: pd.DataFrame, known: Known) -> pd.DataFrame:
    us = known.same_film_elsewhere(films, [DEFAULT_MARKET])
    us = us[(us["years_since"] < _OLDEST_YEARS) & (films["market"] != DEFAULT_MARKET)]
    weeks = us["years_since"] * DAYS_A_YEAR / 7 + (films["release_date"] - films["as_of"]) / (7 * DAY)
    features = pd.DataFrame(
        {
            "us_size": us["size_last"],
            "us_surprise": us["surprise_last"],
            "us_weeks_before": np.log1p(weeks.clip(lower=0)),
        },
        films.index,
    )
    features[["abroad_size", "abroad_surprise"]] = np.nan
    for market, rows in films.groupby("market"):
        found = known.same_film_elsewhere(rows, known.units.index.difference([market, DEFAULT_MARKET]))
        found = found[found["years_since"] < _OLDEST_YEARS]
        features.loc[found.index, ["abroad_size", "abroad_surprise"]] = found[["size", "surprise"]].to_numpy()
    return features


def _reason(film: Film, helps: bool) -> str:
    if not (has(film, "us_size") or has(film, "abroad_size")):
        return "No opening abroad to go on"
    return f"A {strength(helps)} opening {'in the US' if has(film, 'us_size') else 'abroad'}"


GROUP = FeatureGroup(
    "abroad",
    columns={
        "us_size": "Size of the film's US opening, once known",
        "us_surprise": "Its surprise",
        "us_weeks_before": "Log of the weeks by which it came first",
        "abroad_size": "Mean size of its known openings in the remaining markets",
        "abroad_surprise": "Their mean surprise",
    },
    inputs=("film_id",),
    build=_build,
    reason=_reason,
)
