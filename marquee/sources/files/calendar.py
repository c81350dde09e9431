"""Calendars of films to come, from a file or a frame."""

import logging
from collections.abc import Callable, Sequence
from pathlib import Path, PurePath

import pandas as pd

from marquee.errors import InputError
from marquee.frames import rule_of
from marquee.sources.files.budgets import read_budgets
from marquee.sources.files.expectations import read_amounts
from marquee.sources.files.intake import SKIPPED, Frames, Intake
from marquee.sources.files.markets import market_codes, market_column
from marquee.sources.files.trade_columns import missed_columns, trade_columns
from marquee.sources.files.wikipedia_lists import STREAMING, as_calendar
from marquee.sources.formats import tabular
from marquee.sources.formats.files import WESTERN, archive_members, read_bytes
from marquee.sources.formats.sheet import Sheet
from marquee.sources.titles import article_names
from marquee.tables.columns import FIRST_YEAR, LAST_YEAR
from marquee.tables.raw import LISTED_CALENDAR

DEFAULT_MARKET = "US"
NO_FRANCHISE = "none"
_MOST_TIMES_WIDE = 12
"""No market has so many times the cinemas of its least wide release."""

_ALIASES = {
    "title": ["film", "release title", "release"],
    "release_date": [
        "date",
        "opening date",
        "opens",
        "expected release date",
        "kinostart",
        "starttermin",
        "上映日期",
        "公開日",
        "개봉일",
        "opening",
        "released",
        "release",
    ],
    "market": ["release market", "release country", "region", "country"],
    "theaters": [
        "opening theaters",
        "opening weekend theaters",
        "expected theaters",
        "screens",
        "opening screens",
    ],
    "distributor": ["studio"],
    "budget": ["expected budget"],
    "genres": ["genre"],
    "rating": ["mpaa", "mpaa rating", "mpa rating", "age rating", "certificate", "cert"],
    "director": ["directors", "directed by"],
    "cast": ["actors", "stars", "starring"],
    "article": ["wikipedia", "page"],
    "imdb_id": ["imdb"],
    "scale": ["release scale", "release pattern"],
    "sequel_to": ["sequel of", "follows", "parent film"],
    "series": ["franchise", "collection", "universe"],
    "based_on": ["source material", "adapted from"],
    "kind": [],
    "runtime": ["running time", "minutes"],
    "companies": ["production companies", "producers"],
    "previews": ["preview", "previews gross", "preview gross", "thursday previews"],
    "tracking": ["tracking estimate", "tracking range", "projection"],
}
_REQUIRED = ["title", "release_date"]
_UNDATED = r"(?i).*\b(tb[acd]|undated|q[1-4]|spring|summer|fall|autumn|winter)\b\D*(\d{4})?\D*"
_NO_DATE = "has no date yet. Write one as YYYY-MM-DD when it is set."
_ONLY_STREAMS = "only streams. If it opens in cinemas too, list it in calendar.csv."
log = logging.getLogger("marquee")


def read_listed_calendar(intake: Intake, markets: pd.DataFrame) -> pd.DataFrame:
    def rows(sheet: Sheet) -> pd.DataFrame:
        for line, title, reason in _drop_unscheduled(sheet):
            intake.note(sheet.source, reason, SKIPPED, refused=False, line=line, title=title)
        unused: list[str] = []
        films = _rows(sheet, markets, DEFAULT_MARKET, unused.append)
        intake.readings.add(sheet.source, warnings=[*missed_columns(sheet), *unused])
        return films

    def read(path: Path, source: str) -> Frames:
        contents = _contents(read_bytes(path), source, intake.code_pages, DEFAULT_MARKET)
        return [intake.sheet_rows(contents, source, LISTED_CALENDAR, rows, named_by="title")]

    (films,) = intake.read_files([LISTED_CALENDAR], read)
    return films[films["market"].isin(markets["market"])]  # a kept row's market may have gone since


def read_calendar(
    calendar: Path | pd.DataFrame,
    markets: pd.DataFrame,
    default_market: str = DEFAULT_MARKET,
    code_pages: Sequence[str] = WESTERN,
) -> pd.DataFrame:
    """The rows in their order. A frame is read as its CSV would be, so both get the same checks.

    What cannot be used is logged. `default_market` is for a table that names none.
    """
    if isinstance(calendar, pd.DataFrame):
        flat = calendar.map(lambda cell: "|".join(cell) if isinstance(cell, list | tuple) else cell)
        files = [("The calendar", flat.to_csv(index=False).encode())]
    elif calendar.suffix.lower() == ".zip":
        files = [(f"{calendar}/{name}", content) for name, content in archive_members(calendar)]
    else:
        files = [(str(calendar), read_bytes(calendar))]
    frames = []
    for source, content in files:
        contents = _contents(content, source, code_pages, default_market)
        notes = contents.unread
        for sheet in contents.sheets:
            notes += [f"Line {line}: {why} The line is skipped." for line, _, why in _drop_unscheduled(sheet)]
            frames.append(_rows(sheet, markets, default_market, notes.append).assign(source=source))
            sheet.raise_faults()
            if sheet.ignored_headers:
                notes.append(f"These columns are not used: {', '.join(sheet.ignored_headers)}.")
        for note in dict.fromkeys(notes):
            log.warning("%s: %s", source, note)
    if not frames:
        raise InputError(str(calendar), "the page has no table. Save the calendar as CSV.")
    return LISTED_CALENDAR.concat(frames)


