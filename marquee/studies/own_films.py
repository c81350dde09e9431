"""What the studies' commands share: reading a user's own films, and finding the trained models.

The home keeps a study's model as its settings and its training table, never as a pickle, so no upgrade of a library
can break it. Each call fits it again, on the test years too, which takes a few seconds.
"""

import logging
from collections.abc import Iterable, Sequence
from pathlib import Path

import pandas as pd

from marquee.errors import InputError, MarqueeError
from marquee.features.genres import GENRES, genre_names
from marquee.sources.files.trade_columns import trade_columns
from marquee.sources.formats import tabular
from marquee.sources.formats.sheet import Sheet
from marquee.storage.store import Store
from marquee.tables.columns import FIRST_YEAR, LAST_YEAR
from marquee.tables.schema import Table

MAX_FILMS = 50_000

log = logging.getLogger("marquee")
ALIASES = {
    "budget": ["production_budget"],
    "runtime": ["running_time", "minutes", "duration"],
    "popularity": [],
    "homepage": ["website", "has_homepage"],
    "companies": ["production_companies", "company", "studio", "studios"],
    "countries": ["production_countries", "country"],
    "title": ["film", "movie", "name", "片名"],
    "release_date": ["release", "date", "opens", "上映日期"],
    "year": ["release_year", "年份"],
    "market": [],
    "scenario": ["option", "variant", "label"],
    "theaters": ["theatres", "screens", "cinemas", "opening_theaters"],
    "gross": ["opening_gross", "weekend_gross"],
    "rating": ["mpaa", "mpaa_rating"],
    "distributor": [],
    "reviews": ["review"],
    "director": ["directors", "导演"],
    "cast": ["actors", "stars", "starring", "主演", "演员"],
    "genres": ["genre", "类型"],
    "followers": [],
    "awards": [],
    "release_areas": ["release_area", "areas"],
    "parent_film": ["parent", "sequel_to"],
    "scale": [],
    "franchise": ["series"],
    "based_on": [],
    "kind": [],
    "oscar_actors": [],
    "oscar_directors": [],
    "top_actors": [],
}


def film_sheets(path: Path, code_pages: Sequence[str], *required: str) -> list[Sheet]:
    contents = tabular.read_sheets(path, trade_columns(ALIASES, ["title", *required]), code_pages=code_pages)
    sheets = contents.sheets
    for note in contents.unread:
        log.warning("%s: %s", path, note)
    if sum(len(sheet.cells) for sheet in sheets) > MAX_FILMS:
        raise InputError(str(path), f"it has more than {MAX_FILMS:,} films, the limit. Split it.")
    return sheets


def release_dates(sheet: Sheet) -> pd.Series:
    dates = sheet.dates("release_date")
    outside = dates.notna() & ~dates.dt.year.between(FIRST_YEAR, LAST_YEAR)
    sheet.fault(outside, f"the release date is not from {FIRST_YEAR} to {LAST_YEAR}")
    return dates


def checked(sheet: Sheet, films: pd.DataFrame, *required: str) -> pd.DataFrame:
    sheet.require(films, "title", *required)
    sheet.raise_faults()
    return films


def joined(frames: list[pd.DataFrame], path: Path) -> pd.DataFrame:
    if not sum(map(len, frames)):
        raise InputError(str(path), "it lists no films. Add a row for each under the header.")
    return pd.concat(frames, ignore_index=True)


def trained_models(store: Store, table: Table) -> pd.DataFrame:
    store.require(table)
    models = store.read(table)
    if models.empty:
        raise MarqueeError(f"The model has not been trained. {table.when_empty} Then run `marquee run`.")
    return models


def mention_unknown_genres(asked: pd.DataFrame, films: pd.DataFrame) -> None:
    given, known = (set(genre_names(each["genres"]).str.split("|").explode()) for each in (asked, films))
    mention("The model knows nothing of the genre", given - (known & set(GENRES)))


def mention(problem: str, names: Iterable[str]) -> None:
    if listed := sorted(name for name in names if name):
        more = f" and {len(listed) - 10} more" if len(listed) > 10 else ""
        log.warning("%s %s%s.", problem, ", ".join(map(repr, listed[:10])), more)
