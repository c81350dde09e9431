"""Features as they would be if some facts were not given."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from marquee.features.groups import GROUPS

_FROM_THE_FILMS_RECORD = {
    "budget", "genres", "rating", "runtime", "original_language", "premiere", "cast", "director", "companies",
    "based_on", "universe",
}  # fmt: skip
_FROM_ANY_CALENDAR = {"title", "series", "release_date", "market", "theaters", "kind"}
_OFTEN_MISSING = {"budget", "companies", "distributor"}
_SHARE_WITHOUT_RECORD, _SHARE_OFTEN_MISSING, _SHARE_SELDOM_MISSING = 0.3, 0.5, 0.05
_SHARE_OWN_MISSING, _LEAST_SHARE_AMONG_LIMITED = 0.15, 0.15
# Columns outside a group that go with it.
_ALSO_LOST = {"theaters": ["theaters", "wide"], "distributor": ["width_beyond_distributor"]}


def without(features: pd.DataFrame, groups: Iterable[str]) -> pd.DataFrame:
    masked = features.copy()
    masked.loc[:, [name for group in groups for name in columns_lost_with(group)]] = np.nan
    return masked


def with_and_without_counts(features: pd.DataFrame) -> pd.DataFrame:
    """The rows that have a theater count, then every row without one; `theaters_known` tells them apart."""
    counted, uncounted = features[has_count(features)], without(features, ["theaters"])
    return pd.concat(
        [counted.assign(theaters_known=True), uncounted.assign(theaters_known=False)], ignore_index=True
    )


def has_count(features: pd.DataFrame) -> pd.Series:
    return features["log_theaters"].notna()


def columns_lost_with(group: str) -> list[str]:
    return [*GROUPS[group].columns, *_ALSO_LOST.get(group, [])]


def title_only(features: pd.DataFrame) -> pd.DataFrame:
    return without(
        features, [name for name, group in GROUPS.items() if not set(group.inputs) <= _FROM_ANY_CALENDAR]
    )


def with_random_gaps(features: pd.DataFrame, seed: int, own_columns: Iterable[str] = ()) -> pd.DataFrame:
    """A copy with the gaps that users' calendars and own columns have, so that a model cannot read a gap as a flop."""
    random = np.random.default_rng(seed)
    values = features.to_numpy(dtype=float, copy=True)
    no_record = random.random(len(features)) < _SHARE_WITHOUT_RECORD
    from_record = [name for name, group in GROUPS.items() if set(group.inputs) <= _FROM_THE_FILMS_RECORD]
    for name in (*from_record, "distributor"):
        share = _SHARE_OFTEN_MISSING if set(GROUPS[name].inputs) <= _OFTEN_MISSING else _SHARE_SELDOM_MISSING
        rows = (random.random(len(features)) < share) | no_record & (name in from_record)
        values[np.ix_(rows, features.columns.isin(columns_lost_with(name)))] = np.nan
    for name in own_columns:
        values[random.random(len(features)) < _SHARE_OWN_MISSING, features.columns.get_loc(name)] = np.nan
    return pd.DataFrame(values, features.index, features.columns)


def share_missing(features: pd.DataFrame) -> pd.Series:
    telling = [
        features[name].to_numpy() for name in ("log_budget", "is_drama", "cast_stardom", "distributor_size")
    ]
    return pd.Series(np.isnan(telling).mean(axis=0), features.index)


def wide_or_assumed(past: pd.DataFrame, openings: pd.Series) -> pd.Series:
    """For one market's past releases: one with no theater count has the scale whose openings are nearer its own."""
    sizes = np.log(openings)
    wide, limited = (sizes[past["wide"] == flag].median() for flag in (1, 0))
    assumed = sizes > (wide + limited) / 2 if wide > limited else pd.Series(np.isnan(limited), past.index)
    return past["wide"].fillna(assumed.astype(float))


def without_facts_of_wide_films_alone(films: pd.DataFrame) -> pd.DataFrame:
    """A backfill may have looked up wide releases only. Then having a fact would give the scale away."""
    from_record = [group for group in GROUPS.values() if set(group.inputs) <= _FROM_THE_FILMS_RECORD]
    is_wide = films["wide"] == 1
    for columns in [*(list(group.columns) for group in from_record), ["local_language"]]:
        is_known = films[columns[0]].notna()
        if is_known[~is_wide].mean() < _LEAST_SHARE_AMONG_LIMITED * is_known[is_wide].mean():
            films = films.assign(**dict.fromkeys(columns, np.nan))
    return films
