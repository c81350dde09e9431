"""Look-ups between frames, and the day in which their dates are counted."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

DAY = pd.Timedelta(days=1)
WEEK = 7 * DAY
FOR_EVER = pd.Timestamp("2200-01-01")


def places_in(keys: pd.Series | pd.Index, among: pd.Series | pd.Index) -> np.ndarray:
    """Each key's position, or -1. Arrow finds text much faster than an index does."""
    if keys.dtype == "str" and among.dtype == "str":
        return pc.index_in(pa.array(keys.array), pa.array(among.array)).fill_null(-1).to_numpy()
    return pd.Index(among).get_indexer(pd.Index(keys))


def look_up(keys: pd.Series, values: pd.Series) -> pd.Series:
    """Each key's value, or null. Unlike `Series.map`, it keeps the values' type when there are no keys."""
    return _at(values, places_in(keys, values.index), keys.index)


def rule_of(codes: pd.Series, markets: pd.DataFrame, name: str) -> pd.Series:
    """A column of the markets table, for each market's code."""
    return _at(markets[name], places_in(codes, markets["market"]), codes.index)


def for_each_text(texts: pd.Series, change: Callable[[str], str | None]) -> pd.Series:
    """Each distinct text is changed once. Nulls stay."""
    codes, distinct = pd.factorize(texts)
    return _at(pd.Series([change(text) for text in distinct.tolist()], dtype="str"), codes, texts.index)


def has_rows(frame: pd.DataFrame, other: pd.DataFrame) -> pd.Series:
    """Whether each row of `frame` is a row of `other`; the columns are compared in order."""
    if not (len(frame) and len(other)):
        return pd.Series(False, frame.index)
    numbers = np.zeros(len(frame) + len(other), np.int64)
    for (_, ours), (_, theirs) in zip(frame.items(), other.items(), strict=True):
        codes, distinct = pd.factorize(pd.concat([ours, theirs], ignore_index=True), use_na_sentinel=False)
        numbers = pd.factorize(numbers * len(distinct) + codes)[0]
    return pd.Series(np.isin(numbers[: len(frame)], numbers[len(frame) :]), frame.index)


def latest_by(markets: pd.Series, days: pd.Series, table: pd.DataFrame, dated: str) -> pd.DataFrame:
    """For each market and day, the table's last row of that market with `dated` on or before the day."""
    found, (codes, distinct) = np.full(len(days), -1), pd.factorize(markets)
    theirs = places_in(table["market"], distinct)
    asked, dates = (each.to_numpy("datetime64[us]") for each in (days, table[dated]))
    for code in range(len(distinct)):
        own, rows = np.flatnonzero(theirs == code), (codes == code) & ~np.isnat(asked)
        own = own[dates[own].argsort(kind="stable")]
        found[rows] = np.append(own, -1)[dates[own].searchsorted(asked[rows], "right") - 1]
    return table.drop(columns="market").reset_index(drop=True).reindex(found).set_axis(days.index)


def filled(rows: pd.DataFrame, others: pd.DataFrame) -> pd.DataFrame:
    """Nulls taken from the others, by label. Unlike `DataFrame.fillna`, it keeps the type of a column of nulls."""
    known = others.reindex(rows.index).dropna(axis=1, how="all")
    return rows.assign(**{name: rows[name].fillna(known[name]).astype(rows[name].dtype) for name in known})


def as_records(frame: pd.DataFrame) -> list[dict[Any, Any]]:
    """`to_dict("records")`, which is slow for many columns."""
    return [dict(zip(frame.columns.tolist(), row, strict=True)) for row in frame.to_numpy(object)]


def spanned(first: np.ndarray, end: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The positions from each `first` up to its `end`, after the number of the span that each is in."""
    spans = np.arange(len(first)).repeat(end - first)
    return spans, np.arange(len(spans)) + (end - (end - first).cumsum())[spans]


def _at(values: pd.Series, places: np.ndarray, labels: pd.Index) -> pd.Series:
    held = values.to_numpy() if isinstance(values.dtype, np.dtype) else values.array
    taken = pd.api.extensions.take(held, places, allow_fill=True)
    return pd.Series(taken, labels, taken.dtype, values.name, copy=False)
