"""Numbers, flags and lists as people type them.

A column is read as a whole, because one cell often cannot show which mark is the decimal point. Parsers return
null for what they cannot read; the caller decides what that means.
"""

import numpy as np
import pandas as pd
import pyarrow as pa

from marquee.sources.formats.units import CURRENCY, SCALES

UNKNOWN = [
    "-",
    "–",
    "—",
    "--",
    "n/a",
    "#n/a",
    "na",
    "nan",
    "null",
    "none",
    "unknown",
    "tbd",
    "tba",
    "?",
    r"\n",
]

_WRITTEN_IN_FULL = 1e6
_USUAL = r"\$?(?:[0-9]{1,15}|[1-9][0-9]{0,2}(?:,[0-9]{3}){1,4})"
_PLAIN = r"-?\d+(?:\.\d*)?(?:e[+-]?\d+)?"
_GROUPED_BY_COMMA = r"-?[1-9]\d{0,2}(?:,\d{2})*(?:,\d{3})+(?:\.\d*)?"
_GROUPED_BY_POINT = r"-?[1-9]\d{0,2}(?:\.\d{3})+(?:,\d*)?"
_DECIMAL_COMMA = r"-?\d+(?:,\d+)?(?:e[+-]?\d+)?"


def is_unknown(cells: pd.Series) -> pd.Series:
    """Cells that are empty or say so."""
    return cells.isna() | cells.str.lower().isin(UNKNOWN)


def parse_numbers(cells: pd.Series, column_scale: float = 1, decimal_comma: bool = False) -> pd.Series:
    """`$1,234`, `1.234,50`, `£3.1m` and `5.6亿`. Counts and amounts have no thousandths: `1.234` is 1234.

    The column's scale applies to the cells that have none. But `$60,000,000` under `$m` is written in full.
    """
    if (
        column_scale == 1 and cells.str.fullmatch(_USUAL).sum() == cells.count()
    ):  # the commonest case, quickly
        return _floats(cells.str.replace(r"[$,]", "", regex=True), cells.notna())
    codes, distinct = pd.factorize(cells)
    text = pd.Series(distinct, dtype="str").str.normalize("NFKC").str.lower()
    text = text.str.replace(rf"{CURRENCY}|[\s'’+]|[.,]-$", "", regex=True).str.replace("−", "-")
    digits = text.str.replace(rf"(?:{'|'.join(SCALES)})\.?$", "", regex=True)
    words = text[text != digits].str.replace(r"^[-\d.,]+|\.$", "", regex=True)
    scale = words.map(SCALES).astype(float).reindex(text.index).fillna(column_scale)
    with_point = _floats(digits.str.replace(",", ""), digits.str.fullmatch(f"{_PLAIN}|{_GROUPED_BY_COMMA}"))
    with_comma = _floats(
        digits.str.replace(".", "").str.replace(",", "."),
        digits.str.fullmatch(f"{_DECIMAL_COMMA}|{_GROUPED_BY_POINT}"),
    )
    lean = with_comma.notna().sum() - with_point.notna().sum()
    comma_first = (scale > 1) & (lean > 0 or (lean == 0 and decimal_comma)) | (scale == 1) & (
        with_comma > with_point
    )
    values = with_comma.where(comma_first, with_point).fillna(with_comma)
    values *= scale.mask((text == digits) & (scale >= _WRITTEN_IN_FULL) & (values >= _WRITTEN_IN_FULL), 1)
    values = values.round(6).where(np.isfinite(values))
    return pd.Series(np.append(values.to_numpy(), np.nan)[codes], cells.index)


def parse_flags(cells: pd.Series) -> pd.Series:
    return cells.str.lower().isin(
        ["true", "yes", "y", "1", "1.0", "x", "est", "est.", "estimate", "estimated", "wahr", "ja", "是"]
    )


def parse_lists(cells: pd.Series) -> pd.Series:
    """Names separated by bars, semicolons, commas or slashes, as text joined by `|`."""
    joined = cells.mask(is_unknown(cells)).str.replace(r",\s*(Jr|Sr)\b", r" \1", regex=True)
    return joined.str.replace(r"\s*[|;,/、，][\s|;,/]*", "|", regex=True).str.strip("|")


def _floats(digits: pd.Series, valid: pd.Series) -> pd.Series:
    return pa.array(digits.where(valid)).cast(pa.float64()).to_pandas().set_axis(digits.index)
