"""What the figures rest on: coverage, titles without an article, rows set aside, and sources."""

from dataclasses import dataclass
from datetime import date

import pandas as pd

from marquee.report.charts.data import coverage_by_year
from marquee.report.charts.figure import Figure, Row
from marquee.sources.files.markets import with_language
from marquee.sources.services.downloads import Download, public_downloads
from marquee.storage.store import Store
from marquee.tables import catalog

_MOST_UNMATCHED = 10
_MOST_REJECTED = 100
_COUNTS = ["releases", "opening", "article", "views"]


@dataclass(frozen=True)
class DataNotes:
    by_year: Figure
    by_market: list[Row]
    unmatched: list[Row]
    """Each market's largest."""
    rejected: list[Row]
    """The first few."""
    problems: dict[str, int]
    """How many there are of each kind."""
    sources: list[Row]
    credits: list[Download]


def data_notes(store: Store, releases: pd.DataFrame, markets: pd.DataFrame, day: date) -> DataNotes:
    """`releases` are those known by the day."""
    views = store.read(catalog.PAGEVIEWS, ["language", "article", "date", "source"])
    views = views[views["date"] <= pd.Timestamp(day)]
    flags = _coverage(releases, views, markets)
    by_year = flags.groupby(["market", "year"], as_index=False)[_COUNTS].sum()
    by_market = flags.groupby("market").agg(
        first_year=("year", "min"), last_year=("year", "max"), **{name: (name, "sum") for name in _COUNTS}
    )
    key = ["market", "title", "year"]
    unmatched = store.read(catalog.UNMATCHED).merge(releases[key].drop_duplicates(), validate="many_to_one")
    problems = store.read(catalog.PROBLEMS)
    return DataNotes(
        Figure.of(coverage_by_year, by_year, height=28 * len(by_market)),
        by_market.reset_index().to_dict("records"),
        unmatched.groupby("market").head(_MOST_UNMATCHED).to_dict("records"),
        problems[problems["kind"] == "rejected"].head(_MOST_REJECTED).to_dict("records"),
        problems["kind"].value_counts().to_dict(),
        _sources(store, releases, views),
        public_downloads(),
    )


def _coverage(releases: pd.DataFrame, views: pd.DataFrame, markets: pd.DataFrame) -> pd.DataFrame:
    key = ["language", "article"]
    counted = views[key].drop_duplicates().assign(counted=True)
    rows = with_language(releases, markets).merge(counted, how="left", on=key, validate="many_to_one")
    return rows[["market", "year"]].assign(
        releases=1,
        opening=rows["opening_gross"].notna(),
        article=rows["article"].notna(),
        views=rows["counted"].notna(),
    )


def _sources(store: Store, releases: pd.DataFrame, views: pd.DataFrame) -> list[Row]:
    """The files and services in use. Those of one folder count as one if it holds many."""
    used = {
        "releases": releases["gross_source"].fillna(releases["date_source"]),
        "pageview counts": views["source"],
        "film records": store.read(catalog.FILMS, ["source"])["source"],
        "articles": store.read(catalog.ARTICLES, ["source"])["source"],
        "announced releases": store.read(catalog.CALENDAR, ["source"])["source"],
    }
    found = []
    for gives, sources in used.items():
        counts = sources.value_counts().sort_index()
        names = counts.index.to_series()
        folders = names.str.replace(r"[^/]+$", "", regex=True)
        crowded = (folders != "") & (folders.groupby(folders).transform("size") > 5)
        for source, count in counts.groupby(folders.where(crowded, names)).sum().items():
            found.append({"source": source, "gives": gives, "count": count})
    return found
