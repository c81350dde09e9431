"""The backtests of openings and of runs, and their errors beside baselines and professionals."""

from functools import partial

import pandas as pd

from assets.code_versions import layer_version
from assets.metadata import Display
from assets.table_asset import table_asset
from marquee.catalog.benchmarks import match_professionals
from marquee.evaluation.backtest import backtest as walk_forward
from marquee.evaluation.baselines import with_daily_regression
from marquee.evaluation.run_backtest import backtest_runs, with_previews
from marquee.evaluation.run_summary import blended_with_professionals, summarize_runs
from marquee.evaluation.summary import summarize
from marquee.features.runs.examples import PAST_RUNS_TABLES, PastRuns
from marquee.forecasting.signal_training import read_examples
from marquee.studies.pageviews.tables import CUMULATIVE_VIEWS
from marquee.tables.forecasts import BACKTEST, BACKTEST_SUMMARY, RUN_BACKTEST, RUN_BACKTEST_SUMMARY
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


@backtest_asset(RUN_BACKTEST, RUN_BACKTEST_SUMMARY, after=PAST_RUNS_TABLES)
def run_backtest(
    folders: Folders,
    run_forecaster: pd.DataFrame,
    signal_models: pd.DataFrame,
    professional_forecasts: pd.DataFrame,
) -> tuple[pd.DataFrame, ...]:
    store = folders.store
    past, examples = PastRuns.read(store), read_examples(store)
    rows = backtest_runs(past, run_forecaster, store.read_if_whole(RUN_BACKTEST), layer_version("evaluation"))
    rows = with_previews(rows, examples, signal_models, past)
    professional = match_professionals(professional_forecasts, past.history.releases)
    blends = blended_with_professionals(examples, signal_models)
    return rows, summarize_runs(rows, past.history.markets, professional, blends)
