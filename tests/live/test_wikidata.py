"""The calendar and the film records, with the queries run on a real SPARQL engine."""

import re
from datetime import date

import pandas as pd
import pytest

from marquee.sources.files.markets import built_in_markets
from marquee.sources.services import wikidata
from marquee.sources.services.updates.calendar import update_calendar
from marquee.sources.services.updates.films import update_films
from marquee.sources.services.updates.scope import Scope
from marquee.tables.live import LIVE_CALENDAR, LIVE_FILMS
from tests.live.conftest import DAY
from tests.live.internet import JSON, Answer
from tests.live.world import GERMANY, Dated, Film

APRIL, MAY = date(2024, 4, 5), date(2024, 5, 3)
MARKETS = built_in_markets().query("market in ['US', 'DE']")


def calendar(clients, stored=None):
    return update_calendar(clients, MARKETS, LIVE_CALENDAR.empty() if stored is None else stored)


def dates(rows):
    return {(row.market, row.title): row.release_date.date() for row in rows.itertuples()}


@pytest.mark.parametrize(
    ("given", "more", "expected"),
    [
        ([Dated(APRIL), Dated(MAY, GERMANY)], "", {"US": APRIL, "DE": MAY}),
        ([Dated(date(2024, 4, 1), precision=10)], "", {}),
        ([Dated(date(2024, 1, 1), precision=9), Dated(MAY)], "", {"US": MAY}),
        ([Dated(date(2024, 4, 1), precision=10), Dated(APRIL, None)], "wdt:P495 wd:Q30", {}),
        ([Dated(APRIL, rank="Deprecated"), Dated(MAY)], "", {"US": MAY}),
        ([Dated(APRIL), Dated(MAY, rank="Preferred")], "", {"US": MAY}),
        ([Dated(date(1999, 3, 31)), Dated(MAY)], "", {}),
        ([Dated(date(1999, 1, 1), precision=9), Dated(MAY)], "", {}),
        ([Dated(APRIL, None)], "wdt:P495 wd:Q30", {"US": APRIL}),
        ([Dated(APRIL, None)], "wdt:P495 wd:Q142", {}),
        ([Dated(APRIL, "Q42369"), Dated(MAY)], "wdt:P495 wd:Q30", {"US": MAY}),
        ([Dated(date(2023, 9, 1), "Q42369", rank="Preferred"), Dated(MAY)], "", {"US": MAY}),
        ([Dated(APRIL)], 'wdt:P750 [ rdfs:label "Netflix"@mul ]', {}),
    ],
    ids=[
        *(
            "each country",
            "a month",
            "a year and a day",
            "a month beside a placeless day",
            "deprecated",
            "preferred",
        ),
        *(
            "re-release",
            "re-release of a year",
            "placeless at home",
            "placeless abroad",
            "festival",
            "preferred premiere",
            "streaming",
        ),
    ],
)
def test_which_date_is_a_markets_opening(internet, services, given, more, expected):
    internet.films = [Film(1, "Tide", None, dates=given, turtle=more)]
    assert dates(calendar(services())) == {(market, "Tide"): day for market, day in expected.items()}


def test_animated_films_are_listed_and_television_is_not(internet, services):
    internet.films = [Film(1, "Drawn", APRIL, kind="Q202866"), Film(2, "Episode", APRIL, kind="Q21191270")]
    assert calendar(services())["title"].tolist() == ["Drawn"]


def test_a_film_project_is_a_coming_film(internet, services):
    internet.films = [Film(1, "Planned", APRIL, kind="Q18011172")]
    clients = services()
    assert calendar(clients)["title"].tolist() == ["Planned"]
    assert clients.wikidata.items(["Q1"], DAY)["Q1"].is_film


def test_the_calendar_outlives_the_facts_timeout_which_is_named(internet, services, caplog):
    internet.films = [Film(1, "Tide", APRIL)]
    timeout = Answer(500, b"java.util.concurrent.TimeoutException")
    internet.interfere = lambda call: timeout if "P2130" in call.params.get("query", "") else None
    clients = services()
    rows = calendar(clients)
    assert update_films(clients, Scope(DAY), [], rows, LIVE_FILMS.empty()).empty
    assert dates(rows) == {("US", "Tide"): APRIL}
    assert "no facts for 1 of the calendar's films" in caplog.text
    assert "ran out of time" in clients.wikidata.gateway.problem


def test_a_failed_batch_loses_neither_the_other_batches_nor_its_stored_films(internet, services, monkeypatch):
    monkeypatch.setattr(wikidata, "BATCH", 1)
    internet.films = [Film(1, "Old", APRIL)]
    stored = calendar(services())
    internet.films += [Film(2, "New", MAY), Film(3, "Unlucky", MAY)]
    internet.interfere = lambda call: (
        None if "wd:Q2 " in str(call.params) or "?field" not in str(call.params) else Answer(500)
    )
    clients = services()
    clients.replies.forget("wikidata basics", date.max)
    assert calendar(clients, stored)["title"].tolist() == ["Old", "New"]


def test_no_amount_is_looked_up_by_its_unit(internet, services):
    """Blazegraph would start from the unit, and read every amount of dollars."""
    services().wikidata.items(["Q1"], DAY)
    query = internet.calls[0].params["query"]
    assert re.findall(r"(\S+) \?amount \.", query) == ["psv:P2130", "psv:P2047"]
    assert all("FILTER" in line for line in query.splitlines() if re.search("Q4917|Q7727", line))


