"""The backtest, and its errors beside baselines and professionals."""

from functools import partial

import pandas as pd

from assets.metadata import Display
from assets.table_asset import table_asset
from marquee.evaluation.backtest import backtest as walk_forward
from marquee.evaluation.baselines import with_daily_regression
from marquee.evaluation.summary import summarize
from marquee.studies.pageviews.tables import CUMULATIVE_VIEWS
from marquee.tables.forecasts import BACKTEST, BACKTEST_SUMMARY
from resources.folders import Folders

backtest_asset = partial(table_asset, group="models", layer="evaluation")


@backtest_asset(BACKTEST, after=[CUMULATIVE_VIEWS], display=Display(charts=True))
def backtest(folders: Folders, features: pd.DataFrame, forecaster: pd.DataFrame) -> pd.DataFrame:
    return with_daily_regression(walk_forward(forecaster, features), folders.store)


def _latest_errors(summary: pd.DataFrame) -> dict[str, float]:
    rows = summary.query(
        "model == 'marquee' and sample == 'all' and size == 'wide' and days_ahead == 1 and theaters_known"
    )
    latest = rows.drop_duplicates("market", keep="last").set_index("market")
    return {
        f"{market} {name}": value
        for name in ("median_error", "coverage")
        for market, value in latest[name].items()
    }


@backtest_asset(BACKTEST_SUMMARY, display=Display(_latest_errors))
def backtest_summary(
    backtest: pd.DataFrame, releases: pd.DataFrame, professional_forecasts: pd.DataFrame
) -> pd.DataFrame:
    return summarize(backtest, releases, professional_forecasts)
