"""Sources merged and matched."""

import logging
from functools import partial

import pandas as pd

from assets.metadata import Display
from assets.partitions import in_partitions
from assets.raw import READ_FROM_FILES
from assets.recipe import SAME_YEAR
from assets.table_asset import table_asset
from marquee.catalog import identity, matching, merging
from marquee.catalog.coverage import chart_ends
from marquee.catalog.lineage import with_lineage
from marquee.catalog.openings import merge_charts
from marquee.catalog.signals import match_signals
from marquee.sources.files.overview import gather_files, new_files_in_words
from marquee.sources.files.pageviews import pack_articles
from marquee.storage.store import Partition
from marquee.tables import catalog
from marquee.tables.raw import FILES
from resources.folders import Folders

catalog_asset = partial(table_asset, group="catalog", layer="catalog")
_MOST_NAMED = 10
log = logging.getLogger("marquee")


def _match_rates(rows: pd.DataFrame) -> dict[str, float]:
    return {
        "share with an article": rows["article"].notna().mean(),
        "share with a film": rows["film_id"].notna().mean(),
    }


@catalog_asset(
    catalog.OPENINGS,
    catalog.RUNS,
    catalog.GROSSES,
    catalog.PROBLEMS,
    catalog.MARKET_UNITS,
    catalog.CHART_YIELDS,
    catalog.CHART_ENDS,
    catalog.OTHER_RUNS,
    display=Display(lambda rows: {"share estimated": rows["estimated"].mean()}),
)
def openings(
    chart_rows: pd.DataFrame,
    archive_rows: pd.DataFrame,
    feed_rows: pd.DataFrame,
    rejected_rows: pd.DataFrame,
    markets: pd.DataFrame,
) -> tuple[pd.DataFrame, ...]:
    rows = pd.concat([chart_rows, *filter(len, [archive_rows, feed_rows])], ignore_index=True)
    merged, runs, grosses, problems, yields, others = merge_charts(rows, markets)
    problems, units = pd.concat([rejected_rows, problems]), merging.usual_units(merged)
    return merged, runs, grosses, problems, units, yields, chart_ends(grosses, markets), others


@catalog_asset(
    FILES, after=READ_FROM_FILES, display=Display(lambda rows: {"with warnings": rows["warnings"].count()})
)
def files(folders: Folders, input_problems: pd.DataFrame, chart_yields: pd.DataFrame) -> pd.DataFrame:
    stamps = [stamp for table in READ_FROM_FILES for stamp in folders.store.stamps(table).values()]
    rows = gather_files([file for stamp in stamps for file in stamp.files], input_problems, chart_yields)
    for line in new_files_in_words(rows, folders.store.read_if_whole(FILES)):
        log.info("%s", line)
    return rows


@catalog_asset(catalog.ARTICLES)
def articles(
    listed_articles: pd.DataFrame,
    live_articles: pd.DataFrame,
    pageview_files: pd.DataFrame,
    wikipredict_films: pd.DataFrame,
) -> pd.DataFrame:
    listed = pd.concat([listed_articles, pack_articles(wikipredict_films)])
    return merging.merge_articles(listed, live_articles, pageview_files)


@catalog_asset(
    catalog.FILMS,
    display=Display(lambda rows: {"share with a budget": rows["budget"].notna().mean()}),
)
def films(
    tmdb_films: pd.DataFrame, archive_films: pd.DataFrame, live_films: pd.DataFrame, budget_list: pd.DataFrame
) -> pd.DataFrame:
    return with_lineage(merging.merge_films(tmdb_films, archive_films, live_films), budget_list)


@catalog_asset(catalog.MATCHES, catalog.UNMATCHED, catalog.RELEASED_FILMS, display=Display(_match_rates))
def matches(
    openings: pd.DataFrame,
    markets: pd.DataFrame,
    articles: pd.DataFrame,
    films: pd.DataFrame,
    overrides: pd.DataFrame,
) -> tuple[pd.DataFrame, ...]:
    matched = matching.match_releases(openings, markets, articles, films, overrides)
    return (
        catalog.MATCHES.conform(matched),
        matching.list_unmatched(matched),
        merging.released_films(matched, films),
    )


@catalog_asset(catalog.CALENDAR, display=Display(_match_rates))
def calendar(
    listed_calendar: pd.DataFrame,
    live_calendar: pd.DataFrame,
    markets: pd.DataFrame,
    articles: pd.DataFrame,
    films: pd.DataFrame,
    overrides: pd.DataFrame,
    openings: pd.DataFrame,
    matches: pd.DataFrame,
) -> pd.DataFrame:
    opened = identity.as_opened(merging.with_matches(openings, matches))
    listed, live = (
        identity.without_earlier_namesakes(
            matching.match_releases(rows, markets, articles, films, overrides), opened, films
        )
        for rows in (listed_calendar, live_calendar)
    )
    for note in identity.already_open(listed.assign(opened_on=identity.opening_dates(listed, opened))):
        log.warning("%s", note)
    return merging.merge_calendars(listed, live)


@catalog_asset(catalog.PAGEVIEWS, display=Display(lambda rows: {"articles": rows["article"].nunique()}))
def pageviews(
    former_titles: pd.DataFrame,
    pageview_files: pd.DataFrame,
    dump_pageviews: pd.DataFrame,
    live_pageviews: pd.DataFrame,
) -> pd.DataFrame:
    return merging.merge_pageviews(former_titles, pageview_files, dump_pageviews, live_pageviews)


@catalog_asset(
    catalog.SIGNALS, display=Display(lambda rows: {"share matched": rows["release_id"].notna().mean()})
)
def signals(
    listed_signals: pd.DataFrame,
    openings: pd.DataFrame,
    matches: pd.DataFrame,
    films: pd.DataFrame,
    calendar: pd.DataFrame,
) -> pd.DataFrame:
    rows = match_signals(listed_signals, merging.with_matches(openings, matches), films)
    unmatched = rows[rows["release_id"].isna()]
    is_due = identity.same_releases(
        unmatched.assign(release_date=unmatched["release_date"].fillna(unmatched["known_on"])), calendar
    )
    if len(titles := unmatched.drop(is_due.index)["title"].unique()):
        log.warning(
            "%d titles in signals/ match no film that has opened or is on the calendar: %s. "
            "Give their release_date or imdb_id, or list them there.",
            len(titles),
            ", ".join(titles[-_MOST_NAMED:]),
        )
    return rows


@catalog_asset(catalog.RELEASES, group="releases", tags=[SAME_YEAR], display=Display(_match_rates))
def releases(partitions: list[Partition], openings: pd.DataFrame, matches: pd.DataFrame) -> pd.DataFrame:
    return merging.with_matches(in_partitions(openings, catalog.RELEASES, partitions), matches)


@catalog_asset(catalog.WEEKENDS, group="releases", tags=[SAME_YEAR])
def weekends(partitions: list[Partition], runs: pd.DataFrame) -> pd.DataFrame:
    return in_partitions(runs, catalog.WEEKENDS, partitions)
