"""Runs: who is in play, what is known of them, their outcomes, and the models of them."""

from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd
import pytest

from marquee.evaluation.run_backtest import backtest_runs
from marquee.features.runs.build import RUN_GROUPS
from marquee.features.runs.film import TRAITS
from marquee.features.special_days import calendar_terms, names_on
from marquee.features.takings import Takings, laid_out
from marquee.features.targets import final_totals, weekend_outcomes
from marquee.forecasting.days import split_by_day
from marquee.forecasting.run_training import train_run_forecaster
from marquee.frames import DAY, WEEK
from marquee.models.quantiles import Question
from marquee.models.run_forecaster import RunForecaster
from marquee.models.run_learning import learn
from marquee.tables.forecasts import RUN_BACKTEST, RUN_FORECASTER
from marquee.tables.raw import CHART_ROWS
from tests.helpers import rows_of
from tests.small_history import history_of
from tests.small_runs import past_runs, run_charts

FRIDAY = pd.Timestamp("2023-06-09")
FEATURES = [name for group in RUN_GROUPS.values() if group.name != "film" for name in group.columns]


def in_play(history, day):
    asked = pd.DataFrame({"market": ["US"], "as_of": pd.Series([pd.Timestamp(day)], dtype="datetime64[us]")})
    return history.in_play(asked).set_index("title")["weekend"].dt.strftime("%m-%d").to_dict()


def chart_of(*films):
    """Twelve weekends from 2023-01-06, with a film that is always there. A film is its title and grosses, or None."""
    rows = []
    for title, grosses in [*((f"Filler {n}", [100] * 12) for n in range(5)), *films]:
        total = 0
        for week, gross in enumerate(grosses):
            if gross:
                total += gross
                rows.append((title, pd.Timestamp("2023-01-06") + week * WEEK, gross, total, week + 1))
    frame = pd.DataFrame(rows, columns=["title", "date", "gross", "to_date", "age"])
    return rows_of(
        CHART_ROWS, frame, market="US", kind="weekend", source="a", year=2023, unit="USD", theaters=5
    )


def test_a_figure_is_the_revision_that_held_like_the_slow_way():
    random, ids = np.random.default_rng(0), pd.Index(["a", "b", "c"])
    days = pd.Timestamp("1969-12-20") + random.integers(0, 20, 200) * DAY
    rows = pd.DataFrame(
        {"release_id": random.choice(ids, 200), "date": days, "market": "US", "gross": range(1, 201)}
    )
    rows = rows.assign(known_on=days + random.integers(1, 9, 200) * DAY, theaters=1, to_date=1)
    asked = random.integers([-1, -15, -15], [3, 12, 20], (300, 3))
    found = Takings(laid_out(rows, ids)).on(*asked.T).gross
    for (run, day, as_of), gross in zip(asked, found, strict=True):
        day, as_of = (pd.Timestamp(each, unit="D") for each in (day, as_of))
        known = rows[
            (ids.get_indexer(rows["release_id"]) == run) & (rows["date"] == day) & (rows["known_on"] <= as_of)
        ]
        expected = known.sort_values("known_on", kind="stable")["gross"].tail(1).sum()
        assert np.nan_to_num(gross) == expected


@pytest.mark.parametrize(
    ("stage", "days"), [("monday", -4), ("thursday_no_counts", -1), ("friday", 1), ("saturday", 2)]
)
def test_features_are_the_same_without_the_future(stage, days):
    whole, then = (
        past.to_score("US", pd.Series([FRIDAY], dtype="datetime64[us]"), stage).set_index("release_id")
        for past in (past_runs(), past_runs((FRIDAY + days * DAY).date()))
    )
    columns = [name for name in FEATURES if name != "sequels_first_day"]
    pd.testing.assert_frame_equal(whole[columns], then.loc[whole.index, columns], check_exact=True)
    assert len(whole) == len(then) > 3 and whole["actual"].notna().any() and then["actual"].isna().all()
    assert whole["wednesday_share"].notna().any() == (days >= -1)
    assert whole["so_far"].notna().any() == (days > 0)


