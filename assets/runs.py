"""The forecasters of whole runs and of signals."""

import logging
from functools import partial

import pandas as pd

from assets.code_versions import training_version
from assets.metadata import Display
from assets.table_asset import table_asset
from marquee.features.runs.examples import PAST_RUNS_TABLES, PastRuns
from marquee.features.table import FEATURES
from marquee.forecasting import run_training
from marquee.forecasting.signal_training import read_examples, train_signal_models, unused_signals
from marquee.tables.catalog import RELEASES
from marquee.tables.forecasts import (
    BACKTEST,
    RUN_FORECASTER,
    SIGNAL_MODELS,
)
from marquee.tables.raw import PROFESSIONAL_FORECASTS
from resources.folders import Folders

run_asset = partial(table_asset, group="models", layer="forecasting")
log = logging.getLogger("marquee")


@run_asset(
    RUN_FORECASTER,
    after=PAST_RUNS_TABLES,
    display=Display(lambda rows: {"markets": rows["market"].nunique()}),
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
