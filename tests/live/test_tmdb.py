import json
from datetime import date, timedelta

import pytest

from marquee.sources.services import tmdb
from marquee.sources.services.updates.films import update_films
from marquee.sources.services.updates.scope import Scope
from marquee.tables.live import LIVE_FILMS
from tests.live.conftest import DAY
from tests.live.internet import JSON, TOKEN, Answer
from tests.live.test_wikidata import APRIL, MAY, calendar, dates
from tests.live.world import Film


def details(number, title, *releases):
    places = [
        {"iso_3166_1": country, "release_dates": [{"type": kind, "release_date": f"{day}T00:00:00.000Z"}]}
        for country, kind, day in releases
    ]
    return {
        "id": number,
        "title": title,
        "imdb_id": f"tt{number:07}",
        "budget": 0,
        "release_dates": {"results": places},
    }


def test_nothing_is_asked_without_a_token(internet, services):
    internet.films = [Film(1, "Tide", APRIL)]
    clients = services()
    update_films(clients, Scope(DAY), [], calendar(clients), LIVE_FILMS.empty())
    assert not internet.calls_to("tmdb")
    assert "tmdb" not in clients.status()["service"].tolist()


def test_the_opening_is_the_countrys_earliest_cinema_date(internet, services):
    """SeriesGuide dated a film of 1967 to 1997 by taking the first date listed."""
    internet.tmdb_films = {
        1: details(1, "Revived", ("US", 3, APRIL), ("US", 3, "1967-12-21")),
        2: details(
            2, "New", ("DE", 3, APRIL), ("US", 1, "2024-01-20"), ("US", 3, "2024-06-07"), ("US", 2, MAY)
        ),
        3: details(3, "Streamed", ("US", 4, APRIL)),
    }
    assert dates(calendar(services(tmdb_token=TOKEN))) == {("DE", "New"): APRIL, ("US", "New"): MAY}


def test_a_film_in_both_services_has_one_row_with_tmdbs_date_and_wikidatas_article(internet, services):
    internet.films = [Film(1, "Tide", APRIL, "Tide_(film)"), Film(2, "Ebb", APRIL)]
    internet.tmdb_films = {1: details(1, "The Tide Rises", ("US", 3, MAY))}
    rows = calendar(services(tmdb_token=TOKEN))
    assert dates(rows) == {("US", "Ebb"): APRIL, ("US", "The Tide Rises"): MAY}
    assert rows["article"].tolist() == ["Ebb", "Tide_(film)"]
    internet.take_down("tmdb")
    assert dates(calendar(services(tmdb_token=TOKEN), rows)) == dates(rows)


def test_a_range_with_too_many_pages_is_split(internet, services, monkeypatch):
    monkeypatch.setattr(tmdb, "_LAST_PAGE", 2)
    internet.tmdb_films = {
        n: details(n, f"Film {n}", ("US", 3, DAY + timedelta(days=n))) for n in range(1, 101)
    }
    found = services(tmdb_token=TOKEN).tmdb.dated_films("US", DAY, DAY + timedelta(days=100))
    assert sorted(map(int, found)) == list(range(1, 101))
    assert max(int(call.params["page"]) for call in internet.calls) == 2


def test_records_are_dropped_after_six_months(internet, services):
    internet.tmdb_films = {1: details(1, "Tide", ("US", 3, MAY))}
    clients = services(tmdb_token=TOKEN)
    rows = calendar(clients)
    films = update_films(clients, Scope(DAY), [], rows, LIVE_FILMS.empty())
    assert (films["film_id"].tolist(), films["budget"].isna().all()) == (["tmdb:1"], True)
    later = date(2024, 9, 4)
    assert update_films(services(later), Scope(later), [], rows, films).empty


def test_the_token_goes_only_to_tmdb_and_only_in_a_header(internet, services):
    clients = services(tmdb_token="wrong-token")
    calendar(clients)
    assert {call.service for call in internet.calls if "wrong-token" in str(call.headers)} == {"tmdb"}
    assert not internet.calls_to("tmdb", "wrong-token")
    assert "MARQUEE_TMDB_TOKEN" in clients.tmdb.gateway.problem
    assert "wrong-token" not in f"{clients.tmdb.gateway.problem} {clients.config!r}"


@pytest.mark.real_data
def test_the_services_real_replies(internet, services, shared):
    def sample(name):
        return (shared / f"samples/tmdb_{name}.json").read_bytes()

    page = json.loads(sample("discover_movie_page2")) | {"total_pages": 1}
    film = Answer(200, sample("movie_tt1345836_append_credits_keywords"), JSON)
    internet.answer_next("tmdb", Answer(body=page), film, Answer(404, sample("movie_not_found"), JSON))
    client = services(tmdb_token=TOKEN).tmdb
    assert "1212763" in client.dated_films("US", DAY, DAY)
    assert [reply["title"] for reply in client.details(["49026", "1"], DAY).values()] == [
        "The Dark Knight Rises"
    ]
    assert tmdb.opens({"release_dates": json.loads(sample("movie_47964_release_dates"))}, "AU") == date(
        2013, 3, 20
    )
