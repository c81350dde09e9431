import numpy as np
import pandas as pd
import pytest

from marquee.studies.stacking.experiment import Market, hit_rates, plan_markets
from marquee.studies.stacking.features import films_with_totals, paper_features, producer_features, schedule
from marquee.studies.stacking.model import EarlyStacking
from marquee.studies.stacking.tables import STACKING_FEATURE_NAMES
from marquee.tables.catalog import FILMS, RELEASES
from tests.helpers import rows_of


def featured(rows, films=(), market="CN", unit="CNY"):
    releases = pd.DataFrame(rows).assign(market=market, unit=unit, release_id=lambda rows: rows["title"])
    return films_with_totals(rows_of(RELEASES, releases), rows_of(FILMS, pd.DataFrame(films)))


def test_the_papers_table_8():
    confusion = [
        [92, 15, 4, 0, 1, 1, 1],
        [4, 22, 6, 0, 1, 0, 0],
        [1, 7, 48, 3, 5, 4, 0],
        [0, 0, 2, 5, 1, 1, 0],
        [0, 1, 1, 3, 18, 6, 3],
        [0, 1, 0, 1, 4, 9, 2],
        [0, 1, 3, 6, 11, 7, 46],
    ]
    assert hit_rates(confusion) == pytest.approx({"bingo": 0.6916, "one_away": 0.8646}, abs=5e-5)


def test_the_37_features_of_one_film():
    columns = ["title", "year", "total_gross", "director", "cast", "genres"]
    earlier = [
        ("Too Old", 2004, 1000, "Di", "An", "喜剧"),
        ("狼", 2010, 10, "Di", "Bo|An", "喜剧"),
        ("Last Year", 2014, 30, "An", "An", "Comedy"),
        ("Same Year", 2015, 5000, "Di", "An", "喜剧"),
    ]
    film = dict(zip(columns, ("狼2", 2015, 7, "Di", "An|Cy", "喜剧"), strict=True))
    film |= {"followers": "3万|200", "awards": "1|2", "release_areas": "Mainland China|香港"}
    features = featured([*(dict(zip(columns, row, strict=True)) for row in earlier), film]).set_index("title")
    assert len(STACKING_FEATURE_NAMES) == 37
    assert features.loc["狼2", list(STACKING_FEATURE_NAMES)].dropna().to_dict() == {
        "genre_gross": 30,
        **{"director_total": 10, "director_mean": 10, "director_best": 10, "director_worst": 10},
        **{"actor_1_total": 40, "actor_1_mean": 20, "actor_1_best": 30, "actor_1_worst": 10},
        **{"director_films": 1, "actor_1_films": 2, "actor_2_films": 0, "star_mean_sum": 30},
        **{"actor_1_followers": 30_000, "actor_2_followers": 200, "followers_sum": 30_200},
        **{"director_awards": 1, "actor_1_awards": 2, "year": 2015},
        **{"in_mainland": 1, "in_hong_kong": 1, "in_taiwan": 0, "is_sequel": 1, "parent_gross": 10},
    }


def test_credits_and_parents_come_from_film_records():
    releases = {"title": ["Dawn", "Dusk"], "year": [2010, 2012], "total_gross": [5, 6], "film_id": ["a", "b"]}
    films = {"film_id": ["a", "b"], "cast": "An", "series": "Days"}
    features = featured(releases, films, "US", "USD")
    assert features[["is_sequel", "actor_1_films"]].to_numpy().tolist() == [[0, 0], [1, 1]]
    assert features["parent_gross"][1] == 5


def test_no_feature_reads_the_films_own_year_or_later(chinese_films):
    films = chinese_films.assign(cast=chinese_films["cast"].str.replace("Extra ", "Extra·"))
    honest = featured(films)
    changed = featured(films.assign(total_gross=films["total_gross"].mask(films["year"] >= 2014, 3e9)))
    so_far = honest["year"] <= 2014
    for build in (paper_features, producer_features):
        before, after = build(honest, honest), build(changed, changed)
        pd.testing.assert_frame_equal(before[so_far], after[so_far])
        assert not before[~so_far].equals(after[~so_far])
    leaky = [paper_features(each, each, with_own_year=True)[so_far] for each in (honest, changed)]
    assert not leaky[0].equals(leaky[1])


def test_no_model_can_tell_a_missing_date_from_an_ordinary_day(chinese_films):
    undated, dated = (featured(chinese_films.assign(release_date=day)) for day in (None, "2015-03-20"))
    pd.testing.assert_frame_equal(producer_features(undated, undated), producer_features(dated, dated))


def test_the_spring_festival_follows_the_moon():
    days = {
        "2017-01-28": 4,
        "2018-01-28": 1,
        "2018-02-16": 4,
        "2030-02-03": 4,
        "2018-09-30": 3,
        "2018-07-05": 2,
    }
    assert schedule(pd.Series(pd.to_datetime(list(days)))).tolist() == list(days.values())


def test_china_has_the_papers_classes_and_other_markets_their_own(chinese_films):
    china, other = featured(chinese_films), featured(chinese_films, market="GB", unit="GBP")
    plan = plan_markets(china).iloc[0]
    assert (plan["first_year"], plan["test_year"]) == (2010, 2017)
    grosses = pd.DataFrame({"total_gross": [4.9e5, 1e6, 5e6, 1e7, 5e7, 1e8, 3e8]})
    assert Market(china, plan).ranks(grosses).tolist() == list(range(7))
    market = Market(other, plan_markets(other).iloc[0])
    assert np.ptp(np.bincount(market.ranks(market.credited(2010, 2016)))) <= 6
    assert plan_markets(china[china["year"] > 2015]).empty


def test_credited_flops_stand_for_the_uncredited(chinese_films):
    films = featured(chinese_films)
    market = Market(films, plan_markets(films).iloc[0])
    training = market.credited(2010, 2016)
    weights = pd.Series(market.weights(training)).groupby(market.ranks(training)).mean()
    assert weights[0] > 1.3 * weights[6]


def test_the_top_learner_sees_only_out_of_fold_classes():
    random = np.random.default_rng(0)
    noise, labels = random.normal(size=(200, 10)), np.append(random.integers(0, 2, 199), 2)
    stack = EarlyStacking(trees=30, neighbours=30).fit(noise, labels)
    assert np.mean(stack.predict_each(noise)["random_forest"] == labels) > 0.85
    # Had it seen the learners' memory of the noise, it would trust them when they agree.
    assert stack.neighbours_.predict_proba([[1, 1, 1]])[0, 1] < 0.75
