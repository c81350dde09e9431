"""The backtest as `Marquee.backtest` offers it: a home's features, and a researcher's model and columns."""

import logging
from collections.abc import Iterable
from numbers import Integral
from typing import Any

import pandas as pd
from sklearn.base import BaseEstimator, is_classifier

from marquee.errors import MarqueeError, NotEnoughData
from marquee.evaluation.backtest import backtest
from marquee.evaluation.baselines import with_daily_regression
from marquee.features.build import HORIZONS
from marquee.features.table import FEATURES
from marquee.models.forecaster import Forecaster
from marquee.storage.store import Store
from marquee.tables.forecasts import BACKTEST, FORECASTER

log = logging.getLogger("marquee")


def backtest_in_home(
    store: Store,
    model: BaseEstimator | None,
    extra: pd.DataFrame | None,
    market: str,
    years: int | Iterable[int] | None,
    days_ahead: int | Iterable[int],
    level: float,
) -> pd.DataFrame:
    horizons = _whole_numbers(days_ahead, "days_ahead")
    if not horizons or not set(horizons) <= set(HORIZONS):
        raise MarqueeError(f"days_ahead must be among {', '.join(map(str, HORIZONS))}.")
    if model is not None and (not isinstance(model, BaseEstimator) or is_classifier(model)):
        raise MarqueeError(
            f"The model must be a scikit-learn regressor, such as Ridge(), and not {model!r:.60}."
        )
    asked_years = None if years is None else _whole_numbers(years, "years")
    features = store.read(FEATURES, where={"market": [market]})
    if extra is not None:
        features = with_extra(features, extra)
    if model is None:  # the stored vintages are the same as new ones would be
        model = store.read(FORECASTER, where={"market": [market]}) if extra is None else Forecaster()
    rows = backtest(model, features, horizons=horizons, years=asked_years, level=level)
    if rows.empty:
        raise NotEnoughData(f"No release of {market} in those years can be backtested. {BACKTEST.when_empty}")
    if lacking := sorted(set(asked_years or ()) - set(rows["release_date"].dt.year)):
        log.warning("No release of %s can be backtested in %s.", market, ", ".join(map(str, lacking)))
    return with_daily_regression(rows, store)


def with_extra(features: pd.DataFrame, extra: pd.DataFrame) -> pd.DataFrame:
    if isinstance(extra, pd.Series | pd.DataFrame) and "release_id" in extra.index.names:
        extra = extra.reset_index()
    if not isinstance(extra, pd.DataFrame) or "release_id" not in extra:
        raise MarqueeError(
            'extra must be a DataFrame with a release_id column, as in Marquee.table("features").'
        )
    key = [name for name in FEATURES.key if name in extra]
    own = extra.columns.drop(key)
    if own.empty:
        raise MarqueeError(f"extra has no column beside {' and '.join(key)}.")
    if len(taken := own.intersection(FEATURES.names)):
        raise MarqueeError(
            f"The features table has a column {taken[0]!r} already. Rename yours, or leave it out."
        )
    if len(repeated := extra.loc[extra.duplicated(key), "release_id"]):
        raise MarqueeError(f"extra has {repeated.iloc[0]} twice. Keep one row a release, or add days_ahead.")
    extra = extra.astype({"release_id": "str"})
    unused = extra.loc[~extra["release_id"].isin(features["release_id"]), "release_id"].unique()
    if len(unused) == extra["release_id"].nunique(dropna=False):
        raise MarqueeError(
            'No release_id of extra has features in this market. See Marquee.table("features").'
        )
    if len(unused):
        log.warning(
            "Not used: %d releases of extra, such as %s, have no features in this market.",
            len(unused),
            unused[0],
        )
    return features.merge(extra, how="left", on=key, validate="many_to_one")


def _whole_numbers(given: object, name: str) -> list[int]:
    numbers: list[Any] = list(given) if isinstance(given, Iterable) else [given]
    if not all(isinstance(each, Integral) for each in numbers):
        raise MarqueeError(
            f"{name} must be a whole number or several, such as a range, and not {given!r:.60}."
        )
    return list(map(int, numbers))
