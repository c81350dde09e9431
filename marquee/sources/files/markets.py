"""Markets as rows of data: the built-in ones, and the user's markets.csv over them."""

import codecs
from functools import cache, lru_cache
from pathlib import Path

import pandas as pd

from marquee.errors import MarqueeError
from marquee.frames import rule_of
from marquee.sources.files import inputs
from marquee.sources.files.code_pages import code_pages_of, usual_code_pages
from marquee.sources.files.intake import Intake
from marquee.sources.formats import tabular
from marquee.sources.formats.files import file_state
from marquee.sources.formats.headers import Columns
from marquee.sources.formats.sheet import Sheet
from marquee.tables.raw import MARKETS

FIRST_DAY = "first day"

_REQUIRED = ["market", "language", "currency"]
_BUILT_IN = Path(__file__).parents[1] / "markets.csv"
_WEEKDAYS = {name: number for number, name in enumerate(["mon", "tue", "wed", "thu", "fri", "sat", "sun"])}
_OTHER_NAMES = {
    **dict.fromkeys(["usa", "domestic", "north america", "us/canada", "united states of america"], "US"),
    **dict.fromkeys(["uk", "great britain", "uk/ireland", "uk & ireland", "uk and ireland"], "GB"),
    "korea": "KR",
}
_ALIASES: dict[str, list[str]] = {name: [] for name in MARKETS.names if name != "source"} | {
    "market": ["code"],
    "currency": ["unit"],
    "code_page": ["encoding"],
}
_ANY_BYTES = ("cp1252", "cp850")
"""Enough to learn the code pages from markets.csv, whatever its names are written in."""
_COLUMNS = Columns(_ALIASES, _REQUIRED)


def read_markets(intake: Intake) -> pd.DataFrame:
    own = intake.read_sheets(MARKETS, _COLUMNS, _markets, named_by="market")
    rows = MARKETS.concat([built_in_markets(), own])
    markets = rows.groupby("market", sort=False, as_index=False).last()
    # A ceiling means nothing in another currency.
    ceilings = rows.groupby(["market", "currency"])["weekend_ceiling"].last()
    markets = markets.drop(columns="weekend_ceiling").join(ceilings, on=["market", "currency"])
    return MARKETS.conform(markets.assign(code_page=usual_code_pages(markets)))


@cache
def built_in_markets() -> pd.DataFrame:
    (sheet,) = tabular.read_sheets(_BUILT_IN, _COLUMNS).sheets
    return MARKETS.conform(_markets(sheet).assign(source="built in"))


def market_folders(data: Path) -> list[Path]:
    return [path for path in data.glob("*/*") if path.parent.name.lower() == "boxoffice"]


def input_code_pages(data: Path) -> tuple[str, ...]:
    """For files outside a market's folder: those of the markets that have a folder, or a row of the user's."""
    states = [
        (path, file_state(path).st_mtime_ns, file_state(path).st_ctime_ns)
        for path in inputs.MARKETS.files_in(data)
    ]
    return _input_code_pages(data, tuple(path.name for path in market_folders(data)), tuple(states))


@lru_cache(maxsize=8)
def _input_code_pages(data: Path, folders: tuple[str, ...], _markets_state: object) -> tuple[str, ...]:
    markets = read_markets(Intake(inputs.MARKETS, data, code_pages=_ANY_BYTES))
    own = markets.loc[markets["source"] != "built in", "market"]
    return code_pages_of(markets, [*market_codes(pd.Series(folders, dtype="str"), markets), *own])


def market_codes(names: pd.Series, markets: pd.DataFrame) -> pd.Series:
    """The code for each market's code or name, in any case; null for an unknown one."""
    known = dict(_OTHER_NAMES)
    for column in ("name", "market"):
        known |= dict(zip(markets[column].str.lower(), markets["market"], strict=True))
    return (
        names.str.normalize("NFKC")
        .str.lower()
        .str.replace(".", "")
        .map(known)
        .astype("str")
        .where(names.notna())
    )


def market_code(name: str, markets: pd.DataFrame) -> str:
    code = market_codes(pd.Series([str(name).strip()]), markets).iloc[0]
    if pd.isna(code):
        raise MarqueeError(f"There is no market {name!r}. {known_markets(markets)}.")
    return str(code)


def known_markets(markets: pd.DataFrame) -> str:
    return f"Use one of {', '.join(markets['market'])}, or add yours to markets.csv"


def _markets(sheet: Sheet) -> pd.DataFrame:
    currency = sheet.text("currency").str.upper()
    markets = pd.DataFrame(
        {
            "market": sheet.verbatim("market").str.upper(),
            "name": sheet.text("name"),
            "language": sheet.text("language").str.lower(),
            "currency": currency.replace("ADMISSIONS", "admissions"),
            "weekend_start": sheet.text("weekend_start").fillna("fri").str[:3].str.lower().map(_WEEKDAYS),
            "weekend_days": sheet.numbers("weekend_days").fillna(3),
            "wide_theaters": sheet.numbers("wide_theaters").fillna(100),
            "country": sheet.verbatim("country").fillna(sheet.verbatim("market")).str.upper(),
            "wikidata_place": sheet.text("wikidata_place").str.upper(),
            "code_page": sheet.text("code_page").map(_codec, na_action="ignore").astype("str"),
            "weekend_ceiling": sheet.numbers("weekend_ceiling"),
            "theaters_counted": sheet.text("theaters_counted").str.lower(),
        }
    )
    sheet.require(markets, *_REQUIRED)
    sheet.fault(
        ~markets["market"].str.fullmatch(r"[A-Z][A-Z0-9]{1,7}"), "a market's code is 2 to 8 letters or digits"
    )
    sheet.fault(
        ~markets["language"].str.fullmatch(r"[a-z][a-z-]{1,11}"), "language is a Wikipedia code, such as fr"
    )
    sheet.fault(
        ~markets["wikidata_place"].fillna("Q1").str.fullmatch(r"Q\d+"),
        "wikidata_place is an id, such as Q142",
    )
    sheet.fault(markets["weekend_start"].isna(), "weekend_start is a day's name, such as Wednesday")
    sheet.fault(~markets["weekend_days"].isin(range(1, 8)), "weekend_days is from 1 to 7")
    sheet.fault(markets["wide_theaters"] % 1 != 0, "wide_theaters is a whole number")
    sheet.fault(
        markets["code_page"].isna() & sheet.text("code_page").notna(), "code_page is a name such as cp1250"
    )
    sheet.fault(
        ~markets["theaters_counted"].fillna("weekend").isin(["weekend", FIRST_DAY]),
        "theaters_counted is weekend or first day",
    )
    return markets


def _codec(name: str) -> str | None:
    try:
        return codecs.lookup(name).name
    except LookupError:
        return None


def market_column(sheet: Sheet, markets: pd.DataFrame) -> pd.Series:
    codes = market_codes(sheet.text("market"), markets)
    sheet.fault(
        codes.isna() & sheet.text("market").notna(), f"its market is unknown. {known_markets(markets)}"
    )
    return codes


def with_language(releases: pd.DataFrame, markets: pd.DataFrame) -> pd.DataFrame:
    return releases.assign(language=rule_of(releases["market"], markets, "language").astype("str"))
