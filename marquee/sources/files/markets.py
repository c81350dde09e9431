"""Markets as rows of data: the built-in ones, and the user's markets.csv over them."""

from pathlib import Path

import pandas as pd

from marquee.errors import MarqueeError
from marquee.frames import look_up
from marquee.sources.files.intake import Intake
from marquee.sources.formats import tabular
from marquee.tables.raw import MARKETS

_REQUIRED = ["market", "language", "currency"]
_BUILT_IN = Path(__file__).parents[1] / "markets.csv"
_WEEKDAYS = {name: number for number, name in enumerate(["mon", "tue", "wed", "thu", "fri", "sat", "sun"])}
_ALIASES: dict[str, list[str]] = {name: [] for name in MARKETS.names if name != "source"} | {
    "market": ["code"],
    "currency": ["unit"],
}


def read_markets(intake: Intake) -> pd.DataFrame:
    own = intake.read_sheets(MARKETS, _ALIASES, _REQUIRED, _markets, named_by="market")
    return MARKETS.concat([built_in_markets(), own]).groupby("market", sort=False, as_index=False).last()


def built_in_markets() -> pd.DataFrame:
    (sheet,) = tabular.read_sheets(_BUILT_IN, _ALIASES, _REQUIRED)
    return MARKETS.conform(_markets(sheet).assign(source="built in"))


def market_codes(names: pd.Series, markets: pd.DataFrame) -> pd.Series:
    """The code for each market's code or name, in any case; null for an unknown one."""
    known = {"uk": "GB", "usa": "US", "domestic": "US"}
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


def _markets(sheet: tabular.Sheet) -> pd.DataFrame:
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
    return markets


def market_column(sheet: tabular.Sheet, markets: pd.DataFrame) -> pd.Series:
    codes = market_codes(sheet.text("market"), markets)
    sheet.fault(
        codes.isna() & sheet.text("market").notna(), f"its market is unknown. {known_markets(markets)}"
    )
    return codes


def with_language(releases: pd.DataFrame, markets: pd.DataFrame) -> pd.DataFrame:
    return releases.assign(
        language=look_up(releases["market"], markets.set_index("market")["language"]).astype("str")
    )
