"""How crowded a film's opening is: by the films that open with it or a week before, each sized by its own forecast."""

import numpy as np
import pandas as pd

from marquee.features.genres import jaccard
from marquee.features.missing_inputs import without
from marquee.features.runs.openers import GENRE_FLAGS
from marquee.frames import DAY, WEEK, places_in
from marquee.models.sizing import Sizer
from marquee.models.trained import Trained

SIZED_DAYS_AHEAD = 90
"""A rival counts by its forecast of this day, which every later forecast of its weekend may know."""
NO_CROWDING = pd.DataFrame(columns=["largest_rival", "rival_size", "rival_share", "crowding"], dtype=float)
_MOST_OF_A_WEEKEND = 8
"""Only the largest count, or the work would grow with the square of a weekend's films."""
_SHARE_OF_LAST_WEEKS, _FOR_THE_SAME_GENRES = 0.3, 1.5


def rival_pairs(films: pd.DataFrame, others: pd.DataFrame) -> pd.DataFrame:
    """The labels of each `film` and `rival`, and the `share` that counts. Both have `market` and `weekend`."""
    ours = films[["market", "weekend"]].reset_index(names="film")
    theirs = others[["market", "weekend"]].reset_index(names="rival")
    later = theirs.assign(weekend=theirs["weekend"] + WEEK, share=_SHARE_OF_LAST_WEEKS)
    return ours.merge(pd.concat([theirs.assign(share=1.0), later]))[["film", "rival", "share"]]


def sizes_of(rivals: pd.DataFrame, model: Sizer | Trained) -> pd.Series:
    """What each would take, as a share of the market's level. They have their features."""
    sizes = pd.Series(model.expected_sizes(rivals), rivals.index)
    # A calendar's tracking wins.
    return (rivals["tracking"] / np.exp(rivals["level"])).fillna(sizes) if "tracking" in rivals else sizes


def crowding(
    films: pd.DataFrame, rivals: pd.DataFrame, pairs: pd.DataFrame, sizes: pd.Series
) -> pd.DataFrame:
    """Each film's `crowding`, as a share of the market's level, and its `largest_rival` with `rival_size`."""
    pairs = pairs.assign(size=sizes.loc[pairs["rival"]].to_numpy()).sort_values("size", kind="stable")
    pairs = pairs.groupby(["film", "share"]).tail(_MOST_OF_A_WEEKEND)
    ours, theirs = films.index.get_indexer(pairs["film"]), rivals.index.get_indexer(pairs["rival"])
    alike = jaccard((films[GENRE_FLAGS].to_numpy() == 1)[ours], (rivals[GENRE_FLAGS].to_numpy() == 1)[theirs])
    pairs["pull"] = pairs["size"] * pairs["share"] * (1 + _FOR_THE_SAME_GENRES * alike)
    is_largest = pairs["pull"] == pairs.groupby("film")["pull"].transform("max")
    largest = pairs[is_largest].drop_duplicates("film", keep="last").set_index("film")
    found = {
        "largest_rival": largest["rival"],
        "rival_size": largest["size"],
        "rival_share": largest["share"],
    }
    return pd.DataFrame(found, films.index).assign(
        crowding=pairs.groupby("film")["pull"].sum().round(6).reindex(films.index, fill_value=0)
    )


def among_features(rows: pd.DataFrame, features: pd.DataFrame, model: Sizer | Trained) -> pd.Series:
    """The `crowding` of rows of the features table, by the other releases among `features`."""

    def with_weekend(each: pd.DataFrame) -> pd.DataFrame:
        weekends = each["release_date"] + (each["days_early"] - each["days_missed"]) * DAY
        return each[["market"]].assign(weekend=weekends)

    days = rows["release_date"]
    is_near = features["release_date"].between(days.min() - 3 * WEEK, days.max() + 2 * WEEK)
    others = features[is_near & (features["days_ahead"] == SIZED_DAYS_AHEAD)].drop_duplicates("release_id")
    others = without(others, ["theaters"])
    sizes = sizes_of(others, model)
    # One more than count, as a film may be among them itself.
    largest = with_weekend(others).loc[sizes.sort_values(kind="stable").index]
    pairs = rival_pairs(
        with_weekend(rows), largest.groupby(["market", "weekend"]).tail(_MOST_OF_A_WEEKEND + 1)
    )
    itself = np.append(others.index, -1)[places_in(rows["release_id"], others["release_id"])]
    is_another = itself[rows.index.get_indexer(pairs["film"])] != pairs["rival"]
    return crowding(rows, others, pairs[is_another], sizes)["crowding"]
