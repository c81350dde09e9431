"""Numbers, dates and lists as people type them.

A column is read as a whole, because one cell often cannot show which mark is the decimal point or whether
the day comes first. Parsers return null for what they cannot read; the caller decides what that means.
"""

import re
import unicodedata
from datetime import date, timedelta

import numpy as np
import pandas as pd
import pyarrow as pa
from dateutil import parser as dateutil

from marquee.errors import InputError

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

_SCALES = {
    **dict.fromkeys(["k", "thousand", "tsd", "千"], 1e3),
    "万": 1e4,
    **dict.fromkeys(["m", "mm", "mn", "mio", "mil", "million", "millions"], 1e6),
    **dict.fromkeys(["亿", "億"], 1e8),
    **dict.fromkeys(["b", "bn", "mrd", "billion"], 1e9),
}
_CURRENCY = r"(?:us|au?|ca?|nz|cn|jp)?[$£€¥元円]|usd|gbp|eur|aud|cad|jpy|cny|rmb|chf"
_PLAIN = r"-?\d+(?:\.\d*)?(?:e[+-]?\d+)?"
_GROUPED_BY_COMMA = r"-?[1-9]\d{0,2}(?:,\d{2})*(?:,\d{3})+(?:\.\d*)?"
_GROUPED_BY_POINT = r"-?[1-9]\d{0,2}(?:\.\d{3})+(?:,\d*)?"
_DECIMAL_COMMA = r"-?\d+(?:,\d+)?(?:e[+-]?\d+)?"

_TIME = r"(?:[ t]+\d{1,2}:\d{2}.*)?"
_YEAR_FIRST = re.compile(rf"(\d{{4}})\s*[-/.年]\s*(\d{{1,2}})\s*[-/.月]\s*(\d{{1,2}})日?{_TIME}")
_COMPACT = re.compile(r"(\d{4})(\d{2})(\d{2})(?:00)?")
_YEAR_LAST = re.compile(rf"(?:[a-z]+,? )?(\d{{1,2}})([-/.]) ?(\d{{1,2}})\2 ?(\d{{4}}|\d{{2}}){_TIME}")
_SPREADSHEET_DAY = re.compile(r"[2-5]\d{4}(?:\.0*)?")
_LAST_TWO_DIGIT_YEAR = 49


class _MonthNames(dateutil.parserinfo):
    MONTHS = [  # noqa: RUF012
        (*english, *german.split())
        for english, german in zip(
            dateutil.parserinfo.MONTHS,
            [
                "Januar",
                "Februar",
                "März Mrz Mär",
                "",
                "Mai",
                "Juni",
                "Juli",
                "",
                "",
                "Oktober Okt",
                "",
                "Dezember Dez",
            ],
            strict=True,
        )
    ]

    def convertyear(self, year: int, century_specified: bool = False) -> int:
        return year if century_specified else _full_year(year)


def _full_year(year: int) -> int:
    return year if year >= 100 else year + (2000 if year <= _LAST_TWO_DIGIT_YEAR else 1900)


_WORDS = dateutil.parser(_MonthNames())


def is_unknown(cells: pd.Series) -> pd.Series:
    """Cells that are empty or say so."""
    return cells.isna() | cells.str.lower().isin(UNKNOWN)


def parse_numbers(cells: pd.Series, header: str = "") -> pd.Series:
    """`$1,234`, `1.234,50`, `£3.1m` and `5.6亿`. Counts and amounts have no thousandths: `1.234` is 1234.

    A header such as `Gross ($m)` gives its scale to the cells that have none.
    """
    codes, distinct = pd.factorize(cells)
    text = pd.Series(distinct, dtype="str").str.normalize("NFKC").str.lower()
    text = text.str.replace(rf"{_CURRENCY}|[\s'’+]|[.,]-$", "", regex=True).str.replace("−", "-")
    if word := _header_scale(header):
        text = text.str.replace(r"(\d)$", rf"\1{word}", regex=True)
    digits = text.str.replace(rf"(?:{'|'.join(_SCALES)})\.?$", "", regex=True)
    words = text[text != digits].str.replace(r"^[-\d.,]+|\.$", "", regex=True)
    scale = words.map(_SCALES).astype(float).reindex(text.index).fillna(1.0)
    with_point = _floats(digits.str.replace(",", ""), digits.str.fullmatch(f"{_PLAIN}|{_GROUPED_BY_COMMA}"))
    with_comma = _floats(
        digits.str.replace(".", "").str.replace(",", "."),
        digits.str.fullmatch(f"{_DECIMAL_COMMA}|{_GROUPED_BY_POINT}"),
    )
    lean = with_comma.notna().sum() - with_point.notna().sum()
    comma_first = (scale > 1) & (lean > 0) | (scale == 1) & (with_comma > with_point)
    values = with_comma.where(comma_first, with_point).fillna(with_comma) * scale
    values = values.round(6).where(np.isfinite(values))
    return pd.Series(np.append(values.to_numpy(), np.nan)[codes], cells.index)


