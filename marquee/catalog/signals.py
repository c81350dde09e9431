"""Signals tied to the releases that they measure."""

import pandas as pd

from marquee.catalog.identity import same_releases
from marquee.frames import look_up
from marquee.tables.catalog import SIGNALS


def match_signals(listed: pd.DataFrame, releases: pd.DataFrame, films: pd.DataFrame) -> pd.DataFrame:
    """By IMDb id or title, to the release nearest the row's release date, or else the day that it became known."""
    film_ids = films.dropna(subset="imdb_id").drop_duplicates("imdb_id").set_index("imdb_id")["film_id"]
    asked = listed.assign(
        release_date=listed["release_date"].fillna(listed["known_on"]),
        film_id=look_up(listed["imdb_id"], film_ids),
    )
    pairs = same_releases(asked, releases)
    found = releases.loc[pairs, ["release_id", "release_date"]].set_axis(pairs.index).reindex(listed.index)
    rows = listed.assign(
        release_id=found["release_id"],
        film_id=asked["film_id"],
        release_date=found["release_date"].fillna(listed["release_date"]),
    )
    return SIGNALS.conform(rows.sort_values(["known_on", "market", "title", "signal"], kind="stable"))
