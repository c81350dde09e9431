"""Box-office files of every kind as one table of chart rows. The header says what a file is."""

import re
import tomllib
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from marquee.errors import InputError
from marquee.frames import DAY
from marquee.sources.files import chart_dates
from marquee.sources.files.chart_kinds import GROSSES, Chart, chart_kinds
from marquee.sources.files.intake import Intake
from marquee.sources.files.markets import known_markets, market_codes
from marquee.sources.formats import tabular
from marquee.sources.formats.files import archive_members, read_bytes
from marquee.sources.formats.tabular import Sheet
from marquee.sources.formats.values import parse_dates
from marquee.tables.columns import FIRST_YEAR, LAST_YEAR
from marquee.tables.raw import CHART_ROWS, REJECTED_ROWS

_COLUMNS = Path(__file__).parents[1] / "boxoffice_columns.toml"
_TABLES = (CHART_ROWS, REJECTED_ROWS)
_MOJO_ID = r"\b(rl\d+)\b"
_ADMISSIONS = re.compile("admission|visitor|besucher", re.IGNORECASE)
_WHOLE_RUN = re.compile("revenue|box.?office|票房|興行収入", re.IGNORECASE)
_SIGNS = {
    "£": "GBP",
    "€": "EUR",
    "US$": "USD",
    "A$": "AUD",
    "AU$": "AUD",
    "CA$": "CAD",
    "NZ$": "NZD",
    "RMB": "CNY",
}
_UNIT = re.compile(r"[A-Z]{0,2}\$|[£€]|USD|GBP|EUR|AUD|CAD|JPY|CNY|RMB|CHF")


