import pandas as pd
import pytest

from marquee.catalog.matching import list_unmatched, match_releases
from marquee.catalog.merging import merge_articles
from marquee.sources.files.markets import built_in_markets
from marquee.sources.files.overrides import read_overrides
from marquee.tables.catalog import ARTICLES, FILMS, OPENINGS, PAGEVIEWS
from marquee.tables.raw import OVERRIDES
from tests.helpers import read_whole, rows_of, write

MARKETS = built_in_markets()
LISTED = [
    ("en", "Thaw_(2010_film)", 2010, None),
    ("en", "Thaw_(2013_film)", 2013, "tt13"),
    ("en", "The_Lighthouse_Keeper's_Colour", 2013, None),
    ("en", "Rocket_Club_II", 2013, None),
    ("en", "Rocket_Club:_Return_to_Mars", 2016, None),
    ("en", "Twin_(2013_American_film)", 2013, None),
    ("en", "Twin_(2013_British_film)", 2013, None),
    ("de", "Die_Brücke_am_Fluß_(Film)", 2013, None),
    ("de", "Tauwetter", 2013, "tt13"),
    ("ja", "ガラスの港_(映画)", 2013, None),
]


def articles(rows=LISTED):
    return rows_of(ARTICLES, pd.DataFrame(rows, columns=["language", "article", "year", "imdb_id"]))


def match(title, day="2013-06-07", market="US", imdb_id=None, overrides=None):
    release = {
        "title": title,
        "release_date": day,
        "year": int(day[:4]),
        "market": market,
        "imdb_id": imdb_id,
    }
    films = rows_of(
        FILMS,
        pd.DataFrame([{"film_id": "tmdb:1", "imdb_id": "tt13", "title": "Thaw", "premiere": "2013-05-01"}]),
    )
    return match_releases(
        rows_of(OPENINGS, pd.DataFrame([release])),
        MARKETS,
        articles(),
        films,
        OVERRIDES.empty() if overrides is None else overrides,
    )


@pytest.mark.parametrize(
    ("release", "article"),
    [
        (["THAW", "2010-02-05"], "Thaw_(2010_film)"),
        (["Thaw"], "Thaw_(2013_film)"),
        (["Lighthouse Keepers Color, The"], "The_Lighthouse_Keeper's_Colour"),
        (["Rocket Club 2"], "Rocket_Club_II"),
        (["Return to Mars 3D", "2016-05-06"], None),
        (["Return to Mars", "2016-05-06"], "Rocket_Club:_Return_to_Mars"),
        (["Rocket Club 3"], None),
        (["Thaw", "2024-01-05"], None),
        (["Die Bruecke am Fluss", "2013-06-06", "DE"], "Die_Brücke_am_Fluß_(Film)"),
        (["Thaw - Das Eis bricht", "2013-06-06", "DE"], "Tauwetter"),
        (["劇場版 ｶﾞﾗｽの港", "2013-06-07", "JP"], "ガラスの港_(映画)"),
        (["カラスの港", "2013-06-07", "JP"], None),
        (["Rocket Club 2", "2013-06-07", "US", "tt13"], "Thaw_(2013_film)"),
    ],
)
def test_the_right_article_or_none(release, article):
    assert match(*release)["article"].fillna("").item() == (article or "")


def test_an_article_leads_to_the_film_by_id():
    assert match("Tauwetter", market="DE")[["film_id", "film_match"]].to_numpy().tolist() == [
        ["tmdb:1", "id"]
    ]


def test_a_doubtful_match_is_listed_with_a_line_that_settles_it(tmp_path):
    unmatched = list_unmatched(match("Twin")).iloc[0]
    assert (unmatched["reason"], unmatched["candidates"].count("|")) == ("doubtful", 1)
    write(tmp_path, "overrides.csv", f"market,title,year,article\n{unmatched['override']}\n,Thaw,,none\n")
    overrides = read_whole(read_overrides, tmp_path, MARKETS)
    assert match("Twin", overrides=overrides)["article"].item() == "Twin_(2013_American_film)"
    assert match("Thaw", overrides=overrides)["article"].isna().all()


def test_an_articles_names_fold_into_the_one_with_pageviews():
    listed = articles([("en", "Thaw_(film)", 2013, None), *LISTED[1:2], *LISTED[5:7]])
    counts = PAGEVIEWS.empty().reindex([0]).assign(language="en", article="Thaw_(film)")
    folded = merge_articles(listed, ARTICLES.empty(), counts).set_index("article")
    assert folded.loc["Thaw_(film)", ["imdb_id", "known_as"]].tolist() == ["tt13", "Thaw_(2013_film)"]
    assert len(folded) == 3
