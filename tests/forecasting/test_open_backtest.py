"""A researcher's model and columns in the backtest."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.cluster import KMeans
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from marquee.api import Marquee
from marquee.errors import MarqueeError, NotEnoughData
from marquee.evaluation.backtest import backtest
from marquee.evaluation.research import with_extra
from marquee.forecasting.training import train_forecaster
from marquee.models.forecaster import Forecaster
from marquee.tables.forecasts import FORECASTER
from tests.small_history import small_features

MANUAL = Path(__file__).parents[2] / "docs/forecasting.md"


def backtested(model, features=None):
    return backtest(model, small_features() if features is None else features, horizons=[1], years=[2023])


def median_error(rows):
    return (rows["forecast"] / rows["actual"] - 1).abs().median()


@pytest.mark.parametrize(
    "model",
    [make_pipeline(StandardScaler(), Ridge(5)), HistGradientBoostingRegressor(max_iter=40), Forecaster(60)],
    ids=["pipeline", "trees", "ours"],
)
def test_a_column_of_ones_own_is_used(model):
    films = small_features().drop_duplicates("release_id")
    answer = films[["release_id"]].assign(size=np.log(films["actual"]))
    plain, cheating = backtested(model), backtested(model, with_extra(small_features(), answer))
    assert ((plain["low"] < plain["high"]) & plain["forecast"].between(plain["low"], plain["high"])).all()
    assert median_error(cheating) < 0.9 * median_error(plain)


def test_a_column_given_for_one_horizon_serves_that_horizon():
    films = small_features().query("days_ahead == 7")
    answer = films[["release_id", "days_ahead"]].assign(size=np.log(films["actual"]))
    features = with_extra(small_features(), answer, [7])
    alone = with_extra(films, answer.drop(columns="days_ahead"))
    given, expected, plain = (
        backtest(Forecaster(60), rows, horizons=[7], years=[2023]) for rows in (features, alone, films)
    )
    assert given.equals(expected) and median_error(given) < median_error(plain)
    with pytest.raises(MarqueeError, match="'size' differs by horizon"):
        Forecaster(60).fit(features, features["actual"])


def test_a_model_that_takes_nulls_gets_them_even_inside_a_pipeline():
    trees = HistGradientBoostingRegressor(max_iter=10)
    pd.testing.assert_frame_equal(backtested(make_pipeline(trees)), backtested(trees))


def test_a_column_that_no_model_could_learn_is_named(demo_home):
    api = Marquee(demo_home)
    extra = api.table("features").query("market == 'US' and year == 2024 and days_ahead == 1")[["release_id"]]
    with pytest.raises(MarqueeError, match="'mine' has no value before 2024"):
        api.backtest(Ridge(), extra=extra.assign(mine=1.0), years=2024)


def test_our_own_forecaster_is_scored_by_the_same_code():
    stored = train_forecaster(small_features(), FORECASTER.empty())
    pd.testing.assert_frame_equal(backtested(Forecaster()), backtested(stored), check_exact=True)


class LatestDaySeen(RegressorMixin, BaseEstimator):
    def fit(self, X, y):
        self.latest_ = X["day"].max()
        return self

    def predict(self, X):
        return np.where(X["day"] > self.latest_, 10.0, 20.0)


def test_no_model_learns_from_a_later_film():
    features = small_features()
    rows = backtested(LatestDaySeen(), features.assign(day=features["known_on"].astype(int) / 1e12))
    assert rows["forecast"].max() < np.exp(15)
    assert rows["release_id"].nunique() == features.query("year == 2023")["release_id"].nunique()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda extra: extra.drop(columns="release_id"), "with a release_id column"),
        (lambda extra: extra.drop(columns="mine"), "no column beside"),
        (lambda extra: extra.rename(columns={"mine": "actual"}), "has a column 'actual' already"),
        (lambda extra: pd.concat([extra, extra]), "twice"),
        (lambda extra: extra.assign(release_id=range(len(extra))), "No release_id of extra"),
        (lambda extra: extra.assign(days_ahead=14), "no row with days_ahead 1"),
        (lambda extra: extra.assign(mine="text"), "'mine' must hold numbers"),
        (lambda extra: extra.assign(mine=np.inf), "infinite"),
    ],
)
def test_columns_that_cannot_be_used_are_refused(change, cause):
    extra = small_features()[["release_id"]].drop_duplicates().assign(mine=1.0)
    with pytest.raises(MarqueeError, match=cause):
        backtested(Ridge(), with_extra(small_features(), change(extra)))


def test_a_model_fitted_with_a_column_needs_it():
    rows = small_features()
    model = Forecaster(30).fit(rows.assign(mine=1.0), rows["actual"])
    with pytest.raises(MarqueeError, match="fitted with mine"):
        model.predict(rows)
    with pytest.raises(MarqueeError, match="theaters disagrees"):
        model.predict(rows.assign(mine=1.0, theaters=900))


def test_the_forecaster_fits_the_table_as_pandas_reads_it(demo_home):
    read = pd.read_parquet(demo_home / "tables/features").query("market in ['US', 'DE'] and year == 2022")
    given = Marquee(demo_home).table("features").query("market in ['US', 'DE'] and year == 2022")
    one, other = (Forecaster(30).fit(rows, rows["actual"]).predict(rows) for rows in (read, given))
    assert one.tolist() == other.tolist() and not np.isnan(one).any()


def test_with_no_model_it_gives_the_stored_backtest(demo_home):
    api = Marquee(demo_home)
    stored = api.table("backtest").query("market == 'GB' and days_ahead == 30").reset_index(drop=True)
    pd.testing.assert_frame_equal(api.backtest(market="uk", days_ahead=30), stored, check_exact=True)


@pytest.mark.parametrize(
    ("asked", "error", "cause"),
    [
        ({"model": Ridge}, MarqueeError, "must be a scikit-learn regressor"),
        ({"model": LogisticRegression()}, MarqueeError, "must be a scikit-learn regressor"),
        ({"model": KMeans()}, MarqueeError, "must be a scikit-learn regressor"),
        ({"model": make_pipeline(Forecaster())}, MarqueeError, "by itself"),
        ({"market": None}, MarqueeError, "There is no market"),
        ({"days_ahead": 2}, MarqueeError, "among 1, 7, 30"),
        ({"years": "2022"}, MarqueeError, "whole number"),
        ({"years": 1950}, NotEnoughData, "No release of US"),
    ],
)
def test_what_cannot_be_backtested_says_why(demo_home, asked, error, cause):
    with pytest.raises(error, match=cause):
        Marquee(demo_home).backtest(**asked)


def test_the_manuals_example_runs(demo_home, monkeypatch, capsys):
    monkeypatch.setenv("MARQUEE_HOME", str(demo_home))
    blocks = re.findall(r"```python\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)
    (example,) = [block for block in blocks if ".backtest(" in block]
    assert len(example.splitlines()) <= 10
    exec(example, {})
    errors = [float(line.split()[-1].rstrip("%")) for line in capsys.readouterr().out.splitlines()]
    assert len(errors) == 2 and all(5 < error < 100 for error in errors)
