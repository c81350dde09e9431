import re
import subprocess
import sys
from datetime import timedelta

import numpy as np
import pandas as pd
import pytest

from marquee.amounts import say_amount
from marquee.api import Marquee
from marquee.report import words
from marquee.report.page import write_report
from marquee.storage.home import GENERATED_NOTE, Settings
from marquee.storage.store import Store
from marquee.tables import catalog, forecasts
from tests.report.homes import (
    DAY,
    cells,
    chart_rows,
    copy_of,
    exported,
    parsed,
    rewrite,
    with_live_history,
    written,
)

ONE_DAY = timedelta(days=1)


@pytest.fixture(scope="module")
def page(demo_home):
    return parsed(demo_home / "report.html")


def film_view(page, film):
    (link,) = page.xpath(
        "//*[@data-of='calendar'][@data-market=$market]//tbody//a[text()=$title]",
        market=film["market"],
        title=film["title"],
    )
    return page.get_element_by_id(link.get("href")[1:])


def test_the_demo_ends_by_naming_a_report_that_is_labelled_as_generated(demo_home, page):
    printed = demo_home.with_name("demo.out").read_text(encoding="utf-8")
    assert printed.splitlines()[-1].endswith(str(demo_home / "report.html"))
    assert len(printed.partition("US, weekend of")[2].splitlines()) < 24
    assert page.find_class("notice")[0].text == GENERATED_NOTE
    assert {row["generated"] for row in exported(page)} == {"True"}


def us_part(page, view):
    (part,) = page.xpath("//*[@data-of=$view][@data-market='US']", view=view)
    return part


def dollars(amount):
    return say_amount(amount, "USD")


def test_the_page_opens_on_the_weekend_commands_top_ten(demo_home, page):
    assert page.find_class("view")[0].get("id") == "weekend"
    chart, part = Marquee(demo_home).weekend(as_of=DAY, market="US"), us_part(page, "weekend")
    rows = cells(part, "This weekend's top ten")
    assert len(rows) == 10 and part.findtext(".//dd/strong") == dollars(chart["market_total"].iloc[0])
    for row, film in zip(rows, chart.itertuples(), strict=False):
        assert row[1].startswith(film.title) and row[3].startswith(dollars(film.forecast))
        assert row[5] == ("" if film.week == 1 else words.change(film.change)) and row[7] == dollars(
            film.total
        )
    for link, film in zip(part.xpath(".//tbody//a")[:10], chart.itertuples(), strict=False):
        assert page.get_element_by_id(link.get("href")[1:]).findtext(".//dd/strong") == dollars(film.forecast)


def test_last_weekend_is_beside_the_ledgers_forecast_or_else_that_of_its_eve(demo_home, page, tmp_path):
    past = Marquee(demo_home).weekend(DAY - 3 * ONE_DAY, as_of=DAY, market="US")
    best = past.loc[past["actual"].idxmax()]
    part = us_part(page, "weekend")
    assert cells(part, "Last weekend's top ten")[0][2:4] == [
        dollars(best["actual"]),
        dollars(best["forecast"]),
    ]
    assert "worked out afterwards" in part.text_content()

    home = with_live_history(copy_of(demo_home, tmp_path / "home"))
    rewrite(home, forecasts.WEEKEND_FORECASTS, lambda rows: rows.assign(forecast=1234.0))
    rewrite(home, forecasts.FORECASTS, lambda rows: rows.assign(forecast=4321.0))
    added = exported(page)[-1]["title"]
    rewrite(home, forecasts.FORECASTS, lambda rows: rows[rows["title"] != added])
    live = written(home)
    part = us_part(live, "weekend")
    assert (
        cells(part, "Last weekend's top ten")[0][3] == "$1.2k"
        and "recorded on Monday 26 May" in part.text_content()
    )
    assert {(row["title"] == added, row["last_week"]) for row in exported(live)} == {
        (False, "4321"),
        (True, ""),
    }
    assert "Newly listed" in film_view(live, exported(live)[-1]).text_content()
    assert chart_rows(film_view(live, exported(live)[0]), "forecast_path")[-2]["recorded"]
    kinds = [row[0] for row in cells(live, "The live scorecard")]
    assert {"Openings, 1 to 7 days ahead", "Wide holdovers, the coming weekend"} <= set(kinds)


