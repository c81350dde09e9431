"""A caller's frame as rows of the features table, with the caller's own columns beside them."""

import numpy as np
import pandas as pd

from marquee.errors import MarqueeError, SchemaError
from marquee.features.table import FEATURES

MIN_FILMS = 40
"""The fewest openings that a market's model is trained on."""
_OWN = "own: "
"""Keeps a caller's column apart from those that models add, such as `size`."""
_NOT_NEEDED = ("year", "title", "as_of", "actual", "known_on")


def as_features(frame: pd.DataFrame) -> pd.DataFrame:
    """It takes the table as pandas reads its Parquet too. Rows are labelled from 0."""
    if not isinstance(frame, pd.DataFrame):
        raise MarqueeError(
            'X must be a DataFrame of rows of the features table: see Marquee.table("features").'
        )
    if len(twice := frame.columns[frame.columns.duplicated()]):
        raise MarqueeError(f"There are two columns named {twice[0]!r}. Rename one.")
    plain = frame.astype(
        {name: kind.categories.dtype for name, kind in frame.dtypes.items() if kind == "category"}
    )
    try:
        rows = FEATURES.only(
            [name for name in FEATURES.names if name in frame or name not in _NOT_NEEDED]
        ).conform(plain)
    except SchemaError as error:
        raise MarqueeError(
            f"These are not rows of the features table: {'; '.join(error.faults[:5])}."
        ) from error
    counts = rows.dropna(subset=["theaters", "log_theaters"])
    if not np.allclose(np.log(counts["theaters"]), counts["log_theaters"], atol=1e-3):
        raise MarqueeError(
            "theaters disagrees with the features made from it. To try a count, use Marquee.what_if."
        )
    own = {str(name): _numbers(column) for name, column in plain.items() if name not in FEATURES.names}
    named = {_OWN + name.removeprefix(_OWN): values for name, values in own.items()}
    return pd.concat([rows, pd.DataFrame(named, rows.index)], axis=1).copy()  # the copy joins pandas' blocks


def own_columns(rows: pd.DataFrame) -> list[str]:
    return [name for name in rows if str(name).startswith(_OWN)]


def own_name(column: str) -> str:
    return column.removeprefix(_OWN)


def differing_by_horizon(rows: pd.DataFrame) -> list[str]:
    """The caller's columns in which one release has several values."""
    counts = rows.groupby("release_id")[own_columns(rows)].nunique(dropna=False)
    return [own_name(name) for name in counts.columns[(counts > 1).any()]]


def require_own_columns(rows: pd.DataFrame, learnt: list[str]) -> None:
    if missing := [own_name(name) for name in learnt if name not in rows]:
        raise MarqueeError(f"The model was fitted with {', '.join(missing)}, which these rows lack.")


def _numbers(column: pd.Series) -> np.ndarray:
    known = column.dropna()
    if len(known) and pd.api.types.infer_dtype(known) not in (
        "floating",
        "integer",
        "mixed-integer-float",
        "boolean",
    ):
        raise MarqueeError(
            f"The column {column.name!r} must hold numbers. Encode it, as with pandas.get_dummies."
        )
    values = column.to_numpy(dtype=float, na_value=np.nan)
    if np.isinf(values).any():
        raise MarqueeError(f"The column {column.name!r} holds an infinite value. Leave unknown values null.")
    return values
