"""Professionals' forecasts tied to the releases that they are of."""

import pandas as pd

from marquee.frames import WEEK
from marquee.sources.files.calendar import DEFAULT_MARKET
from marquee.sources.titles import title_keys

_LONGEST_RUN = 52 * WEEK


def match_professionals(professional: pd.DataFrame, releases: pd.DataFrame) -> pd.DataFrame:
    """Those of three-day weekends, with the `release_id` and the weekend's `week`: by Mojo's id, or else the title."""
    theirs = professional[~professional["holiday_weekend"]]
    ours = releases[(releases["market"] == DEFAULT_MARKET) & releases["weekend"].notna()]
    ours = ours[ours["weekend"].between(theirs["weekend"].min() - _LONGEST_RUN, theirs["weekend"].max())]
    names = pd.concat([ours["mojo_id"], title_keys(ours["title"])]).dropna().rename("name")
    ours = ours[["release_id"]].assign(opened=ours["weekend"]).join(names, how="inner")
    by_id = theirs["mojo_id"].where(theirs["mojo_id"].isin(names))
    pairs = theirs.assign(name=by_id.fillna(title_keys(theirs["title"]))).reset_index(names="row").merge(ours)
    pairs["week"] = (pairs["weekend"] - pairs["opened"]) / WEEK + 1
    pairs = pairs[pairs["week"].between(1, _LONGEST_RUN / WEEK)].sort_values("week", kind="stable")
    return pairs.drop_duplicates("row").drop(columns=["row", "name", "opened"])
