"""Which segments from different kinds of chart are the same release."""

import numpy as np
import pandas as pd
from rapidfuzz import fuzz, process
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from marquee.frames import DAY
from marquee.sources.titles import title_key

_PAIR = ["segment", "segment_b"]


def link_segments(segments: pd.DataFrame, figures: pd.DataFrame) -> pd.Series:
    """A release number for each segment. Two segments link when each is the other's best match in its family."""
    listed = segments[["market", "family", "key", "title", "mojo_id", "start", "last"]].reset_index()
    listed["words"] = [title_key(title) for title in listed.pop("title")]
    scored = pd.concat(
        [_by_id(listed), _by_title(listed), _by_figures(listed, figures), _by_spelling(listed, figures)]
    )
    pairs = scored.groupby(_PAIR, as_index=False)["score"].sum()
    for side in ("", "_b"):
        pairs[[f"family{side}", f"mojo_id{side}"]] = segments.loc[
            pairs[f"segment{side}"], ["family", "mojo_id"]
        ].to_numpy()
    differ = pairs["mojo_id"].notna() & pairs["mojo_id_b"].notna() & (pairs["mojo_id"] != pairs["mojo_id_b"])
    pairs = pairs[~differ].sort_values("score", ascending=False, kind="stable")
    pairs = pairs[~pairs.duplicated(["segment", "family_b"]) & ~pairs.duplicated(["segment_b", "family"])]
    links = coo_array(
        (np.ones(len(pairs)), (pairs["segment"], pairs["segment_b"])), shape=(len(segments), len(segments))
    )
    return pd.Series(connected_components(links, directed=False)[1], segments.index)


def _pairs(frame: pd.DataFrame, on: list[str]) -> pd.DataFrame:
    frame = frame.dropna(subset=on)
    joined = [
        rows.merge(
            frame[frame["family"] > family], on=["market", *on], suffixes=("", "_b"), validate="many_to_many"
        )
        for family, rows in frame.groupby("family")
    ]
    return pd.concat(
        joined or [frame.merge(frame, on=["market", *on], suffixes=("", "_b"))], ignore_index=True
    )


def _by_id(segments: pd.DataFrame) -> pd.DataFrame:
    return _pairs(segments, ["mojo_id"])[_PAIR].assign(score=100.0)


def _by_title(segments: pd.DataFrame) -> pd.DataFrame:
    """The same title at the same time; remakes are years apart."""
    pairs = _pairs(segments, ["key"])
    pause = np.maximum(pairs["start"] - pairs["last_b"], pairs["start_b"] - pairs["last"])
    apart = (pairs["start"] - pairs["start_b"]).abs() / DAY
    return pairs[_PAIR].assign(score=2 + 1 / (1 + apart / 7))[pause <= 150 * DAY]


def _by_figures(segments: pd.DataFrame, figures: pd.DataFrame) -> pd.DataFrame:
    """The same takings on the same weekend, under titles that may be spelt quite differently."""
    early = (
        figures.sort_values("weekend")
        .groupby("segment")
        .head(3)[["segment", "market", "family", "weekend", "gross", "theaters"]]
    )
    same = _pairs(early[early["gross"] % 1000 != 0], ["weekend", "gross"])
    close = _pairs(early[early["theaters"] >= 50], ["weekend", "theaters"])
    close = close[(close["gross"] / close["gross_b"]).between(0.9, 1.1)]
    pairs = pd.concat([same, close]).drop_duplicates(_PAIR)
    alike = _similarity(segments, pairs)
    return pairs[_PAIR].assign(score=1 + alike)[
        (alike >= 0.6) | (pairs["gross"] >= 20_000).to_numpy() & pairs["gross_b"].isna().to_numpy()
    ]


def _by_spelling(segments: pd.DataFrame, figures: pd.DataFrame) -> pd.DataFrame:
    """Nearly the same title, or one inside the other, starting in the same week with takings of one order."""
    first = (
        figures.sort_values("weekend").drop_duplicates("segment").set_index("segment")[["weekend", "gross"]]
    )
    weekly = (
        segments[["segment", "market", "family"]]
        .join(first, on="segment")
        .assign(week=segments["start"].dt.to_period("W"))
    )
    # Only titles with a word that starts alike are compared, or the work would grow with the square of a week's films.
    starts = [list({word[:3] for word in words.split()}) for words in segments["words"]]
    pairs = _pairs(weekly.assign(word=starts).explode("word"), ["week", "word"]).drop_duplicates(_PAIR)
    ratio = pairs["gross"] / pairs["gross_b"]
    pairs = pairs[(pairs["weekend"] != pairs["weekend_b"]) | ratio.between(0.5, 2)]
    alike = _similarity(segments, pairs)
    return pairs[_PAIR].assign(score=alike)[alike >= 0.9]


def _similarity(segments: pd.DataFrame, pairs: pd.DataFrame) -> np.ndarray:
    words = segments["words"].to_numpy()
    return (
        process.cpdist(words[pairs["segment"]], words[pairs["segment_b"]], scorer=fuzz.token_set_ratio) / 100
    )
