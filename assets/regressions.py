"""De Silva and Compton's per-day regressions, from their input to their study."""

from functools import partial
from typing import Any

import pandas as pd

from assets.metadata import Display
from assets.partitions import in_partitions
from assets.table_asset import table_asset
from marquee.sources.files.markets import with_language
from marquee.storage.store import Partition
from marquee.studies.pageviews import features as pageview_features
from marquee.studies.pageviews.experiment import fit_daily, pageviews_study
from marquee.studies.pageviews.tables import (
    CUMULATIVE_VIEWS,
    DAILY_REGRESSIONS,
    PAGEVIEWS_RESULTS,
    REGRESSION_ERRORS,
)
from marquee.tables.catalog import RELEASES

study_asset = partial(table_asset, layer="studies")


@study_asset(CUMULATIVE_VIEWS, group="features", same_partition=[RELEASES])
def cumulative_views(
    partitions: list[Partition], releases: pd.DataFrame, markets: pd.DataFrame, pageviews: pd.DataFrame
) -> pd.DataFrame:
    opened = with_language(in_partitions(releases, CUMULATIVE_VIEWS, partitions), markets)
    return CUMULATIVE_VIEWS.conform(pageview_features.cumulative_views(opened, pageviews))


def _fit(rows: pd.DataFrame) -> dict[str, Any]:
    """Named by market, as the UI draws one plot for each name."""
    fit = rows.iloc[0]
    return {f"{fit['market']} {name}": fit[name] for name in ("films", "r2", "loo_r2", "log_median_error")}


@study_asset(
    DAILY_REGRESSIONS,
    REGRESSION_ERRORS,
    group="regressions",
    display=Display(_fit, charts=True),
)
def daily_regressions(
    partitions: list[Partition], cumulative_views: pd.DataFrame
) -> tuple[pd.DataFrame, pd.DataFrame]:
    return fit_daily(cumulative_views, [(market, int(day)) for market, day in partitions])


@study_asset(PAGEVIEWS_RESULTS, group="studies")
def pageviews_results(
    wikipredict_films: pd.DataFrame, releases: pd.DataFrame, pageviews: pd.DataFrame
) -> pd.DataFrame:
    return pageviews_study(wikipredict_films, releases, pageviews)
