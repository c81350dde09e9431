"""Forecasting through the commands and the Python API, on the demo."""

import json
import subprocess
import sys

import pandas as pd
import pytest

from marquee.api import Marquee
from marquee.errors import MarqueeError, NotEnoughData
from marquee.features.groups import GROUPS
from marquee.forecasting.ledger import days_entries, score_ledger
from marquee.forecasting.shortfalls import find_shortfalls
from marquee.forecasting.training import train_forecaster
from marquee.models.quantiles import RANGE
from marquee.sources.files.markets import built_in_markets
from marquee.tables.catalog import CALENDAR, RELEASES
from marquee.tables.forecasts import BACKTEST, BACKTEST_SUMMARY, FORECASTER, FORECASTS
from tests.conftest import DEMO_DAY
from tests.helpers import printed, rows_of, write
from tests.processes import environment
from tests.small_history import small_features

CALENDAR_FILE = """
    title,release_date,market,theaters,distributor,budget
    Zebra,2025-08-15,,3800,Demo Major,150m
    =1+1,2025-06-20,,,,
    Small,2025-07-04,us,5,Demo Arthouse,1m
    Zebra,2025-08-14,DE,600,,
"""


@pytest.fixture(scope="module")
def api(demo_home):
    return Marquee(demo_home)


@pytest.fixture(scope="module")
def title(api):
    return api.forecast(as_of=DEMO_DAY, market="US").query("chance_wide > 0.8")["title"].iloc[-1]


def test_a_calendar_comes_back_in_order_with_ranges_and_reasons(marquee, demo_home, tmp_path):
    path = write(tmp_path, "calendar.csv", CALENDAR_FILE)
    rows = printed(
        marquee("forecast", "--home", demo_home, "--calendar", path, "--as-of", DEMO_DAY, "--format", "csv")
    )
    assert rows["title"].tolist() == ["Zebra", "'=1+1", "Small", "Zebra"]
    assert rows[["days_ahead", "unit"]].to_numpy().tolist() == [
        [74, "USD"],
        [18, "USD"],
        [32, "USD"],
        [73, "admissions"],
    ]
    assert ((rows["low"] > 0) & (rows["low"] <= rows["forecast"]) & (rows["forecast"] <= rows["high"])).all()
    assert rows.loc[0, "forecast"] > 10 * rows.loc[2, "forecast"]
    spread = rows["high"] / rows["low"]
    assert spread[1] > 1.3 * spread[0]
    assert (rows["comparables"].str.count(";") == 4).all()
    assert "3,800 theaters" in rows.loc[0, "drivers"]
    assert rows["generated"].all()


@pytest.mark.parametrize("days_ahead", [1, 30])
def test_a_past_forecast_is_the_backtests(api, engine, days_ahead):
    tested = engine.store.read(BACKTEST).query("theaters_known and days_ahead == @days_ahead").iloc[::40]
    calendar = tested[["title", "market", "release_date"]].assign(theaters=tested["opening_theaters"])
    again = api.forecast(calendar, days_ahead=days_ahead)
    plain = again["used"].isna().to_numpy()  # the backtest is without signals
    assert plain.sum() > 20
    assert again.loc[plain, RANGE].to_numpy() == pytest.approx(tested.loc[plain, RANGE].to_numpy())


def test_the_summary_puts_the_baselines_beside_us_on_the_same_films(engine):
    summary = engine.store.read(BACKTEST_SUMMARY).query("theaters_known")
    assert {"marquee", "theaters only", "daily regression", "experts", "Demo Pundit"} == set(summary["model"])
    assert summary.query("sample == 'Demo Pundit'")["films"].nunique() == 1


def test_explain_names_only_earlier_films(marquee, demo_home, title):
    explanation = json.loads(
        marquee("explain", title.upper(), "--home", demo_home, "--as-of", DEMO_DAY, "--format", "json").stdout
    )
    assert explanation["title"] == title
    assert [
        film["release_date"] < DEMO_DAY and film["opening_gross"] > 0 for film in explanation["comparables"]
    ] == [True] * 5
    assert "80% range" in marquee("explain", title, "--home", demo_home, "--as-of", DEMO_DAY).stdout
    assert (
        f"Did you mean {title!r}" in marquee("explain", title + "x", "--home", demo_home, fails=True).stderr
    )


def test_what_if_shows_the_difference_and_ranks_weekends(api, title):
    fewer, more = (api.what_if(title, theaters=count, as_of=DEMO_DAY) for count in (900, "4,200"))
    assert (
        fewer["forecast"][0] == more["forecast"][0] == api.explain(title, as_of=DEMO_DAY).forecast["forecast"]
    )
    assert more["difference"][1] == more["forecast"][1] - more["forecast"][0] > fewer["difference"][1]
    ranked = api.what_if(title, between=("2025-07-01", "2025-08-31"), as_of=DEMO_DAY).iloc[1:]
    assert len(ranked) == 9
    assert ranked["forecast"].is_monotonic_decreasing
    assert ranked["forecast"].nunique() > 1
    with pytest.raises(MarqueeError, match="Give something to change"):
        api.what_if(title)


def test_before_any_model_there_is_no_forecast(api):
    with pytest.raises(NotEnoughData, match="no forecaster"):
        api.forecast(pd.DataFrame({"title": ["Early"], "release_date": ["2001-01-05"]}), days_ahead=3)


def test_piped_output_is_utf_8_whatever_the_code_page(demo_home):
    printed = subprocess.check_output(
        ["marquee", "show", "files", "--format", "csv", "--home", demo_home],
        env=environment(PYTHONIOENCODING="cp1252"),
    )
    assert "作品名" in printed.decode()


