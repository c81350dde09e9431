"""What was known of each past release before it opened."""

import pandas as pd

from assets.metadata import Display
from assets.partitions import in_partitions
from assets.table_asset import table_asset
from marquee.features.build import past_features
from marquee.features.history import History, read_grosses
from marquee.features.table import FEATURES
from marquee.storage.store import Partition
from marquee.tables.catalog import GROSSES
from resources.folders import Folders


@table_asset(
    FEATURES,
    group="features",
    layer="features",
    after=[GROSSES],
    note="A year draws on every market's earlier years.",
    display=Display(lambda rows: {"share with pageviews": rows["views_level"].notna().mean()}),
)
def features(
    partitions: list[Partition],
    folders: Folders,
    markets: pd.DataFrame,
    market_units: pd.DataFrame,
    releases: pd.DataFrame,
    released_films: pd.DataFrame,
    pageviews: pd.DataFrame,
    oscars: pd.DataFrame,
) -> pd.DataFrame:
    grosses = read_grosses(folders.store)
    history = History(markets, market_units, releases, grosses, released_films, pageviews, oscars)
    return past_features(in_partitions(releases, FEATURES, partitions), history)
