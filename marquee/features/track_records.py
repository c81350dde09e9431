"""Track records: what the earlier films of a name, such as a distributor's or an actor's, had achieved.

The measures of a film are its `size` and `surprise` (see marquee.features.table), whether it was `wide`, and those
that `track_events` adds.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from marquee.catalog.grosses import usually_known_on
from marquee.features.daily_views import day_numbers
from marquee.features.decayed_means import Dated, decayed_means
from marquee.features.timeline import Timeline
from marquee.frames import DAY, places_in, spanned
from marquee.sources.files.calendar import DEFAULT_MARKET
from marquee.sources.titles import names_in

Names = Callable[[pd.DataFrame], pd.Series]
"""A film's names under its row's label; a film may have several."""

_OF_AN_OPENING = ["place", "known_on", "size", "surprise", "wide"]
_FIRST_RUN = 84 * DAY
_WEAK_WIDE_SIZE = -5.0
"""Stardom is what a film takes beyond a weak wide opening."""
_LEAST_NOTABLE_SIZE = -7.0
"""A tinier release with a like title is seldom an earlier part."""
_LARGEST_SURPRISE, _LOST_TO_CLOSURES = 2, 0.7


@dataclass(frozen=True)
class Filing:
    """A way to file past openings under names. Its `name` must be no other's, as the home keeps each one's index."""

    name: str
    names: Names


def by_column(column: str) -> Filing:
    return Filing(column, lambda films: films[column])


def first_names(column: str, count: int) -> Filing:
    return Filing(f"{column}_{count}", lambda films: names_in(films[column], count))


def track_record(
    timeline: Timeline,
    by: Filing,
    asked: pd.DataFrame,
    measures: Sequence[str],
    half_life_years: float,
    prior_films: float,
    else_in_us: bool,
) -> pd.DataFrame:
    """`asked` has each `name`, with its film's `market` and `as_of`."""
    events = timeline.keep("track_events", lambda: track_events(timeline))
    index = timeline.keep(f"filed_by_{by.name}", lambda: _filed(by.names(timeline.openings), events))
    filed_keys, today = index["key"].to_numpy(), day_numbers(asked["as_of"])

    def under(keys: np.ndarray) -> dict[str, np.ndarray]:
        distinct, codes = np.unique(keys, return_inverse=True)
        owners, found = spanned(filed_keys.searchsorted(distinct), filed_keys.searchsorted(distinct, "right"))
        rows = index["event"].to_numpy()[found]
        return decayed_means(
            Dated(owners, events["day"].to_numpy()[rows]),
            {name: events[name].to_numpy()[rows] for name in measures},
            Dated(codes, today),
            half_life_years,
            prior_films,
        )

    names = _hashed(asked["name"])
    found = under(_keys(names, _hashed(asked["market"])))
    lacking = np.isnan(found["weight"]) & (asked["market"] != DEFAULT_MARKET).to_numpy()
    if else_in_us and lacking.any():
        in_us = under(_keys(names, _hashed(pd.Series([DEFAULT_MARKET]))))
        found = {name: np.where(lacking, in_us[name], own) for name, own in found.items()}
    return pd.DataFrame(found, asked.index)


def _hashed(texts: pd.Series) -> np.ndarray:
    """Numbers can be searched without being read whole. Of 64 bits, no two names will share one."""
    codes, distinct = pd.factorize(texts)
    return pd.util.hash_array(distinct.to_numpy(object), categorize=False)[codes]


def _keys(names: np.ndarray, markets: np.ndarray) -> np.ndarray:
    return names ^ (markets >> np.uint64(1))  # shifted, as a name may be its market's own


def _filed(names: pd.Series, events: pd.DataFrame) -> pd.DataFrame:
    """Each `event` under each `key` of its opening, in the order of the keys. `names` are labelled by `place`."""
    names = names.dropna()
    named = pd.DataFrame({"name": _hashed(names), "place": names.index}).drop_duplicates()
    pairs = named.merge(events[["place", "market"]].reset_index(names="event"), on="place")
    keys = _keys(pairs["name"].to_numpy(), pairs["market"].to_numpy())
    return pd.DataFrame({"key": keys, "event": pairs["event"]}).sort_values(["key", "event"])


def track_events(timeline: Timeline) -> pd.DataFrame:
    """Past openings; platform releases again once their wide weekend was known; and films once their run was.

    An event has its opening's `place` and hashed `market`, the `day` on which it was known, and the measures.
    """
    every = timeline.openings.assign(place=timeline.openings.index)
    in_closures, openings = every[every["closed"] & (every["wide"] == 1)], every[~every["closed"]]
    wide = openings["wide"] == 1
    first = openings[_OF_AN_OPENING].assign(
        reach=openings["size"],
        wide_opening=openings["size"].where(wide),
        wide_surprise=openings["surprise"].where(wide).clip(-_LARGEST_SURPRISE, _LARGEST_SURPRISE),
        wide_width=openings["width"].where(wide),
        log_budget=np.log(openings["budget"]),
        log_theaters=np.log(openings["opening_theaters"]),
    )
    widened = openings.dropna(subset="wide_size")
    later = widened[["place"]].assign(
        reach=widened["wide_size"],
        known_on=usually_known_on(widened["wide_weekend"], widened["market"], timeline.markets),
    )
    events = pd.concat([first, later, _first_runs(openings, timeline.weekends)], ignore_index=True)
    events = events.assign(
        stardom=(events["reach"] - _WEAK_WIDE_SIZE).clip(lower=0),
        notable_place=events["place"].where(events["reach"] > _LEAST_NOTABLE_SIZE),
        notable=events["reach"].where(events["reach"] > _LEAST_NOTABLE_SIZE),
    )
    # A film that opened while cinemas were mostly shut makes no record, but it is still its sequel's earlier part.
    parts = in_closures[["place", "known_on"]].assign(
        notable=in_closures["size"] + _LOST_TO_CLOSURES, notable_place=in_closures["place"]
    )
    events = pd.concat([events, parts], ignore_index=True).astype({"notable_place": float})
    days = day_numbers(events.pop("known_on"))
    return events.assign(day=days, market=_hashed(every["market"])[events["place"]])


def _first_runs(openings: pd.DataFrame, weekends: pd.DataFrame) -> pd.DataFrame:
    """What each film took over its first weekends. A sequel opens on the whole run of the part before."""
    at = places_in(weekends["release_id"], openings["release_id"])
    rows, at = weekends.loc[at >= 0, ["weekend", "unit", "gross"]], at[at >= 0]
    counts = (rows["weekend"] - openings["weekend"].array[at] < _FIRST_RUN) & (
        rows["unit"] == openings["unit"].array[at]
    )
    takings = rows["gross"][counts].groupby(openings.index[at[counts]]).sum()
    legs = np.log(takings.reindex(openings.index) / openings["opening_gross"])
    runs = openings[["place"]].assign(
        run=openings["size"] + legs,
        legs=legs.where(openings["wide"] == 1),
        known_on=openings["known_on"] + _FIRST_RUN,
    )
    return runs[runs["run"] > _WEAK_WIDE_SIZE]