def test_reading_commands_do_not_import_dagster(demo_home):
    script = """if True:
        import sys
        from pipelines.cli import main
        for command in sys.argv[2:]:
            main([command, "--home", sys.argv[1]], standalone_mode=False)
        sys.exit("dagster" in sys.modules)"""
    assert (
        subprocess.run(
            [sys.executable, "-c", script, demo_home, "show", "forecast", "reproduce"], capture_output=True
        ).returncode
        == 0
    )


@pytest.mark.slow
def test_new_actuals_retrain_only_the_newest_vintage_and_equal_a_clean_build():
    features = small_features()
    before = train_forecaster(features[features["known_on"] < "2023-09-01"], FORECASTER.empty())
    after = train_forecaster(features, before)
    pd.testing.assert_frame_equal(after, train_forecaster(features, FORECASTER.empty()))
    assert set(before["model_version"]) - set(after["model_version"]) == {before["model_version"].iloc[-1]}


def test_the_ledger_keeps_what_it_said(engine, monkeypatch):
    day = pd.Timestamp(DEMO_DAY).date()
    said = engine.store.read(FORECASTS, where={"as_of": [day]})
    monkeypatch.setattr(type(engine.schedule), "films", engine.schedule.films.assign(theaters=1.0))
    assert len(said) > 10
    pd.testing.assert_frame_equal(days_entries(engine, day, find_shortfalls(engine.store, day)), said)


def test_the_scorecard_tells_scored_moved_cancelled_and_pending():
    def films(table, titles, day, **more):
        return rows_of(table, title=titles, release_date=day, market="US", **more)

    said = {"days_ahead": 9, "forecast": 120, "low": 50, "high": 200, "unit": "USD", "replay": False}
    ledger = pd.concat(
        [
            films(FORECASTS, ["Out", "Moved", "Gone", "Due"], "2020-01-10", as_of="2020-01-01", **said),
            films(FORECASTS, ["Due"], "2020-01-10", as_of="2020-01-02", **said),
        ],
        ignore_index=True,
    )
    opened = films(RELEASES, ["Out"], "2020-01-08", unit="USD").assign(actual=100.0)
    card = score_ledger(
        ledger, opened, films(CALENDAR, ["Moved", "Due"], ["2020-05-01", "2020-01-10"]), built_in_markets()
    )
    assert card["status"].tolist() == ["scored", "moved", "cancelled", "pending", "pending"]
    assert card["error"].dropna().tolist() == pytest.approx([0.2])


def test_more_theaters_than_ever_seen_do_not_sink_the_forecast(api):
    films = pd.DataFrame({"title": "Vast", "release_date": "2025-08-15", "theaters": [3500, 5000, 7000]})
    usual, *wider = api.forecast(films, as_of=DEMO_DAY)["forecast"]
    assert min(wider) > usual


def test_a_remake_is_not_taken_for_its_namesake(api, engine):
    old = engine.history.releases.query("market == 'US' and year == 2022").iloc[0]
    films = pd.DataFrame({"title": old["title"], "release_date": ["2025-08-15", old["release_date"].date()]})
    assert api.forecast(films, days_ahead=9)["film_id"].fillna("none").tolist() == ["none", old["film_id"]]


def test_the_match_and_the_unused_values_are_said(marquee, demo_home, title, tmp_path):
    rows = (
        f"title,date,studio,cast,genre\n{title},2025-08-15\nNew,2025-08-15,Demo Majr,Actr 01,Rom-com|Blorp\n"
    )
    options = ["--home", demo_home, "--calendar", write(tmp_path, "a.csv", rows), "--as-of", DEMO_DAY]
    result = marquee("forecast", *options, "--format", "csv")
    assert printed(result)["matched"].fillna("").str[: len(title)].tolist() == [title, ""]
    for said in ["Did you mean Demo Major?", "Did you mean Actor 01?", "The genre Blorp"]:
        assert said in result.stderr
    assert "Rom-com" not in result.stderr
    assert f"It is matched to {title}" in marquee("explain", title, *options).stdout


def test_the_market_option_is_that_of_a_calendar_without_one(api):
    calendar = pd.DataFrame({"title": ["New"], "release_date": ["2025-08-15"]})
    assert api.forecast(calendar, as_of=DEMO_DAY, market="GB")["unit"].tolist() == ["GBP"]


def test_a_past_film_with_a_later_date_is_not_its_own_earlier_part(api, caplog):
    film = api.table("releases").query("market == 'US' and year == 2024").nlargest(1, "opening_gross").iloc[0]
    calendar = pd.DataFrame(
        {"title": film["title"], "date": "2025-12-19", "studio": [film["distributor"], None]}
    )
    rows = api.forecast(calendar, as_of=DEMO_DAY)
    assert rows["forecast"].isna().tolist() == [True, False]
    assert "It follows" not in rows["drivers"][1]
    assert "is taken for the film that opened in US" in caplog.text and "taken for a new film" in caplog.text


def test_old_charts_are_called_old_by_every_command(marquee, demo_home, api, caplog):
    calendar = pd.DataFrame({"title": ["New"], "release_date": ["2026-08-14"]})
    api.forecast(calendar, as_of=DEMO_DAY)
    assert "two weeks old" not in caplog.text
    explanation = api.explain("New", calendar=calendar, as_of="2026-06-01")
    assert "over two weeks old. They end on 2025-06-01" in caplog.text
    film, market = explanation.forecast.to_dict(), {"level": 18.0, "market_lately": -0.2}
    assert "in June 2025, when its charts end" in GROUPS["market"].reason(film | market)
    assert "lately" in GROUPS["market"].reason(film | {"as_of": pd.Timestamp(DEMO_DAY)} | market)
    assert "two weeks old" in marquee("show", "markets", "--home", demo_home).stderr
