"""Known values in the real files under ../shared."""

import shutil

import pandas as pd
import pytest

from marquee.catalog.lineage import with_lineage
from marquee.catalog.matching import match_releases
from marquee.catalog.merging import merge_articles, merge_pageviews, usual_units, with_matches
from marquee.evaluation.backtest import backtest
from marquee.evaluation.summary import summarize
from marquee.features.build import past_features
from marquee.features.history import History
from marquee.features.table import FEATURES
from marquee.models.forecaster import Forecaster
from marquee.sources.files.articles import read_articles
from marquee.sources.files.benchmarks import read_professional_forecasts
from marquee.sources.files.markets import built_in_markets
from marquee.sources.files.oscars import read_oscars
from marquee.sources.files.pageviews import read_pageview_files
from marquee.sources.files.tmdb import read_tmdb
from marquee.studies.pageviews.experiment import pageviews_study
from marquee.tables.catalog import ARTICLES, OPENINGS, RELEASES
from marquee.tables.forecasts import BACKTEST
from marquee.tables.live import FORMER_TITLES
from marquee.tables.raw import BUDGET_LIST, OVERRIDES
from tests.helpers import merged, merged_charts, read_whole, rows_of

pytestmark = pytest.mark.real_data


@pytest.fixture(scope="module")
def sources(shared):
    counts, pack = read_whole(read_pageview_files, shared / "data")
    articles = rows_of(
        ARTICLES, merge_articles(read_whole(read_articles, shared / "data"), ARTICLES.empty(), counts)
    )
    return (
        counts,
        pack,
        (built_in_markets(), articles, read_whole(read_tmdb, shared / "data"), OVERRIDES.empty()),
    )


@pytest.fixture(scope="module")
def history(shared, sources):
    counts, _, catalog = sources
    openings, _, grosses, *_ = merged_charts(shared / "data")
    releases = RELEASES.conform(with_matches(openings, match_releases(openings, *catalog)))
    pageviews = merge_pageviews(FORMER_TITLES.empty(), counts)
    return History(
        catalog[0],
        usual_units(releases),
        releases,
        grosses,
        with_lineage(catalog[2], BUDGET_LIST.empty()),
        pageviews,
        read_whole(read_oscars, shared / "data"),
    )


@pytest.mark.parametrize(
    ("market", "title", "facts"),
    [
        (
            "US",
            "Iron Man 3",
            {"opening_gross": [174_144_585], "opening_theaters": [4253], "article": ["Iron_Man_3"]},
        ),
        ("US", "Barbie", {"opening_gross": [162_022_044], "opening_theaters": [4243]}),
        (
            "US",
            "The Super Mario Bros. Movie",
            {"release_date": [pd.Timestamp("2023-04-05")], "opening_gross": [146_361_865]},
        ),
        (
            "US",
            "American Sniper",
            {"opening_gross": [633_456], "opening_theaters": [4], "wide_gross": [89_269_066]},
        ),
        ("US", "Frozen", {"year": [2010, 2013]}),
        ("US", "The Lion King", {"year": [2019]}),
        ("US", "Red One", {"release_date": [pd.Timestamp("2024-11-15")]}),
        ("GB", "Skyfall", {"opening_gross": [20_180_369], "unit": ["GBP"]}),
        ("DE", "Iron Man 3", {"opening_gross": [516_185], "unit": ["admissions"]}),
    ],
)
def test_known_openings(history, market, title, facts):
    assert (
        history.releases.query("market == @market and title == @title")[list(facts)].to_dict("list") == facts
    )


