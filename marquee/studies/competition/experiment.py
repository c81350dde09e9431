"""He and Lee's experiment: settings chosen on the development year, and errors on the test year."""

import json
import logging
from itertools import product

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator

from marquee.errors import NotEnoughData
from marquee.studies.competition import tables
from marquee.studies.competition.adjustment import (
    CompetitionAdjuster,
    CompetitionFeatureModel,
    SignModel,
    adjusted,
    metadata_multi_model,
)
from marquee.studies.competition.review_model import ReviewRegressor
from marquee.studies.competition.rivals import COMPETITION_FEATURES, Rivals
from marquee.studies.results import result_rows

GRID: dict[str, list[float]] = {
    "min_theaters": list(range(0, 3001, 500)),
    "drop_share": [step / 20 for step in range(1, 9)],
    "min_similarity": [step / 20 for step in range(1, 12)],
}
_FEWEST_TRAINING_FILMS = 50
_PUBLISHED = {
    "train_median": {"mae_usd": 10.521e6},
    "joshi": {"mae_usd": 5.738e6, "r": 0.819},
    "multi_model": {"mae_usd": 4.380e6, "r": 0.867},
    "feature_based": {"mae_usd": 4.227e6, "r": 0.896},
}
_NOTES = {
    "train_median": "A check of the reader",
    "joshi": "The paper's baseline; not run here",
    "feature_based": "With the δ and θ chosen for the adjustment",
    "marquee": "Metadata and dated reviews; trained on the training and development years",
}
log = logging.getLogger("marquee")


def errors(predicted: ArrayLike, real: ArrayLike) -> dict[str, float]:
    predicted, real = np.asarray(predicted), np.asarray(real)
    r = np.corrcoef(predicted, real)[0, 1] if np.ptp(predicted) and np.ptp(real) else np.nan
    return {"mae_usd": abs(predicted - real).mean(), "r": r}


def importance(mae_usd: float, r: float) -> float:
    """The harmonic mean of r and 1 / MAE in millions."""
    return 2 * r / (1 + r * mae_usd / 1e6) if r > 0 else 0.0


def grid_search(train: pd.DataFrame, dev: pd.DataFrame, base: BaseEstimator | None = None) -> pd.DataFrame:
    """Score each of the 616 settings that leaves enough films to learn from.

    The base model and the rivals depend on no setting, and the features not on α, so they are shared.
    """
    if dev.empty or len(train) < _FEWEST_TRAINING_FILMS:
        return tables.COMPETITION_GRID.empty()
    fitted, rows = CompetitionAdjuster(base), []
    gross, real = train["gross"].to_numpy(), dev["gross"].to_numpy()
    in_train = fitted.fit_base(train, gross)
    in_dev = fitted.predict_base(dev)
    train_rivals, dev_rivals = Rivals(train, in_train - gross), fitted.rivals(dev, in_dev)
    for min_theaters, min_similarity in product(GRID["min_theaters"], GRID["min_similarity"]):
        wide, dev_wide = (films["theaters"].to_numpy() > min_theaters for films in (train, dev))
        features = train_rivals.features(min_theaters, min_similarity)[wide]
        dev_features = dev_rivals.features(min_theaters, min_similarity)[: len(dev)]
        for drop_share in GRID["drop_share"]:
            try:
                signs = SignModel.learn(features, in_train[wide] / gross[wide] - 1, drop_share)
            except NotEnoughData:
                continue
            scores = errors(adjusted(in_dev, signs.competition(dev_features) * dev_wide), real)
            rows.append((min_theaters, drop_share, min_similarity, *scores.values(), importance(**scores)))
    return pd.DataFrame(rows, columns=tables.COMPETITION_GRID.names)


def best_setting(grid: pd.DataFrame) -> dict[str, float]:
    return grid.loc[grid["importance"].idxmax(), list(GRID)].to_dict()


def choose_models(films: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The models' settings, and the grid that they were chosen from."""
    train, dev = (films[films["part"] == part] for part in ("train", "dev"))
    grid = grid_search(train, dev)
    if grid.empty:
        if len(films):
            log.warning(
                "The competition study needs three years, and more than %d training films.", len(train)
            )
        return tables.COMPETITION_MODELS.empty(), grid
    models = [
        ("adjustment", json.dumps(best_setting(grid)), len(train)),
        ("marquee", json.dumps(ReviewRegressor().get_params()), len(train) + len(dev)),
    ]
    return pd.DataFrame(models, columns=tables.COMPETITION_MODELS.names), grid


def stored_models(models: pd.DataFrame) -> tuple[CompetitionAdjuster, ReviewRegressor]:
    settings = models.set_index("model")["settings"].map(json.loads)
    return CompetitionAdjuster(**settings["adjustment"]), ReviewRegressor(**settings["marquee"])


def run_study(films: pd.DataFrame, models: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The results, and the adjustment's tree."""
    if models.empty:
        return tables.COMPETITION_RESULTS.empty(), tables.COMPETITION_TREE.empty()
    adjuster, own = stored_models(models)
    train, test = (films[films["part"] == part] for part in ("train", "test"))
    later, earlier = films.drop(train.index), films.drop(test.index)
    paper_models = {
        "multi_model": metadata_multi_model(),
        "feature_based": CompetitionFeatureModel(None, adjuster.min_theaters, adjuster.min_similarity),
        "adjustment": adjuster,
    }
    ours = {"train_median": {"mae_usd": abs(test["gross"] - train["gross"].median()).mean()}}
    for name, model in paper_models.items():
        # The development year is predicted too, since its last week holds rivals of the test year's first.
        predicted = model.fit(train, train["gross"]).predict(later)
        ours[name] = errors(predicted[later["part"] == "test"], test["gross"])
    own.fit(earlier.drop(columns="gross"), earlier["gross"])
    ours["marquee"] = errors(own.predict(test.drop(columns="gross")), test["gross"])
    setting = f"δ = {adjuster.min_theaters:g}, α = {adjuster.drop_share:g}, θ = {adjuster.min_similarity:g}"
    results = result_rows("competition", ours, _PUBLISHED, _NOTES | {"adjustment": setting})
    return results, tree_nodes(adjuster)


def tree_nodes(adjuster: CompetitionAdjuster) -> pd.DataFrame:
    tree = adjuster.signs_.tree.tree_
    nodes = [{"node": node, "films": count, "depth": 0} for node, count in enumerate(tree.n_node_samples)]
    for number, node in enumerate(nodes):  # a parent always comes before its children
        node["overestimated"] = tree.value[number, 0, 1]
        if tree.children_left[number] < 0:
            continue
        feature, threshold = COMPETITION_FEATURES[tree.feature[number]], tree.threshold[number]
        node |= {"feature": feature, "threshold": threshold}
        for child, sign in [(tree.children_left[number], "≤"), (tree.children_right[number], ">")]:
            condition = f"{feature} {sign} {threshold:.3g}"
            nodes[child] |= {"parent": number, "depth": node["depth"] + 1, "condition": condition}
    return tables.COMPETITION_TREE.pad(pd.DataFrame(nodes))
