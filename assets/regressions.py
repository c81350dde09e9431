"""De Silva and Compton's per-day regressions, and their study."""

from typing import Any

import pandas as pd

from assets.metadata import Display
from assets.table_asset import table_asset
from marquee.evaluation.regressions import fit_daily, pageviews_study
from marquee.storage.store import Partition
from marquee.tables import models


def _fit(rows: pd.DataFrame) -> dict[str, Any]:
    """Named by market, as the UI draws one plot for each name."""
    fit = rows.iloc[0]
    return {f"{fit['market']} {name}": fit[name] for name in ("films", "r2", "loo_r2", "log_median_error")}


@table_asset(
    models.DAILY_REGRESSIONS,
    models.REGRESSION_ERRORS,
    group="regressions",
    layer="evaluation",
    display=Display(_fit, charts=True),
)
def daily_regressions(
    partitions: list[Partition], cumulative_views: pd.DataFrame
) -> tuple[pd.DataFrame, pd.DataFrame]:
    return fit_daily(cumulative_views, [(market, int(day)) for market, day in partitions])


@table_asset(models.PAGEVIEWS_RESULTS, group="studies", layer="evaluation")
def pageviews_results(
    wikipredict_films: pd.DataFrame, releases: pd.DataFrame, pageviews: pd.DataFrame
) -> pd.DataFrame:
    return pageviews_study(wikipredict_films, releases, pageviews)
