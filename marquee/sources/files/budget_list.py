"""The Numbers' budget list. Its grosses, theater counts and keywords date from after release, and are not read."""

import re

import pandas as pd

from marquee.sources.files.budgets import read_budgets
from marquee.sources.files.intake import Intake
from marquee.sources.files.trade_columns import trade_columns
from marquee.sources.formats.sheet import Sheet
from marquee.tables.columns import LAST_YEAR
from marquee.tables.raw import BUDGET_LIST

_ALIASES = {
    "title": [],
    "premiere": ["release date"],
    "budget": [],
    "series": ["franchise"],
    "based_on": ["source"],
    "companies": ["production/financing companies", "production companies"],
}
_GLUE = re.compile(r"(?<=[a-z\d).!])(?=[A-Z\d])")
_LATEST_YEAR = LAST_YEAR - 11
"""Some old films' dates are a century late."""


def read_budget_list(intake: Intake) -> pd.DataFrame:
    return intake.read_sheets(BUDGET_LIST, trade_columns(_ALIASES, ["title", "premiere"]), _rows)


def _rows(sheet: Sheet) -> pd.DataFrame:
    premieres = sheet.dates("premiere")
    rows = pd.DataFrame(
        {
            "title": sheet.verbatim("title"),
            "premiere": premieres.mask(
                premieres.dt.year > _LATEST_YEAR, premieres - pd.DateOffset(years=100)
            ),
            "budget": read_budgets(sheet, strict=False)[0],
            **_franchises(sheet.text("series"), sheet.verbatim("title")),
            "based_on": sheet.text("based_on"),
            "companies": sheet.text("companies").str.replace(r",(?! )", "|", regex=True),
        }
    )
    sheet.require(rows, "title")
    return rows


def _franchises(franchises: pd.Series, titles: pd.Series) -> dict[str, pd.Series]:
    """A film's franchises are glued together, as in ThorMarvel Cinematic Universe.

    Its own `series` is the one in its title, or else the smallest. Its `universe` is the largest, if it has several
    or is named so.
    """
    written = franchises.dropna()
    whole = set(written)

    def parts(text: str) -> list[str]:
        for glue in _GLUE.finditer(text):
            first, rest = text[: glue.start()], text[glue.start() :]
            if first in whole or rest in whole:
                return [*parts(first), *parts(rest)]
        return [text]

    split = written.map(parts).explode().astype("str")
    sizes = split.groupby(split.to_numpy()).transform("size")
    in_title = [name in str(title) for name, title in zip(split, titles[split.index], strict=True)]
    ranked = split.iloc[sizes.mask(in_title, 0).argsort(kind="stable")].groupby(level=0)
    largest = ranked.last()
    universes = largest.where((ranked.size() > 1) | largest.str.contains("Universe|verse$"))
    return {
        "series": ranked.first().reindex(franchises.index),
        "universe": universes.reindex(franchises.index),
    }
