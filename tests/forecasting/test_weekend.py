"""The weekend chart, updates and totals through the commands and the Python API, on the demo."""

import pandas as pd
import pytest

from marquee.api import Marquee
from marquee.errors import MarqueeError
from marquee.forecasting.ledger import days_charts
from marquee.forecasting.run_scores import score_runs
from marquee.forecasting.shortfalls import find_shortfalls
from marquee.frames import DAY, WEEK
from marquee.models.quantiles import RANGE
from marquee.tables.forecasts import FORECASTS, WEEKEND_FORECASTS
from tests.conftest import DEMO_DAY
from tests.helpers import printed


@pytest.fixture(scope="module")
def api(demo_home):
    return Marquee(demo_home)


@pytest.fixture(scope="module")
def film(api):
    return (
        api.table("releases")
        .query("market == 'US' and '2025-01-20' < release_date < '2025-04'")
        .nlargest(1, "opening_gross")
        .iloc[0]
    )


def test_the_coming_chart_has_every_market_with_its_total(marquee, demo_home):
    options = ["weekend", "--home", demo_home, "--as-of", DEMO_DAY]
    rows = printed(marquee(*options, "--format", "csv"))
    us = rows.query("market == 'US'")
    assert {"US", "GB", "AU"} <= set(rows["market"]) and set(us["weekend"]) == {"2025-06-06"}
    assert us["rank"].tolist() == list(range(1, len(us) + 1)) and us["forecast"].is_monotonic_decreasing
    assert us["week"].max() > 2 and us["actual"].isna().all() and us["theaters"].notna().all()
    assert us.eval(
        "low <= forecast <= high and forecast <= to_date <= total and total_low <= total <= total_high"
    ).all()
    assert us.query("week > 1")["change"].between(-0.8, -0.1).all()
    assert (
        us.eval("market_low < market_total < market_high").all()
        and us["market_total"].iloc[0] == us["forecast"].sum()
    )
    assert "US, weekend of 2025-06-06, as of 2025-06-02" in marquee(*options).stdout


def test_charts_reach_eight_weekends_and_a_film_keeps_its_total(api):
    near, far = (
        api.weekend(day, as_of=DEMO_DAY, market="US").set_index("title")
        for day in ("2025-06-08", "2025-06-17")
    )
    both = near.join(far, how="inner", suffixes=("", "_later"))
    assert (
        len(both) > 2
        and both.eval(
            "week_later == week + 2 and forecast_later < forecast and to_date_later > to_date"
        ).all()
    )
    assert both["total_low"].tolist() == both["total_low_later"].tolist()
    assert len(api.weekend("2025-08-01", as_of=DEMO_DAY, market="US"))
    with pytest.raises(MarqueeError, match="to 2025-08-01"):
        api.weekend("2025-08-08", as_of=DEMO_DAY, market="US")


@pytest.mark.parametrize(
    ("stage", "days"), [("thursday_no_counts", -1), ("thursday", -1), ("friday", 1), ("saturday", 2)]
)
def test_a_past_chart_is_the_backtests_beside_its_actuals(api, film, stage, days):
    weekend = film["weekend"] + WEEK
    tested = api.table("run_backtest").query(
        "market == 'US' and weekend == @weekend and target == 'weekend' and stage == @stage"
    )
    counts = tested[["title", "theaters"]].assign(release_date=weekend) if stage == "thursday" else None
    rows = api.weekend(weekend, as_of=weekend + days * DAY, market="US", calendar=counts).set_index(
        "release_id"
    )
    tested = tested.query("week > 1").set_index("release_id")
    assert len(tested) > 2
    assert rows.loc[tested.index, [*RANGE, "actual"]].to_numpy() == pytest.approx(
        tested[[*RANGE, "actual"]].to_numpy()
    )


