import numpy as np
import pandas as pd
import pytest

from marquee.studies.competition import experiment as competition_study
from marquee.studies.competition.features import with_reviews
from marquee.studies.competition.joshi import read_joshi
from marquee.studies.competition.sentiwordnet import read_sentiwordnet
from marquee.studies.grnn import experiment as grnn_study
from marquee.studies.grnn.model import CrossValidatedError, fold_numbers
from marquee.studies.grnn.tmdb_5000 import read_tmdb_5000
from marquee.studies.stacking import experiment as stacking_study
from marquee.studies.stacking.features import films_with_totals
from marquee.tables.catalog import FILMS, RELEASES
from tests.helpers import read_whole, rows_of

pytestmark = pytest.mark.real_data


def figures(results):
    return results.set_index(["model", "metric"])["ours"]


def test_competition(shared):
    films = with_reviews(
        *read_whole(read_joshi, shared / "data"), read_whole(read_sentiwordnet, shared / "data")
    )
    assert films["part"].value_counts().to_dict() == {"train": 1147, "dev": 317, "test": 254}
    models, grid = competition_study.choose_models(films)
    ours = figures(competition_study.run_study(films, models)[0])
    assert len(grid) == 616
    assert ours["train_median", "mae_usd"] == pytest.approx(10.521e6, abs=500)
    assert ours["adjustment", "mae_usd"] < ours["multi_model", "mae_usd"] < 4.7e6
    assert ours["marquee", "mae_usd"] < 3.3e6


def test_stacking(shared):
    listed = pd.read_csv(shared / "data/boxoffice/CN/films_2007_2018.csv")
    releases = rows_of(RELEASES, listed.assign(market="CN", unit="CNY", release_id=listed["title"]))
    films = films_with_totals(releases, FILMS.empty())
    ours = figures(stacking_study.run_study(films, stacking_study.plan_markets(films))[0])
    assert ours["commonest_class", "bingo"] + 0.03 < ours["marquee", "bingo"]
    assert ours["marquee", "one_away"] > 0.65
    assert ours["stacking", "bingo"] < 0.5 < ours["stacking_with_own_year_leak", "bingo"]


def test_grnn(shared):
    films = grnn_study.study_films(read_whole(read_tmdb_5000, shared / "data"))
    results, curves = grnn_study.run_study(films)
    ours, train, grid = figures(results), grnn_study.split(films, seed=0)[0], np.geomspace(0.02, 0.1, 100)
    features = grnn_study.scaled_factors().fit_transform(train)
    errors = CrossValidatedError(features, train["high"].to_numpy(), fold_numbers(len(train), 10, 0)).exact(
        grid
    )
    found = curves.query("seed == 0 and generation == 100")["sigma"].tolist()
    assert found == pytest.approx([grid[errors.argmin()]] * 2, rel=0.03)
    assert 3170 <= len(films) <= 3190
    assert ours["ifoa_grnn", "accuracy"] == pytest.approx(0.76, abs=0.015)
    assert ours["random_forest", "accuracy"] == pytest.approx(0.80, abs=0.015)
    assert ours["marquee", "accuracy"] > 0.825
