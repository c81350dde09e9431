"""The titles to look for in a dump, and the article that each counts toward."""

from datetime import date

import numpy as np
import pandas as pd

from marquee.sources.dumps.lines import Title
from marquee.storage.store import Store
from marquee.tables.catalog import ARTICLES
from marquee.tables.live import FORMER_TITLES

NEAR_YEARS = 2
_TITLE = ["language", "title"]


def target_titles_of(articles: pd.DataFrame, former_titles: pd.DataFrame) -> pd.DataFrame:
    """Rows of language, title, article and year, sorted by the first two. No title counts twice."""
    films = articles[["language", "article", "year"]].drop_duplicates(["language", "article"])
    former = (
        former_titles[["language", "article", "former_title"]]
        .drop_duplicates()
        .merge(films, on=["language", "article"], validate="many_to_one")
        .rename(columns={"former_title": "title"})
    )
    # A title that two films once bore goes to neither; one that a film bears now goes to that film.
    former = former.drop_duplicates(_TITLE, keep=False)
    titles = pd.concat([films.assign(title=films["article"]), former]).drop_duplicates(_TITLE)
    return titles.sort_values(_TITLE, ignore_index=True)


def stored_target_titles(store: Store) -> pd.DataFrame:
    return target_titles_of(store.read(ARTICLES), store.read(FORMER_TITLES))


def near_release(years: np.ndarray, day: date) -> np.ndarray:
    """The films whose views on that day could bear on a forecast. An unknown year could."""
    return ~(np.abs(years - day.year) > NEAR_YEARS)


def titles_of(targets: pd.DataFrame) -> tuple[Title, ...]:
    return tuple(zip(targets["language"].tolist(), targets["title"].tolist(), strict=True))
