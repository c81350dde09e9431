"""The report: the page that the daily refresh leaves in the home."""

from collections.abc import Sequence

import dagster as dg
import pandas as pd

from assets.recipe import DAILY
from assets.request import Request
from assets.table_asset import table_asset
from marquee.forecasting.engine import INPUT_TABLES
from marquee.studies.competition.tables import COMPETITION_RESULTS, COMPETITION_TREE
from marquee.studies.grnn.tables import GRNN_CONVERGENCE, GRNN_RESULTS
from marquee.studies.pageviews.tables import DAILY_REGRESSIONS, PAGEVIEWS_RESULTS, REGRESSION_ERRORS
from marquee.studies.stacking.tables import (
    STACKING_CONFUSION,
    STACKING_CONTRIBUTIONS,
    STACKING_MODELS,
    STACKING_RESULTS,
)
from marquee.tables import catalog, forecasts, live, raw
from marquee.tables.report import REPORT, REPORT_FILE
from resources.folders import Folders

_SHOWN = (
    *INPUT_TABLES,
    catalog.UNMATCHED,
    catalog.PROBLEMS,
    live.SERVICE_STATUS,
    raw.INPUT_PROBLEMS,
    raw.PROFESSIONAL_FORECASTS,
    forecasts.FORECASTS,
    forecasts.SCORECARD,
    forecasts.WEEKEND_FORECASTS,
    forecasts.RUN_SCORECARD,
    forecasts.RUN_BACKTEST,
    forecasts.RUN_BACKTEST_SUMMARY,
    forecasts.BACKTEST,
    forecasts.BACKTEST_SUMMARY,
    DAILY_REGRESSIONS,
    REGRESSION_ERRORS,
    PAGEVIEWS_RESULTS,
    COMPETITION_TREE,
    COMPETITION_RESULTS,
    STACKING_MODELS,
    STACKING_CONFUSION,
    STACKING_CONTRIBUTIONS,
    STACKING_RESULTS,
    GRNN_CONVERGENCE,
    GRNN_RESULTS,
)


@table_asset(
    REPORT,
    group="outputs",
    layer="report",
    after=_SHOWN,
    tags=[DAILY],
    note="Materializing it first brings the other tables up to date.",
)
def report(
    context: dg.AssetExecutionContext, request: Request, folders: Folders, outdated_tables: Sequence[str]
) -> pd.DataFrame:
    from marquee.report.page import write_report  # Altair is slow to import, and most runs skip this asset

    path = folders.settings.home / REPORT_FILE
    films = write_report(folders.settings, request.today, path, outdated_tables)
    context.add_asset_metadata({"page": dg.MetadataValue.path(path), "films": films}, REPORT.name)
    return pd.DataFrame(
        {"as_of": [pd.Timestamp(request.today)], "films": films, "bytes": path.stat().st_size}
    )
