"""`marquee greenlight`: the study's revenue classes and, for a US project, the forecaster's opening and total."""

import json
import logging
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import norm

from marquee.api import Marquee
from marquee.forecasting.projection import TOTALS
from marquee.models.quantiles import RANGE
from marquee.models.trained import IF_WIDE
from marquee.sources.files.calendar import DEFAULT_MARKET
from marquee.sources.files.code_pages import home_code_pages
from marquee.storage.store import Store
from marquee.studies.stacking import predictions
from marquee.studies.stacking.experiment import CLASSES
from marquee.studies.stacking.tables import STACKING_MODELS

_FORECAST = [*RANGE, "chance_wide", *IF_WIDE, *TOTALS, "unit"]
_OF_THE_STUDY_ALONE = ["followers", "awards", "release_areas"]
_ORDINARY_WEEK = 11
log = logging.getLogger("marquee")


def greenlight(store: Store, path: Path, market: str | None, model: str) -> pd.DataFrame:
    projects = predictions.read_projects(path, home_code_pages(store))
    rows = predictions.greenlight(store, projects, market, model)
    is_forecast = (rows["market"] == DEFAULT_MARKET) & (model == "marquee")
    _say_unused(projects[is_forecast], _OF_THE_STUDY_ALONE, "for US projects")
    _say_unused(projects[~is_forecast], predictions.OF_THE_FORECASTER_ALONE, "by the revenue classes' models")
    if not is_forecast.any():
        return rows
    asked = projects[is_forecast]
    calendar = asked.filter(
        ["title", "director", "cast", "genres", *predictions.OF_THE_FORECASTER_ALONE]
    ).assign(release_date=_dates(asked), sequel_to=asked["parent_film"], market=DEFAULT_MARKET)
    made = Marquee(store.home).alternatives(calendar).set_axis(asked.index)
    rows = rows.join(made[_FORECAST])
    plan = store.read(STACKING_MODELS).set_index("market").loc[DEFAULT_MARKET]
    chances = _class_chances(made.dropna(subset="total"), json.loads(plan["bounds"]))
    rows.loc[chances.index, "p_" + chances.columns] = chances.to_numpy()
    rows.loc[chances.index, "likeliest"] = chances.idxmax(axis=1)
    rows.loc[chances.index, "range"] = chances.idxmax(axis=1).map(predictions.class_ranges(plan))
    return rows


def _dates(projects: pd.DataFrame) -> pd.Series:
    """A project with no day gets an ordinary weekend of its year, or else of the next."""
    years = projects["year"].fillna(datetime.now(UTC).year + 1).astype(int)
    if projects["release_date"].isna().any():
        log.info("A project with no release date is forecast for an ordinary weekend, in March.")
    fridays = pd.to_datetime(years.astype("str") + f"-{_ORDINARY_WEEK}-5", format="%G-%V-%u")
    return projects["release_date"].fillna(fridays)


def _class_chances(forecasts: pd.DataFrame, bounds: Sequence[float]) -> pd.DataFrame:
    """From the total's median and range, with a log-normal half on each side."""
    centre, low, high = (np.log(forecasts[[name]].clip(lower=1).to_numpy()) for name in TOTALS)
    beyond = np.log(bounds) - centre
    spread = np.where(beyond < 0, centre - low, high - centre).clip(1e-6) / norm.ppf(0.9)
    return pd.DataFrame(np.diff(norm.cdf(beyond / spread), prepend=0, append=1), forecasts.index, CLASSES)


def _say_unused(projects: pd.DataFrame, columns: Sequence[str], where: str) -> None:
    if given := [name for name in columns if projects[name].notna().any()]:
        log.warning("These columns are not used %s: %s.", where, ", ".join(given))
