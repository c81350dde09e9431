"""What was known of each past release before it opened."""

from functools import partial

import pandas as pd

from assets.metadata import Display
from assets.partitions import in_partitions
from assets.table_asset import table_asset
from marquee.catalog.merging import with_language
from marquee.features import cumulative
from marquee.features.build import past_features
from marquee.features.knowledge import Knowledge
from marquee.storage.store import Partition
from marquee.tables.catalog import RELEASES
from marquee.tables.features import FEATURES
from marquee.tables.models import CUMULATIVE_VIEWS

features_asset = partial(table_asset, group="features", layer="features")


@features_asset(
    FEATURES,
    note="A year draws on every market's earlier years.",
    display=Display(lambda rows: {"share with pageviews": rows["views_level"].notna().mean()}),
)
def features(
    partitions: list[Partition],
    markets: pd.DataFrame,
    market_units: pd.DataFrame,
    releases: pd.DataFrame,
    weekends: pd.DataFrame,
    released_films: pd.DataFrame,
    pageviews: pd.DataFrame,
    oscars: pd.DataFrame,
) -> pd.DataFrame:
    knowledge = Knowledge(markets, releases, weekends, released_films, pageviews, oscars, market_units)
    return FEATURES.conform(past_features(in_partitions(releases, FEATURES, partitions), knowledge))


@features_asset(CUMULATIVE_VIEWS, same_partition=[RELEASES])
def cumulative_views(
    partitions: list[Partition], releases: pd.DataFrame, markets: pd.DataFrame, pageviews: pd.DataFrame
) -> pd.DataFrame:
    opened = with_language(in_partitions(releases, CUMULATIVE_VIEWS, partitions), markets)
    return CUMULATIVE_VIEWS.conform(cumulative.cumulative_views(opened, pageviews))
