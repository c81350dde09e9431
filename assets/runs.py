"""The forecasters of whole runs and of signals, and their backtest."""

import logging
from functools import partial

import pandas as pd

from assets.code_versions import layer_version, training_version
from assets.metadata import Display
from assets.table_asset import table_asset
from marquee.catalog.benchmarks import match_professionals
from marquee.evaluation.run_backtest import backtest_runs, with_previews
from marquee.evaluation.run_summary import blended_with_professionals, summarize_runs
from marquee.features.history import HISTORY_TABLES
from marquee.features.runs.examples import PastRuns
from marquee.features.table import FEATURES
from marquee.forecasting import run_training
from marquee.forecasting.signal_training import read_examples, train_signal_models, unused_signals
from marquee.tables.catalog import RELEASES, SIGNALS
from marquee.tables.forecasts import (
    BACKTEST,
    RUN_BACKTEST,
    RUN_BACKTEST_SUMMARY,
    RUN_FORECASTER,
    SIGNAL_MODELS,
)
from marquee.tables.raw import PROFESSIONAL_FORECASTS
from resources.folders import Folders

run_asset = partial(table_asset, group="models", layer="forecasting")
_PAST_RUNS = (*HISTORY_TABLES, FEATURES, BACKTEST, SIGNALS)
log = logging.getLogger("marquee")


@run_asset(
    RUN_FORECASTER, after=_PAST_RUNS, display=Display(lambda rows: {"markets": rows["market"].nunique()})
)
def run_forecaster(folders: Folders) -> pd.DataFrame:
    stored = folders.store.read_if_whole(RUN_FORECASTER)
    return run_training.train_run_forecaster(
        PastRuns.read(folders.store), stored, training_version(run_training)
    )


@run_asset(
    SIGNAL_MODELS,
    after=(FEATURES, BACKTEST, PROFESSIONAL_FORECASTS, RELEASES),
    display=Display(lambda rows: {"signals": rows["signal"].nunique()}),
)
def signal_models(folders: Folders, signals: pd.DataFrame) -> pd.DataFrame:
    models = train_signal_models(signals, read_examples(folders.store))
    for note in unused_signals(models):
        log.warning("%s", note)
    return models


@run_asset(RUN_BACKTEST, RUN_BACKTEST_SUMMARY, layer="evaluation", after=_PAST_RUNS)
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
