"""Later weekends and final totals go through the same features and backtest as openings."""

import pandas as pd
import pytest
from sklearn.linear_model import Ridge

from marquee.evaluation.backtest import backtest
from marquee.features.build import past_features
from marquee.features.targets import OPENING, FinalTotal, Weekend
from marquee.frames import DAY
from tests.small_history import TODAY, WEEKLY_HOLD, WEEKS_IN_RELEASE, small_history


def outcomes(target):
    history = small_history()
    return target.outcomes(history.releases, history.grosses, history.markets)


def test_a_later_weekend_is_known_after_it_and_only_if_it_was_charted():
    first, third = outcomes(OPENING), outcomes(Weekend(3))
    first = first.loc[third.index]
    assert third["actual"].to_numpy() == pytest.approx(first["actual"] * WEEKLY_HOLD**2, abs=1)
    assert set(third["starts"] - first["starts"]) == set(third["known_on"] - first["known_on"]) == {14 * DAY}
    assert outcomes(Weekend(WEEKS_IN_RELEASE + 1)).empty


def test_a_run_that_has_not_ended_has_no_total():
    first, totals = outcomes(OPENING), outcomes(FinalTotal())
    legs = sum(WEEKLY_HOLD**week for week in range(WEEKS_IN_RELEASE))
    assert totals["actual"].to_numpy() == pytest.approx(first["actual"][totals.index] * legs, abs=3)
    assert totals["known_on"].max() <= pd.Timestamp(TODAY)
    assert 0 < len(first) - len(totals) < 30


@pytest.mark.parametrize("target", [Weekend(2), FinalTotal()])
def test_any_target_can_be_backtested(target):
    history = small_history()
    features = past_features(history.releases.query("market == 'US'"), history, target, horizons=[1])
    rows = backtest(Ridge(30), features, horizons=[1], years=[2023]).query("theaters_known")
    assert (
        rows["actual"].tolist()
        == outcomes(target).set_index("release_id")["actual"][rows["release_id"]].tolist()
    )
    assert (rows["forecast"] / rows["actual"] - 1).abs().median() < 0.6