def test_the_calendar_has_eight_weekends_of_the_forecast_commands_figures(demo_home, page):
    now = Marquee(demo_home).forecast(as_of=DAY).set_index(["market", "title"])
    shown = pd.DataFrame(exported(page)).set_index(["market", "title"])
    due = now[now["release_date"] <= "2025-07-27"]  # the eighth Sunday
    assert len(due) < len(now) and sorted(shown.index) == sorted(due.index)
    for name in ("forecast", "low", "high", "total"):
        figures = shown[name].replace("", None).astype(float).tolist()
        assert figures == pytest.approx(due.loc[shown.index, name].tolist(), nan_ok=True)


def test_a_weekend_under_way_keeps_its_openers_and_there_is_never_a_ninth(demo_home, page, tmp_path):
    home, friday = copy_of(demo_home, tmp_path / "home"), DAY - 3 * ONE_DAY
    sundays = pd.DataFrame(
        {"title": ["Eighth", "Ninth"], "release_date": pd.to_datetime(["2025-07-20", "2025-07-27"])}
    )
    sundays = sundays.assign(market="US", scale="wide", source="calendar.csv")
    rewrite(home, catalog.CALENDAR, lambda rows: catalog.CALENDAR.concat([rows, sundays]))
    then = written(home, friday)
    rows = pd.DataFrame(exported(then)).query("market == 'US'").set_index("title")
    assert (
        (rows["release_date"] == str(friday)).any() and "Eighth" in rows.index and "Ninth" not in rows.index
    )
    assert "Previews are in" in us_part(then, "weekend").text_content()
    assert len(us_part(then, "calendar").xpath("ol/li")) == 8
    assert then.xpath("//tr[th/a='Eighth']/@class") == ["wide"]
    # No page of the ledger is a week old, and a link means the same film as on any other day.
    assert set(rows["last_week"]) == {""}
    film = next(row for row in exported(page) if row["market"] == "US")
    assert film_view(then, film).get("id") == film_view(page, film).get("id")


def test_a_film_has_its_path_pageviews_comparables_drivers_and_rivals(demo_home, page):
    film, rival = [row for row in exported(page) if row["market"] == "US"][:2]
    view, explanation = film_view(page, film), Marquee(demo_home).explain(film["title"], as_of=DAY)
    path = chart_rows(view, "forecast_path")
    assert len(path) == 13 and path[-1]["forecast"] == round(float(film["forecast"]))
    assert [point["recorded"] for point in path[-2:]] == [False, True]
    views = chart_rows(view, "pageviews_by_distance")
    assert len(views) == 6 and min(views[0]["days"]) >= int(film["days_ahead"])
    openings = explanation.comparables["opening_gross"].tolist()
    assert [row["amount"] for row in chart_rows(view, "comparable_openings")[1:]] == openings
    assert [run["amount"][0] for run in chart_rows(view, "run_by_weekend")[1:]] == openings
    for said in [*explanation.drivers["driver"], rival["title"]]:
        assert said in view.text_content()


def test_a_holdover_has_its_weekends_so_far_and_a_later_film_has_it_as_a_holdover(demo_home, page):
    api = Marquee(demo_home)
    film = api.weekend(as_of=DAY, market="US").query("week == 3").iloc[0]
    came = api.table("weekends").query("release_id == @film.release_id")["gross"].tolist()
    (view,) = page.xpath("//section[@data-title=$title][starts-with(@id, 'film-us')]", title=film["title"])
    own = chart_rows(view, "run_by_weekend")[0]
    assert own["amount"][:3] == [*came, film["forecast"]] and own["came"][:4] == [True, True, False, False]

    later = api.weekend(DAY + 7 * ONE_DAY, as_of=DAY, market="US")
    opener, holdover = later.query("week == 1").iloc[0], later.query("week > 1").iloc[0]
    first = film_view(page, opener).xpath(".//h4[.='Holdovers']/following-sibling::ul[1]/li")[0]
    assert (first.findtext(".//a"), first.findtext("span")) == (
        holdover["title"],
        dollars(holdover["forecast"]),
    )


