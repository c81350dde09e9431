"""Previews, tracking and other signals: reading them, learning from them, and the shipped models."""

import numpy as np
import pandas as pd
import pytest

from marquee.errors import InputError
from marquee.forecasting.signal_training import beside_forecasts, train_signal_models, unused_signals
from marquee.forecasting.signals import SHIPPED, apply_signals, as_shipped, shipped_models, with_signal
from marquee.frames import DAY
from marquee.models.quantiles import NORMAL_SCORES
from marquee.models.trained import Openings
from marquee.sources.files.calendar import read_calendar
from marquee.sources.files.markets import built_in_markets
from marquee.tables.forecasts import SIGNAL_MODELS
from tests.small_history import small_features


def calendar(**columns):
    return read_calendar(pd.DataFrame([{"title": "A", "date": "2027-05-14"} | columns]), built_in_markets())


@pytest.mark.parametrize(
    "typed", ["50m", "$50,000,000", "45-55m", "$45M–$55M", "45 to 55 million", "45000000 - 55000000"]
)
def test_tracking_is_read_as_people_type_it(typed):
    assert calendar(Tracking=typed)["tracking"].item() == 50e6


@pytest.mark.parametrize(
    ("typed", "cause"), [("10.7", "in millions"), ("£5m", "in USD"), ("9bn", "beyond"), ("big", "number")]
)
def test_previews_that_cannot_be_the_markets_are_refused(typed, cause):
    with pytest.raises(InputError, match=cause):
        calendar(previews=typed)


def examples(signal, value, days_before=3):
    """Marquee's own forecasts miss by half, at random."""
    features = small_features().query("days_ahead == 7 and wide == 1")
    random = np.random.default_rng(1)
    prior = features["actual"] * random.lognormal(0, 0.5, len(features))
    backtest = features.assign(
        theaters_known=True, forecast=prior, if_wide=prior, low=prior / 2, high=prior * 2
    )
    signals = features[["market", "release_id"]].assign(
        signal=signal,
        value=value(features["actual"], random),
        known_on=features["release_date"] - days_before * DAY,
    )
    return signals, beside_forecasts(signals, features, backtest)


def noisy(spread):
    return lambda actual, random: actual * random.lognormal(0, spread, len(actual))


def error(rows, name):
    return np.log(rows[name] / rows["actual"]).abs().mean()


def test_a_signal_that_tells_something_is_learnt():
    signals, rows = examples("presales", noisy(0.3))
    found = with_signal(rows, train_signal_models(signals, rows)).query("year == 2023")
    assert error(found, "forecast") < 0.85 * error(found, "prior")


@pytest.mark.parametrize(
    ("films", "cause"), [(12, "needs 30 films that have opened, and has 12"), (999, "adds nothing")]
)
def test_a_signal_with_too_short_a_history_or_none_to_tell_is_named_as_unused(films, cause):
    signals, rows = examples("score", lambda actual, random: np.arange(len(actual)) % 2)
    (note,) = unused_signals(train_signal_models(signals, rows.head(films)))
    assert "score is not used in US" in note and cause in note


@pytest.mark.parametrize("spread", [0.15, 0.5, 1])
def test_a_blend_is_about_as_good_as_the_better_of_its_two(spread):
    signals, rows = examples("tracking", noisy(spread))
    found = with_signal(rows, train_signal_models(signals, rows)).query("year == 2023")
    assert error(found, "forecast") < 1.03 * error(found, "value")
    assert spread < 0.5 or error(found, "forecast") < 0.9 * error(found, "value")


def updated(signal, value, day, market="US"):
    film = small_features().query("days_ahead == 1 and wide == 1").tail(1)
    film = film.assign(market=market, signals_as_of=pd.Timestamp(day), release_date=pd.Timestamp(day))
    prior = np.log(30e6) + 0.5 * NORMAL_SCORES[None]
    signals = pd.DataFrame(
        {"signal": signal, "value": value, "known_on": film["release_date"], "is_typed": False}, film.index
    )
    found = apply_signals(film, Openings(prior, prior, np.ones(1)), signals, SIGNAL_MODELS.empty())
    return np.exp(np.median(found.openings.outcomes)), found.unused


def test_the_shipped_models_serve_a_new_home_but_never_before_their_day():
    assert 40e6 < updated("previews", 8e6, "2027-05-14")[0] < 90e6
    assert 45e6 < updated("tracking", 60e6, "2027-05-14", "GB")[0] < 60e6
    assert updated("tracking", 60e6, "2005-05-13")[0] == pytest.approx(60e6)
    for forecast, (note,) in (
        updated("previews", 8e6, "2005-05-13"),
        updated("previews", 8e6, "2027-05-14", "GB"),
    ):
        assert forecast == pytest.approx(30e6) and "previews is not used" in note


def test_the_shipped_file_is_as_its_command_writes_it_and_knows_nothing_of_2025():
    assert as_shipped(shipped_models()) == SHIPPED.read_text(encoding="utf-8")
    assert shipped_models()["trained_through"].max() < pd.Timestamp("2025-01-01")