def test_each_market_gets_the_title_and_article_of_its_language(internet, services):
    internet.films = [Film(1, "Tide?", APRIL, dates=[Dated(MAY, GERMANY)], turtle='rdfs:label "Die Flut"@de')]
    internet.turtle = """<https://de.wikipedia.org/wiki/Die_Flut_%C3%BCberall> schema:about wd:Q1 ;
        schema:isPartOf <https://de.wikipedia.org/> ."""
    rows = calendar(services())
    assert rows[["market", "title", "article", "imdb_id"]].to_numpy().tolist() == [
        ["US", "Tide?", "Tide?", "tt0000001"],
        ["DE", "Die Flut", "Die_Flut_überall", "tt0000001"],
    ]


def test_a_films_record(internet, services):
    def amount(name, number, unit):
        quantity = f"[ wikibase:quantityAmount {number} ; wikibase:quantityUnit wd:{unit} ]"
        return f"p:{name} [ wikibase:rank wikibase:NormalRank ; psv:{name} {quantity} ]"

    facts = f"""wdt:P57 [ rdfs:label "Director A"@mul ] ; wdt:P495 wd:Q30 ; wdt:P364 [ wdt:P218 "en" ] ;
        wdt:P161 [ rdfs:label "Extra"@en ; wikibase:sitelinks 2 ],
            [ rdfs:label "Star"@en, "Stern"@de ; wikibase:sitelinks 90 ], [] ;
        wdt:P136 [ rdfs:label "romantic comedy"@en ], [ rdfs:label "science fiction film"@en ],
            [ rdfs:label "award film"@en ] ;
        wdt:P750 [ rdfs:label "Netflix"@en ; wikibase:sitelinks 99 ],
            [ rdfs:label "Big Studio"@en ; wikibase:sitelinks 70 ] ;
        wdt:P144 [ wdt:P31 [ rdfs:label "video game"@en ] ] ;
        wdt:P179 [ rdfs:label "Tides"@en ] ; wdt:P1657 [ rdfs:label "PG-13"@en ] ;
        wdt:P272 [ rdfs:label "Works"@en ] ;
        {amount("P2130", 40000000, "Q4917")} ; {amount("P2130", 9, "Q4916")} ;
        {amount("P2047", 101, "Q7727")}"""
    internet.films = [Film(1, "Tide", MAY, kind="Q202866", dates=[Dated(APRIL, "Q42369")], turtle=facts)]
    assert services().wikidata.items(["Q1"], DAY)["Q1"].film_record() == {
        "film_id": "wikidata:Q1",
        "imdb_id": "tt0000001",
        "title": "Tide",
        "original_title": None,
        "premiere": APRIL,
        "year": 2024,
        "runtime": 101,
        "budget": 40_000_000,
        "genres": "Animation|Comedy|Romance|Science Fiction",
        "rating": "PG-13",
        "director": "Director A",
        "cast": "Star|Extra",
        "original_language": "en",
        "series": "Tides",
        "based_on": "video game",
        "companies": "Works",
        "countries": "US",
        "distributor": "Big Studio",
        "source": "wikidata",
    }


def test_a_long_calendar_is_one_query_and_a_few_batches(internet, services):
    internet.films = [Film(number, f"Film {number}", APRIL) for number in range(1, 61)]
    assert len(calendar(services())) == 60
    queries = [call.params["query"] for call in internet.calls_to("wikidata")]
    assert ["?published" in query for query in queries] == [True, False, False]
    assert not any(word in query for query in queries for word in ("SERVICE", "hint:"))


def test_a_moved_film_moves_and_a_vanished_one_is_cancelled(internet, services):
    internet.films = [Film(1, "Moved", APRIL), Film(2, "Shelved", APRIL)]
    stored = calendar(services())
    internet.films = [Film(1, "Moved", MAY)]
    assert dates(calendar(services(), stored)) == {("US", "Moved"): MAY}


def test_a_refresh_for_an_earlier_day_cancels_nothing_beyond_its_sight(internet, services):
    internet.films = [Film(1, "Tide", MAY)]
    stored = calendar(services())
    assert dates(calendar(services(date(2023, 1, 1)), stored)) == {("US", "Tide"): MAY}


NO_ROWS = b'{"head": {"vars": []}, "results": {"bindings": []}}'


@pytest.mark.parametrize("query", ["?published", "?field"])
@pytest.mark.parametrize(
    "answer",
    [
        Answer(200, NO_ROWS, JSON | {"X-SQL-State": "S1TAT"}),
        Answer(206, NO_ROWS, JSON),
        Answer(200, NO_ROWS, JSON | {"X-SPARQL-MaxRows": "0"}),
        Answer(200, NO_ROWS[:30], JSON),
        Answer(500, b"java.util.concurrent.TimeoutException"),
    ],
    ids=["timed out", "partial content", "row cap", "cut short", "server error"],
)
def test_a_partial_answer_is_a_failure_and_empties_nothing(internet, services, query, answer):
    """Virtuoso's timed-out queries give partial rows and counts with a 200."""
    internet.films = [Film(1, "Tide", APRIL)]
    stored = calendar(services())
    internet.films[0].opens = MAY
    internet.interfere = lambda call: answer if query in call.params.get("query", "") else None
    clients = services()
    pd.testing.assert_frame_equal(calendar(clients, stored), stored)
    assert clients.status().query("not ok")["service"].tolist() == ["wikidata"]