def test_a_film_with_only_its_friday_is_a_release_in_play():
    opener = run_charts().query("age == 1 and kind == 'daily' and year == 2023").iloc[10]
    history = history_of(run_charts(opener["date"] + DAY))
    assert history.releases.set_index("title").loc[opener["title"], ["opening_gross"]].isna().all()
    assert in_play(history, opener["date"] + DAY)[opener["title"]] == f"{opener['date']:%m-%d}"
    assert opener["title"] not in in_play(history, opener["date"])


def test_re_releases_and_films_whose_opening_no_file_has_are_in_play():
    rows = chart_of(("Old (Re-release)", [None] * 10 + [50, 40]), ("Late", [None] * 11 + [70]))
    history = history_of(rows.assign(to_date=rows["to_date"].mask(rows["title"] == "Late", 9000)))
    assert {"Old": "03-31", "Late": "03-31"}.items() <= in_play(history, "2023-03-28").items()
    assert not history.releases["title"].isin(["Old", "Late"]).any()
    assert in_play(history, "2023-04-20")["Late"] == "03-31", "late charts leave it where it was"
    assert not in_play(history, "2023-09-01")


def test_only_a_run_that_has_ended_has_a_total_and_a_return_is_another_run():
    films = [
        ("Over", [8, 4, 2]),
        ("Back", [8, 4, *[None] * 5, 1]),
        ("Paused", [8, *[None] * 3, 2]),
        ("Lately", [9] * 9),
    ]
    totals = final_totals(history_of(chart_of(*films))).reset_index()
    first = totals.groupby(totals["release_id"].str.split(":").str[1]).first()
    assert first["actual_total"].to_dict() == {"back": 12, "over": 14, "paused": 10}
    assert first.loc["over", "total_known_on"] == pd.Timestamp("2023-02-20")


def test_a_run_that_the_charts_left_off_in_has_no_total():
    rows = chart_of(("Cut", [8, 4, 2]))
    assert final_totals(history_of(rows[~rows["date"].between("2023-01-21", "2023-02-15")])).empty


def test_named_days_fall_where_they_did():
    for day in ("2003-01-26", "2015-02-01", "2021-02-07", "2024-02-11"):
        assert "Super Bowl" in names_on("US", pd.Timestamp(day))
    thanksgiving = calendar_terms("US", (date(2024, 11, 29) - date(1970, 1, 1)).days)
    assert thanksgiving["Thanksgiving Day, day -1"] == 1
    assert all(name.startswith("week") for name in calendar_terms("Atlantis", 20_000))


@pytest.fixture(scope="module")
def vintages():
    return train_run_forecaster(past_runs(), RUN_FORECASTER.empty())


@pytest.fixture(scope="module")
def model(vintages):
    return RunForecaster.from_json(vintages.set_index("trained_through").loc["2022-12-31", "model"])


def seen(stage, *fridays):
    runs = past_runs().to_score("US", pd.Series(pd.to_datetime(fridays).as_unit("us")), stage)
    return runs[runs["actual"].notna()]


@pytest.mark.slow
def test_each_stage_knows_more_and_errs_less(vintages):
    rows = backtest_runs(past_runs(), vintages, RUN_BACKTEST.empty()).query("weekend >= '2023'")
    errors = (rows["forecast"] / rows["actual"] - 1).abs().groupby([rows["target"], rows["stage"]]).median()
    assert errors["weekend"][["monday", "friday", "saturday"]].is_monotonic_decreasing
    assert errors["weekend", "thursday"] < errors["weekend", "monday"] / 2
    assert errors["weekend", "monday"] < 0.12 and errors["total", "monday"] < 0.05
    assert 0.7 < rows["actual"].between(rows["low"], rows["high"]).mean() < 0.92


@pytest.mark.slow
def test_a_vintage_is_the_same_without_the_future_and_is_then_kept(vintages):
    then = train_run_forecaster(past_runs(date(2023, 3, 1)), RUN_FORECASTER.empty()).iloc[:2]
    assert then["model"].tolist() == vintages["model"].head(2).tolist()
    marked = then.assign(model=[each + b" " for each in then["model"]])
    assert train_run_forecaster(past_runs(), marked)["model"].tolist() == [
        *marked["model"],
        *vintages["model"][2:],
    ]


