"""Look-ups between frames, and the day in which their dates are counted."""

import pandas as pd

DAY = pd.Timedelta(days=1)
WEEK = 7 * DAY


def look_up(keys: pd.Series, values: pd.Series) -> pd.Series:
    """Each key's value, or null. Unlike `Series.map`, it keeps the values' type when there are no keys."""
    return values.reindex(keys).set_axis(keys.index)


def has_rows(frame: pd.DataFrame, other: pd.DataFrame) -> pd.Series:
    """Whether each row of `frame` is a row of `other`; the columns are compared in order."""
    found = pd.MultiIndex.from_frame(frame).isin(pd.MultiIndex.from_frame(other)) if len(other) else False
    return pd.Series(found, frame.index, dtype=bool)


def latest_by(markets: pd.Series, days: pd.Series, table: pd.DataFrame, dated: str) -> pd.DataFrame:
    """For each market and day, the table's last row of that market with `dated` on or before the day."""
    asked = pd.DataFrame({"market": markets.astype(object), "day": days, "at": range(len(days))}).sort_values(
        "day"
    )
    known = table.astype({"market": object, dated: days.dtype}).sort_values(dated)
    found = pd.merge_asof(asked, known, left_on="day", right_on=dated, by="market").sort_values("at")
    return found.drop(columns=["market", "day", "at"]).set_axis(days.index)


def filled(rows: pd.DataFrame, others: pd.DataFrame) -> pd.DataFrame:
    """Nulls taken from the others, by label. Unlike `DataFrame.fillna`, it keeps the type of a column of nulls."""
    known = others.reindex(rows.index)
    return rows.assign(**{name: rows[name].fillna(known[name]).astype(rows[name].dtype) for name in known})
