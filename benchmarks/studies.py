"""The IFOA-GRNN search and the competition grid search, on generated films of the real sets' sizes."""

import tempfile
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from benchmarks.harness import Comparison, side_by_side
from marquee.demo.studies import joshi_archive, tmdb_movies, write_study_inputs
from marquee.sources.files import inputs
from marquee.sources.files.intake import Intake
from marquee.studies.competition import experiment as competition_study
from marquee.studies.competition.adjustment import CompetitionAdjuster
from marquee.studies.competition.features import with_reviews
from marquee.studies.competition.joshi import read_joshi
from marquee.studies.competition.sentiwordnet import read_sentiwordnet
from marquee.studies.grnn import experiment as grnn_study
from marquee.studies.grnn.fruit_flies import search
from marquee.studies.grnn.model import FruitFlyGRNN, fold_numbers
from marquee.studies.grnn.tmdb_5000 import read_tmdb_5000


def compare() -> list[Comparison]:
    reviewed, budgeted = _generated_films()
    train, _ = grnn_study.split(budgeted, seed=0)
    network = grnn_study.scaled_factors().fit_transform(train), train["high"].to_numpy(float)
    parts = [reviewed[reviewed["part"] == part] for part in ("train", "dev")]
    return [
        side_by_side(
            "IFOA-GRNN search",
            partial(_search, *network),
            partial(_search_recomputing, *network),
            lambda ours, usual: abs(ours[0] / usual[0] - 1) < 0.01 and abs(ours[1] - usual[1]) < 1e-5,
        ),
        side_by_side(
            "Competition grid search",
            partial(_grid, *parts),
            partial(_grid_refitting, *parts),
            np.allclose,
        ),
    ]


def _generated_films() -> tuple[pd.DataFrame, pd.DataFrame]:
    random = np.random.default_rng(0)
    with tempfile.TemporaryDirectory() as folder:
        data = Path(folder)
        write_study_inputs(data, seed=0)
        (data / "joshi/movies-data-v1.0.tar.gz").write_bytes(joshi_archive(random, films=1718))
        (data / "tmdb/tmdb_5000_movies.csv").write_bytes(tmdb_movies(random, films=3420))
        reviewed = with_reviews(
            *read_joshi(Intake(inputs.JOSHI, data)), read_sentiwordnet(Intake(inputs.LEXICON, data))
        )
        return reviewed, grnn_study.study_films(read_tmdb_5000(Intake(inputs.TMDB_5000, data)))


def _search(features: np.ndarray, high: np.ndarray) -> tuple[float, float]:
    network = FruitFlyGRNN().fit(features, high)
    return network.sigma_, network.rmse_


def _search_recomputing(features: np.ndarray, high: np.ndarray) -> tuple[float, float]:
    folds = fold_numbers(len(high), 10, seed=0)

    def rmse(sigma: float) -> float:
        errors = []
        for fold in range(10):
            held, known = folds == fold, folds != fold
            weights = cdist(features[held], features[known], "sqeuclidean")
            weights -= weights.min(axis=1, keepdims=True)
            weights *= -0.5 / sigma**2
            np.exp(weights.clip(min=-50, out=weights), out=weights)
            errors.append(weights @ high[known] / weights.sum(axis=1) - high[held])
        return np.sqrt(np.mean(np.concatenate(errors) ** 2))

    return tuple(search(rmse)[["sigma", "rmse"]].iloc[-1])


def _grid(train: pd.DataFrame, dev: pd.DataFrame) -> np.ndarray:
    grid = competition_study.grid_search(train, dev).sort_values(list(competition_study.GRID))
    return grid["mae_usd"].to_numpy()


def _grid_refitting(train: pd.DataFrame, dev: pd.DataFrame) -> np.ndarray:
    predictions = (
        CompetitionAdjuster(None, *setting).fit(train, train["gross"]).predict(dev)
        for setting in product(*competition_study.GRID.values())
    )
    return np.array([abs(predicted - dev["gross"]).mean() for predicted in predictions])