def test_a_forecast_takes_in_each_day_and_then_moves_to_the_next_weekend(api, film):
    rows = pd.DataFrame(
        [
            api.explain(film["title"], as_of=film["weekend"] + days * DAY).forecast
            for days in (-1, 0, 1, 2, 3, 6)
        ]
    )
    assert rows["stage"].tolist() == ["pre_release", "previews", "friday", "saturday", "monday", "thursday"]
    assert rows["week"].tolist() == [1, 1, 1, 1, 2, 2]
    assert (rows["high"] / rows["low"]).head(4).is_monotonic_decreasing
    assert rows["forecast"].iloc[3] == pytest.approx(film["opening_gross"], rel=0.05)
    assert [
        word in said
        for word, said in zip(["Trailer", "Previews", "Friday", "Saturday"], rows["used"], strict=False)
    ] == [True] * 4
    assert film["title"] in api.forecast(as_of=film["weekend"] + DAY, market="US")["title"].tolist()


def test_a_film_that_is_out_is_a_holdover_and_one_that_has_gone_has_no_forecast(api, film, caplog):
    def listed(weeks, **more):
        calendar = pd.DataFrame(
            [{"title": film["title"], "release_date": film["weekend"] + weeks * WEEK, **more}]
        )
        return api.forecast(calendar, days_ahead=1).iloc[0]

    third = listed(2, theaters=2000)
    assert (third["week"], third["theaters"]) == (3, 2000) and "2,000 theaters" in third["used"]
    assert third["forecast"] < 0.6 * film["opening_gross"]
    assert pd.isna(listed(10)["forecast"]) and "It has no forecast" in caplog.text


def test_a_calendars_previews_and_tracking_move_the_forecast(api):
    films = pd.DataFrame(
        {
            "title": "New",
            "date": "2025-07-11",
            "theaters": 3000,
            "previews": [None, "12m", None],
            "tracking": [None, None, "90-110m"],
        }
    )
    rows = api.forecast(films, as_of=DEMO_DAY)
    assert rows["used"].fillna("").tolist() == ["", "Previews of $12.0M", "Tracking of $100M"]
    assert (rows["forecast"][1:] > 2 * rows["forecast"][0]).all() and (
        rows["total"] > 1.5 * rows["forecast"]
    ).all()


def test_the_ledger_keeps_its_charts_and_scores_only_live_ones(engine):
    today, day = ((pd.Timestamp(DEMO_DAY) - weeks * WEEK).date() for weeks in (0, 2))
    stored = engine.store.read(WEEKEND_FORECASTS, where={"as_of": [today]})
    pd.testing.assert_frame_equal(days_charts(engine, today, find_shortfalls(engine.store, today)), stored)
    said = days_charts(engine, day, find_shortfalls(engine.store, day))
    assert said.query("market == 'US'")["weekend"].nunique() == 8
    assert score_runs(said, FORECASTS.empty(), engine.history)["error"].isna().all()

    card = score_runs(said.assign(replay=False), FORECASTS.empty(), engine.history).query("market == 'US'")
    scored = card.query("status == 'scored'")
    assert set(scored["target"]) == {"weekend", "market"} and scored["weekend"].nunique() == 2
    assert scored["error"].abs().median() < 0.4
    assert set(card.query("target == 'total'")["status"]) == {"pending"}
    moved = said.assign(replay=False, release_date=said["release_date"] + WEEK)
    assert (
        "scored"
        not in score_runs(moved, FORECASTS.empty(), engine.history)
        .query("target == 'weekend'")["status"]
        .array
    )


def test_shipped_models_are_never_refitted_on_the_demo(marquee, demo_home, tmp_path):
    assert "generated" in marquee("refit-signals", tmp_path / "a", "--home", demo_home, fails=True).stderr


def test_a_ledger_from_before_the_charts_has_nothing_of_runs_to_score(engine):
    openings = engine.store.read(FORECASTS).assign(total=float("nan"))
    assert len(openings)
    assert score_runs(WEEKEND_FORECASTS.empty(), openings, engine.history).empty
