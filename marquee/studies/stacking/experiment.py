"""Liao et al.'s experiment, in each market that has total grosses and credits."""

import json
import logging
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler

from marquee.studies.results import result_rows
from marquee.studies.stacking import tables
from marquee.studies.stacking.features import filled_features, paper_features, producer_features
from marquee.studies.stacking.greenlight_model import GreenlightClassifier
from marquee.studies.stacking.model import EarlyStacking
from marquee.studies.stacking.star_power import is_foreign, leading_people
from marquee.threads import in_threads

CLASSES = np.array(list("ABCDEFG"))
_PAPER_MARKET = ("CN", "CNY")
_PAPER_BOUNDS = [5e5, 2e6, 8e6, 2e7, 8e7, 2e8]
_TRAINING_YEARS, _TEST_YEARS = 7, 2
_FEWEST_TRAINING_FILMS = 50
_YEARLY_DECAY = 0.75
_FACTORS = ["genre", *["star value"] * 29, *["release date"] * 2, *["release area"] * 3, *["sequel"] * 2]
_LEAK = "stacking_with_own_year_leak"
_PUBLISHED = {
    model: {"bingo": bingo, "one_away": one_away}
    for model, bingo, one_away in [
        ("knn", 0.4121, 0.6455),
        ("xgboost", 0.6513, 0.8242),
        ("lightgbm", 0.6398, 0.8357),
        ("random_forest", 0.6484, 0.8271),
        ("stacking", 0.6916, 0.8646),
    ]
}
_NOTES = {
    "commonest_class": "Always the commonest class of the training years, uncredited films included",
    "stacking": "The paper has its own data, with followers, awards and release areas",
    _LEAK: "A LEAK, not a result: star records include the film's own year, and so its own gross",
    "marquee": "Forest and logistic regression, weighted for recent years and films that lack credits",
    "marquee_last_year": "The same predictions, in the last year alone",
    "marquee_local_casts": "The same predictions, without films whose leading actors are mostly foreign",
    "marquee_unweighted": "The same model with every credited film weighing alike",
}
log = logging.getLogger("marquee")


def hit_rates(confusion: ArrayLike) -> dict[str, float]:
    """Bingo is the share of films in the right class, and 1-Away the share within one class of it."""
    counts = np.asarray(confusion)
    away = abs(np.subtract(*np.indices(counts.shape)))
    return {
        "bingo": counts[away == 0].sum() / counts.sum(),
        "one_away": counts[away <= 1].sum() / counts.sum(),
    }


def plan_markets(films: pd.DataFrame) -> pd.DataFrame:
    """The last two years are the test and the seven before them the training.

    China has the paper's classes. Elsewhere they hold equal shares of the training films.
    """
    plans = []
    for (market, unit), credited in films[films["cast"].notna()].groupby(["market", "unit"]):
        test_year = credited["year"].max() - _TEST_YEARS + 1
        first_year = max(test_year - _TRAINING_YEARS, credited["year"].min() + 1)
        gross = credited["total_gross"][credited["year"].between(first_year, test_year - 1)]
        if len(gross) < _FEWEST_TRAINING_FILMS:
            log.info("The stacking study skips %s: it has %d credited films to train on.", market, len(gross))
            continue
        septiles = [float(f"{bound:.2g}") for bound in gross.quantile(np.arange(1, 7) / 7)]
        bounds = _PAPER_BOUNDS if (market, unit) == _PAPER_MARKET else septiles
        if len(np.unique(np.searchsorted(bounds, gross, side="right"))) < 2:
            log.info("The stacking study skips %s: its films are all in one revenue class.", market)
            continue
        plans.append((market, unit, json.dumps(bounds), first_year, test_year, len(gross)))
    return pd.DataFrame(plans, columns=tables.STACKING_MODELS.names)