def read_boxoffice(intake: Intake, markets: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The rows of every file under boxoffice/MARKET/, and the rows that were rejected."""
    aliases = tomllib.loads(_COLUMNS.read_text(encoding="utf-8"))
    files, rules = intake.files(), {market.market: market for market in markets.itertuples()}
    folders = pd.Series({source: source.split("/")[1] for source in files}, dtype="str")
    # What kind of chart a table is can depend on the other files, so all are opened before any is read.
    opened: list[_Opened] = []
    for source, code in market_codes(folders, markets).items():
        if pd.isna(code):
            problem = f"its folder is not a market. {known_markets(markets)}."
            intake.refuse(source, InputError(source, problem), kept=False, market=folders[source])
        else:
            opened += _open(files[source], source, rules[code], aliases)
    charts = [chart for each in opened for chart in each.charts]
    kinds = dict(zip(charts, chart_kinds(charts), strict=True))
    found = [
        intake.attempt(each.source, _TABLES, partial(_read, each, kinds, intake), each.market.market)
        for each in opened
    ]
    return CHART_ROWS.concat(rows for rows, _ in found), REJECTED_ROWS.concat(rows for _, rows in found)


@dataclass
class _Opened:
    """A file, or a member of a zip: its charts, or why it has none."""

    source: str
    market: Any
    charts: list[Chart] = field(default_factory=list)
    error: Exception | None = None


def _open(path: Path, source: str, market: Any, aliases: tabular.Aliases) -> list[_Opened]:
    def with_charts(name: str, content: bytes) -> _Opened:
        try:
            return _Opened(name, market, _charts(content, name, market, aliases))
        except Exception as error:
            return _Opened(name, market, error=error)

    try:
        if path.suffix.lower() == ".zip":
            return [with_charts(f"{source}/{name}", content) for name, content in archive_members(path)]
        return [with_charts(source, read_bytes(path))]
    except Exception as error:
        return [_Opened(source, market, error=error)]


def _charts(content: bytes, source: str, market: Any, aliases: tabular.Aliases) -> list[Chart]:
    sheets = tabular.parse_sheets(content, aliases, ["title"], source)
    with_takings = [sheet for sheet in sheets if any(name in sheet for name in (*GROSSES, "total_gross"))]
    if sheets and not with_takings:
        header = ", ".join(sheets[0].all_headers)
        raise InputError(source, f"it has no column of takings ({header}). Name one gross or opening_gross.")
    return [Chart.of(sheet, market) for sheet in with_takings]


def _read(opened: _Opened, kinds: dict[Chart, str], intake: Intake) -> list[pd.DataFrame]:
    if opened.error:
        raise opened.error
    rows, rejected = [], []
    for chart in opened.charts:
        read, faults = _chart_rows(chart.sheet, kinds[chart], chart.market), chart.sheet.faults
        faulty = read.index.isin(list(faults))
        rows.append(read[~faulty])
        if faulty.any():
            reasons = pd.Series(faults, dtype="str")
            rejected.append(REJECTED_ROWS.conform(read[faulty].assign(kind="rejected", reason=reasons)))
    if not any(map(len, rows)):
        for chart in opened.charts:
            chart.sheet.raise_faults()
        if len(intake.last_good_rows(CHART_ROWS, opened.source)) and not opened.charts:
            raise InputError(opened.source, "the page no longer has a table. Save it again.")
    if not opened.charts:
        reason = "the page has no table: the chart is not out yet, or no film played"
        note = {"market": opened.market.market, "kind": "rejected", "source": opened.source, "reason": reason}
        rejected.append(pd.DataFrame([note]))
    return [CHART_ROWS.concat(rows), REJECTED_ROWS.concat(rejected)]


def _chart_rows(sheet: Sheet, kind: str, market: Any) -> pd.DataFrame:
    listed = kind in ("opening", "yearly")
    # A yearly chart's Gross is the whole run, and so is a list's revenue.
    whole_run = kind == "yearly" or (listed and _WHOLE_RUN.match(sheet.headers.get("gross", "")))
    gross = next(
        (name for name in GROSSES if name in sheet and not (name == "gross" and whole_run)), "opening_gross"
    )
    total = "gross" if "total_gross" not in sheet and listed and gross != "gross" else "total_gross"
    dates, years = chart_dates.row_dates(sheet, kind, market)
    ids = (
        sheet.text("source_id")
        if "source_id" in sheet
        else sheet.text("link").str.extract(_MOJO_ID, expand=False)
    )
    rows = pd.DataFrame(
        {
            "market": market.market,
            "source": sheet.source,
            "line": sheet.cells.index.to_series(),
            "kind": kind,
            "title": sheet.verbatim("title").str.replace(r"\s+", " ", regex=True),
            "source_id": ids,
            "date": dates,
            "year": years,
            "gross": sheet.numbers(gross),
            "theaters": _known(
                sheet.numbers("opening_theaters" if "opening_theaters" in sheet else "theaters")
            ),
            "total_gross" if listed else "to_date": _known(sheet.numbers(total, strict=False)),
            "age": _ages(sheet, kind, dates),
            "unit": _units(
                sheet,
                gross if gross in sheet else total,
                market.currency,
                from_mojo=ids.str.fullmatch(_MOJO_ID).any(),
            ),
            "estimated": sheet.flags("estimated"),
            "known_on": sheet.dates("known_on"),
            "distributor": sheet.text("distributor"),
            "budget": _known(sheet.numbers("budget", strict=False)),
            "expert_forecast": _known(sheet.numbers("expert_forecast", strict=False)),
            **{
                name: sheet.lists(name)
                for name in ("genres", "director", "cast", "countries", "release_areas")
                if name in sheet
            },
            **{
                name: sheet.text(name)
                for name in ("rating", "imdb_id", "domestic", "followers", "awards", "parent_film")
                if name in sheet
            },
        }
    )
    sheet.require(rows, "title", "year")
    sheet.fault(
        ~rows["year"].between(FIRST_YEAR, LAST_YEAR), f"its year is outside {FIRST_YEAR} to {LAST_YEAR}"
    )
    if listed:
        sheet.fault(rows["gross"].isna() & rows["total_gross"].isna(), "it gives no takings")
        sheet.fault(rows["gross"].notna() & rows["date"].isna(), "it gives an opening with no date")
    else:
        sheet.fault(rows["gross"].isna(), "it gives no takings")
    if kind == "yearly" and gross not in sheet:
        sheet.fault(
            rows["title"].notna(),
            "a chart of calendar takings gives no openings; save the one of total grosses",
        )
    sheet.fault(rows.duplicated(["title", "source_id", "date", "year", "gross"]), "it repeats an earlier row")
    sheet.fault(rows["known_on"] < rows["date"], "it was known before its date")
    if kind == "weekend":
        early = rows["known_on"] < rows["date"] + (market.weekend_days - 1) * DAY
        sheet.fault(early & ~rows["estimated"], "it was known before its weekend ended; mark it as estimated")
    return rows


def _ages(sheet: Sheet, kind: str, dates: pd.Series) -> pd.Series:
    column, days = ("days", 1) if kind == "daily" else ("weeks", 7)
    if column in sheet or kind not in ("daily", "weekend") or chart_dates.lacks_years(sheet):
        return sheet.numbers(column, strict=False)
    return ((dates - parse_dates(sheet.text("release_date"), sheet.source)).dt.days // days + 1).clip(lower=1)


def _units(sheet: Sheet, column: str, currency: str, from_mojo: bool) -> pd.Series:
    """A unit column, else the amount's sign, else the header, else the market's currency."""
    # Mojo gives every market in US dollars.
    own_dollar = currency.endswith("D") and not (from_mojo or "%± LW" in sheet.all_headers)
    signs = _SIGNS | {"$": currency if own_dollar else "USD"}

    def named(text: str) -> str | None:
        found = _UNIT.search(text.upper())
        return "admissions" if _ADMISSIONS.search(text) else found and signs.get(found[0], found[0])

    marks = sheet.text("unit").fillna(sheet.text(column).str.replace(r"[\d.,\s]", "", regex=True)).fillna("")
    default = named(sheet.headers.get(column, "")) or currency
    return marks.map(
        {
            mark: named(mark) or (mark.upper() if re.fullmatch("[A-Z]{3}", mark) else default)
            for mark in marks.unique()
        }
    )


def _known(numbers: pd.Series) -> pd.Series:
    return numbers.where(numbers > 0)
