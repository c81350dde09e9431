import re
import subprocess
import sys
from datetime import timedelta

import pandas as pd
import pytest

from marquee.api import Marquee
from marquee.report import words
from marquee.report.page import write_report
from marquee.storage.home import GENERATED_NOTE, Settings
from marquee.storage.store import Store
from marquee.tables import catalog, forecasts
from tests.report.homes import DAY, chart_rows, copy_of, exported, parsed, rewrite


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
    assert page.find_class("notice")[0].text == GENERATED_NOTE
    assert {row["generated"] for row in exported(page)} == {"True"}


def test_the_calendar_has_eight_weekends_of_the_forecast_commands_figures(demo_home, page):
    api = Marquee(demo_home)
    now, before = (
        api.forecast(as_of=day).set_index(["market", "title"]) for day in (DAY, DAY - timedelta(days=7))
    )
    shown = pd.DataFrame(exported(page)).set_index(["market", "title"])
    due = now[now["release_date"] <= "2025-07-27"]  # the eighth Sunday
    assert len(due) < len(now) and sorted(shown.index) == sorted(due.index)
    for name in ("forecast", "low", "high"):
        assert shown[name].astype(float).tolist() == pytest.approx(due.loc[shown.index, name].tolist())
    change = (now["forecast"] / before["forecast"] - 1)[shown.index]
    assert shown["change"].astype(float).tolist() == pytest.approx(change.tolist(), abs=1e-4)


def test_a_film_has_its_path_pageviews_comparables_drivers_and_rivals(demo_home, page):
    film, rival = [row for row in exported(page) if row["market"] == "US"][:2]
    view, explanation = film_view(page, film), Marquee(demo_home).explain(film["title"], as_of=DAY)
    path = chart_rows(view, "forecast_path")
    assert len(path) == 13 and path[-1]["forecast"] == round(float(film["forecast"]))
    assert [point["recorded"] for point in path[-3:]] == [
        False,
        False,
        True,
    ]  # the demo's earlier page is a replay
    views = chart_rows(view, "pageviews_by_distance")
    assert len(views) == 6 and min(views[0]["days"]) >= int(film["days_ahead"])
    openings = chart_rows(view, "comparable_openings")
    assert [row["amount"] for row in openings[1:]] == explanation.comparables["opening_gross"].tolist()
    for said in [*explanation.drivers["driver"], rival["title"]]:
        assert said in view.text_content()


def test_last_weeks_figure_is_the_ledgers_where_it_has_that_day(demo_home, tmp_path):
    home = copy_of(demo_home, tmp_path / "home")
    rewrite(home, forecasts.FORECASTS, lambda rows: rows.assign(forecast=1234.0))
    write_report(Settings.load(home=home), DAY - timedelta(days=7), tmp_path / "page.html")
    assert {row["last_week"] for row in exported(parsed(tmp_path / "page.html"))} == {"1234"}


def test_a_full_ledger_leaves_nothing_to_replay(demo_home, tmp_path):
    home = copy_of(demo_home, tmp_path / "home")
    store = Store(home)
    said = store.read(forecasts.FORECASTS, where={"as_of": [DAY]})
    for day in pd.date_range(end=DAY, periods=13, freq="7D", unit="us"):
        store.write(forecasts.FORECASTS, said.assign(as_of=day, replay=False), (str(day.date()),))
    write_report(Settings.load(home=home), DAY, tmp_path / "page.html")
    page = parsed(tmp_path / "page.html")
    assert all(point["recorded"] for point in chart_rows(film_view(page, exported(page)[0]), "forecast_path"))
    assert {row["change"] for row in exported(page)} == {"0"}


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
    spoil(catalog.PAGEVIEWS, "date", 1, "views")
    spoil(forecasts.FORECASTS, "as_of", 1, "forecast")
    spoil(forecasts.SCORECARD, "as_of", 1, "actual")
    rewrite(home, forecasts.BACKTEST_SUMMARY, lambda rows: rows.assign(median_error=9.0))
    write_report(Settings.load(home=home), day, tmp_path / "after.html")
    before, after = ((tmp_path / name).read_bytes().splitlines() for name in ("before.html", "after.html"))
    assert [old[:200] for old, new in zip(before, after, strict=True) if old != new] == []


def test_the_track_record_is_the_backtests(demo_home, page):
    rows = Store(demo_home).read(forecasts.BACKTEST)
    rows = rows.query("market == 'GB' and wide and days_ahead == 1 and theaters_known")
    (record,) = page.xpath("//*[@data-of='record'][@data-market='GB']")
    error = (rows["forecast"] / rows["actual"] - 1).abs().median()
    assert record.findtext(".//dd/strong") == f"{error:.1%}"
    assert len(chart_rows(record, "forecast_against_actual")) == len(rows)
    worst = rows.loc[(rows["forecast"] - rows["actual"]).abs().idxmax(), "title"]
    assert record.findtext(".//tbody/tr/th").strip() == worst


def test_an_empty_home_gives_a_page_that_says_what_would_fill_it(demo_home, tmp_path):
    home = tmp_path / "home"
    home.mkdir()
    (home / "cache").symlink_to(demo_home / "cache")
    assert write_report(Settings.load(home=home), DAY, home / "report.html") == 0
    page = parsed(home / "report.html")
    for section, remedy in [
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
        (words.spoken("loo_r2"), "Leave-one-out R²"),
    ],
)
def test_words(said, expected):
    assert said == expected
