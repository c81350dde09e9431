"""The new films of the coming weekend, which take a holdover's screens and audience."""

import numpy as np
import pandas as pd

from marquee.amounts import say_amount
from marquee.features.genres import BROAD_GENRES
from marquee.features.group import FeatureGroup, Film, has
from marquee.features.known_runs import KnownRuns

GENRE_FLAGS = [f"is_{genre}" for genre in BROAD_GENRES]
OF_NEW_FILMS = ["openers", "log_openers", "openers_over_holdovers", "similar_openers", "log_similar_openers"]
_FEWEST_LISTED = 2
"""With fewer, the calendar is taken to lack the weekend: an unlisted rival is not an empty weekend."""


def _build(runs: pd.DataFrame, known: KnownRuns) -> pd.DataFrame:
    """`known.openers` has each film's `expected` opening and its genres, by market, weekend and `as_of`."""
    openers, key = known.openers, ["market", "weekend", "as_of"]
    assert openers is not None
    flags = openers[GENRE_FLAGS].fillna(0)
    by_genre = flags.mul(openers["expected"] / flags.sum(axis=1).clip(lower=1), axis=0)
    largest = openers.sort_values(["expected", "title"]).groupby(key)
    sums = by_genre.assign(gross=openers["expected"], films=1).groupby([openers[name] for name in key]).sum()
    sums = sums.assign(largest_opener=largest["title"].last(), largest_opening=largest["expected"].last())
    sums = (
        sums[sums["films"] >= _FEWEST_LISTED]
        .reindex(pd.MultiIndex.from_frame(runs[key]))
        .set_axis(runs.index)
    )
    similar = (sums[GENRE_FLAGS] * runs[GENRE_FLAGS]).sum(axis=1, min_count=1)
    usual, leaders = np.exp(runs["level"]), known.among_leaders(lambda each: each.weekend(-1).gross, "sum")
    return sums[["largest_opener", "largest_opening"]].assign(
        openers=sums["gross"] / usual,
        log_openers=np.log1p(10 * sums["gross"] / usual),
        openers_over_holdovers=np.log1p(sums["gross"] / np.where(leaders > 0, leaders, np.nan)),
        similar_openers=similar / usual,
        log_similar_openers=np.log1p(10 * similar / usual),
        last_chart_size=np.log(np.where(leaders > 0, leaders, np.nan)) - runs["level"],
    )


def _reason(film: Film) -> str | None:
    if not has(film, "openers"):
        return None
    all_of_them = say_amount(film["openers"] * np.exp(film["level"]), film["unit"])
    return f"New films should take {all_of_them}, led by {film['largest_opener']}"


GROUP = FeatureGroup(
    "openers",
    columns={
        "openers": "The new films' forecasts together, over the market's level",
        "log_openers": "The same, as a log",
        "openers_over_holdovers": "The same, over the last chart's leaders",
        "similar_openers": "The part of them that shares the film's genres",
        "log_similar_openers": "The same, as a log",
        "last_chart_size": "Log of the last chart's leaders together, less the level",
    },
    inputs=("calendar",),
    build=_build,
    reason=_reason,
)
