"""The date of each row of a chart, from its columns, its heading or its file name."""

import re
from typing import Any

import pandas as pd

from marquee.errors import InputError
from marquee.sources.formats.tabular import Sheet
from marquee.sources.formats.values import parse_dates

_YEARLESS = r"[^\W\d]{3,9}\.? \d{1,2}|\d{1,2}[ -][^\W\d]{3,9}"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_NUMERIC = r"(\d{1,2})[/.](\d{1,2})[/.](\d{4}|\d\d)\b"
# The last day of a span, or a single day: "May 3-5, 2013", "2-4 August 2024", "2013-05-03".
_WRITTEN = [
    (rf"({_MONTH}) (?:\d\d? ?[-–] ?)?(\d\d?),? (\d{{4}})", "{0} {1} {2}"),
    (rf"(\d\d?)(?:st|nd|rd|th)? ({_MONTH}),? (\d{{4}})", "{1} {0} {2}"),
    (r"(\d{4}-\d\d-\d\d)", "{0}"),
]


def lacks_years(sheet: Sheet) -> bool:
    dates = sheet.text("release_date").dropna()
    return len(dates) > 0 and bool(dates.str.fullmatch(_YEARLESS).mean() > 0.5)


def row_dates(sheet: Sheet, kind: str, market: Any) -> tuple[pd.Series, pd.Series]:
    """Each row's date and year. A weekend is dated by its first day; a list may give only a year."""
    if kind == "yearly":
        years = _years(sheet) if "year" in sheet else pd.Series(_heading_year(sheet), sheet.cells.index)
        written = sheet.text("release_date") + " " + years.astype("Int64").astype("str")
        return parse_dates(written, sheet.source), years
    if kind == "opening":
        dates = sheet.dates("release_date" if "release_date" in sheet else "date")
        if not any(name in sheet for name in ("release_date", "date", "year")):
            raise InputError(sheet.source, "it has no release_date column. Add one.")
        return dates, dates.dt.year.fillna(_years(sheet))
    if "date" in sheet:
        dates = sheet.dates("date")
    elif "week" in sheet and "year" in sheet:
        dates = _numbered_weekends(_years(sheet), sheet.numbers("week"), sheet, market)
    elif (day := heading_date(sheet, market)) is not None:
        dates = pd.Series(day, sheet.cells.index)
    else:
        raise InputError(
            sheet.source,
            "nothing says which day it is for. Add a date column, or put YYYY-MM-DD in its name.",
        )
    sheet.fault(dates.isna(), "it has no date")
    if kind == "weekend":
        # A chart may be dated by any of its days, or by the Monday or Tuesday of its report.
        late = (dates.dt.day_of_week - market.weekend_start + 1) % 7 - 1
        dates = dates - pd.to_timedelta(late, unit="D")
    return dates, dates.dt.year


def _numbered_weekends(years: pd.Series, weeks: pd.Series, sheet: Sheet, market: Any) -> pd.Series:
    """Mojo numbers US weekends by the year's nth Friday, which is not the ISO week."""
    if market.market != "US":
        raise InputError(sheet.source, "weekend numbers differ from market to market. Add a date column.")
    new_year = pd.to_datetime(years.astype("Int64").astype("str"), format="%Y", errors="coerce")
    days = (4 - new_year.dt.day_of_week) % 7 + 7 * (weeks.where(weeks.between(1, 53)) - 1)
    return new_year + pd.to_timedelta(days, unit="D")


def _heading_year(sheet: Sheet) -> int:
    for text in (sheet.heading, sheet.source.rpartition("/")[2]):
        if len(years := set(re.findall(r"(?<!\d)(?:19|20)\d\d(?!\d)", text))) == 1:
            return int(years.pop())
    raise InputError(sheet.source, "its dates have no year. Add a year column, or put the year in its name.")


def heading_date(sheet: Sheet, market: Any) -> pd.Timestamp | None:
    if span := re.search(rf"{_NUMERIC}\s*(?:-|–|to)\s*{_NUMERIC}", sheet.heading):
        # Only one order of day and month makes the span a weekend.
        numbers = span.groups()
        for day, month in [(0, 1), (1, 0)]:
            written = [f"{numbers[at + day]}.{numbers[at + month]}.{numbers[at + 2]}" for at in (0, 3)]
            first, last = pd.to_datetime(
                written, format="%d.%m.%Y" if len(numbers[2]) == 4 else "%d.%m.%y", errors="coerce"
            )
            if pd.Timedelta(0) < last - first < pd.Timedelta(days=7):
                return last
    for text in (sheet.heading.lower(), sheet.source.rpartition("/")[2].lower()):
        for pattern, spelling in _WRITTEN:
            if found := re.search(pattern, text):
                return parse_dates(pd.Series([spelling.format(*found.groups())]), sheet.source).iloc[0]
        if found := re.search(r"(\d{4})(?: weekend |w)(\d\d?)\b", text):
            return _numbered_weekends(
                pd.Series([int(found[1])]), pd.Series([int(found[2])]), sheet, market
            ).iloc[0]
    return None


def _years(sheet: Sheet) -> pd.Series:
    years = sheet.numbers("year")
    return years.where(years.isin(range(1800, 2200)))
