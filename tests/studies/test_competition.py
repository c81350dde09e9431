import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyRegressor

from marquee.errors import NotEnoughData
from marquee.studies.competition import experiment as competition_study
from marquee.studies.competition.adjustment import (
    CompetitionAdjuster,
    CompetitionFeatureModel,
    SignModel,
    adjusted,
    expected_competition,
)
from marquee.studies.competition.features import with_reviews
from marquee.studies.competition.multi_model import MultiModel
from marquee.studies.competition.rivals import Rivals


@pytest.fixture(scope="module")
def parts(reviewed):
    return [reviewed[reviewed["part"] == part] for part in ("train", "dev")]


def test_the_papers_table_2():
    base = np.array([24_578_420, 40_868_260, 96_656_460, 30_628_630])
    competition = expected_competition(
        np.array([0.222, 0.167, 0.875, 0.767]),
        np.array([0.744, 0.658, 0.693, 0.987]),
        np.array([-0.352, -0.364, -0.333, -0.432]),
    )
    assert competition == pytest.approx([-0.109, -0.194, 0.565, 0.656], abs=1e-3)
    assert adjusted(base, competition) == pytest.approx(
        [27_587_611, 50_679_676, 61_779_814, 18_493_535], rel=1e-3
    )


def test_a_divisor_near_zero_is_guarded():
    assert adjusted(np.ones(3), np.array([-0.999, -1, -3])).tolist() == [4, 4, 4]


def slow_features(films, errors, min_theaters, min_similarity):
    rows = [
        (film.release_date.to_period("W"), set(film.genres.split("|")), film.theaters, error)
        for film, error in zip(films.itertuples(), errors, strict=True)
    ]
    for at, (week, genres, _, _) in enumerate(rows):
        rivals = [row for other, row in enumerate(rows) if other != at and row[2] > min_theaters]
        last, this = ([row for row in rivals if row[0] == each] for each in (week - 1, week))
        similar = [
            sum(len(genres & row[1]) / len(genres | row[1]) > min_similarity for row in each)
            for each in (last, this)
        ]
        yield [
            len(last),
            len(this),
            sum(row[3] < 0 for row in last),
            sum(row[3] > 0 for row in last),
            *similar,
        ]


@pytest.mark.parametrize("setting", [(0, 0.05), (1500, 0.5), (3000, 0.35)])
def test_rival_counts_match_a_plain_loop(parts, setting):
    random = np.random.default_rng(0)
    films = parts[0].assign(
        release_date=parts[0]["release_date"] - pd.to_timedelta(random.integers(0, 7, len(parts[0])), "D")
    )
    errors = random.choice([-1, 1, np.nan], len(films))
    assert Rivals(films, errors).features(*setting)[:, 1:].tolist() == list(
        slow_features(films, errors, *setting)
    )


@pytest.mark.parametrize("model", [CompetitionAdjuster, CompetitionFeatureModel])
def test_a_film_reads_only_the_grosses_of_the_week_before(parts, model):
    train, dev = parts
    fitted = model(min_theaters=500).fit(train, train["gross"])
    honest, moved_later = fitted.predict(dev), False
    for day in dev["release_date"].drop_duplicates().sort_values()[::4]:
        changed = fitted.predict(dev.assign(gross=dev["gross"].mask(dev["release_date"] >= day, 1e12)))
        so_far = dev["release_date"] <= day
        assert changed[so_far] == pytest.approx(honest[so_far])
        moved_later |= not np.allclose(changed, honest)
    assert moved_later


def test_a_review_after_release_is_ignored():
    films = pd.DataFrame({"film": ["a", "b"], "release_date": pd.Timestamp("2009-05-01")})
    dates = pd.to_datetime(["2009-05-01", "2009-05-02"])
    reviews = pd.DataFrame({"film": "a", "date": dates, "text": ["Good, good but slow.", "Awful."]})
    words = pd.DataFrame({"word": ["good", "slow", "awful"], "sentiment": [0.75, -0.25, -1]})
    assert with_reviews(films, reviews, words)["sentiment"].tolist() == pytest.approx(
        [0.5, np.nan], nan_ok=True
    )


def test_the_smallest_share_of_each_sign_is_dropped():
    competition = np.concatenate([np.arange(1, 41), -np.arange(1, 21)]) / 100
    signs = SignModel.learn(np.zeros((60, 7)), competition, drop_share=0.25)
    assert [line[0] for line in signs.lines] == pytest.approx([0.255, -0.13])
    assert signs.p_over(np.zeros((1, 7))) == pytest.approx(30 / 45)
    with pytest.raises(NotEnoughData):
        SignModel.learn(np.zeros((40, 7)), competition[:40], drop_share=0.25)


def test_the_adjustment_wraps_any_base_and_learns_real_competition(reviewed):
    films = reviewed[reviewed["theaters"] > 500]
    films = films.assign(gross=1e7 / films.groupby("release_date")["film"].transform("size") ** 0.5)
    train, later = films[films["part"] == "train"], films[films["part"] != "train"]
    adjuster = CompetitionAdjuster(DummyRegressor(), min_theaters=500, drop_share=0.05).fit(
        train, train["gross"]
    )
    errors = adjuster.explain(later)[["base", "adjusted"]].sub(later["gross"], axis=0).abs().mean()
    assert errors["adjusted"] < errors["base"] / 3
    small = adjuster.explain(later.assign(theaters=500))
    assert small["adjusted"].equals(small["base"])


def test_the_grid_search_agrees_with_refitting(parts):
    train, dev = parts
    assert np.prod([len(values) for values in competition_study.GRID.values()]) == 616
    for _, row in competition_study.grid_search(train, dev).sample(5, random_state=0).iterrows():
        refitted = CompetitionAdjuster(**row[list(competition_study.GRID)]).fit(train, train["gross"])
        assert row["mae_usd"] == pytest.approx(abs(refitted.predict(dev) - dev["gross"]).mean())
        assert row["importance"] == pytest.approx(2 / (1 / row["r"] + row["mae_usd"] / 1e6))


def test_each_group_of_the_multi_model_has_its_own_line():
    screens = np.concatenate([np.linspace(start, start + 200, 40) for start in (1, 1500, 3500)])
    gross = screens * np.repeat([1000, 3000, 12000], 40)
    model = MultiModel(alpha=1e-9).fit(screens[:, None], gross)
    assert model.predict([[100], [1600], [3600]]) == pytest.approx([1e5, 4.8e6, 43.2e6])
