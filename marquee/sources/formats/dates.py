"""Dates and spans of dates, in explicit formats.

A column is read as a whole, because one cell often cannot show whether the day, the month or the year comes first.
"""

import re
import unicodedata
from collections.abc import Iterator
from datetime import date, timedelta

import pandas as pd

from marquee.errors import InputError

Span = tuple[date, date]
_Parts = dict[str, int]

_MONTH_NAMES = (
    "jan january januar janvier janv enero janeiro",
    "feb february februar février févr febrero fevereiro",
    "mar march märz mrz mär mars marzo março",
    "apr april avril abril",
    "may mai mayo maio",
    "jun june juni juin junio junho",
    "jul july juli juillet julio julho",
    "aug august août agosto",
    "sep sept september septembre septiembre setembro",
    "oct october oktober okt octobre octubre outubro",
    "nov november novembre noviembre novembro",
    "dec december dezember dez décembre déc diciembre dezembro",
)
_MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES, start=1) for name in names.split()}
_MONTH_NAME = "|".join(sorted(_MONTHS, key=len, reverse=True))
_FIELDS = {
    "Y": r"(?P<y>\d{4})",
    "Z": r"(?P<y>\d{4}|['’]?\d\d)",
    "M": r"(?P<m>\d\d?)",
    "N": rf"(?P<m>{_MONTH_NAME})\.?",
    "D": r"(?P<d>\d\d?)(?:st|nd|rd|th|er)?",
    "_": r"(?: de |[ ,./-]*)",
}


def _formats(*patterns: str) -> list[re.Pattern[str]]:
    return [re.compile(re.sub("[YZMND_]", lambda field: _FIELDS[field[0]], each)) for each in patterns]


_WHOLE = _formats(
    r"Y ?[-/.年년 ] ?M ?[-/.月월 ] ?D ?[日일.]?",
    r"Y(?P<m>\d\d)(?P<d>\d\d)(?:00)?",
    "D(?: of)?_N_Z",
    r"N_D(?!\d)_Z",
    "Y_N_D",
)
# One end of a span, which takes what it lacks from the other.
_PARTIAL = _formats(r"D[.日일]?", "N_D", "D_N", "D, ?Y", r"D\.M\.", "M[月월] ?D[日일]")
_THREE_NUMBERS = re.compile(r"(?<![\d/.])(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d?)(?!\d)")
_SPREADSHEET_DAY = re.compile(r"[2-5]\d{4}(?:\.0*)?")
_TO = re.compile(r" ?(?:[-–—~〜至]|\b(?:to|bis|through|thru|until|au|al)\b) ?")
_BESIDE_THE_DATE = re.compile(
    r"\b(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?|(?:mon|diens|donners|frei|sams|sonn)tag"
    r"|mittwoch)\b[.,]? ?|^(?:mo|di|mi|do|fr|sa|so)\b[.,]* ?| ?\([^()\d]*\)| ?\[\w{1,3}\]"
    r"|(?<=\d)[ t,]+\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]m)?(?: ?(?:z|utc|gmt|[+-]\d\d:?\d\d))?"
)
_WORD = re.compile(rf"\d+(?:st|nd|rd|th|[日일])?|(?<![a-z])(?:{_MONTH_NAME})(?![a-z])")
_ORDERS = {"dmy": "day", "mdy": "month", "ymd": "year"}
_LAST_TWO_DIGIT_YEAR = 2049
_LONGEST_TEXT, _LONGEST_HEADING, _MOST_WORDS = 80, 1000, 6
_LONGEST_SPAN, _WEEK = timedelta(days=366), timedelta(days=7)
_FIX = "Write the dates as YYYY-MM-DD."


def parse_spans(cells: pd.Series, source: str, past: bool = False) -> pd.DataFrame:
    """Each cell's `first` day, and its `last` if it is a span. A column whose order is in doubt is refused.

    With `past`, a year of two digits is not after the coming year.
    """
    distinct = cells.dropna().drop_duplicates()
    texts = {line: _cleaned(cell) for line, cell in distinct.items()}
    order = _order(texts, source)
    last_year = date.today().year + 1 if past else _LAST_TWO_DIGIT_YEAR
    spans = [_span(text, order, last_year) or (None, None) for text in texts.values()]
    found = pd.DataFrame(spans, distinct.to_numpy(), ["first", "last"]).astype("datetime64[us]")
    found["last"] = found["last"].where(found["last"] > found["first"])
    return found.reindex(cells.to_numpy()).set_axis(cells.index)


def parse_dates(cells: pd.Series, source: str, past: bool = False) -> pd.Series:
    """A span gives its first day."""
    return parse_spans(cells, source, past)["first"]


def parse_day(value: str | date) -> date:
    """One date, from a command line or a call."""
    day = parse_dates(pd.Series([str(value)], dtype="str"), "The date").iloc[0]
    if pd.isna(day):
        raise InputError("The date", f"{value!r} is not a whole date. Write it as YYYY-MM-DD.")
    return day.date()


def find_span(heading: str) -> Span | None:
    """The longest date or span in a heading or a file's name. One that could be two days does not count."""
    text = _cleaned(heading[:_LONGEST_HEADING].replace("_", " "))
    words = list(_WORD.finditer(text))
    for count in range(_MOST_WORDS, 0, -1):
        for first, last in zip(words, words[count - 1 :], strict=False):
            part = text[first.start() : last.end()]
            if re.search(r"\d{4}", part) or _THREE_NUMBERS.match(part):
                spans = {_span(part, order, _LAST_TWO_DIGIT_YEAR) for order in _possible_orders(part)}
                short = {span for span in spans if span and span[1] - span[0] < _WEEK}
                if len(found := short or {span for span in spans if span}) == 1:
                    return found.pop()
    return None


