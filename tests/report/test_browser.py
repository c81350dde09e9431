"""The page in headless Chromium. Every test also fails on a console message or a network request."""

import csv
import re
import shutil

import pandas as pd
import pytest
from playwright.sync_api import expect, sync_playwright

from marquee.report.page import write_report
from marquee.storage.home import Settings
from marquee.tables import catalog
from tests.report.homes import DAY, SERVICE_DOWN, copy_of, rewrite, with_live_history

pytestmark = pytest.mark.services

ODD_TITLES = [
    '<b>&"=1+1',
    "=1+1",
    "@SUM(A1)",
    "</script><!--<b>{{ 7 }}",
    'Amélie, "again";=2',
    "Boy’s Ride: IV",
]
ROWS = ".films tbody tr:visible"


@pytest.fixture(scope="module")
def report(demo_home, tmp_path_factory):
    home = with_live_history(copy_of(demo_home, tmp_path_factory.mktemp("report") / "home"))

    def with_odd_titles(calendar):
        us = calendar[(calendar["market"] == "US") & (calendar["release_date"] > pd.Timestamp(DAY))]
        renamed = pd.Series(ODD_TITLES, us.index[: len(ODD_TITLES)])
        return calendar.assign(
            scale=calendar["scale"].mask(calendar.index.isin(us.index[len(ODD_TITLES) :][:2]), "limited"),
            title=renamed.combine_first(calendar["title"]),
            distributor=renamed.combine_first(calendar["distributor"]),
        )

    rewrite(home, catalog.CALENDAR, with_odd_titles)
    write_report(Settings.load(home=home), DAY, home / "report.html")
    return home / "report.html"


@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromium"):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser, report):
    with browser.new_context(offline=True, viewport={"width": 1280, "height": 900}) as context:
        page, faults, requests = context.new_page(), [], []
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("request", lambda request: requests.append(request.url))
        page.goto(report.as_uri())
        yield page
    assert faults == [] and requests == [report.as_uri()]


def drawn_charts(page):
    expect(page.locator(".chart:visible:not([data-state=drawn])")).to_have_count(0, timeout=30_000)
    charts = page.locator(".chart:visible").all()
    for chart in charts:
        assert chart.locator("svg").bounding_box()["width"] > 250
        assert chart.locator(".role-mark path").count() > 1
    return len(charts)


def downloaded(page):
    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").click()
    with download.value.path().open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def open_calendar(page):
    page.get_by_role("link", name="Calendar", exact=True).click()
    expect(page.locator("#calendar")).to_be_visible()


@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (360, "dark")])
def test_every_view_is_drawn_within_the_screen_under_its_own_title(page, width, scheme):
    page.set_viewport_size({"width": width, "height": 800})
    page.emulate_media(color_scheme=scheme)
    expect(page.locator("#weekend")).to_be_visible()
    expect(page.locator(".warning")).to_contain_text(SERVICE_DOWN)
    holdover = page.locator("#weekend th:has(small) a").first.get_attribute("href")
    opener = page.locator(".films a").first.get_attribute("href")
    views = {holdover: 2, "#calendar": 0, opener: 4, "#record": 3, "#studies": 6, "#data": 1, "#weekend": 0}
    titles = set()
    for view, charts in views.items():
        page.locator(f"a[href='{view}']:visible").first.click()
        expect(page.locator(view)).to_be_visible()
        assert drawn_charts(page) == charts
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        titles.add(page.title())
    assert len(titles) == len(views)
    red = int(
        re.search(r"\d+", page.evaluate("getComputedStyle(document.documentElement).backgroundColor"))[0]
    )
    assert (red < 60) == (scheme == "dark")


def test_a_link_to_a_film_that_has_gone_says_so(page):
    page.evaluate("location.hash = 'film-us-withdrawn'")
    expect(page.locator(".current h2")).to_have_text("This film is no longer on the page")


