"""Finding a release's title among named, dated candidates: exactly, by its parts, or nearly."""

import re

import numpy as np
import pandas as pd
from rapidfuzz import fuzz, process

from marquee.frames import has_rows
from marquee.sources.titles import title_key, title_keys

_EARLIEST, _LATEST = -4.5, 1.6
"""A candidate's age in years at the release: foreign films come late, and listed years can be off by one."""
_NEAR = 1.6
_SURE_SIMILARITY, _DOUBTFUL_SIMILARITY = 90, 80
_CLEAR_LEAD = 0.2
_SUBTITLE = re.compile(r"\s*[:：]\s*|\s+[-–—]\s+|\s*[〜～~]\s*|,? or,? ")
_PRESENTER = re.compile(r"^(?:[\w.]+ ){0,2}[\w.]+(?:['’]s|s['’]| presents:?) ", re.IGNORECASE)
_EPISODE = re.compile(r"\b(?:episode|ep\.) [ivx\d]+\b", re.IGNORECASE)
_FORMAT = re.compile(
    r"[\s:-]+(?:in )?(?:the movie|der film|movie|3-?d|imax)$|^(?:劇場版|映画)\s*", re.IGNORECASE
)


def in_years(dates: pd.Series, years: pd.Series) -> pd.Series:
    """A point in time as a number: the date's, or else the middle of the year."""
    return (dates.dt.year + dates.dt.day_of_year / 366).fillna(years + 0.5)


def match_titles(releases: pd.DataFrame, names: pd.DataFrame) -> pd.DataFrame:
    """For each release (`title, time, market`), its `id` among names (`id, name, time`).

    `match` is exact, fuzzy, doubtful or none; `candidates` lists what a doubtful one lay between.
    """
    asked = (
        releases.reset_index(drop=True)
        .assign(key=lambda rows: title_keys(rows["title"]))
        .rename_axis("row")
        .reset_index()
    )
    names = names[names["time"].between(asked["time"].min() + _EARLIEST, asked["time"].max() + _LATEST)]
    names = names[["id", "name"]].assign(key=title_keys(names["name"]), made=names["time"])

    exact = _timed(asked.merge(names, on="key", validate="many_to_many"), _EARLIEST).assign(match="exact")
    exact = _nearest(exact, ["market", "id"])  # of namesakes in one market, only one is the film
    rest = asked[~asked["row"].isin(exact["row"])]
    near = pd.concat([_by_parts(rest, names), _by_spelling(rest, names)])
    # A sequel's title is close to its predecessor's, which has found its own release.
    taken = has_rows(near[["market", "id"]], exact[["market", "id"]])
    found = (
        pd.concat([exact, _nearest(near[~taken], ["market", "id"])])
        .sort_values(["row", "cost", "id"])
        .drop_duplicates(["row", "id"])
    )

    found = _nearest(found, ["row"])
    doubtful = found.duplicated("row", keep=False) | (found["match"] == "doubtful")
    sure = found[~doubtful].set_index("row")
    result = pd.DataFrame({"id": sure["id"], "match": sure["match"]}).reindex(asked["row"]).astype("str")
    result["candidates"] = found[doubtful].groupby("row")["id"].agg("|".join).astype("str")
    result["match"] = result["match"].fillna("none").mask(result["candidates"].notna(), "doubtful")
    return result.set_axis(releases.index)


def _nearest(pairs: pd.DataFrame, within: list[str]) -> pd.DataFrame:
    return pairs[
        pairs["cost"].to_numpy() <= pairs.groupby(within)["cost"].transform("min").to_numpy() + _CLEAR_LEAD
    ]


def _timed(pairs: pd.DataFrame, earliest: float) -> pd.DataFrame:
    lead = pairs["made"] - pairs["time"]
    # A film is usually made shortly before it opens, and seldom after.
    return pairs.assign(cost=np.maximum(-lead, 0) + 2 * np.maximum(lead - 0.5, 0))[
        lead.between(earliest, _LATEST)
    ]


def _parts(title: str) -> list[str]:
    """Keys for the title without its subtitle, its series, its presenter or its format."""
    title = re.sub(r"(?<=.)\s*\([^()]*\)$", "", title.replace("_", " "))
    plain = _FORMAT.sub("", title)
    head, *tail = _SUBTITLE.split(plain, maxsplit=1)
    long_ones = [part for part in (*tail, _PRESENTER.sub("", plain)) if len(part) >= 6]
    parts = {plain, head, _EPISODE.sub("", plain), *long_ones} - {title}
    return [key for part in sorted(parts) if len(key := title_key(part).replace(" ", "")) >= 2]


def _by_parts(asked: pd.DataFrame, names: pd.DataFrame) -> pd.DataFrame:
    """One side's whole title is a part of the other's."""

    def parted(rows: pd.DataFrame, column: str) -> pd.DataFrame:
        rows = rows[
            rows[column].str.contains(
                r"(?i)[:：–—〜～~'’]|[ _](?:-|or,?|presents)[ _]|movie|film$|3-?d|imax|劇場版|映画"
            )
        ]
        return (
            rows.assign(key=[_parts(title) for title in rows[column]])
            .explode("key")
            .dropna(subset="key")
            .astype({"key": "str"})
        )

    shortened = _timed(parted(asked, "title").merge(names, on="key"), -_NEAR).assign(match="fuzzy")
    # Many a film's title is a part of an unrelated one's (The Batman; Batman: The Long Halloween).
    lengthened = _timed(asked.merge(parted(names, "name"), on="key"), -_NEAR)
    same_season = (lengthened["made"] - lengthened["time"]).abs() <= 0.55
    return pd.concat([shortened, lengthened.assign(match=np.where(same_season, "fuzzy", "doubtful"))])


def _by_spelling(asked: pd.DataFrame, names: pd.DataFrame) -> pd.DataFrame:
    """Compared within a year and a first letter, so that the work does not grow with the square of the catalog."""
    ours, theirs, made = asked["key"].to_numpy(), names["key"].to_numpy(), names["made"].to_numpy()
    by_letter = names.groupby(names["key"].str[0]).indices
    found = [np.empty((0, 3), int)]
    for (year, letter), rows in asked.groupby([asked["time"] // 1, asked["key"].str[0]]).indices.items():
        near = by_letter.get(letter, rows[:0])
        near = near[(made[near] >= year - _NEAR - 1) & (made[near] <= year + 1 + _LATEST)]
        scores = process.cdist(
            ours[rows], theirs[near], scorer=fuzz.ratio, score_cutoff=_DOUBTFUL_SIMILARITY, dtype=np.uint8
        )
        left, right = scores.nonzero()
        found.append(np.column_stack([rows[left], near[right], scores[left, right]]))
    left, right, similarity = np.vstack(found).T
    sides = [asked.iloc[left], names.iloc[right].rename(columns={"key": "other"})]
    pairs = pd.concat([side.reset_index(drop=True) for side in sides], axis=1).assign(similarity=similarity)
    pairs = _timed(pairs, -_NEAR - 1)
    if pairs.empty:
        return pairs.assign(match="fuzzy")
    numbers = [pairs[side].str.replace(r"\D", "", regex=True) for side in ("key", "other")]
    # One letter makes another word, so a short title must be exact.
    sure = (
        (pairs["similarity"] >= _SURE_SIMILARITY)
        & (numbers[0] == numbers[1])
        & (pairs["key"].str.len() >= 10)
    )
    cost = pairs["cost"] + (100 - pairs["similarity"]) / 10 + np.where(sure, 0, 10)
    return pairs.assign(match=np.where(sure, "fuzzy", "doubtful"), cost=cost)
