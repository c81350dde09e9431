"""The forecaster's trained vintages."""

import pandas as pd

from assets.code_versions import training_version
from assets.metadata import Display
from assets.table_asset import table_asset
from marquee.forecasting import training, vintages
from marquee.tables.forecasts import FORECASTER
from resources.folders import Folders


@table_asset(
    FORECASTER,
    group="models",
    layer="forecasting",
    display=Display(lambda rows: {"markets": rows["market"].nunique()}),
)
def forecaster(folders: Folders, features: pd.DataFrame) -> pd.DataFrame:
    return training.train_forecaster(
        features, folders.store.read_if_whole(FORECASTER), training_version(training, vintages)
    )
