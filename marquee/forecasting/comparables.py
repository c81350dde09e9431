"""The earlier films that an analyst would show beside one: its franchise first, then those of its kind and scale."""

import numpy as np
import pandas as pd

from marquee.features.daily_views import day_numbers
from marquee.features.decayed_means import DAYS_A_YEAR
from marquee.features.facts import youngest_age
from marquee.features.genres import broad_genre_flags, jaccard
from marquee.features.history import History
from marquee.features.runs.openers import GENRE_FLAGS
from marquee.features.sequels import series_keys
from marquee.frames import places_in
from marquee.models.trained import WIDE_FROM
from marquee.sources.titles import names_in

COUNT = 5
COLUMNS = ["title", "release_date", "opening_gross", "opening_theaters", "unit", "article", "release_id"]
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
_FOR_THE_EARLIER_PART = 100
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
    found = [
        _among(known.openings_as("comparables", _candidates), _asked(rows))
        for rows, known in history.each_as_of(films)
    ]
    return pd.concat(found).sort_index(kind="stable")[COLUMNS]


def _candidates(openings: pd.DataFrame) -> pd.DataFrame:
    has_no_record = openings["premiere"].isna() & openings["title"].str.contains(_SHOWN_AGAIN)
    past = openings[~(has_no_record | (openings["release_date"] - openings["premiere"] > _LONGEST_WAIT))]
    traits = _traits(past.assign(theaters=past["opening_theaters"]), past["last_part_on"].notna())
    return traits.assign(**past[[*COLUMNS, "known_on", "wide", "closed"]])


def _asked(films: pd.DataFrame) -> pd.DataFrame:
    is_wide, has_earlier_part = films["chance_wide"] >= WIDE_FROM, films["earlier_id"].notna()
    as_opened = films.assign(
        opening_gross=films["if_wide"].where(is_wide, films["forecast"]),
        series=films["series"].fillna(films["earlier_series"]).where(has_earlier_part),
        stem=films["earlier_stem"],
        **{name: films[name].fillna(films[f"earlier_{name}"]) for name in ("genres", "rating")},
    )
    traits = _traits(as_opened, films["last_part_on"].notna() | has_earlier_part)
    return traits.assign(**films[["as_of", "earlier_id"]], wide=is_wide)


def _traits(films: pd.DataFrame, is_sequel: pd.Series) -> pd.DataFrame:
    language = films["original_language"]
    traits = {
        **films[["market", "release_date", "universe", "film_source", "distributor_key", "film_kind"]],
        "lead": names_in(films["cast"], 1),
        "first_director": names_in(films["director"], 1),
        "log_budget": np.log(films["budget"]),
        "log_theaters": np.log(films["theaters"]),
        "log_opening": np.log(films["opening_gross"].clip(lower=1)),
        "age_limit": youngest_age(films["rating"]),
        "series_key": series_keys(films["series"]),
        "franchise_stem": films["stem"],
        "is_sequel": is_sequel.astype(float).where(is_sequel),
        "is_foreign": (language != "en").astype(float).where(language.notna()),
        **broad_genre_flags(films["genres"]).add_prefix("is_"),
    }
    return pd.DataFrame(traits, films.index)


def _among(past: pd.DataFrame, films: pd.DataFrame) -> pd.DataFrame:
    found, known_on = [past.iloc[:0]], past["known_on"].to_numpy()
    for (market, wide), rows in films.groupby(["market", "wide"]):
        is_local = (past["market"] == market).to_numpy()
        suitable = (((past["wide"] != 0) == wide) & ~past["closed"]).to_numpy()
        for start in range(0, len(rows), _BATCH):
            batch = rows.iloc[start : start + _BATCH]
            known, by_first = (is_local & (known_on <= day) for day in batch["as_of"].agg(["max", "min"]))
            if (suitable & by_first).sum() >= COUNT:
                known, by_first = known & suitable, by_first & suitable
            alike = np.flatnonzero(known)[max(by_first.sum() - _CANDIDATES, 0) :]
            parts = np.flatnonzero(is_local & (places_in(past["release_id"], batch["earlier_id"]) >= 0))
            found.append(_nearest(batch, past.iloc[np.append(alike, np.setdiff1d(parts, alike))], len(alike)))
    return pd.concat(found)


def _nearest(films: pd.DataFrame, past: pd.DataFrame, alike: int) -> pd.DataFrame:
    """Those beyond the first so many are candidates only for the films that follow them."""
    both = pd.concat([films, past], ignore_index=True, join="inner")

    def sides(values: pd.Series | np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        numbers = np.asarray(values, dtype=float)
        return numbers[: len(films), None], numbers[None, len(films) :]

    flags = both[GENRE_FLAGS].to_numpy()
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
    distance += _FOR_UNKNOWN_GENRES * past[GENRE_FLAGS[0]].isna().to_numpy()
    ours, theirs = sides(pd.factorize(pd.concat([films["earlier_id"], past["release_id"]]))[0])
    distance[:, alike:] = np.where(ours == theirs, distance, np.inf)[:, alike:]
    distance -= _FOR_THE_EARLIER_PART * (ours == theirs)
    distance[day_numbers(past["known_on"]) > day_numbers(films["as_of"])[:, None]] = np.inf
    best = distance.argsort(axis=1, kind="stable")[:, :COUNT]
    usable = np.isfinite(np.take_along_axis(distance, best, axis=1))
    return past.iloc[best[usable]].set_axis(films.index[usable.nonzero()[0]])
