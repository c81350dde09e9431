"""Calendars of films to come, from a file or a frame."""

import logging
from pathlib import Path

import pandas as pd

from marquee.errors import InputError
from marquee.sources.files.intake import SKIPPED, Intake
from marquee.sources.files.markets import market_column
from marquee.sources.formats import tabular
from marquee.sources.formats.tabular import Sheet
from marquee.sources.titles import article_names
from marquee.tables.columns import FIRST_YEAR, LAST_YEAR
from marquee.tables.raw import LISTED_CALENDAR

DEFAULT_MARKET = "US"

_REQUIRED = ["title", "release_date"]
_ALIASES = {
    "title": ["film", "movie", "release", "name", "titel", "片名"],
    "release_date": ["date", "opening date", "opens", "kinostart", "上映日期"],
    "market": ["territory"],
    "theaters": ["theatres", "opening theaters", "cinemas", "screens", "sites", "locations"],
    "distributor": ["studio"],
    "budget": ["production budget"],
    "genres": ["genre"],
    "rating": ["mpaa", "mpaa rating", "certificate"],
    "director": ["directors"],
    "cast": ["actors", "stars"],
    "article": ["wikipedia", "page"],
    "imdb_id": ["imdb"],
    "scale": [],
}
log = logging.getLogger("marquee")


def read_listed_calendar(intake: Intake, markets: pd.DataFrame) -> pd.DataFrame:
    def rows(sheet: Sheet) -> pd.DataFrame:
        for line, title in _drop_undated(sheet).items():
            intake.note(sheet.source, _undated(title), SKIPPED, refused=False, line=line, title=title)
        return _rows(sheet, markets)

    films = intake.read_sheets(LISTED_CALENDAR, _ALIASES, _REQUIRED, rows, named_by="title")
    return films[films["market"].isin(markets["market"])]  # a kept row's market may have gone since


def read_calendar(calendar: Path | pd.DataFrame, markets: pd.DataFrame) -> pd.DataFrame:
    """The rows in their order. A frame is read as its CSV would be, so both get the same checks."""
    if isinstance(calendar, pd.DataFrame):
        flat = calendar.map(lambda cell: "|".join(cell) if isinstance(cell, list | tuple) else cell)
        sheets = tabular.parse_sheets(flat.to_csv(index=False).encode(), _ALIASES, _REQUIRED, "The calendar")
    else:
        sheets = tabular.read_sheets(calendar, _ALIASES, _REQUIRED)
    if not sheets:
        raise InputError(str(calendar), "the page has no table. Save the calendar as CSV.")
    for sheet in sheets:
        for line, title in _drop_undated(sheet).items():
            log.warning("%s The line is skipped.", InputError(sheet.source, _undated(title), line))
    frames = [_rows(sheet, markets).assign(source=sheet.source) for sheet in sheets]
    for sheet in sheets:
        sheet.raise_faults()
    return LISTED_CALENDAR.concat(frames)


def _drop_undated(sheet: Sheet) -> pd.Series:
    """Take out the films whose date is said to be unknown, and give their titles by line. An empty date is a fault."""
    undated = sheet.verbatim("release_date").notna() & sheet.text("release_date").isna()
    undated &= sheet.verbatim("title").notna() & ~undated.index.isin(list(sheet.faults))
    titles, sheet.cells = sheet.verbatim("title")[undated], sheet.cells[~undated]
    return titles


def _undated(title: str) -> str:
    return f"{title} has no date yet. Write one as YYYY-MM-DD when it is set."


def _rows(sheet: Sheet, markets: pd.DataFrame) -> pd.DataFrame:
    rows = pd.DataFrame(
        {
            "title": sheet.verbatim("title").str.replace(r"\s+", " ", regex=True),
            "release_date": sheet.dates("release_date"),
            "market": market_column(sheet, markets).fillna(DEFAULT_MARKET),
            "article": article_names(sheet.text("article")),
            "imdb_id": sheet.text("imdb_id").str.lower().str.extract(r"(tt\d+)", expand=False),
            "scale": sheet.text("scale").str.lower(),
            **{name: sheet.numbers(name).replace(0, float("nan")) for name in ("theaters", "budget")},
            **{name: sheet.text(name) for name in ("distributor", "rating")},
            **{name: sheet.lists(name) for name in ("genres", "director", "cast")},
        }
    )
    sheet.require(rows, *_REQUIRED)
    sheet.fault(
        ~rows["release_date"].dt.year.between(FIRST_YEAR, LAST_YEAR),
        f"its year is outside {FIRST_YEAR} to {LAST_YEAR}",
    )
    sheet.fault(rows["imdb_id"].isna() & sheet.text("imdb_id").notna(), "an IMDb id looks like tt0123456")
    sheet.fault(rows["scale"].notna() & ~rows["scale"].isin(["wide", "limited"]), "scale is wide or limited")
    return rows
