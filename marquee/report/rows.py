"""Rows as a table for people, or as CSV and JSON for programs."""

from collections.abc import Collection

import pandas as pd
from rich.cells import cell_len

from marquee.amounts import say_amount


def format_rows(rows: pd.DataFrame, output_format: str, right: Collection[str] = ()) -> str:
    """In a table, numbers and the columns named in `right` are set flush right."""
    plain = pd.DataFrame({name: _plain(column) for name, column in rows.items()})
    if output_format == "json":
        return plain.to_json(orient="records", force_ascii=False, double_precision=12)
    if output_format == "csv":
        return plain.apply(as_inert_text).to_csv(index=False, lineterminator="\n").rstrip("\n")
    return _aligned(plain, right)


def amounts_in_words(rows: pd.DataFrame, columns: Collection[str]) -> pd.DataFrame:
    """Those of the columns that the rows have, in each row's `unit`."""
    said = {
        name: pd.Series(map(say_amount, rows[name], rows["unit"], strict=True), rows.index, "str").where(
            rows[name].notna()
        )
        for name in columns
        if name in rows
    }
    return rows.assign(**said)


def as_inert_text(column: pd.Series) -> pd.Series:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    return column.str.replace(r"^([=+\-@\t\r])", r"'\1", regex=True) if column.dtype == "str" else column


def _plain(column: pd.Series) -> pd.Series:
    if column.dtype.kind == "M":
        return column.dt.strftime("%Y-%m-%dT%H:%M:%SZ" if column.dt.tz else "%Y-%m-%d")
    if column.dtype.kind == "f" and ((column.dropna() % 1 == 0) & (column.dropna().abs() < 2**53)).all():
        return column.astype("Int64")
    return column


def _aligned(rows: pd.DataFrame, right: Collection[str]) -> str:
    # rich's tables take seconds for a few thousand rows.
    columns = []
    for name, column in rows.items():
        numeric = column.dtype.kind in "if" or name in right
        if column.dtype == "str":
            column = column.str.replace(r"[\x00-\x1f\x7f-\x9f]", " ", regex=True)
        cells = [
            str(name),
            *(_cell(value, grouped=name not in ("year", "line")) for value in column.tolist()),
        ]
        gaps = [cell_len(cell) for cell in cells]
        width = max(gaps)
        padded = zip(cells, (" " * (width - gap) for gap in gaps), strict=True)
        columns.append([pad + cell if numeric else cell + pad for cell, pad in padded])
    return "\n".join("  ".join(line).rstrip() for line in zip(*columns, strict=True))


def _cell(value: object, grouped: bool) -> str:
    if pd.isna(value):
        return ""
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4f}"
    return f"{value:,}" if grouped and type(value) is int else str(value)
