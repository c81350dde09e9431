"""What the backtest puts beside a model: the theater count alone, and de Silva and Compton's regression."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from marquee.catalog.merging import in_usual_unit
from marquee.models.regression import OpeningRegression
from marquee.storage.store import Store
from marquee.studies.pageviews.experiment import INPUTS
from marquee.studies.pageviews.tables import CUMULATIVE_VIEWS
from marquee.tables.forecasts import BACKTEST

_FEWEST_FOR_REGRESSION = 30


def theaters_only(features: pd.DataFrame) -> pd.Series:
    """What releases of the same width had lately opened to."""
    return np.exp(features["usual_at_width"] + features["level"]).round()


def with_daily_regression(backtest: pd.DataFrame, store: Store) -> pd.DataFrame:
    """The rows of `backtest` as the backtest table has them."""
    views = store.read(CUMULATIVE_VIEWS, where={"market": backtest["market"].unique().tolist()})
    found = pd.DataFrame(
        _regression_forecasts(views, backtest["days_ahead"]),
        columns=["release_id", "days_ahead", "daily_regression"],
    )
    found = BACKTEST.only([*BACKTEST.key, "daily_regression"]).conform(found.assign(theaters_known=True))
    return BACKTEST.conform(backtest.merge(found, how="left", on=list(BACKTEST.key), validate="one_to_one"))


def _regression_forecasts(
    cumulative_views: pd.DataFrame, horizons: pd.Series
) -> Iterator[tuple[str, int, float]]:
    views = in_usual_unit(cumulative_views)
    for (_, day), films in views[(-views["day"]).isin(horizons)].groupby(["market", "day"]):
        for year, asked in films.groupby((films["release_date"] + pd.Timedelta(days=day)).dt.year):
            earlier = films[films["release_date"] < pd.Timestamp(year - 1, 12, 22)]  # known by the year's end
            if len(earlier) >= _FEWEST_FOR_REGRESSION:
                model = OpeningRegression(log=True).fit(earlier[INPUTS], earlier["opening_gross"])
                yield from zip(
                    asked["release_id"], -asked["day"], model.predict(asked[INPUTS]).round(), strict=True
                )
