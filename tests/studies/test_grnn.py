import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax

from marquee.studies.grnn.experiment import scaled_factors
from marquee.studies.grnn.features import FactorScores, significance
from marquee.studies.grnn.fruit_flies import search
from marquee.studies.grnn.model import GRNN, CrossValidatedError, FruitFlyGRNN, fold_numbers


@pytest.fixture(scope="module")
def sample(budgeted):
    return scaled_factors().fit_transform(budgeted), budgeted["high"].to_numpy(float)


def slow_output(known, targets, asked, sigma):
    return softmax(-((asked[:, None] - known) ** 2).sum(axis=2) / (2 * sigma**2), axis=1) @ targets


def slow_rmse(features, high, sigma):
    folds, outputs = fold_numbers(len(high), 10, seed=0), np.empty(len(high))
    for fold in range(10):
        held = folds == fold
        outputs[held] = slow_output(features[~held], high[~held], features[held], sigma)
    return np.sqrt(np.mean((outputs - high) ** 2))


@pytest.mark.parametrize("sigma", [1e-30, 1e-4, 0.053, 5])
def test_the_network_follows_its_formula_at_any_spread(sample, sigma):
    features, high = sample
    asked = np.vstack([features[150:], features[:1] + 50])
    output = GRNN(sigma).fit(features[:150], high[:150]).predict_proba(asked)[:, 1]
    assert output == pytest.approx(slow_output(features[:150], high[:150], asked, sigma), abs=1e-5)


def test_the_interpolated_error_is_the_exact_one(sample):
    error = CrossValidatedError(*sample, fold_numbers(len(sample[1]), 10, seed=0))
    for sigma in np.geomspace(0.005, 5, 15):
        assert error(sigma) == pytest.approx(slow_rmse(*sample, sigma), abs=2e-5)


def test_the_flies_find_the_spread_of_a_fine_grid(sample):
    grid = np.geomspace(0.03, 0.6, 200)
    errors = [slow_rmse(*sample, sigma) for sigma in grid]
    network = FruitFlyGRNN().fit(*sample)
    assert network.sigma_ == pytest.approx(grid[np.argmin(errors)], rel=0.02)
    assert network.rmse_ == pytest.approx(min(errors), abs=2e-5)
    assert len(network.convergence_) == 100
    assert network.convergence_["rmse"].is_monotonic_decreasing


def test_only_the_improved_flies_can_turn_back():
    found = {name: search(lambda sigma: abs(sigma - 3), name)["sigma"].iloc[-1] for name in ("FOA", "IFOA")}
    assert found["IFOA"] == pytest.approx(3, rel=0.05)
    assert found["FOA"] < 1.5


def test_scores_come_from_other_training_films_alone():
    films = pd.DataFrame({"companies": ["A", "A", "B", "C"], "genres": "Drama", "countries": "USA"})
    films["vote_average"] = films["vote_count"] = [3.0, 1.0, 1.0, 3.0]
    scores = FactorScores(("companies",))
    assert scores.fit_transform(films).ravel().tolist() == [-1, 1, 0, 0]
    new = pd.DataFrame({"companies": ["b", "C|Unknown", "Unknown"], "genres": "Drama", "countries": "US"})
    assert scores.transform(new).ravel().tolist() == [-1, 1, 0]


def test_the_screen_keeps_what_matters(budgeted):
    p_values = significance(budgeted)
    assert p_values["popularity"] < 0.001
    assert p_values["runtime"] > 0.05
