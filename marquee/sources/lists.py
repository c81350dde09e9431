"""The small tables that users keep beside the dumps: article lists, overrides, Oscars and professional forecasts."""

import pandas as pd

from marquee.sources.intake import Intake
from marquee.sources.markets import known_markets, market_codes
from marquee.sources.tabular import Aliases, Sheet
from marquee.sources.titles import article_names
from marquee.tables.raw import LISTED_ARTICLES, OSCARS, OVERRIDES, PROFESSIONAL_FORECASTS

NO_MATCH = "none"

ARTICLE_ALIASES = {"language": ["lang", "wiki", "project"], "article": ["page", "page title", "wikipedia"]}


def article_columns(sheet: Sheet) -> pd.DataFrame:
    """`language` (from en, EN or en.wikipedia) and `article`."""
    languages = (
        sheet.verbatim("language")
        .str.normalize("NFKC")
        .str.lower()
        .str.replace(r"\.?wiki.*|\.$", "", regex=True)
    )
    rows = pd.DataFrame({"language": languages, "article": article_names(sheet.verbatim("article"))})
    sheet.require(rows, "language", "article")
    sheet.fault(
        ~languages.str.fullmatch(r"[a-z]{2,3}(-[a-z-]+)?|simple"), "language is a Wikipedia code, such as en"
    )
    return rows


def market_column(sheet: Sheet, markets: pd.DataFrame) -> pd.Series:
    codes = market_codes(sheet.text("market"), markets)
    sheet.fault(
        codes.isna() & sheet.text("market").notna(), f"its market is unknown. {known_markets(markets)}"
    )
    return codes


def read_articles(intake: Intake) -> pd.DataFrame:
    def rows(sheet: Sheet) -> pd.DataFrame:
        return article_columns(sheet).assign(
            year=sheet.numbers("year"), imdb_id=sheet.text("imdb_id"), known_as=sheet.text("known_as")
        )

    aliases = ARTICLE_ALIASES | {"year": [], "imdb_id": ["imdb"], "known_as": []}
    return intake.read_sheets(LISTED_ARTICLES, aliases, ["language", "article", "year"], rows)


def read_overrides(intake: Intake, markets: pd.DataFrame) -> pd.DataFrame:
    def rows(sheet: Sheet) -> pd.DataFrame:
        article, film = (
            sheet.verbatim("article"),
            sheet.verbatim("film_id").str.lower().str.replace(":q", ":Q"),
        )
        read = pd.DataFrame(
            {
                "market": market_column(sheet, markets),
                "title": sheet.verbatim("title"),
                "year": sheet.numbers("year"),
                "article": article_names(article).mask(article.str.lower() == NO_MATCH, NO_MATCH),
                "film_id": film.str.replace(r"^(\d+)$", r"tmdb:\1", regex=True),
            }
        )
        sheet.require(read, "title")
        sheet.fault(
            article.isna() & film.isna(), f"it names no article and no film_id. Add one, or write {NO_MATCH}"
        )
        return read

    aliases = {
        "market": [],
        "title": ["film"],
        "year": [],
        "article": ARTICLE_ALIASES["article"],
        "film_id": ["tmdb id"],
    }
    return intake.read_sheets(OVERRIDES, aliases, ["title"], rows, named_by="title")


def read_oscars(intake: Intake) -> pd.DataFrame:
    def rows(sheet: Sheet) -> pd.DataFrame:
        sheet.faults.clear()  # the published file's notes run over into extra cells
        # The year is the film's; no ceremony of the last 80 years was later than April of the next.
        years = sheet.text("year").str.extract(r"^(\d{4})", expand=False).astype(float) + 1
        read = pd.DataFrame(
            {
                "person": sheet.text("nominees").str.split("|"),
                "known_on": pd.to_datetime({"year": years, "month": 4, "day": 30}, errors="coerce"),
                "won": sheet.flags("winner"),
            }
        )
        return read[sheet.text("class").str.lower().isin(["acting", "directing"])].explode("person").dropna()

    aliases: Aliases = {"year": [], "class": [], "nominees": ["name"], "winner": []}
    return intake.read_sheets(OSCARS, aliases, list(aliases), rows)


def read_professional_forecasts(intake: Intake) -> pd.DataFrame:
    def rows(sheet: Sheet) -> pd.DataFrame:
        read = pd.DataFrame(
            {
                "forecaster": sheet.text("forecaster"),
                "title": sheet.verbatim("title"),
                "mojo_id": sheet.text("mojo_id"),
                "weekend": sheet.dates("weekend"),
                "days_ahead": sheet.numbers("days_ahead").fillna(1),
                "forecast": sheet.numbers("forecast"),
                "holiday_weekend": sheet.flags("holiday_weekend"),
            }
        )
        sheet.require(read, "forecaster", "title", "weekend", "forecast")
        return read

    aliases: dict[str, list[str]] = {name: [] for name in PROFESSIONAL_FORECASTS.names if name != "source"}
    aliases |= {"mojo_id": ["bom release id"], "weekend": ["weekend friday"], "forecast": ["forecast usd"]}
    required = ["forecaster", "title", "weekend", "forecast"]
    return intake.read_sheets(PROFESSIONAL_FORECASTS, aliases, required, rows)
