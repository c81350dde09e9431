"""How crowded a film's opening is: by the films that open with it or a week before, each sized by its own forecast."""

import numpy as np
import pandas as pd

from marquee.features.genres import jaccard
from marquee.features.missing_inputs import without
from marquee.features.runs.openers import GENRE_FLAGS
from marquee.frames import DAY, WEEK
from marquee.models.sizing import Sizer

SIZED_DAYS_AHEAD = 90
"""A rival counts by its forecast of this day, which every later forecast of its weekend may know."""
NO_CROWDING = pd.DataFrame(columns=["largest_rival", "rival_size", "rival_share", "crowding"], dtype=float)
_SHARE_OF_LAST_WEEKS, _FOR_THE_SAME_GENRES = 0.3, 1.5


def rival_pairs(films: pd.DataFrame, others: pd.DataFrame) -> pd.DataFrame:
    """The labels of each `film` and `rival`, and the `share` that counts. Both have `market` and `weekend`."""
    ours = films[["market", "weekend"]].reset_index(names="film")
    theirs = others[["market", "weekend"]].reset_index(names="rival")
    later = theirs.assign(weekend=theirs["weekend"] + WEEK, share=_SHARE_OF_LAST_WEEKS)
    return ours.merge(pd.concat([theirs.assign(share=1.0), later]))[["film", "rival", "share"]]


def crowding(films: pd.DataFrame, rivals: pd.DataFrame, pairs: pd.DataFrame, sizer: Sizer) -> pd.DataFrame:
    """Each film's `crowding`, as a share of the market's level, and its `largest_rival` with that one's `rival_size`.

    Films and rivals have their features.
    """
    sized = rivals.loc[pairs["rival"].unique()]
    sizes = pd.Series(
        np.nan_to_num(sizer.chance_wide(sized) * np.exp(sizer.predict(sized, True))), sized.index
    )
    if "tracking" in sized:  # a calendar's
        sizes = (sized["tracking"] / np.exp(sized["level"])).fillna(sizes)
    alike = jaccard(
        films[GENRE_FLAGS].loc[pairs["film"]].to_numpy(), sized[GENRE_FLAGS].loc[pairs["rival"]].to_numpy()
    )
    pairs = pairs.assign(size=sizes.loc[pairs["rival"]].to_numpy())
    pairs["pull"] = pairs["size"] * pairs["share"] * (1 + _FOR_THE_SAME_GENRES * alike)
    largest = pairs.sort_values("pull", kind="stable").drop_duplicates("film", keep="last").set_index("film")
    found = {
        "largest_rival": largest["rival"],
        "rival_size": largest["size"],
        "rival_share": largest["share"],
    }
    return pd.DataFrame(found, films.index).assign(
        crowding=pairs.groupby("film")["pull"].sum().round(6).reindex(films.index, fill_value=0)
    )


def among_features(rows: pd.DataFrame, features: pd.DataFrame, sizer: Sizer) -> pd.Series:
    """The `crowding` of rows of the features table, by the other releases among `features`."""

    def with_weekend(each: pd.DataFrame) -> pd.DataFrame:
        weekends = each["release_date"] + (each["days_early"] - each["days_missed"]) * DAY
        return each[["market"]].assign(weekend=weekends)

    others = features[features["days_ahead"] == SIZED_DAYS_AHEAD].drop_duplicates("release_id")
    others = without(others, ["theaters"])
    pairs = rival_pairs(with_weekend(rows), with_weekend(others))
    is_another = rows["release_id"].loc[pairs["film"]].array != others["release_id"].loc[pairs["rival"]].array
    return crowding(rows, others, pairs[is_another], sizer)["crowding"]
