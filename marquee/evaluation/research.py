"""The backtest as `Marquee.backtest` offers it: a home's features, and a researcher's model and columns."""

import logging
from collections.abc import Collection, Iterable
from numbers import Integral
from typing import Any

import pandas as pd
from sklearn.base import BaseEstimator, is_regressor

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
    if model is not None and (not isinstance(model, BaseEstimator) or not is_regressor(model)):
        raise MarqueeError(
            f"The model must be a scikit-learn regressor, such as Ridge(), and not {model!r:.60}."
        )
    if model is not None and any(isinstance(each, Forecaster) for each in model.get_params().values()):
        raise MarqueeError("Give a Forecaster by itself, not inside a search or a pipeline.")
    asked_years = None if years is None else _whole_numbers(years, "years")
    features = store.read(FEATURES, where={"market": [market]})
    if extra is not None:
        features = with_extra(features, extra, horizons)
    if model is None:  # the stored vintages are the same as new ones would be
        model = store.read(FORECASTER, where={"market": [market]}) if extra is None else Forecaster()
    rows = backtest(model, features, horizons=horizons, years=asked_years, level=level)
    if rows.empty:
        raise NotEnoughData(f"No release of {market} in those years can be backtested. {BACKTEST.when_empty}")
    if lacking := sorted(set(asked_years or ()) - set(rows["release_date"].dt.year)):
        log.warning("No release of %s can be backtested in %s.", market, ", ".join(map(str, lacking)))
    _name_unlearnt_columns(features[features["days_ahead"].isin(horizons)], rows)
    return with_daily_regression(rows, store)


def with_extra(
    features: pd.DataFrame, extra: pd.DataFrame, horizons: Collection[int] = HORIZONS
) -> pd.DataFrame:
    if isinstance(extra, pd.Series | pd.DataFrame) and "release_id" in extra.index.names:
        extra = pd.DataFrame(extra)
        extra = extra.reset_index(drop="release_id" in extra)
    if isinstance(extra, pd.DataFrame) and extra.columns.nlevels > 1:
        extra = extra.set_axis(["_".join(filter(None, map(str, name))) for name in extra.columns], axis=1)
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
    if "days_ahead" in key:
        extra = _at_horizons(extra, horizons)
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


def _at_horizons(extra: pd.DataFrame, horizons: Collection[int]) -> pd.DataFrame:
    given = pd.to_numeric(extra["days_ahead"], errors="coerce")
    if lacking := sorted(set(horizons) - set(given)):
        raise MarqueeError(f"extra has no row with days_ahead {lacking[0]}, which the backtest asks for.")
    if len(odd := extra.loc[~given.isin(HORIZONS), "days_ahead"]):
        log.warning(
            "Not used: %d rows of extra whose days_ahead is no horizon, such as %s.", len(odd), odd.iloc[0]
        )
    return extra.assign(days_ahead=given)[given.isin(horizons)].astype({"days_ahead": int})


def _name_unlearnt_columns(features: pd.DataFrame, tested: pd.DataFrame) -> None:
    """A year's model cannot use a column whose values begin in that year."""
    years = set(tested["release_date"].dt.year)
    for name in features.columns.difference(FEATURES.names, sort=False):
        first = features.loc[features[name].notna(), "known_on"].min()
        unlearnt = sorted(year for year in years if pd.isna(first) or year <= first.year)
        if len(unlearnt) == len(years):
            raise MarqueeError(f"{name!r} has no value before {max(years)}, so no model could learn from it.")
        if unlearnt:
            log.warning("Not used up to %d: %r, which has no value in earlier years.", unlearnt[-1], name)


def _whole_numbers(given: object, name: str) -> list[int]:
    numbers: list[Any] = list(given) if isinstance(given, Iterable) else [given]
    if not all(isinstance(each, Integral) for each in numbers):
        raise MarqueeError(
            f"{name} must be a whole number or several, such as a range, and not {given!r:.60}."
        )
    return list(map(int, numbers))
