"""Film records from Wikidata and, with a token, TMDB."""

import pandas as pd

from marquee.sources.files.tmdb import film_record
from marquee.sources.services import wikidata_item
from marquee.sources.services.clients import Services
from marquee.sources.services.updates.scope import Scope
from marquee.sources.services.wikidata_item import Item
from marquee.tables.live import LIVE_FILMS


def update_films(
    services: Services, scope: Scope, items: list[Item], calendar: pd.DataFrame, stored: pd.DataFrame
) -> pd.DataFrame:
    """TMDB's rows come first, since it knows the billing order. They last only as long as its replies may."""
    announced = calendar.loc[calendar["source"] == wikidata_item.SOURCE, "film_id"].str.partition(":")
    items = [*items, *services.wikidata.items(announced.get(2, []), scope.since).values()]
    services.tmdb.details([item.tmdb_id for item in items if item.tmdb_id], scope.since)

    from_tmdb = pd.DataFrame([film_record(reply) for reply in services.tmdb.cached_replies()])
    from_wikidata = pd.DataFrame([item.film_record() for item in items])
    rows = LIVE_FILMS.concat([from_tmdb, from_wikidata, stored[stored["source"] == wikidata_item.SOURCE]])
    return rows.dropna(subset="title").drop_duplicates("film_id").sort_values("film_id")
