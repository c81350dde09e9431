"""The one backtest: any model, walked forward in time, as one long table."""

from collections.abc import Callable, Collection

import pandas as pd
from sklearn.base import BaseEstimator

from marquee.evaluation.baselines import theaters_only
from marquee.features.missing_inputs import wide_or_assumed, with_and_without_counts
from marquee.features.table import FEATURES
from marquee.forecasting.training import train
from marquee.forecasting.vintages import STORED_HORIZONS, choose_vintages, plan_vintages
from marquee.models.any_regressor import WithRanges
from marquee.models.forecaster import Forecaster
from marquee.models.inputs import as_features, differing_by_horizon
from marquee.models.quantiles import as_share
from marquee.models.ranged import RangedEstimator
from marquee.models.rivals import SIZED_DAYS_AHEAD
from marquee.models.trained import Trained
from marquee.tables.forecasts import BACKTEST
from marquee.threads import in_threads

DEVELOPMENT_YEARS = (2012, 2013, 2014, 2015, 2016, 2022, 2023)
"""Those on which features and settings are chosen."""
_ORDER = ["market", "release_date", "release_id", "days_ahead", "theaters_known"]
_ROWS = BACKTEST.only([name for name in BACKTEST.names if name != "daily_regression"])
Models = tuple[pd.Series, Callable[[str], RangedEstimator]]
"""The version that serves each row, and the model of a version."""


def backtest(
    model: BaseEstimator | pd.DataFrame,
    features: pd.DataFrame,
    *,
    horizons: Collection[int] = STORED_HORIZONS,
    years: Collection[int] | None = None,
    level: float = 0.8,
) -> pd.DataFrame:
    """Each release of those years, with and without its theater count, forecast from earlier years only.

    `model` is a scikit-learn regressor, which is cloned for each year, or the forecaster table, whose vintages
    are such clones already. Columns beyond those of the features table are inputs too.
    """
    stored, share = isinstance(model, pd.DataFrame), as_share(level)
    features = FEATURES.conform(features) if stored else as_features(features)
    if differing_by_horizon(features):  # then each horizon needs models of its own
        parts = [
            backtest(
                model, features[features["days_ahead"] == each], horizons=[each], years=years, level=level
            )
            for each in set(horizons)
        ]
        return pd.concat(parts).sort_values(_ORDER, ignore_index=True)
    is_asked = features["days_ahead"].isin(horizons)
    asked = features.loc[is_asked, ["market", "release_date", "as_of", "actual", "wide"]]
    scales = [wide_or_assumed(each, each["actual"]) for _, each in asked.groupby("market")]
    if years is not None:
        asked = asked[asked["release_date"].dt.year.isin(years)]
    if asked.empty:
        return _ROWS.empty()
    versions, model_of = _stored(model, asked) if stored else _trained(model, features, asked, horizons)
    farthest, opened_wide = features[features["days_ahead"] == SIZED_DAYS_AHEAD], pd.concat(scales) == 1

    def served(by_version: tuple[object, pd.Series]) -> pd.DataFrame:
        version, labels = by_version[0], by_version[1].index
        rows = features.loc[labels]
        rows = with_and_without_counts(
            rows.assign(opening_theaters=rows["theaters"], opened_wide=opened_wide)
        )
        found = rows.filter(_ROWS.names).join(
            model_of(str(version)).ranges(rows, share, farthest), how="inner"
        )
        return found.assign(wide=rows["opened_wide"], theaters_only=theaters_only(rows))

    return _ROWS.concat(in_threads(served, versions.groupby(versions))).sort_values(_ORDER, ignore_index=True)


def _stored(vintages: pd.DataFrame, asked: pd.DataFrame) -> Models:
    models = vintages.set_index("model_version")["model"]
    return choose_vintages(asked, vintages), lambda version: Forecaster.from_trained(
        Trained.from_json(models[version])
    )


def _trained(
    model: BaseEstimator, features: pd.DataFrame, asked: pd.DataFrame, horizons: Collection[int]
) -> Models:
    planned = {vintage.model_version: vintage for vintage in plan_vintages(features)}
    listed = pd.DataFrame(
        [(each.market, each.trained_through, version) for version, each in planned.items()],
        columns=["market", "trained_through", "model_version"],
    )
    versions = choose_vintages(asked, listed)
    ranged = model if isinstance(model, RangedEstimator) else WithRanges(model, tuple(horizons))
    models = train(ranged, [planned[version] for version in versions.dropna().unique()])
    return versions, lambda version: models[planned[version]]
