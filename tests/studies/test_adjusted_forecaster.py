import numpy as np
import pandas as pd

from marquee.evaluation.adjusted_forecaster import development_films, trial
from marquee.tables.catalog import FILMS, RELEASES
from tests.helpers import rows_of


def test_the_trial_finds_a_planted_gain_in_development_years_only():
    random = np.random.default_rng(0)
    fridays = pd.date_range("2014-01-03", "2018-12-28", freq="2W-FRI")
    backtest = pd.DataFrame({"release_date": random.choice(fridays, 400), "release_id": map(str, range(400))})
    crowding = backtest.groupby("release_date")["release_id"].transform("size")
    backtest = backtest.assign(
        market="US", days_ahead=1, opening_theaters=900, forecast=1e7, actual=3.5e7 / crowding
    )
    backtest = backtest.assign(wide=True, theaters_known=True)
    errors = trial(
        development_films(
            backtest, rows_of(RELEASES, backtest[["release_id"]].assign(year=2014)), FILMS.empty()
        )
    )
    assert errors.index.unique("year").tolist() == ["2016", "all"]
    assert errors["mae_usd"]["all", "adjusted"] < errors["mae_usd"]["all", "forecast"] / 2
