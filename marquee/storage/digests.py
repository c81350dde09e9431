"""Short digests of values and of rows, by which Marquee tells what has changed."""

import hashlib
import json

import pandas as pd

from marquee.tables.schema import Table

UNDATED = "0"


def digest(*parts: object) -> str:
    return _short(json.dumps(parts, sort_keys=True, default=str).encode())


def rows_digest(frame: pd.DataFrame) -> str:
    return _short(pd.util.hash_pandas_object(frame, index=False).to_numpy().tobytes())


def digests_by_year(table: Table, frame: pd.DataFrame) -> dict[str, str]:
    """By the year of the table's `dated_by` column. No rows give no digests."""
    if frame.empty:
        return {}
    if table.dated_by is None:
        return {UNDATED: rows_digest(frame)}
    dates = frame[table.dated_by]
    years = (dates.dt.year if dates.dtype.kind == "M" else dates).fillna(int(UNDATED)).astype(int)
    hashes = pd.util.hash_pandas_object(frame, index=False)
    return {str(year): _short(rows.to_numpy().tobytes()) for year, rows in hashes.groupby(years)}


def _short(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
