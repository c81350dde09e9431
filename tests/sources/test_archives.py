import json

import pandas as pd
import pytest

from marquee.catalog.lineage import with_lineage
from marquee.catalog.openings import merge_charts
from marquee.errors import InputError
from marquee.sources.files.archives import read_archives, read_feeds
from marquee.sources.files.budget_list import read_budget_list
from marquee.sources.files.markets import built_in_markets
from marquee.tables.catalog import FILMS
from tests.feed_files import jedi_weekend, kobis_export, kobis_reply, zipped
from tests.helpers import read_whole, rows_of, write


def charts(folder):
    rows = pd.concat(
        [read_whole(read_archives, folder)[0], read_whole(read_feeds, folder)], ignore_index=True
    )
    return merge_charts(rows, built_in_markets())


def test_the_year_charts_add_distributors_and_starts_but_no_broken_date(tmp_path):
    year = [
        {
            "title": "Spelt Otherwise",
            "distributor": "Major",
            "opening_weekend": 12_000_000,
            "open_date": "May 15",
        },
        {"title": "Film of May 24", "distributor": "Minor", "opening_weekend": 9, "open_date": "May 2"},
    ]
    members = {
        "weekends/2024-05-17": jedi_weekend("2024-05-17", 1.2),
        "weekends/2024-05-24": jedi_weekend("2024-05-24"),
        "weekends/index": {"dates": []},
        "years/2024": {"year": 2024, "chart": year},
        "movies/7": {
            "tmdb_id": 7,
            "title": "A",
            "genres": ["Drama"],
            "mpaa": "R",
            "director": "Ann One",
            "cast": [{"name": "Bo Two"}],
            "budget": 0,
            "revenue": 5,
        },
    }
    write(
        tmp_path, "archives/a.zip", zipped({f"main/data/{name}.json": each for name, each in members.items()})
    )
    found = charts(tmp_path).openings
    assert found[["distributor", "opening_gross"]].to_numpy().tolist() == [["Major", 1.2e7], ["Minor", 1e7]]
    assert found["release_date"].dt.day.tolist() == [15, 24]
    film = read_whole(read_archives, tmp_path)[1].iloc[0].dropna().drop("source")
    assert film.tolist() == ["tmdb:7", "A", "Drama", "R", "Ann One", "Bo Two"]


def test_an_actual_replaces_its_estimate_which_stays_for_replays(tmp_path):
    folder = "feeds/jedi/weekends/2024-05-17"
    write(tmp_path, f"{folder}.estimate.json", json.dumps(jedi_weekend("2024-05-17", 1.1, is_estimates=True)))
    write(tmp_path, f"{folder}.json", json.dumps(jedi_weekend("2024-05-17")))
    found = charts(tmp_path)
    assert found.openings[["opening_gross", "estimated"]].to_numpy().tolist() == [[1e7, False]]
    assert found.grosses[found.grosses["release_id"].isin(found.openings["release_id"])][
        "gross"
    ].tolist() == [1.1e7, 1e7]


def test_koreas_previews_are_no_opening_and_its_screens_are_the_first_days(tmp_path):
    def films(day):
        return [
            ("밤", "2024-05-15", 100, 100 * (day - 9), 500 + 100 * max(day - 15, 0)),
            ("축제", "", 5, 5, 1),
        ]

    exports = {
        f"x/data/2024-05-{day}.csv": kobis_export(f"2024-05-{day}", films(day)) for day in range(10, 19)
    }
    write(tmp_path, "archives/k.zip", zipped(exports))
    write(tmp_path, "feeds/kobis/2024-05-19.json", json.dumps(kobis_reply("20240519", films(19))))
    found = charts(tmp_path).openings[
        ["market", "title", "release_date", "opening_gross", "opening_theaters"]
    ]
    assert found.to_numpy().tolist() == [["KR", "밤", pd.Timestamp("2024-05-15"), 300, 500]]


def test_another_archive_is_named(tmp_path):
    write(tmp_path, "archives/mine.zip", zipped({"chart.csv": "title"}))
    with pytest.raises(InputError, match="Put charts in boxoffice/MARKET/"):
        read_whole(read_archives, tmp_path)


def test_being_on_the_budget_list_gives_a_film_its_franchise_and_nothing_else(tmp_path):
    write(
        tmp_path,
        "films/list.csv",
        """
        Movie Name,Release Date,Production Budget (USD),Domestic Gross (USD),Franchise,Production/Financing Companies
        Tide 2,2020-05-01,9000000,50000000,Sea UniverseTide,"One,Two"
        Ebb,2054-05-01,9000000,50000000,Sea Universe,One
        """,
    )
    films = rows_of(
        FILMS,
        film_id=["a", "b", "c"],
        title=["Tide 2", "Ebb", "Flow"],
        premiere=["2020-04-28", "1954-05-01", "2020-04-28"],
    )
    found = with_lineage(films, read_whole(read_budget_list, tmp_path))
    assert found["series"].fillna("").tolist() == ["Tide", "Sea Universe", ""]
    assert found["universe"].fillna("").tolist() == ["Sea Universe", "Sea Universe", ""]
    lineage = ["series", "universe", "based_on", "last_part_on"]
    pd.testing.assert_frame_equal(found.drop(columns=lineage), films.drop(columns=lineage))