def test_print_names_the_market_and_the_filter_and_keeps_all_eight_weekends(page):
    open_calendar(page)
    page.locator("#calendar .choice").get_by_text("United States").click()
    page.set_viewport_size({"width": 720, "height": 1000})
    page.emulate_media(media="print")
    expect(page.get_by_role("status")).to_have_text(
        re.compile(r"United States: \d+ of \d+ films, without the smaller")
    )
    boxes = [card.bounding_box() for card in page.locator(".leaders:visible li").all()]
    assert len(boxes) == 8 and all(box["x"] + box["width"] <= 720 for box in boxes)
    assert page.locator(ROWS).first.bounding_box()["height"] < 45


def test_choosing_a_market_draws_its_record(page):
    page.get_by_role("link", name="Track record").click()
    page.locator("#record .choice").get_by_text("United Kingdom").click()
    assert drawn_charts(page) == 3
    expect(page.locator("[data-design=forecast_against_actual]:visible")).to_contain_text("£1M")
    expect(page.get_by_role("region", name="The live scorecard")).to_contain_text("Wide holdovers")


def test_the_download_is_the_filtered_and_sorted_calendar(page):
    open_calendar(page)
    folded = downloaded(page)
    page.locator(".unfold:visible").first.click()
    everything = downloaded(page)
    assert len(folded) < len(everything) == page.locator(ROWS).count()
    assert all(float(row["chance_wide"]) < 0.5 for row in everything if row not in folded)
    page.locator("#calendar .choice").get_by_text("United States").click()
    wanted = [row for row in everything if row["market"] == "US"]
    for heading, column in [("Opening", "forecast"), ("Final total", "total")]:
        for descending in (True, False):
            page.get_by_role("button", name=heading).click()
            ordered = sorted(wanted, key=lambda row: float(row[column]), reverse=descending)
            assert downloaded(page) == ordered
    page.get_by_role("searchbox").fill("no such film")
    expect(page.get_by_role("status")).to_have_text(
        f"United States: 0 of {len(wanted)} films, matching “no such film”"
    )
    expect(page.locator("#calendar .missing:visible")).to_contain_text("No new film here matches.")


def test_a_film_is_found_however_it_is_typed_and_is_opened_and_left_by_keyboard(page):
    open_calendar(page)
    for typed in ["boy's ride", "RIDE boys 4"]:
        page.get_by_role("searchbox").fill(typed)
        expect(page.locator(f"{ROWS} a")).to_have_text([ODD_TITLES[-1]])
    page.get_by_role("searchbox").fill("amelie")
    expect(page.locator(ROWS)).to_have_count(1)
    for key in [*["Tab"] * 11, "Enter"]:  # two controls, eight headings, and the film
        page.keyboard.press(key)
    expect(page.get_by_role("heading", name=ODD_TITLES[-2], exact=True)).to_be_focused()
    for key in ["Shift+Tab", "Enter"]:
        page.keyboard.press(key)
    expect(page.locator(f"{ROWS} a")).to_be_focused()


def test_odd_titles_stay_text(page):
    open_calendar(page)
    page.get_by_label("Show smaller releases").check()
    rows = downloaded(page)
    assert {title if title[0] not in "=@" else f"'{title}" for title in ODD_TITLES} <= {
        row["title"] for row in rows
    }
    for title in (ODD_TITLES[0], ODD_TITLES[3]):
        page.locator(".films").get_by_role("link", name=title, exact=True).click()
        expect(page.locator(".current h2")).to_have_text(title)
        drawn_charts(page)
        views = page.locator(".current [data-design=pageviews_by_distance]")
        expect(views).to_contain_text(title)
        views.locator(".role-mark.mark-symbol path").nth(5).dispatch_event("pointermove")
        expect(page.locator("#vg-tooltip-element")).to_contain_text(title)
        assert page.locator("b").count() == 0
        page.go_back()