@dataclass(frozen=True)
class Market:
    """One market's films, credited or not, and its row of stacking_models."""

    films: pd.DataFrame
    plan: pd.Series

    @classmethod
    def of(cls, films: pd.DataFrame, plan: pd.Series) -> Market:
        return cls(films[films["market"] == plan["market"]], plan)

    def ranks(self, films: pd.DataFrame) -> np.ndarray:
        return np.searchsorted(json.loads(self.plan["bounds"]), films["total_gross"], side="right")

    def credited(self, first_year: float, last_year: float = np.inf) -> pd.DataFrame:
        return self.films[self.films["cast"].notna() & self.films["year"].between(first_year, last_year)]

    def weights(self, training: pd.DataFrame) -> np.ndarray:
        """How many films of its year and class each credited film stands for, less for older years.

        Credits are missing more often for flops, so a model of the credited films alone is too hopeful.
        """
        alike = self.films["cast"].notna().groupby([self.films["year"], self.ranks(self.films)])
        stands_for = ((alike.transform("size") + 1) / (alike.transform("sum") + 1))[training.index]
        recency = _YEARLY_DECAY ** (training["year"].max() - training["year"])
        return (stands_for * recency / recency.mean()).to_numpy()

    def own_model(self, training: pd.DataFrame, weighted: bool = True) -> GreenlightClassifier:
        model = GreenlightClassifier(trees=int(np.clip(len(training) // 5, 30, 200)))
        weights = self.weights(training) if weighted else None
        return model.fit(producer_features(training, self.films), self.ranks(training), weights)


def run_study(films: pd.DataFrame, plans: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """The results, confusion matrices and contributions."""
    runs = in_threads(_run_market, [Market.of(films, plan) for _, plan in plans.iterrows()])
    return (
        tables.STACKING_RESULTS.concat(run[0] for run in runs),
        tables.STACKING_CONFUSION.concat(run[1] for run in runs),
        tables.STACKING_CONTRIBUTIONS.concat(run[2] for run in runs),
    )


def _run_market(market: Market) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    code, first_year, test_year = market.plan[["market", "first_year", "test_year"]]
    training, test = market.credited(first_year, test_year - 1), market.credited(test_year)
    predicted, stack = _predictions(market, training, test)
    actual = market.ranks(test)
    confusions = {model: _confusion(actual, ranks) for model, ranks in predicted.items()}
    subsets = {
        "marquee_last_year": test["year"] == test["year"].max(),
        "marquee_local_casts": leading_people(test).drop(columns="director").apply(is_foreign).mean(axis=1)
        < 0.5,
    }
    for name, rows in subsets.items():
        if rows.any() and not rows.all():
            confusions[name] = _confusion(actual[rows], predicted["marquee"][rows])

    as_paper = (code, market.plan["unit"]) == _PAPER_MARKET
    figures = {model: hit_rates(confusion) for model, confusion in confusions.items()}
    figures["stacking"] |= {"training_films": len(training), "test_films": len(test)}
    notes = _NOTES if as_paper else _NOTES | {"stacking": "Classes hold equal shares of the training films"}
    results = result_rows("stacking", figures, _PUBLISHED if as_paper else {}, notes)
    if not as_paper:
        results["model"] += f" ({code})"
    cells = [
        (code, model, CLASSES[real], CLASSES[guess], count)
        for model in ("stacking", "marquee")
        for (real, guess), count in np.ndenumerate(confusions[model])
    ]
    shares = [
        (code, model, *feature)
        for model, gains in stack.contributions().items()
        for feature in zip(tables.STACKING_FEATURE_NAMES, _FACTORS, gains, strict=True)
    ]
    return (
        results,
        pd.DataFrame(cells, columns=tables.STACKING_CONFUSION.names),
        pd.DataFrame(shares, columns=tables.STACKING_CONTRIBUTIONS.names),
    )


def _predictions(
    market: Market, training: pd.DataFrame, test: pd.DataFrame
) -> tuple[dict[str, np.ndarray], EarlyStacking]:
    ranks = market.ranks(training)
    honest = filled_features(market.films)
    leaky = filled_features(paper_features(market.films, market.films, with_own_year=True))
    known, asked = honest.loc[training.index], honest.loc[test.index]
    stack = EarlyStacking().fit(known, ranks)
    training_years = market.films[market.films["year"].isin(training["year"])]
    own = producer_features(test, market.films)
    predicted = {
        "commonest_class": np.full(len(test), np.bincount(market.ranks(training_years)).argmax()),
        "knn": make_pipeline(MinMaxScaler(), KNeighborsClassifier(15)).fit(known, ranks).predict(asked),
        **stack.predict_each(asked),
        "stacking": stack.predict(asked),
        _LEAK: EarlyStacking().fit(leaky.loc[training.index], ranks).predict(leaky.loc[test.index]),
        "marquee_unweighted": market.own_model(training, weighted=False).predict(own),
        "marquee": market.own_model(training).predict(own),
    }
    return predicted, stack


def _confusion(actual: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    size = len(CLASSES)
    return np.bincount(actual * size + predicted, minlength=size**2).reshape(size, size)
