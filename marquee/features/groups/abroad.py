"""The same film's openings in other markets, once they are known: the US's, and the mean of the rest."""

import numpy as np
import pandas as pd

from marquee.features.decayed_means import DAYS_A_YEAR
from marquee.features.group import FeatureGroup, Film, has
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


def _reason(film: Film) -> str | None:
    where, surprise = ("in the US", "us_surprise") if has(film, "us_size") else ("abroad", "abroad_surprise")
    if has(film, surprise):
        return f"It opened {where} to {np.exp(film[surprise]):.1f} times what films of its width did"
    return f"It has opened {where}" if has(film, "us_size") or has(film, "abroad_size") else None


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
