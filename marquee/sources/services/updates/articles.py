"""Finding each release's article under its current name: in the lists first, then by searching."""

from collections.abc import Callable
from datetime import timedelta

import pandas as pd

from marquee.sources.services import dbpedia, wikidata_item
from marquee.sources.services.clients import Services
from marquee.sources.services.updates.scope import Scope
from marquee.sources.services.wikidata_item import Item
from marquee.sources.services.wikipedia import Page
from marquee.sources.titles import title_keys
from marquee.tables.live import LIVE_ARTICLES

Match = Callable[[pd.DataFrame, pd.DataFrame], pd.DataFrame]
"""Gives `article, match, candidates` for releases among articles. The catalog has one."""

_SEARCH_AGAIN_AFTER = timedelta(days=3)


def update_articles(
    services: Services,
    scope: Scope,
    releases: pd.DataFrame,
    listed: pd.DataFrame,
    stored: pd.DataFrame,
    match: Match,
) -> tuple[pd.DataFrame, list[Item]]:
    """The live articles with the releases' own added, and the Wikidata items of those."""
    frames, items = [stored[~stored["language"].isin(releases["language"])]], []
    for language, in_language in releases.groupby("language", sort=False):
        own = stored[stored["language"] == language]
        if scope.years:
            own = _with_year_lists(services, language, in_language["year"], own)
        found, films = _identify(
            services, scope, language, in_language, listed[listed["language"] == language], own, match
        )
        frames.append(found)
        items += films
    return LIVE_ARTICLES.concat(frames).sort_values(["language", "article"]), items


def first_matches(
    releases: pd.DataFrame, listed: pd.DataFrame, own: pd.DataFrame, match: Match
) -> pd.DataFrame:
    """`article, candidates, sure` from what is at hand. A title that is not sure is searched for."""
    matched = match(releases, _union(listed, own))
    sure = releases["article"].notna() | matched["match"].isin(["exact", "id"])
    return matched.assign(article=releases["article"].fillna(matched["article"]), sure=sure)


def unlisted_years(years: pd.Series, own: pd.DataFrame) -> list[int]:
    """Categories go by first showing or production, which is often the year before a release."""
    listed = set(own.loc[own["source"] == dbpedia.SOURCE, "year"])
    return sorted({int(year) - back for year in years.unique() for back in (0, 1)} - listed)


def _with_year_lists(services: Services, language: str, years: pd.Series, own: pd.DataFrame) -> pd.DataFrame:
    return _union(own, *(services.dbpedia.films(language, year) for year in unlisted_years(years, own)))


def _identify(
    services: Services,
    scope: Scope,
    language: str,
    releases: pd.DataFrame,
    listed: pd.DataFrame,
    own: pd.DataFrame,
    match: Match,
) -> tuple[pd.DataFrame, list[Item]]:
    first = first_matches(releases, listed, own, match)
    searched_since = scope.since if scope.years else scope.day - _SEARCH_AGAIN_AFTER
    hits = services.wikipedia.search(language, releases.loc[~first["sure"], "title"], searched_since)
    names = [
        *first["article"].dropna(),
        *first["candidates"].dropna().str.split("|").explode(),
        *(name for found in hits.values() for name in found),
    ]
    pages = services.wikipedia.pages(language, names, scope.since)
    items = services.wikidata.items([page.item for page in pages.values() if page.item], scope.since)
    spelling = _spellings(pages, set(listed["article"]))
    films = {
        spelling[page.article]: items[page.item]
        for page in pages.values()
        if page.item in items and items[page.item].is_film
    }

    # A hit counts only if Wikidata calls it a film, of about that year, and by that title in some language.
    described = _described(language, films)
    if not scope.years:
        described["year"] = described["year"].fillna(scope.day.year)  # a coming film may have no date yet
    second = match(releases, described)
    current = first["article"].map(spelling).astype("str").fillna(first["article"])
    chosen = current.where(first["sure"], second["article"].fillna(current))

    by_title = pd.DataFrame({"language": language, "article": chosen, "known_as": releases["title"]})
    newly_linked = (chosen != first["article"]) | (~first["sure"] & second["match"].isin(["exact", "id"]))
    by_title = by_title[chosen.notna() & newly_linked & (title_keys(chosen) != title_keys(releases["title"]))]

    found = described[described["article"].isin(chosen)].assign(known_as=None)
    own = own.assign(article=own["article"].map(spelling).astype("str").fillna(own["article"]))
    # A move that left no redirect shows only in the IMDb id.
    own = own[own["article"].isin(found["article"]) | ~own["imdb_id"].isin(found["imdb_id"].dropna())]
    merged = _union(found, own, by_title.assign(source="wikipedia"))
    return merged, [films[article] for article in found["article"]]


def _union(*lists: pd.DataFrame) -> pd.DataFrame:
    """One row a name. The first list wins, and `known_as` is gathered from all."""
    rows, key = LIVE_ARTICLES.concat(lists), ["language", "article"]
    titles = rows.dropna(subset="known_as").groupby(key)["known_as"]
    known_as = titles.agg(lambda each: "|".join(sorted(set("|".join(each).split("|")))))
    return LIVE_ARTICLES.conform(rows.groupby(key).first().assign(known_as=known_as).reset_index())


def _spellings(pages: dict[str, Page], listed: set[str]) -> dict[str, str]:
    """One name for all of a page's: today's, unless the user's list has only an earlier one."""
    spelling: dict[str, str] = {}
    for asked, page in pages.items():
        names = [page.article, *page.redirects, asked]
        spelling |= dict.fromkeys(names, next((name for name in names if name in listed), page.article))
    return spelling


def _described(language: str, films: dict[str, Item]) -> pd.DataFrame:
    rows = [
        {
            "article": article,
            "year": item.year,
            "imdb_id": item.imdb_id,
            "known_as": "|".join(item.titles) or None,
        }
        for article, item in films.items()
    ]
    return LIVE_ARTICLES.pad(pd.DataFrame(rows).assign(language=language, source=wikidata_item.SOURCE))