def lacks_year(cell: str) -> bool:
    """`May 3`, `3 May`, `May 3-5` or `5/3`."""
    if re.fullmatch(r"\d\d?/\d\d?", text := _cleaned(cell)):
        return True
    return not _span(text, "dmy", _LAST_TWO_DIGIT_YEAR) and any(
        _span(f"{text}, {year}", "dmy", _LAST_TWO_DIGIT_YEAR) for year in (2000, 2001)
    )


def _cleaned(cell: str) -> str:
    text = " ".join(unicodedata.normalize("NFKC", cell).lower().split())
    return _BESIDE_THE_DATE.sub("", text).strip()


def _possible_orders(text: str) -> list[str]:
    """Of a text's dates that are three numbers, the orders in which all are days."""
    found = list(_THREE_NUMBERS.finditer(text))
    orders = [order for order in _ORDERS if all(_day(_numbered(each, order)) for each in found)]
    # Dates with points never have the month first.
    return [order for order in orders if order != "mdy" or "." not in text or len(orders) == 1]


def _order(texts: dict[int, str], source: str) -> str:
    numbered = {line: text for line, text in texts.items() if _THREE_NUMBERS.search(text)}
    possible = {line: orders for line, text in numbered.items() if (orders := _possible_orders(text))}
    orders, deciding = list(_ORDERS), 0
    for line, own in possible.items():
        if not (left := [order for order in orders if order in own]):
            problem = (
                f"{texts[deciding]} has the {_ORDERS[orders[0]]} first, but {texts[line]} on line {line}"
            )
            raise InputError(source, f"{problem} the {_ORDERS[own[0]]}. {_FIX}", deciding)
        orders, deciding = left, line if left != orders else deciding
    dated = [texts[line] for line in possible]
    if "ymd" in orders and len(orders) > 1 and dated:
        orders = _by_spread(dated, orders)
    # A span is a weekend or a week in one order only.
    orders = [order for order in orders if all(_is_short(text, order) for text in dated)] or orders
    for line in possible:
        if len({_span(texts[line], order, _LAST_TWO_DIGIT_YEAR) for order in orders}) > 1:
            choice = " or the ".join(_ORDERS[order] for order in orders)
            problem = f"{texts[line]} is ambiguous: no date in its column shows if the {choice} is first."
            raise InputError(source, f"{problem} {_FIX}", line)
    return orders[0]


def _by_spread(texts: list[str], orders: list[str]) -> list[str]:
    """Whether 27-05-14 has its year first. A column has many more days than years."""
    found = [each for text in texts for each in _THREE_NUMBERS.finditer(text)]
    firsts, lasts = (len({each[at] for each in found}) for at in (1, 4))
    if lasts >= max(4, 3 * firsts):
        return ["ymd"]
    if firsts >= max(4, 2 * lasts) or found[0][2] == ".":
        return [order for order in orders if order != "ymd"]
    return orders


def _is_short(text: str, order: str) -> bool:
    span = _span(text, order, _LAST_TWO_DIGIT_YEAR)
    return span is not None and span[1] - span[0] < _WEEK


def _span(text: str, order: str, last_year: int) -> Span | None:
    if len(text) > _LONGEST_TEXT:
        return None
    if _SPREADSHEET_DAY.fullmatch(text):
        return (date(1899, 12, 30) + timedelta(days=int(float(text))),) * 2
    # "May 3-15" is a span without a year, not a day of 2015.
    if not re.fullmatch(r"[^\W\d]+\.? \d\d? ?- ?\d\d", text):
        for parts in _readings(text, order, _WHOLE):
            if day := _day(parts, last_year):
                return day, day
    for cut in _TO.finditer(text):
        for start in _readings(text[: cut.start()], order, _WHOLE + _PARTIAL):
            for end in _readings(text[cut.end() :], order, _WHOLE + _PARTIAL):
                if span := _joined(start, end, last_year):
                    return span
    return None


def _joined(start: _Parts, end: _Parts, last_year: int) -> Span | None:
    first, last = _day(end | start, last_year), _day(start | end, last_year)
    if first and last and first > last and first.month > last.month:  # over New Year
        if "y" not in start:
            first = _day(start | {"y": last.year - 1})
        elif "y" not in end:
            last = _day(end | {"y": first.year + 1})
    return (first, last) if first and last and timedelta(0) <= last - first <= _LONGEST_SPAN else None


def _readings(text: str, order: str, formats: list[re.Pattern[str]]) -> Iterator[_Parts]:
    if numbers := _THREE_NUMBERS.fullmatch(text.removesuffix(".")):
        yield _numbered(numbers, order)
    for found in filter(None, (each.fullmatch(text) for each in formats)):
        yield {name: _MONTHS.get(part) or int(part.lstrip("'’")) for name, part in found.groupdict().items()}


def _numbered(numbers: re.Match[str], order: str) -> _Parts:
    parts = dict(zip(order, numbers.group(1, 3, 4), strict=True))
    return {name: int(part) for name, part in parts.items()} if len(parts["y"]) > 1 else {}


def _day(parts: _Parts, last_year: int = _LAST_TWO_DIGIT_YEAR) -> date | None:
    try:
        year = parts["y"] if parts["y"] >= 100 else last_year - (last_year - parts["y"]) % 100
        return date(year, parts["m"], parts["d"])
    except KeyError, ValueError:
        return None