@pytest.mark.slow
def test_days_add_up_and_those_that_are_in_stand(model):
    runs = model.coming(seen("friday", FRIDAY), Question())
    days = split_by_day(runs, model)
    assert days["friday"].tolist() == runs["so_far"].tolist()
    assert days[["friday", "saturday", "sunday"]].sum(axis=1).to_numpy() == pytest.approx(
        runs["forecast"], abs=2
    )
    assert (runs["low"] > runs["so_far"]).all() and days["monday"].isna().all()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("friday", "extra"),
    [
        ("2023-05-26", ["monday"]),
        ("2023-11-24", ["wednesday", "thursday"]),
        ("2023-06-30", ["monday", "tuesday"]),
    ],
)
def test_a_holiday_makes_a_long_weekend(model, friday, extra):
    runs = model.coming(seen("monday", friday), Question())
    days = split_by_day(runs, model)
    assert set(days["long_weekend_days"]) == {3 + len(extra)}
    assert (
        days["long_weekend"].tolist() == (runs["forecast"] + days[extra].sum(axis=1, skipna=False)).tolist()
    )


@pytest.mark.slow
def test_a_count_that_is_not_known_is_forecast_and_an_estimate_stands(model):
    runs = seen("monday", *pd.date_range("2023-03-03", periods=9, freq="W-FRI"))
    found = model.coming(runs, Question())
    assert (found["theaters"] / runs["actual_theaters"] - 1).abs().median() < 0.12
    assert not found["theaters_known"].any()
    assert set(model.coming(runs.assign(estimate=5e6), Question())["forecast"]) == {5e6}


def test_sundays_estimates_are_neither_the_whole_chart_nor_an_outcome():
    rows = chart_of(("Top", [900] * 12))
    is_last = rows["date"] == rows["date"].max()
    history = history_of(rows.assign(estimated=is_last)[~is_last | (rows["title"] != "Filler 0")])
    playing = in_play(history, "2023-03-27")
    assert (playing["Top"], playing["Filler 0"]) == ("03-31", "03-24")
    assert (
        weekend_outcomes(history.releases.assign(weekend=rows["date"].max()), history)["actual"].isna().all()
    )


@pytest.mark.slow
def test_an_unopened_films_later_weekends_are_about_as_sure_as_its_opening(model):
    runs = seen("unopened", *pd.date_range("2023-03-03", periods=4, freq="W-FRI"))
    runs = model.coming(
        runs.assign(forecast=runs["actual"], low=runs["actual"] / 2, high=runs["actual"] * 2), Question()
    )
    later = model.later(runs.assign(weeks_ahead=4), Question())
    assert (later["high"] / later["forecast"]).between(1.9, 3.5).all()


@pytest.mark.slow
def test_a_midweek_opener_is_forecast_from_each_of_its_days():
    rows = run_charts()
    first = rows.query("kind == 'daily' and age == 1")
    # Every film now opens on Wednesday, with a good day and then a poor one.
    early = [
        first.assign(date=first["date"] - days * DAY, gross=first["gross"] * share)
        for days, share in [(2, 0.8), (1, 0.3)]
    ]
    rows = pd.concat([*early, rows], ignore_index=True).query("kind == 'daily'").sort_values("date")
    rows = rows.assign(
        age=rows.groupby("title").cumcount() + 1.0, to_date=rows.groupby("title")["gross"].cumsum()
    )
    history = history_of(rows)
    traits = history.releases[["market", "release_id", "release_date"]].assign(**dict.fromkeys(TRAITS, 0.0))
    past = replace(past_runs(), history=history, features=traits)
    examples = {stage: past.examples("US", past.weekends("US"), stage) for stage in ("midweek", "unopened")}
    found = learn(examples, pd.Timestamp("2022-12-31")).coming(examples["midweek"].query("weekend >= '2023'"))
    errors = (found["forecast"] / found["actual"] - 1).groupby(found["as_of"].dt.day_name()).median()
    assert errors.abs().lt(0.1).to_dict() == {"Friday": True, "Thursday": True}
    assert found["theaters_known"].all() and (found["in_hand"] > 0).all()
