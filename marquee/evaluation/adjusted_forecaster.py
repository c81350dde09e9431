"""An experiment: would the competition adjustment improve the forecaster? It reads development years only.

Run it on a built home with `python -m marquee.evaluation.adjusted_forecaster`.
"""

from itertools import pairwise
from typing import Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from marquee.errors import NotEnoughData
from marquee.evaluation.backtest import DEVELOPMENT_YEARS
from marquee.storage.home import Settings
from marquee.storage.store import Store
from marquee.studies.competition.adjustment import CompetitionAdjuster
from marquee.studies.competition.experiment import best_setting, grid_search
from marquee.tables.catalog import FILMS, RELEASES
from marquee.tables.forecasts import BACKTEST


class Backtested(BaseEstimator):
    """The forecaster as a base model: its backtest already holds out-of-sample forecasts."""

    def fit(self, X: pd.DataFrame, y: object = None) -> Self:
        return self

    def predict(self, X: pd.DataFrame) -> np.ndarray:
        return X["forecast"].to_numpy()


def development_films(backtest: pd.DataFrame, releases: pd.DataFrame, films: pd.DataFrame) -> pd.DataFrame:
    """Wide US releases at the shortest horizon, by when last week's takings are known. None has reviews."""
    counted_wide = backtest["wide"] & backtest["theaters_known"] & (backtest["market"] == "US")
    rows = backtest[counted_wide & backtest["release_date"].dt.year.isin(DEVELOPMENT_YEARS)]
    rows = rows[(rows["days_ahead"] == rows["days_ahead"].min()) & (rows["actual"] > 0)]
    genres = releases["genres"].fillna(
        releases["film_id"].map(films.set_index("film_id")["genres"]).astype("str")
    )
    rows = rows.assign(
        genres=rows["release_id"].map(genres.set_axis(releases["release_id"])), sentiment=np.nan
    )
    return rows.rename(columns={"actual": "gross", "opening_theaters": "theaters"})


def trial(films: pd.DataFrame) -> pd.DataFrame:
    """Errors with and without the adjustment. A year's settings are chosen on the listed year before it."""
    years, scored = films["release_date"].dt.year, []
    for before, year in pairwise(sorted(years.unique())):
        grid = grid_search(films[years < before], films[years == before], Backtested())
        if grid.empty:
            continue
        earlier, later = films[years < year], films[years == year]
        adjuster = CompetitionAdjuster(Backtested(), **best_setting(grid)).fit(earlier, earlier["gross"])
        scored.append(later.assign(adjusted=adjuster.predict(later), year=str(year)))
    if not scored:
        raise NotEnoughData("The trial needs a backtest of wide US releases in three development years.")
    rows = pd.concat(scored).melt(["year", "gross"], ["forecast", "adjusted"], "model", "predicted")
    rows["error"] = abs(rows["predicted"] - rows["gross"])
    rows = pd.concat([rows, rows.assign(year="all")]).assign(share=lambda each: each["error"] / each["gross"])
    return rows.groupby(["year", "model"]).agg(
        films=("error", "size"), median_error=("share", "median"), mae_usd=("error", "mean")
    )


if __name__ == "__main__":
    store = Store(Settings.load().home)
    print(trial(development_films(*map(store.read, (BACKTEST, RELEASES, FILMS)))).round(4).to_string())
