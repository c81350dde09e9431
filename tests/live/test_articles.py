from datetime import date

import pandas as pd

from marquee.catalog.matching import match_articles
from marquee.catalog.merging import merge_articles
from marquee.sources.services.updates.articles import update_articles
from marquee.sources.services.updates.scope import Scope
from marquee.tables.live import LIVE_ARTICLES
from tests.helpers import rows_of
from tests.live.conftest import DAY
from tests.live.internet import Answer
from tests.live.world import Film

MAY = date(2019, 5, 3)
NONE = LIVE_ARTICLES.empty()
BACKFILL = Scope(DAY, range(2019, 2020))


def find(clients, *titles, language="en", listed=NONE, stored=NONE, scope=BACKFILL, opens=MAY):
    """The article that the catalog then matches each title to, and the live table."""
    releases = pd.DataFrame(
        {"title": titles, "language": language, "year": opens.year, "release_date": pd.Timestamp(opens)}
    )
    releases["article"] = pd.Series(dtype="str")
    articles, _ = update_articles(clients, scope, releases, listed, stored, match_articles)
    return match_articles(releases, merge_articles(listed, articles, NONE))["article"].fillna(
        ""
    ).tolist(), articles


def test_listed_films_need_no_search_and_gain_their_ids(internet, services):
    internet.films = [Film(1, "Tide", MAY, "Tide_(film)", in_dbpedia="Tide_(film)")]
    found, articles = find(services(), "Tide")
    assert (found, articles["imdb_id"].tolist()) == (["Tide_(film)"], ["tt0000001"])
    assert not internet.calls_to("wikipedia", "srsearch")


def test_a_snapshots_old_name_becomes_todays_and_stays_so(internet, services):
    internet.films = [film] = [Film(1, "Tide", MAY, "Tide_(film)", in_dbpedia="Tide_(film)")]
    film.rename("High_Water", date(2023, 1, 1))
    found, articles = find(services(), "Tide")
    assert found == articles["article"].tolist() == ["High_Water"]
    internet.calls.clear()
    pd.testing.assert_frame_equal(find(services(), "Tide", stored=articles)[1], articles)
    assert not internet.calls_to("dbpedia")


def test_the_users_own_name_for_an_article_is_not_given_a_rival(internet, services):
    internet.films = [film] = [Film(1, "Tide", MAY, "Tide_(film)")]
    film.rename("Tide_(2019_film)", date(2023, 1, 1))
    film.in_dbpedia = film.article
    listed = rows_of(
        LIVE_ARTICLES, pd.DataFrame([{"language": "en", "article": "Tide_(film)", "year": 2019}])
    )
    assert find(services(), "Tide", listed=listed)[0] == ["Tide_(film)"]


def test_a_search_hit_must_be_a_film_of_that_title_and_time(internet, services):
    internet.films = [
        Film(1, "Tide", MAY, "Tide_(novel)", kind="Q7725634"),
        Film(2, "Tide", date(1961, 1, 6), "Tide_(1961_film)"),
        Film(3, "Tide", MAY, "Tide_(2019_film)"),
        Film(4, "Ebb", MAY, "Ebb_(album)", kind="Q482994"),
        Film(5, "Flood of the Century", MAY),
    ]
    found, articles = find(services(), "Tide", "Ebb", "Flood")
    assert (found, len(articles)) == (["Tide_(2019_film)", "", ""], 1)


def test_a_local_title_finds_an_article_of_another_name(internet, services):
    internet.films = [Film(1, "Tide", MAY, language="de", turtle='rdfs:label "Die grosse Flut"@de')]
    found, articles = find(services(), "Die grosse Flut", language="de")
    assert (found, articles["known_as"].tolist()) == (["Tide"], ["Die grosse Flut"])


def test_a_coming_film_needs_no_date_in_wikidata(internet, services):
    internet.films = [Film(1, "Tide", None, "Tide_(upcoming_film)")]
    assert find(services(), "Tide", scope=Scope(DAY), opens=date(2024, 5, 3))[0] == ["Tide_(upcoming_film)"]


def test_a_title_is_searched_for_as_words(internet, services):
    find(services(), 'NOT "Okay" -intitle:x?')
    assert internet.calls_to("wikipedia", "srsearch")[0].params["srsearch"] == "not okay intitle x film"


def test_search_stands_in_for_a_dead_dbpedia(internet, services):
    internet.films = [Film(1, "Tide", MAY, in_dbpedia="Tide")]
    internet.take_down("dbpedia")
    assert find(services(), "Tide")[0] == ["Tide"]


def test_an_error_inside_a_200_is_retried_or_reported(internet, services):
    internet.films = [Film(1, "Tide", MAY)]
    internet.answer_next(
        "wikipedia", *(Answer(body={"error": {"code": code}}) for code in ("maxlag", "badvalue"))
    )
    clients = services()
    assert find(clients, "Tide")[0] == [""]
    assert "badvalue" in clients.wikipedia.gateway.problem
    assert find(services(), "Tide")[0] == ["Tide"]


def test_an_outage_loses_no_article(internet, services):
    internet.films = [Film(1, "Tide", MAY)]
    _, stored = find(services(), "Tide")
    internet.take_down("wikipedia", "wikidata", "dbpedia")
    pd.testing.assert_frame_equal(find(services(), "Tide", "Unheard Of", stored=stored)[1], stored)