def test_the_sample_pages_charts_and_workbook(shared, tmp_path):
    for market, pattern in [("US", "mojo_*"), ("GB", "bfi*")]:
        (folder := tmp_path / "boxoffice" / market).mkdir(parents=True)
        for path in (shared / "samples").glob(pattern):
            shutil.copy(path, folder)
    openings, _, problems = merged(tmp_path)
    found = openings.set_index("title")[["release_date", "opening_gross", "unit", "mojo_id"]]
    assert found.loc["Iron Man 3"].tolist() == [
        pd.Timestamp("2013-05-03"),
        174_144_585,
        "USD",
        "rl1532659201",
    ]
    assert found.loc["Harold And The Purple Crayon"].tolist()[:3] == [
        pd.Timestamp("2024-08-02"),
        641_549,
        "GBP",
    ]
    assert found.loc["The Forest", "release_date"] == pd.Timestamp("2016-01-08")
    assert (
        not found.dropna(subset="opening_gross")
        .index.str.contains("Totoro|Revenant|Barbie|Deadpool|Total")
        .any()
    )
    assert problems["source"].str.contains("2020-03-28").sum() == 1


def test_the_packs_films_find_their_articles_from_title_and_date(sources):
    _, pack, catalog = sources
    found = match_releases(
        rows_of(OPENINGS, pack[["title", "release_date"]].assign(market="US", year=2010)), *catalog
    )["article"]
    assert (found == pack["article"]).mean() >= 0.97
    assert (found.notna() & (found != pack["article"])).mean() <= 0.01


def test_the_pageviews_study(sources, history):
    ours = pageviews_study(sources[1], history.releases, history.pageviews).set_index(["model", "metric"])[
        "ours"
    ]
    figures = [ours[f"us_day_{day}", metric] for day in (-30, -1) for metric in ("r2", "loo_r2")]
    assert figures == pytest.approx([0.7955, 0.7731, 0.7875, 0.7653], abs=5e-5)
    assert ours["gb", "films"] > 140


def test_the_forecaster_beats_theaters_alone_with_an_honest_range(shared, history):
    features = FEATURES.conform(
        past_features(
            history.releases.query("market == 'US' and 2013 <= year <= 2019"), history, horizons=[1]
        )
    )
    tested = BACKTEST.pad(backtest(Forecaster(), features, horizons=[1], years=range(2017, 2020)))
    summary = summarize(tested, history.releases, read_whole(read_professional_forecasts, shared))
    rows = summary.query(
        "period == '2017-2019' and size == 'wide' and days_ahead == 1 and theaters_known"
    ).set_index(["sample", "model"])
    # Under the professionals' error would be a leak.
    assert (
        rows["median_error"]["Box Office Report", "Box Office Report"]
        < rows["median_error"]["all", "marquee"]
        < rows["median_error"]["all", "theaters only"] - 0.04
    )
    assert 0.72 < rows["coverage"]["all", "marquee"] < 0.9


def test_no_two_releases_in_a_market_share_an_article_or_a_record(history):
    for name in ("article", "film_id"):
        assert not history.releases.dropna(subset=name).duplicated(["market", name]).any()


def test_the_published_daily_dump_agrees_with_the_fuller_copy(shared, tmp_path):
    found = []
    for path in [
        "data/boxoffice/US/mojo_daily_2000_2024.csv.gz",
        "published/boxoffice/US/revenues_per_day.csv.gz",
    ]:
        (folder := tmp_path / path[:4] / "boxoffice/US").mkdir(parents=True)
        shutil.copy(shared / path, folder)
        found.append(merged(tmp_path / path[:4]))
    (fuller, _, _), (published, _, problems) = found
    pairs = fuller.query("opening_theaters >= 600").merge(published, "left", ["title", "release_date"])
    agrees = (pairs["opening_gross_y"] / pairs["opening_gross_x"] - 1).abs() <= 0.03
    assert agrees.mean() > 0.985
    assert (agrees | pairs["title"].isin(problems["title"])).mean() >= 0.99
    assert agrees[pairs["title"].isin(["Aquaman", "Jumanji: Welcome to the Jungle", "Skyfall"])].all()
    assert not published["title"].isin(["The Suicide Squad", "Big George Foreman"]).any()
