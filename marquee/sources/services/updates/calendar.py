"""The calendar of announced releases, from Wikidata and, with a token, TMDB."""

from collections.abc import Callable
from datetime import date, timedelta
from typing import Any

import pandas as pd

from marquee.sources.services import tmdb, wikidata_item
from marquee.sources.services.clients import Services
from marquee.sources.services.gateway import Gateway, ServiceError
from marquee.sources.services.replies import ALWAYS_ASK
from marquee.sources.services.updates.scope import LOOK_BACK
from marquee.sources.titles import title_keys
from marquee.tables.live import LIVE_CALENDAR

HORIZON = timedelta(days=180)
Listing = Callable[[Services, pd.DataFrame, date, date], list[dict[str, Any]]]


def update_calendar(services: Services, markets: pd.DataFrame, stored: pd.DataFrame) -> pd.DataFrame:
    """A whole answer replaces that service's rows, which moves dates and drops cancelled films.

    After any failure the service's stored rows stay as they are.
    """
    first, last = services.day - LOOK_BACK, services.day + HORIZON

    def listed_by(source: str, gateway: Gateway, listing: Listing) -> pd.DataFrame:
        kept = stored[(stored["source"] == source) & (stored["release_date"] >= pd.Timestamp(first))]
        try:
            rows = LIVE_CALENDAR.pad(
                pd.DataFrame(listing(services, markets, first, last)).assign(source=source)
            )
        except ServiceError:
            return kept
        if gateway.problem:
            return kept
        rows = rows[rows["release_date"].between(pd.Timestamp(first), pd.Timestamp(last))].dropna(
            subset="title"
        )
        # A refresh for an earlier day does not see as far as the last one did.
        unseen = kept[kept["release_date"] > pd.Timestamp(last)]
        return pd.concat([rows, unseen]).drop_duplicates(["market", "film_id"])

    rows = listed_by(wikidata_item.SOURCE, services.wikidata.gateway, _from_wikidata)
    if services.has_tmdb:
        rows = _preferring(listed_by(tmdb.SOURCE, services.tmdb.gateway, _from_tmdb), rows)
    return rows.sort_values(["release_date", "market", "film_id"])


def markets_in_use(markets: pd.DataFrame, openings: pd.DataFrame) -> pd.DataFrame:
    """The markets that have openings to learn from; before there are any, the first."""
    used = markets[markets["market"].isin(openings["market"])]
    return markets.head(1) if used.empty else used


def _from_wikidata(
    services: Services, markets: pd.DataFrame, first: date, last: date
) -> list[dict[str, Any]]:
    markets = markets.dropna(subset="wikidata_place")
    ids = services.wikidata.dated_films(markets["wikidata_place"], first, last)
    return [
        {
            "market": market.market,
            "title": item.title(market.language),
            "release_date": item.opens(market.wikidata_place),
            "article": item.article(market.language),
            "imdb_id": item.imdb_id,
            "film_id": item.film_id,
        }
        for item in services.wikidata.items(ids, ALWAYS_ASK).values()
        if not item.only_streams
        for market in markets.itertuples()
    ]


def _from_tmdb(services: Services, markets: pd.DataFrame, first: date, last: date) -> list[dict[str, Any]]:
    return [
        {
            "market": market.market,
            "title": details["title"],
            "release_date": tmdb.opens(details, market.country),
            "imdb_id": details.get("imdb_id") or None,
            "film_id": f"{tmdb.SOURCE}:{film}",
        }
        for market in markets.itertuples()
        for film, details in services.tmdb.details(
            services.tmdb.dated_films(market.country, first, last), services.day
        ).items()
    ]


def _preferring(preferred: pd.DataFrame, others: pd.DataFrame) -> pd.DataFrame:
    """One row for a film that both list, by IMDb id or else by title; it keeps the other's article."""
    for identity in (lambda rows: rows["imdb_id"], lambda rows: title_keys(rows["title"])):
        ours, theirs = (rows["market"] + " " + identity(rows) for rows in (preferred, others))
        articles = dict(zip(theirs.dropna(), others.loc[theirs.notna(), "article"], strict=True))
        preferred = preferred.assign(article=preferred["article"].fillna(ours.map(articles).astype("str")))
        others = others[~theirs.isin(ours.dropna())]
    return LIVE_CALENDAR.concat([preferred, others])