def _contents(content: bytes, source: str, code_pages: Sequence[str], market: str) -> tabular.Contents:
    columns = trade_columns(_ALIASES, _REQUIRED, market)
    grids = tabular.read_grids(content, columns, source, code_pages)
    return tabular.sheets_of([as_calendar(grid, source) for grid in grids], columns, source)


def _drop_unscheduled(sheet: Sheet) -> list[tuple[int, str, str]]:
    """Take out the films that only stream or whose date is said to be unknown; give each line, title and reason.

    An empty date is a fault.
    """
    written, titles = sheet.verbatim("release_date"), sheet.verbatim("title")
    undated = written.notna() & sheet.text("release_date").isna() | written.str.fullmatch(_UNDATED)
    streams = sheet.text("scale").str.lower() == STREAMING
    dropped = (undated | streams) & titles.notna() & ~titles.index.isin(list(sheet.faults))
    sheet.cells = sheet.cells[~dropped]
    return [
        (line, title, f"{title} {_ONLY_STREAMS if streams[line] else _NO_DATE}")
        for line, title in titles[dropped].items()
    ]


def _markets(sheet: Sheet, markets: pd.DataFrame, default_market: str) -> pd.Series:
    """By the column, or else the sheet's or the file's name."""
    given = sheet.text("market").dropna()
    if "country" in sheet.headers.get("market", "").lower() and market_codes(given, markets).isna().any():
        sheet.rename("market", None)  # the countries that made the films
    names = pd.Series([sheet.name, PurePath(sheet.source).name.partition(".")[0]], dtype="str")
    named = market_codes(names, markets).dropna()
    unnamed = DEFAULT_MARKET if len(given) and "market" in sheet else default_market
    return market_column(sheet, markets).fillna(next(iter(named), unnamed))


def _say_none(sheet: Sheet, column: str) -> pd.Series:
    return sheet.verbatim(column).str.lower().isin([NO_FRANCHISE, "no", "original"])


def _rows(
    sheet: Sheet, markets: pd.DataFrame, default_market: str, note: Callable[[str], None]
) -> pd.DataFrame:
    codes, (budgets, unused) = _markets(sheet, markets, default_market), read_budgets(sheet, strict=True)
    for line, reason in unused.drop(list(sheet.faults), errors="ignore").items():
        note(f"Line {line}: {reason}")
    rows = pd.DataFrame(
        {
            "title": sheet.verbatim("title").str.replace(r"\s+", " ", regex=True),
            # Each market's rows may have been typed in its own way.
            "release_date": sheet.dates("release_date", within=codes),
            "market": codes,
            "theaters": sheet.counts("theaters").replace(0, float("nan")),
            "budget": budgets,
            "article": article_names(sheet.text("article")),
            "imdb_id": sheet.text("imdb_id").str.lower().str.extract(r"(tt\d+)", expand=False),
            "scale": sheet.text("scale").str.lower(),
            **{name: read_amounts(sheet, name, codes, markets) for name in ("previews", "tracking")},
            **{name: sheet.text(name) for name in ("distributor", "rating", "based_on", "kind")},
            **{
                name: sheet.text(name).mask(_say_none(sheet, name), NO_FRANCHISE)
                for name in ("sequel_to", "series")
            },
            **{name: sheet.lists(name) for name in ("genres", "director", "cast", "companies")},
            "runtime": sheet.counts("runtime", strict=False).replace(0, float("nan")),
        }
    )
    sheet.require(rows, *_REQUIRED)
    sheet.fault(
        ~rows["release_date"].dt.year.between(FIRST_YEAR, LAST_YEAR),
        f"its year is outside {FIRST_YEAR} to {LAST_YEAR}",
    )
    most = _MOST_TIMES_WIDE * rule_of(codes, markets, "wide_theaters")
    sheet.fault(
        (rows["theaters"] > most) | (rows["theaters"] % 1 > 0), "its market has no such count of theaters"
    )
    for line, written in sheet.text("runtime")[rows["runtime"].isna()].dropna().items():
        note(f"Line {line}: The runtime {written} is not used: give it in minutes.")
    sheet.fault(rows["imdb_id"].isna() & sheet.text("imdb_id").notna(), "an IMDb id looks like tt0123456")
    sheet.fault(rows["scale"].notna() & ~rows["scale"].isin(["wide", "limited"]), "scale is wide or limited")
    return rows
