"""Track records: what the earlier films of a name, such as a distributor's or an actor's, had achieved.

The measures of a film are its `size` and `surprise` (see marquee.features.table), whether it was `wide`, and those
that `track_events` adds.
"""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
import pandas as pd

from marquee.catalog.grosses import usually_known_on
from marquee.features.decayed_means import decayed_mean_as_of
from marquee.features.timeline import Timeline
from marquee.frames import DAY, look_up
from marquee.sources.files.calendar import DEFAULT_MARKET
from marquee.sources.titles import names_in

Names = Callable[[pd.DataFrame], pd.Series]
"""A film's names under its row's label; a film may have several."""

_FIRST_RUN = 84 * DAY
_WEAK_WIDE_SIZE = -5.0
"""Stardom is what a film takes beyond a weak wide opening."""
_LEAST_NOTABLE_SIZE = -7.0
"""A tinier release with a like title is seldom an earlier part."""
_LARGEST_SURPRISE, _LOST_TO_CLOSURES = 2, 0.7


def by_column(column: str) -> Names:
    return lambda films: films[column]


def first_names(column: str, count: int) -> Names:
    return lambda films: names_in(films[column], count)


def track_record(
    events: pd.DataFrame,
    films: pd.DataFrame,
    by: tuple[Names, Names],
    measures: Sequence[str],
    half_life_years: float,
    prior_films: float,
    else_in_us: bool,
) -> pd.DataFrame:
    seen, asked = by[0](events).dropna(), by[1](films).dropna()
    seen = seen[~pd.MultiIndex.from_arrays([seen.index, seen]).duplicated()] if by[0] is not by[1] else seen
    seen = seen[seen.isin(asked.unique())]
    past = events[["known_on", *measures]].loc[seen.index]
    past = past.assign(key=events["market"].loc[seen.index].array + seen.array)
    rows = films[["market", "as_of"]].loc[asked.index]
    found = decayed_mean_as_of(
        past, rows.assign(key=rows["market"].array + asked.array), half_life_years, prior_films
    )
    lacking = found["weight"].isna().to_numpy() & (rows["market"] != DEFAULT_MARKET).to_numpy()
    if else_in_us and lacking.any():
        in_us = rows[lacking].assign(key=DEFAULT_MARKET + asked[lacking].array)
        found.loc[lacking] = decayed_mean_as_of(past, in_us, half_life_years, prior_films).to_numpy()
    return found


def track_events(timeline: Timeline, markets: Iterable[str]) -> pd.DataFrame:
    """Past openings; platform releases again once their wide weekend was known; and films once their run was."""
    openings = timeline.openings.assign(place=range(len(timeline.openings)))
    openings = openings[openings["market"].isin([*markets, DEFAULT_MARKET])]
    in_closures, openings = (
        openings[openings["closed"] & (openings["wide"] == 1)],
        openings[~openings["closed"]],
    )
    wide = openings["wide"] == 1
    first = openings.assign(
        reach=openings["size"],
        wide_opening=openings["size"].where(wide),
        wide_surprise=openings["surprise"].where(wide).clip(-_LARGEST_SURPRISE, _LARGEST_SURPRISE),
        wide_width=openings["width"].where(wide),
        log_budget=np.log(openings["budget"]),
        log_theaters=np.log(openings["opening_theaters"]),
    )
    later = openings.dropna(subset="wide_size")
    later = later.assign(
        reach=later["wide_size"],
        known_on=usually_known_on(later["wide_weekend"], later["market"], timeline.markets),
        size=np.nan,
        wide=np.nan,
        surprise=np.nan,
    )
    events = pd.concat([first, later, _first_runs(openings, timeline.weekends)], ignore_index=True)
    events = events.assign(
        stardom=(events["reach"] - _WEAK_WIDE_SIZE).clip(lower=0),
        notable_place=events["place"].where(events["reach"] > _LEAST_NOTABLE_SIZE),
        notable=events["reach"].where(events["reach"] > _LEAST_NOTABLE_SIZE),
    )
    # A film that opened while cinemas were mostly shut makes no record, but it is still its sequel's earlier part.
    parts = in_closures.drop(columns=["size", "wide", "surprise"]).assign(
        notable=in_closures["size"] + _LOST_TO_CLOSURES, notable_place=in_closures["place"]
    )
    return pd.concat([events, parts], ignore_index=True)


def _first_runs(openings: pd.DataFrame, weekends: pd.DataFrame) -> pd.DataFrame:
    """What each film took over its first weekends. A sequel opens on the whole run of the part before."""
    films = openings.set_index("release_id")
    since = weekends["weekend"] - look_up(weekends["release_id"], films["weekend"])
    counted = weekends[
        (since < _FIRST_RUN) & (weekends["unit"] == look_up(weekends["release_id"], films["unit"]))
    ]
    legs = np.log(counted.groupby("release_id")["gross"].sum().reindex(films.index) / films["opening_gross"])
    runs = films.assign(
        run=films["size"] + legs, legs=legs.where(films["wide"] == 1), known_on=films["known_on"] + _FIRST_RUN
    )
    return runs[runs["run"] > _WEAK_WIDE_SIZE].drop(columns=["size", "wide", "surprise"])
