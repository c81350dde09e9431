"""The IFOA-GRNN paper's experiment: 70% of the films train and 30% test, over several seeds."""

import json
import logging
from functools import partial

import numpy as np
import pandas as pd
from sklearn import metrics
from sklearn.base import BaseEstimator
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import AdaBoostClassifier, RandomForestClassifier
from sklearn.model_selection import train_test_split
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC

from marquee.studies.grnn import tables
from marquee.studies.grnn.features import BEFORE_RELEASE, FACTORS, FactorScores, clean_films, significance
from marquee.studies.grnn.hit_model import HitModel
from marquee.studies.grnn.model import GRNN, FruitFlyGRNN
from marquee.studies.results import result_rows
from marquee.threads import in_threads

SEEDS = range(5)
VARIANTS = {"": FACTORS, "_without_popularity": BEFORE_RELEASE}
_FEWEST_OF_A_CLASS = 25
_PAPER_SIGMA = 0.053
_PAPER_P_VALUES = dict.fromkeys(FACTORS, 0.0) | {"countries": 0.001, "original_language": 0.614}
_PUBLISHED = {
    model: dict(zip(("accuracy", "precision", "recall", "f1"), figures, strict=True))
    for model, *figures in [
        ("ifoa_grnn", 0.9046, 0.9172, 0.9026, 0.9098),
        ("foa_grnn", 0.8433, 0.8576, 0.8411, 0.8492),
        ("grnn", 0.7091, 0.7365, 0.7050, 0.7204),
        ("knn", 0.7355, 0.7391, 0.7366, 0.7379),
        ("naive_bayes", 0.7302, 0.7531, 0.7256, 0.7389),
        ("random_forest", 0.8018, 0.8028, 0.8015, 0.8022),
        ("boosting", 0.7861, 0.7883, 0.7869, 0.7876),
        ("discriminant_analysis", 0.7555, 0.7784, 0.7527, 0.7653),
        ("svm", 0.7918, 0.7935, 0.7908, 0.7921),
    ]
}
_PUBLISHED["ifoa_grnn"] |= {"rmse": 0.3412, "cv_rmse": 0.3458, "sigma": _PAPER_SIGMA, "films": 3169}
_PUBLISHED["foa_grnn"] |= {"cv_rmse": 0.4064, "sigma": 0.0623}
log = logging.getLogger("marquee")


def study_films(films: pd.DataFrame) -> pd.DataFrame:
    """The cleaned films, or none if they are too few to study."""
    cleaned = clean_films(films)
    if cleaned["high"].sum() >= _FEWEST_OF_A_CLASS:
        return cleaned
    if len(films):
        log.warning("The GRNN study needs %d complete films above the median revenue.", _FEWEST_OF_A_CLASS)
    return cleaned.iloc[:0]


def scaled_factors(factors: tuple[str, ...] = FACTORS) -> Pipeline:
    return make_pipeline(FactorScores(factors), MinMaxScaler())


def split(films: pd.DataFrame, seed: int) -> list[pd.DataFrame]:
    return train_test_split(films, test_size=0.3, stratify=films["high"], random_state=seed)


def screen(films: pd.DataFrame) -> pd.DataFrame:
    if films.empty:
        return tables.GRNN_SCREEN.empty()
    p_values = significance(split(films, SEEDS[0])[0])
    table = pd.DataFrame({"published": pd.Series(_PAPER_P_VALUES), "p_value": p_values})
    return table.assign(significant=p_values < 0.05).reset_index(names="factor")


def choose_models(films: pd.DataFrame) -> pd.DataFrame:
    """The σ for a user's films, with popularity and without."""
    models = []
    for variant, factors in VARIANTS.items() if len(films) else ():
        network = FruitFlyGRNN().fit(scaled_factors(factors).fit_transform(films), films["high"])
        models.append((f"ifoa_grnn{variant}", json.dumps({"sigma": network.sigma_}), len(films)))
    return pd.DataFrame(models, columns=tables.GRNN_MODELS.names)


def run_study(films: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The results as means over the seeds, and the convergence curves."""
    if films.empty:
        return tables.GRNN_RESULTS.empty(), tables.GRNN_CONVERGENCE.empty()
    scores, curves = zip(*in_threads(partial(_run_seed, films), SEEDS), strict=True)
    by_model = pd.concat(scores).groupby(level=0, sort=False)
    ours = {model: row.dropna().to_dict() for model, row in by_model.mean().iterrows()}
    ours["ifoa_grnn"]["films"] = len(films)
    notes = {
        model: f"Mean of {len(SEEDS)} splits; accuracy from {row['min']:.3f} to {row['max']:.3f}"
        for model, row in by_model["accuracy"].agg(["min", "max"]).iterrows()
    }
    return result_rows("grnn", ours, _PUBLISHED, notes), pd.concat(curves)


def _run_seed(films: pd.DataFrame, seed: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    train, test = split(films, seed)
    unseen = test.drop(columns=["revenue", "high", "vote_average", "vote_count"])
    scores, curves = {}, []
    for variant, factors in VARIANTS.items():
        scaled = scaled_factors(factors)
        known, asked = scaled.fit_transform(train), scaled.transform(unseen)
        models = {"ifoa_grnn": FruitFlyGRNN(random_state=seed)} | ({} if variant else _others(seed))
        for name, model in models.items():
            scores[name + variant] = _scores(model.fit(known, train["high"]), asked, test["high"])
            if isinstance(model, FruitFlyGRNN):
                scores[name + variant] |= {"cv_rmse": model.rmse_, "sigma": model.sigma_}
                curves += [] if variant else [model.convergence_.assign(optimizer=model.optimizer, seed=seed)]
        own = HitModel(films["revenue"].median(), factors).fit(train, train["revenue"])
        scores[f"marquee{variant}"] = _scores(own, unseen, test["high"])
    return pd.DataFrame(scores).T, pd.concat(curves)


def _others(seed: int) -> dict[str, BaseEstimator]:
    return {
        "foa_grnn": FruitFlyGRNN("FOA", random_state=seed),
        "grnn_at_paper_sigma": GRNN(_PAPER_SIGMA),
        "grnn": GRNN(),
        "knn": KNeighborsClassifier(),
        "naive_bayes": GaussianNB(),
        "random_forest": RandomForestClassifier(60, min_samples_leaf=3, random_state=seed),
        "boosting": AdaBoostClassifier(n_estimators=30, random_state=seed),
        "discriminant_analysis": LinearDiscriminantAnalysis(),
        "svm": SVC(),
    }


def _scores(model: BaseEstimator, asked: np.ndarray | pd.DataFrame, high: pd.Series) -> dict[str, float]:
    gives_chances = hasattr(model, "predict_proba")
    output = model.predict_proba(asked)[:, 1] if gives_chances else model.predict(asked)
    predicted = output > 0.5
    precision, recall, f1, _ = metrics.precision_recall_fscore_support(
        high, predicted, average="binary", zero_division=np.nan
    )
    rmse = np.sqrt(np.mean((output - high) ** 2)) if gives_chances else np.nan
    return {
        "accuracy": np.mean(predicted == high),
        "precision": precision,
        "recall": recall,
        "f1": f1,
        "rmse": rmse,
    }
