"""Ranges: their level, their ends, and how many outcomes they hold."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.linear_model import Ridge

from marquee.errors import MarqueeError
from marquee.features.missing_inputs import without
from marquee.models.any_regressor import WithRanges
from marquee.models.forecaster import Forecaster
from marquee.models.quantiles import QUANTILES, Question, as_share, mixed
from marquee.models.trained import Trained
from tests.small_history import small_features


@pytest.mark.parametrize("level", [0, -5, 1, 99.9, 100, 800, float("nan"), "80%", None, True])
def test_a_level_that_no_range_has_is_refused(level):
    with pytest.raises(MarqueeError, match="level"):
        as_share(level)


def test_a_mixture_has_the_true_quantiles_and_chances():
    wide, limited = np.tile(1000 + 1000 * QUANTILES, (3, 1)), np.tile(100 * QUANTILES, (3, 1))
    found = Question(0.8, above=1500).answer(mixed(wide, limited, np.array([1, 0.2, 0.8])), pd.RangeIndex(3))
    assert found.to_numpy() == pytest.approx(
        np.array([[1500, 1100, 1900, 0.5], [62.5, 12.5, 1500, 0.1], [1375, 50, 1875, 0.4]]), rel=0.05
    )


@pytest.fixture(scope="module", params=[Forecaster(rounds=60), WithRanges(Ridge(30))], ids=["ours", "ridge"])
def fitted(request):
    past = small_features().query("year < 2023")
    return clone(request.param).fit(past, past["actual"])


def test_a_level_is_a_share_or_per_cent_and_a_higher_one_widens_the_range(fitted):
    rows = small_features().query("year == 2023")
    half, usual, nearly_all = (fitted.predict_range(rows, level) for level in (50, 0.8, 95))
    assert fitted.predict_range(rows, 80).equals(usual)
    assert (usual["forecast"] == fitted.predict(rows)).all()
    assert ((nearly_all["low"] < half["low"]) & (half["low"] <= usual["forecast"])).all()
    assert ((nearly_all["high"] > half["high"]) & (usual["high"] > usual["forecast"])).all()
    assert 0.65 < rows["actual"].between(usual["low"], usual["high"]).mean() < 0.97


def test_a_stored_forecaster_forecasts_the_same():
    rows = small_features()
    model = Forecaster(rounds=30).fit(rows, rows["actual"])
    stored = Trained.from_json(model.by_market_["US"].trained_.to_json())
    assert stored.predict_range(rows).equals(model.by_market_["US"].trained_.predict_range(rows))


def test_facts_that_only_wide_films_were_given_do_not_make_a_film_wide():
    past = small_features().query("days_ahead == 30")
    looked_up = past.assign(company_stardom=past["wide"].map({1.0: 2.0}))
    model = Forecaster().fit(looked_up, past["actual"])
    coming = without(past, ["theaters"])
    chances = [
        model.predict_range(coming.assign(company_stardom=each))["chance_wide"]
        for each in (2.0, float("nan"))
    ]
    assert chances[0].tolist() == chances[1].tolist()
