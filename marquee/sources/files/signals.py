"""Signals: any measurement of a film, such as its previews or its tracking, with the day that it became known."""

import pandas as pd

from marquee.sources.files.calendar import DEFAULT_MARKET
from marquee.sources.files.expectations import read_amounts
from marquee.sources.files.intake import Intake
from marquee.sources.files.markets import market_column
from marquee.sources.formats.headers import Columns
from marquee.sources.formats.sheet import Sheet
from marquee.tables.raw import LISTED_SIGNALS

_REQUIRED = ["title", "date", "signal", "value"]
_ALIASES = {
    "title": ["film", "movie"],
    "date": ["known on"],
    "signal": [],
    "value": [],
    "market": ["territory"],
    "release_date": ["opening date"],
    "imdb_id": ["imdb"],
}
_SAME_SIGNAL = dict.fromkeys(["preview", "preview_gross", "previews_gross", "thursday_previews"], "previews")
_AMOUNTS = ["previews", "tracking"]


def read_signals(intake: Intake, markets: pd.DataFrame) -> pd.DataFrame:
    def rows(sheet: Sheet) -> pd.DataFrame:
        read = pd.DataFrame(
            {
                "market": market_column(sheet, markets).fillna(DEFAULT_MARKET),
                "title": sheet.verbatim("title").str.replace(r"\s+", " ", regex=True),
                "release_date": sheet.dates("release_date"),
                "imdb_id": sheet.text("imdb_id").str.lower().str.extract(r"(tt\d+)", expand=False),
                "signal": sheet.text("signal").str.lower().str.replace(r"[\s-]+", "_", regex=True),
                "date": sheet.dates("date"),
            }
        )
        read["signal"] = read["signal"].replace(_SAME_SIGNAL)
        sheet.require(read, "title", "date", "signal")
        read["value"] = _values(sheet, read, markets)
        sheet.require(read, "value")
        return read.rename(columns={"date": "known_on"})

    return intake.read_sheets(LISTED_SIGNALS, Columns(_ALIASES, _REQUIRED), rows)


def _values(sheet: Sheet, rows: pd.DataFrame, markets: pd.DataFrame) -> pd.Series:
    cells, is_amount = sheet.cells, rows["signal"].isin(_AMOUNTS)
    sheet.cells = cells[is_amount]
    amounts = read_amounts(sheet, "value", rows.loc[is_amount, "market"], markets)
    sheet.cells = cells[~is_amount]
    measurements = sheet.measurements("value")
    sheet.cells = cells
    return pd.concat([amounts, measurements])