def test_late_charts_are_said_to_be_late_and_a_films_return_is_not_taken_for_it(demo_home, tmp_path):
    home = copy_of(demo_home, tmp_path / "home")
    film = Marquee(home).weekend(as_of=DAY, market="US").query("week == 2").iloc[0]
    back = Store(home).read(catalog.RELEASES).query("release_id == @film.release_id")
    back = back.assign(release_id="US:back", rerelease=False).filter(catalog.OTHER_RUNS.names)
    rewrite(home, catalog.OTHER_RUNS, lambda rows: catalog.OTHER_RUNS.concat([rows, back]))
    late = written(home, DAY + 21 * ONE_DAY)
    assert "United States, 22 days ago" in late.find_class("warning")[0].text_content()
    rows = [row for row in cells(us_part(late, "weekend"), "This weekend's top ten") if "weekend" in row[1]]
    assert rows and {(row[5], row[8]) for row in rows} == {("", "Last weekend is not in")}
    assert (
        len(late.xpath("//section[@data-title=$title][starts-with(@id, 'film-us')]", title=film["title"]))
        <= 1
    )


def test_a_page_of_400_films_with_daily_views_is_under_5_mb(demo_home, page, tmp_path):
    home, random = copy_of(demo_home, tmp_path / "home"), np.random.default_rng(0)
    store, numbers = Store(home), np.arange(400 - len(exported(page)))
    listed = store.read(catalog.CALENDAR).query(
        "market == 'US' and '2025-06-03' < release_date < '2025-07-27'"
    )
    more = listed.iloc[numbers % len(listed)].assign(title=[f"Another Film No. {each}" for each in numbers])
    more = more.assign(
        article=more["title"], film_id=None, imdb_id=None, budget=random.uniform(1e6, 2e8, len(more))
    )
    days = pd.DataFrame({"date": pd.date_range(end=DAY - ONE_DAY, periods=100)})
    views = (
        more[["article"]].merge(days, how="cross").assign(language="en", days=1, method="api", source="test")
    )
    views["views"] = random.integers(100, 90_000, len(views))
    for table, rows in [(catalog.CALENDAR, more), (catalog.PAGEVIEWS, views)]:
        store.write(table, table.concat([store.read(table), rows]))
    assert len(exported(written(home))) == 400
    assert (home / "report.html").stat().st_size < 5e6


def test_nothing_later_than_the_as_of_date_changes_the_page(demo_home, tmp_path):
    home, day = copy_of(demo_home, tmp_path / "home"), DAY - timedelta(days=23)  # a Saturday
    write_report(Settings.load(home=home), day, tmp_path / "before.html")

    def spoil(table, dated, since, *columns):
        def change(rows):
            later = rows[dated] >= pd.Timestamp(day + timedelta(days=since))
            assert later.any()
            return rows.assign(**{name: rows[name].mask(later, rows[name] * 1000) for name in columns})

        rewrite(home, table, change)

    # The weekend under way is not yet known either.
    spoil(catalog.RELEASES, "weekend", -2, "opening_gross", "opening_theaters")
    spoil(catalog.WEEKENDS, "weekend", -2, "gross")
    spoil(catalog.GROSSES, "known_on", 1, "gross")
    spoil(forecasts.BACKTEST, "release_date", -2, "actual")
    spoil(forecasts.RUN_BACKTEST, "weekend", -2, "actual")
    spoil(catalog.PAGEVIEWS, "date", 1, "views")
    spoil(forecasts.FORECASTS, "as_of", 1, "forecast")
    spoil(forecasts.SCORECARD, "as_of", 1, "actual")
    rewrite(home, forecasts.BACKTEST_SUMMARY, lambda rows: rows.assign(median_error=9.0))
    write_report(Settings.load(home=home), day, tmp_path / "after.html")
    before, after = ((tmp_path / name).read_bytes().splitlines() for name in ("before.html", "after.html"))
    assert [old[:200] for old, new in zip(before, after, strict=True) if old != new] == []


