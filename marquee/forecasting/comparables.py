"""The earlier films that an analyst would show beside one: its franchise first, then those of its kind and scale."""

import numpy as np
import pandas as pd

from marquee.features.daily_views import day_numbers
from marquee.features.decayed_means import DAYS_A_YEAR
from marquee.features.facts import youngest_age
from marquee.features.genres import broad_genre_flags, jaccard
from marquee.features.history import History
from marquee.features.sequels import series_keys
from marquee.models.trained import WIDE_FROM
from marquee.sources.titles import names_in

COUNT = 5
COLUMNS = ["title", "release_date", "opening_gross", "opening_theaters", "unit", "article"]
_BATCH = 200
_CANDIDATES = 2500
# The distance between two films: what sharing each of these takes off it,
_FOR_SHARING = {
    "series_key": 4.0,
    "franchise_stem": 3.0,
    "universe": 1.0,
    "film_source": 0.4,
    "lead": 0.6,
    "first_director": 0.8,
    "distributor_key": 0.4,
    "is_sequel": 0.5,
}
_FOR_THE_EARLIER_PART = 10
# what differing in each of these adds, where both are known,
_FOR_DIFFERING = {
    "film_kind": 3.0,
    "is_animation": 2.0,
    "is_documentary": 2.0,
    "is_horror": 1.0,
    "is_foreign": 1.0,
}
_FOR_UNKNOWN_GENRES = 1.0
_SHOWN_AGAIN = (
    r"(?i)\b(?:3-?d|imax|anniversary|sing-?a-?long|re-?release|remaster\w*|special edition|ghibli fest)\b"
)
_LONGEST_WAIT = pd.Timedelta(days=3 * 365)
_FOR_THE_SAME_GENRES = 2
# what each unit of a gap adds, with the gap assumed where either side is unknown,
_PER_GAP = {
    "log_budget": (0.6, 1.2),
    "log_theaters": (1.5, 0.3),
    "log_opening": (0.7, 0),
    "age_limit": (0.06, 4),
}
# and what time adds: each year gone by, and each year's fraction between the two seasons.
_PER_YEAR, _PER_SEASON_APART = 0.07, 0.6


def comparable_films(films: pd.DataFrame, history: History) -> pd.DataFrame:
    """Up to five openings known by each film's as-of date, most alike first, under the film's label."""
    found = [_among(known.openings, rows) for rows, known in history.each_as_of(films)]
    return pd.concat(found).sort_index(kind="stable")[COLUMNS]


def _among(openings: pd.DataFrame, films: pd.DataFrame) -> pd.DataFrame:
    found = [openings.iloc[:0]]
    for (market, wide), rows in films.groupby([films["market"], films["chance_wide"] >= WIDE_FROM]):
        past = openings[openings["market"] == market]
        has_no_record = past["premiere"].isna() & past["title"].str.contains(_SHOWN_AGAIN)
        past = past[~(has_no_record | (past["release_date"] - past["premiere"] > _LONGEST_WAIT))]
        for start in range(0, len(rows), _BATCH):
            batch = rows.iloc[start : start + _BATCH]
            known = past[past["known_on"] <= batch["as_of"].max()]
            by_first = known["known_on"] <= batch["as_of"].min()
            suitable = ((known["wide"] != 0) == wide) & ~known["closed"]
            if (suitable & by_first).sum() >= COUNT:
                known, by_first = known[suitable], by_first[suitable]
            known = known.iloc[max(by_first.sum() - _CANDIDATES, 0) :]
            parts = past[past["release_id"].isin(batch["earlier_id"]) & ~past.index.isin(known.index)]
            found.append(_nearest(batch, known, parts))
    return pd.concat(found)


def _nearest(films: pd.DataFrame, alike: pd.DataFrame, parts: pd.DataFrame) -> pd.DataFrame:
    """`parts` are further candidates, each only for the films that follow it."""
    past = pd.concat([alike, parts])
    films = films.assign(
        opening_gross=films["if_wide"].where(films["chance_wide"] >= WIDE_FROM, films["forecast"]),
        series=films["series"].fillna(films["earlier_series"]).where(films["earlier_id"].notna()),
        stem=films["earlier_stem"],
    )
    both = pd.concat([films, past.assign(theaters=past["opening_theaters"])], ignore_index=True)
    both = both.assign(
        lead=names_in(both["cast"], 1),
        first_director=names_in(both["director"], 1),
        log_budget=np.log(both["budget"]),
        log_theaters=np.log(both["theaters"]),
        log_opening=np.log(both["opening_gross"].clip(lower=1)),
        age_limit=youngest_age(both["rating"]),
        series_key=series_keys(both["series"]),
        franchise_stem=both["stem"],
        is_sequel=(both["last_part_on"].notna() | both["earlier_id"].notna()).replace(False, None),
        is_foreign=(both["original_language"] != "en").where(both["original_language"].notna()),
        **broad_genre_flags(both["genres"]).add_prefix("is_"),
    )

    def sides(values: pd.Series | np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        numbers = np.asarray(values, dtype=float)
        return numbers[: len(films), None], numbers[None, len(films) :]

    flags = broad_genre_flags(both["genres"]).to_numpy()
    distance = -_FOR_THE_SAME_GENRES * jaccard(flags[: len(films), None], flags[None, len(films) :])
    for name, (weight, if_unknown) in _PER_GAP.items():
        distance += weight * np.nan_to_num(np.abs(np.subtract(*sides(both[name]))), nan=if_unknown)
    years = np.subtract(*sides(day_numbers(both["release_date"]))) / DAYS_A_YEAR
    distance = distance + _PER_YEAR * years + _PER_SEASON_APART * np.abs(years - years.round())
    for name, worth in _FOR_SHARING.items():
        ours, theirs = sides(pd.factorize(both[name])[0])
        distance -= worth * ((ours == theirs) & (ours >= 0))
    for name, cost in _FOR_DIFFERING.items():
        ours, theirs = sides(pd.factorize(both[name])[0])
        distance += cost * ((ours != theirs) & (ours >= 0) & (theirs >= 0))
    distance += _FOR_UNKNOWN_GENRES * past["genres"].isna().to_numpy()
    ours, theirs = sides(pd.factorize(pd.concat([films["earlier_id"], past["release_id"]]))[0])
    distance[:, len(alike) :] = np.where(ours == theirs, distance, np.inf)[:, len(alike) :]
    distance -= _FOR_THE_EARLIER_PART * (ours == theirs)
    distance[day_numbers(past["known_on"]) > day_numbers(films["as_of"])[:, None]] = np.inf
    best = distance.argsort(axis=1, kind="stable")[:, :COUNT]
    usable = np.isfinite(np.take_along_axis(distance, best, axis=1))
    return past.iloc[best[usable]].set_axis(films.index[usable.nonzero()[0]])