def parse_dates(cells: pd.Series, source: str) -> pd.Series:
    """Whole dates in the usual spellings. A column that could be day-first or month-first is refused."""
    distinct = cells.dropna().drop_duplicates().str.normalize("NFKC").str.lower()
    day_first = _day_comes_first(distinct, source)
    days = [_parse_date(text, day_first) for text in distinct]
    return cells.map(dict(zip(cells.dropna().drop_duplicates(), days, strict=True))).astype("datetime64[us]")


def parse_day(value: str | date) -> date:
    """One date, from a command line or a call."""
    day = parse_dates(pd.Series([str(value)], dtype="str"), "The date").iloc[0]
    if pd.isna(day):
        raise InputError("The date", f"{value!r} is not a whole date. Write it as YYYY-MM-DD.")
    return day.date()


def parse_flags(cells: pd.Series) -> pd.Series:
    return cells.str.lower().isin(
        ["true", "yes", "y", "1", "1.0", "x", "est", "est.", "estimate", "estimated", "wahr", "ja", "是"]
    )


def parse_lists(cells: pd.Series) -> pd.Series:
    """Names parted by bars, semicolons, commas or slashes, as text joined by `|`."""
    joined = cells.mask(is_unknown(cells)).str.replace(r",\s*(Jr|Sr)\b", r" \1", regex=True)
    return joined.str.replace(r"\s*[|;,/、，][\s|;,/]*", "|", regex=True).str.strip("|")


def _header_scale(header: str) -> str | None:
    unit = re.search(r"[(\[](.*)[)\]]", unicodedata.normalize("NFKC", header).lower())
    word = re.sub(rf"{_CURRENCY}|\bin\b|[\s.,'’]", "", unit[1]) if unit else ""
    return "k" if word in ("000", "000s", "thousands") else word if word in _SCALES else None


def _floats(digits: pd.Series, valid: pd.Series) -> pd.Series:
    return pa.array(digits.where(valid)).cast(pa.float64()).to_pandas().set_axis(digits.index)


def _day_comes_first(distinct: pd.Series, source: str) -> bool:
    found = [(line, match) for line, text in distinct.items() if (match := _YEAR_LAST.fullmatch(text))]
    day_first = [
        (line, match[0]) for line, match in found if 12 < int(match[1]) <= 31 and int(match[3]) <= 12
    ]
    month_first = [
        (line, match[0]) for line, match in found if 12 < int(match[3]) <= 31 and int(match[1]) <= 12
    ]
    mend = "Write the dates as YYYY-MM-DD."
    if day_first and month_first:
        (line, one), (other_line, other) = day_first[0], month_first[0]
        raise InputError(
            source, f"{one} has the day first, but {other} on line {other_line} the month. {mend}", line
        )
    if day_first or month_first:
        return bool(day_first)
    for line, match in found:
        # Dates with points are day-first wherever they are written.
        if match[2] != "." and int(match[1]) != int(match[3]) and max(int(match[1]), int(match[3])) <= 12:
            problem = (
                f"{match[0]} is ambiguous: no date in its column shows if the day or the month is first."
            )
            raise InputError(source, f"{problem} {mend}", line)
    return True


def _parse_date(text: str, day_first: bool) -> date | None:
    try:
        if match := _YEAR_FIRST.fullmatch(text) or _COMPACT.fullmatch(text):
            return date(*map(int, match.groups()))
        if match := _YEAR_LAST.fullmatch(text):
            first, second, year = int(match[1]), int(match[3]), _full_year(int(match[4]))
            return date(year, second, first) if day_first else date(year, first, second)
        if _SPREADSHEET_DAY.fullmatch(text):
            return date(1899, 12, 30) + timedelta(days=int(float(text)))
        if len(text) > 60 or not re.search(r"[a-zä]{3}", text):
            return None
        # dateutil fills in what the text leaves out; two different fillings expose a partial date.
        one, other = (
            _WORDS.parse(text, default=pd.Timestamp(filling).to_pydatetime(), ignoretz=True).date()
            for filling in ("2000-01-01", "2004-03-03")
        )
    except (ValueError, OverflowError):
        return None
    return one if one == other else None