def test_the_track_records_headline_is_the_calendars_case_and_every_kind_follows(demo_home, page):
    store, record = Store(demo_home), us_part(page, "record")
    rows = store.read(forecasts.BACKTEST).query("market == 'US' and wide and release_date >= '2023'")
    rows = rows.query("days_ahead == 30 and not theaters_known")
    assert record.findtext(".//dd/strong") == f"{(rows['forecast'] / rows['actual'] - 1).abs().median():.0%}"
    assert len(chart_rows(record, "forecast_against_actual")) == len(rows)
    worst = rows.loc[(rows["forecast"] - rows["actual"]).abs().idxmax(), "title"]
    assert cells(record, "The biggest misses")[0][0].startswith(worst)

    runs = store.read(forecasts.RUN_BACKTEST).query(
        "market == 'US' and theaters >= 600 and weekend >= '2023'"
    )
    runs = runs.query("target == 'weekend' and week > 1 and stage == 'monday'")
    error = f"{(runs['forecast'] / runs['actual'] - 1).abs().median():.1%}"
    assert ["A holdover", "Last weekend's chart", error] in [
        row[:3] for row in cells(record, "Every kind of forecast")
    ]
    others = [row[0] for row in cells(page.get_element_by_id("record"), "Beside the professionals")]
    assert others and not any("daily" in name for name in others)


def test_an_empty_home_gives_a_page_that_says_what_would_fill_it(demo_home, tmp_path):
    home = tmp_path / "home"
    home.mkdir()
    (home / "cache").symlink_to(demo_home / "cache")
    assert write_report(Settings.load(home=home), DAY, home / "report.html") == 0
    page = parsed(home / "report.html")
    for section, remedy in [
        ("weekend", "calendar.csv"),
        ("calendar", "calendar.csv"),
        ("record", "40 openings"),
        ("record", "marquee refresh"),
        ("studies", "joshi/"),
        ("data", "boxoffice/MARKET/"),
    ]:
        assert any(
            remedy in note.text_content() for note in page.get_element_by_id(section).find_class("missing")
        )
    assert not page.find_class("notice") and "not endorsed" in page.get_element_by_id("data").text_content()


def test_films_without_a_forecaster_are_listed_without_figures(demo_home, tmp_path):
    home = copy_of(demo_home, tmp_path / "home")
    rewrite(home, forecasts.FORECASTER, lambda rows: rows.iloc[:0])
    assert write_report(Settings.load(home=home), DAY, tmp_path / "page.html") > 0
    page = parsed(tmp_path / "page.html")
    assert {row["forecast"] for row in exported(page)} == {""}
    assert "no forecaster yet" in page.get_element_by_id("calendar").text_content()
    assert not re.search(r"\bnan\b|\bNaT\b", " ".join(page.xpath("//main//text()[not(parent::script)]")))


def test_the_command_needs_no_dagster_and_leaves_todays_page_alone(demo_home, tmp_path):
    home = copy_of(demo_home, tmp_path / "home")
    script = "import sys; sys.modules['dagster'] = None; from pipelines.cli import main; main()"
    command = [sys.executable, "-c", script, "report", "--home", home, "--as-of", "2030-01-01"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert done.stdout.strip() == str(home / "report-2030-01-01.html") and "No film is due" in done.stderr
    assert [path.name for path in home.glob("*.html")] == ["report-2030-01-01.html"]
    (warning,) = parsed(home / "report-2030-01-01.html").find_class("warning")
    assert "1 June 2025 (United States, 1,675 days ago)" in warning.text_content()


def test_the_command_refuses_a_home_that_was_never_built(marquee, tmp_path):
    assert "marquee run" in marquee("report", "--home", tmp_path / "typo", fails=True).output
    assert not (tmp_path / "typo").exists()


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        (words.FILTERS["amount"](41_200_000, "USD"), "$41.2M"),
        (words.FILTERS["amount"](float("nan"), "USD"), "–"),
        (words.span(410_000, 516_000, "admissions"), "410k to 516k admissions"),
        (words.change(-0.004), "0%"),
        (words.change(-0.12), "−12%"),
        (words.result(1.91, "median_error"), "191.0%"),
        (words.chance(0.997), "over 99%"),
        (words.spoken("loo_r2"), "Leave-one-out R²"),
    ],
)
def test_words(said, expected):
    assert said == expected
