"""Which segments from different kinds of chart are the same release."""

import numpy as np
import pandas as pd
from rapidfuzz import fuzz, process
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from marquee.frames import DAY
from marquee.sources.titles import title_key

TELLING_THEATERS = 50
"""From this many, the same count in two charts is seldom chance."""
_PAIR = ["segment", "segment_b"]
# Each kind of evidence outweighs those after it. How near or alike a pair is adds up to 1.
_SCORE_BY_ID, _SCORE_BY_TITLE, _SCORE_BY_FIGURES = 100.0, 2, 1
_LONGEST_PAUSE_OF_ONE_RUN = 150 * DAY
_WEEKENDS_COMPARED = 3
_ROUND_FIGURE, _TELLING_GROSS = 1000, 20_000
"""Equal takings tell nothing if they are a round estimate, and need no like title if they are large."""
_CLOSE_RATIO, _SAME_ORDER_RATIO = (0.9, 1.1), (0.5, 2)
_ALIKE_WITH_FIGURES, _ALIKE_ALONE = 0.6, 0.9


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
    return _pairs(segments, ["mojo_id"])[_PAIR].assign(score=_SCORE_BY_ID)


def _by_title(segments: pd.DataFrame) -> pd.DataFrame:
    """The same title at the same time; remakes are years apart."""
    pairs = _pairs(segments, ["key"])
    pause = np.maximum(pairs["start"] - pairs["last_b"], pairs["start_b"] - pairs["last"])
    apart = (pairs["start"] - pairs["start_b"]).abs() / DAY
    return pairs[_PAIR].assign(score=_SCORE_BY_TITLE + 1 / (1 + apart / 7))[
        pause <= _LONGEST_PAUSE_OF_ONE_RUN
    ]


def _by_figures(segments: pd.DataFrame, figures: pd.DataFrame) -> pd.DataFrame:
    """The same takings on the same weekend, under titles that may be spelt quite differently."""
    early = (
        figures.sort_values("weekend")
        .groupby("segment")
        .head(_WEEKENDS_COMPARED)[["segment", "market", "family", "weekend", "gross", "theaters"]]
    )
    same = _pairs(early[early["gross"] % _ROUND_FIGURE != 0], ["weekend", "gross"])
    close = _pairs(early[early["theaters"] >= TELLING_THEATERS], ["weekend", "theaters"])
    close = close[(close["gross"] / close["gross_b"]).between(*_CLOSE_RATIO)]
    pairs = pd.concat([same, close]).drop_duplicates(_PAIR)
    alike = _similarity(segments, pairs)
    return pairs[_PAIR].assign(score=_SCORE_BY_FIGURES + alike)[
        (alike >= _ALIKE_WITH_FIGURES)
        | (pairs["gross"] >= _TELLING_GROSS).to_numpy() & pairs["gross_b"].isna().to_numpy()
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
    pairs = pairs[(pairs["weekend"] != pairs["weekend_b"]) | ratio.between(*_SAME_ORDER_RATIO)]
    alike = _similarity(segments, pairs)
    return pairs[_PAIR].assign(score=alike)[alike >= _ALIKE_ALONE]


def _similarity(segments: pd.DataFrame, pairs: pd.DataFrame) -> np.ndarray:
    words = segments["words"].to_numpy()
    return (
        process.cpdist(words[pairs["segment"]], words[pairs["segment_b"]], scorer=fuzz.token_set_ratio) / 100
    )
