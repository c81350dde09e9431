"""Kaggle's TMDB 5000 movies file, bare or in a zip that may also hold the credits."""

import json
from pathlib import Path

import pandas as pd

from marquee.errors import InputError
from marquee.sources.files.intake import Intake
from marquee.sources.formats import tabular, values
from marquee.sources.formats.files import archive_members
from marquee.sources.formats.headers import Columns
from marquee.sources.formats.sheet import Sheet
from marquee.studies import own_films
from marquee.studies.grnn.tables import TMDB_5000

_COLUMNS = [name for name in TMDB_5000.names if name != "source"]
ALIASES = {name: own_films.ALIASES.get(name, []) for name in _COLUMNS}
_NO = ["no", "n", "false", "0", "0.0", "nein", "falsch", "否"]


def read_tmdb_5000(intake: Intake) -> pd.DataFrame:
    def read(path: Path, source: str) -> list[pd.DataFrame]:
        return [TMDB_5000.concat(_films(sheet).assign(source=source) for sheet in _movie_sheets(path))]

    return intake.read_files([TMDB_5000], read)[0].drop_duplicates(_COLUMNS, ignore_index=True)


def film_facts(sheet: Sheet) -> pd.DataFrame:
    """What the GRNN takes of a film, in TMDB's spelling or a person's. TMDB writes 0 for unknown."""
    facts = {
        "budget": sheet.numbers("budget").replace(0, float("nan")),
        "runtime": sheet.numbers("runtime").replace(0, float("nan")),
        "popularity": _decimals(sheet, "popularity"),
        "homepage": sheet.text("homepage").notna() & ~sheet.text("homepage").str.lower().isin(_NO),
    }
    return pd.DataFrame(facts | {name: _names(sheet, name) for name in ("genres", "companies", "countries")})


def _movie_sheets(path: Path) -> list[Sheet]:
    if "credits" in path.name.lower():
        return []
    if path.suffix.lower() != ".zip":
        return tabular.read_sheets(path, Columns(ALIASES, _COLUMNS)).sheets
    members = [member for member in archive_members(path) if "movies" in Path(member[0]).name.lower()]
    if not members:
        raise InputError(str(path), "it holds no tmdb_5000_movies.csv. Download it again.")
    return [
        sheet
        for name, content in members
        for sheet in tabular.parse_sheets(content, Columns(ALIASES, _COLUMNS), f"{path}/{name}").sheets
    ]


def _films(sheet: Sheet) -> pd.DataFrame:
    films = film_facts(sheet).assign(
        title=sheet.verbatim("title"),
        revenue=sheet.numbers("revenue").replace(0, float("nan")),
        original_language=sheet.text("original_language"),
        vote_average=_decimals(sheet, "vote_average"),
        vote_count=sheet.numbers("vote_count"),
    )
    sheet.require(films, "title")
    sheet.raise_faults()
    return films


def _decimals(sheet: Sheet, column: str) -> pd.Series:
    """Scores, unlike amounts, do have thousandths: a popularity of 12.345 is not 12345."""
    plain = pd.to_numeric(sheet.text(column).str.replace(",", "."), errors="coerce").astype(float)
    return plain.where(plain.between(0, 1e9)).fillna(sheet.numbers(column))


def _names(sheet: Sheet, column: str) -> pd.Series:
    cells = sheet.text(column)
    as_json = cells.str.startswith("[")
    names = values.parse_lists(cells.mask(as_json)).to_dict()
    for line, cell in cells[as_json].items():
        try:
            names[line] = "|".join(item["name"] for item in json.loads(cell)) or None
        except ValueError, KeyError, TypeError:
            sheet.fault(
                pd.Series(True, [line]), f"{column} is not TMDB's JSON. Write the names separated by |"
            )
    return pd.Series(names, dtype="str")
