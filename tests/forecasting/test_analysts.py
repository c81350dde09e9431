"""What an analyst checks before signing a forecast, on the demo."""

import numpy as np
import pandas as pd
import pytest

from marquee.api import Marquee
from marquee.errors import InputError, MarqueeError, NotEnoughData
from tests.conftest import DEMO_DAY
from tests.helpers import printed, write

FILM = {"title": "Zork", "date": "2025-10-10", "distributor": "Demo Union", "genres": "Action"}


@pytest.fixture(scope="module")
def api(demo_home):
    return Marquee(demo_home)


def forecast(api, *rows, **options):
    return api.forecast(pd.DataFrame([FILM | row for row in rows]), as_of=DEMO_DAY, **options)


def test_more_theaters_or_budget_never_lowers_a_forecast_and_nothing_jumps(api):
    counts = [5, 40, 200, 400, 599, 600, 900, 1300, 2500, 4000, 6000]
    by_count = forecast(api, *({"theaters": count} for count in counts))["forecast"]
    assert by_count.is_monotonic_increasing and by_count[5] / by_count[4] < 1.02
    for count in (None, 3000):
        budgets = ({"budget": budget, "theaters": count} for budget in ("1m", "10m", "40m", "100m", "300m"))
        assert forecast(api, *budgets)["forecast"].is_monotonic_increasing


@pytest.mark.parametrize("count", [40_000, 3.5])
def test_an_impossible_count_is_refused(api, count):
    with pytest.raises(InputError, match="no such count"):
        forecast(api, {"theaters": count})


def test_the_median_and_the_range_are_quantiles_of_one_distribution(api):
    film = {"distributor": "Demo Arthouse"}
    usual, half = (forecast(api, film, level=level).iloc[0] for level in (80, 50))
    assert usual["low"] < half["low"] < half["forecast"] == usual["forecast"] <= usual["if_wide"]
    chances = [
        forecast(api, film, above=usual[name])["chance_above"].item() for name in ("low", "forecast", "high")
    ]
    assert chances == pytest.approx([0.9, 0.5, 0.1], abs=0.01)
    with pytest.raises(MarqueeError, match="no amount"):
        forecast(api, film, above="lots")


def test_drivers_lead_from_the_base_to_the_forecast_and_name_facts(api):
    told = api.explain("Zork", calendar=pd.DataFrame([FILM | {"theaters": 3000}]), as_of=DEMO_DAY)
    assert told.forecast["base"] * np.prod(1 + told.drivers["effect"]) == pytest.approx(
        told.forecast["forecast"]
    )
    assert not told.drivers["driver"].str.contains("not known|^No |strong|modest").any()


def test_a_big_rival_lowers_a_forecast_and_a_short_calendar_earns_nothing(api):
    giant = {"title": "Giant", "distributor": "Demo Major", "budget": "300m", "theaters": 4400}
    alone, beside_small, beside_giant = (
        forecast(api, {}, *others)["forecast"][0]
        for others in ([], [{"title": "Tiny", "theaters": 3}], [giant])
    )
    assert beside_giant < 0.99 * alone and beside_small == pytest.approx(alone, rel=1e-4)
    calendar = pd.DataFrame([FILM, FILM | giant])
    rows = api.what_if("Giant", calendar=calendar, release_date="2025-12-12", as_of=DEMO_DAY)
    assert rows.query("scenario == 'rival'").set_index("title").loc["Zork", "forecast"] == alone


def test_a_sequel_is_compared_with_what_it_follows_and_lost_facts_are_named(api, caplog):
    earlier = (
        api.table("releases").query("market == 'US' and year == 2022").nlargest(1, "opening_gross").iloc[0]
    )
    rows = forecast(
        api,
        {"sequel_to": earlier["title"]},
        {"sequel_to": "Nothing Ever", "kind": "blorp", "based_on": "game"},
    )
    assert rows["comparables"][0].startswith(earlier["title"])
    for said in ("follows Nothing Ever, but", "kind blorp", "based on game, which is not used"):
        assert said in caplog.text


def test_forecast_can_keep_to_wide_films_and_the_next_days(marquee, demo_home):
    options = ["forecast", "--home", demo_home, "--as-of", DEMO_DAY, "--format", "csv"]
    every, some = printed(marquee(*options)), printed(marquee(*options, "--wide", "--next", 20))
    expected = every.query("chance_wide >= 0.5 and days_ahead <= 20")
    assert some["forecast"].tolist() == expected["forecast"].tolist() and 0 < len(some) < len(every)


def test_greenlight_gives_a_us_project_an_opening_and_a_total_by_its_budget(marquee, demo_home, tmp_path):
    path = write(
        tmp_path, "a.csv", "title,cast,market,budget,scale\nA,Actor 01,US,5m,wide\nA,Actor 01,US,200m,wide\n"
    )
    cheap, dear = printed(marquee("greenlight", path, "--home", demo_home, "--format", "csv")).itertuples()
    assert cheap.forecast < dear.forecast < dear.total < dear.total_high and cheap.p_G < dear.p_G


def test_a_day_before_any_forecaster_is_refused_whatever_else_is_noted(api):
    film = FILM | {"date": "2021-03-05", "kind": "puppets"}
    with pytest.raises(NotEnoughData):
        api.forecast(pd.DataFrame([film]), days_ahead=7)


def test_a_title_may_say_re_release_and_based_on_may_name_a_film(api):
    earlier = api.table("releases").query("market == 'US'").nlargest(1, "opening_gross")["title"].iloc[0]
    rows = [
        {"title": f"{earlier} (Re-release)"},
        {"title": "Zork 25th Anniversary"},
        {"based_on": earlier},
        {},
    ]
    found = api._identified(pd.DataFrame([FILM | row for row in rows]), None)[["kind", "based_on"]].fillna("")
    assert found.to_numpy().tolist() == [["re-release", ""], ["re-release", ""], ["", "remake"], ["", ""]]


def test_what_is_overruled_or_unknown_is_named(api, caplog):
    forecast(api, {"scale": "limited", "theaters": 4200, "companies": "Zzyzx Films"})
    api.what_if("Zork", calendar=pd.DataFrame([FILM]), release_date="2024-10-11", as_of=DEMO_DAY)
    for said in ["its theater count says otherwise", "The company Zzyzx Films", "as of its eve, 2024-10-10"]:
        assert said in caplog.text
