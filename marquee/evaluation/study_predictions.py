"""The studies' models applied to a user's own films.

The home keeps a model as its settings and its training table, never as a pickle, so no upgrade of a library
can break it. Each call fits it again, on the test years too, which takes a few seconds.
"""

import json
import logging
from collections.abc import Iterable
from itertools import pairwise

import numpy as np
import pandas as pd
from sklearn.pipeline import make_pipeline

from marquee.amounts import say_amount
from marquee.errors import MarqueeError
from marquee.evaluation import competition_study, grnn_study
from marquee.evaluation.stacking_study import CLASSES, Market
from marquee.features import preproduction, track_records
from marquee.features.genre_names import GENRES, genre_names
from marquee.features.reviewed_films import review_sentiment
from marquee.features.tmdb_factors import comparable_names
from marquee.models.grnn import GRNN
from marquee.models.hit_model import HitModel
from marquee.models.stacking import EarlyStacking
from marquee.sources.markets import market_code
from marquee.storage.store import Store
from marquee.tables import studies as tables
from marquee.tables.raw import MARKETS
from marquee.tables.schema import Table

log = logging.getLogger("marquee")


def greenlight(
    store: Store, projects: pd.DataFrame, market: str | None = None, model: str = "marquee"
) -> pd.DataFrame:
    """Each project's chance of each revenue class. `market` is for rows that name none.

    `model` is marquee, or stacking for the paper's.
    """
    plans = _trained(store, tables.STACKING_MODELS).set_index("market", drop=False)
    largest_first = plans["films"].sort_values(ascending=False).index
    films = store.read(tables.STACKING_FILMS)
    names = projects["market"].fillna(market or _best_informed(largest_first, projects, films))
    codes = names.map({name: market_code(name, store.read(MARKETS)) for name in names.unique()})
    if lacking := sorted(set(codes) - set(plans.index)):
        raise MarqueeError(
            f"There is no model for {', '.join(lacking)}, only for {', '.join(plans.index)}. "
            f"{tables.STACKING_MODELS.when_empty}"
        )
    _mention_unknown_genres(projects, films)
    judged = [
        _greenlight(Market.of(films, plans.loc[code]), asked, model)
        for code, asked in projects.groupby(codes)
    ]
    return pd.concat(judged).sort_index()


def competition(store: Store, openers: pd.DataFrame) -> pd.DataFrame:
    """The multi-model's opening, its adjustment for the file's other films, and Marquee's own figure."""
    adjuster, own = competition_study.stored_models(_trained(store, tables.COMPETITION_MODELS))
    films = store.read(tables.COMPETITION_FILMS)
    _mention_unknown_genres(openers, films)
    log.info("Amounts are US dollars at the prices of %d.", films["release_date"].max().year)
    openers = openers.assign(
        sentiment=review_sentiment(openers["reviews"], store.read(tables.WORD_SENTIMENTS))
    )
    steps = adjuster.fit(films, films["gross"]).explain(openers).rename(columns={"base": "multi_model"})
    steps["marquee"] = own.fit(films, films["gross"]).predict(openers)
    steps = steps.round(
        {"multi_model": 0, "p_overestimated": 4, "competition": 4, "adjusted": 0, "marquee": 0}
    )
    return openers[["title", "release_date", "theaters"]].join(steps).assign(unit="USD")


def grnn(store: Store, budgeted: pd.DataFrame) -> pd.DataFrame:
    """Each film's chance of taking more than the median, by the IFOA-GRNN and by Marquee's own model."""
    settings = _trained(store, tables.GRNN_MODELS).set_index("model")["settings"].map(json.loads)
    films = store.read(tables.GRNN_FILMS)
    _mention_unknown_genres(budgeted, films)
    given, known = (
        set(comparable_names(each)["companies"].str.split("|").explode()) for each in (budgeted, films)
    )
    _mention("No training film is by", given - known)
    threshold, popular, judged = films["revenue"].median(), budgeted["popularity"].notna(), []
    for has_popularity, asked in budgeted.groupby(popular):
        variant = "" if has_popularity else "_without_popularity"
        factors = grnn_study.VARIANTS[variant]
        network = make_pipeline(grnn_study.scaled_factors(factors), GRNN(**settings[f"ifoa_grnn{variant}"]))
        chances = {
            "ifoa_grnn": network.fit(films, films["high"]).predict_proba(asked)[:, 1],
            "marquee": HitModel(threshold, factors).fit(films, films["revenue"]).predict_proba(asked)[:, 1],
        }
        judged.append(pd.DataFrame(chances, asked.index).round(4))
    return (
        budgeted[["title"]]
        .join(pd.concat(judged))
        .assign(above=threshold, unit="USD", with_popularity=popular)
    )


def _greenlight(market: Market, projects: pd.DataFrame, model: str) -> pd.DataFrame:
    code, unit, last_year = market.plan["market"], market.plan["unit"], market.films["year"].max()
    bounds = [say_amount(bound, unit) for bound in json.loads(market.plan["bounds"])]
    ranges = [f"under {bounds[0]}", *map(" to ".join, pairwise(bounds)), f"{bounds[-1]} or more"]
    log.info(
        "%s, from films up to %d: %s.",
        code,
        last_year,
        "; ".join(map(" ".join, zip(CLASSES, ranges, strict=True))),
    )

    # A film further ahead is judged as next year's, or the stars' records would fade for want of data.
    years = projects["release_date"].dt.year.fillna(projects["year"]).fillna(np.inf)
    asked = projects.assign(year=years.clip(upper=last_year + 1).astype(int))
    asked = asked.assign(**preproduction.paper_features(asked, market.films))
    training = market.credited(market.plan["first_year"])
    if model == "stacking":
        known, features = (preproduction.filled_features(each) for each in (training, asked))
        fitted = EarlyStacking().fit(known, market.ranks(training))
    else:
        fitted, features = market.own_model(training), preproduction.producer_features(asked, market.films)
    chances = pd.DataFrame(fitted.predict_proba(features), asked.index, CLASSES[fitted.classes_])
    chances = chances.reindex(columns=CLASSES, fill_value=0.0)
    likeliest = chances.idxmax(axis=1)
    return projects[["title", "scenario", "release_date"]].assign(
        market=code,
        likeliest=likeliest,
        range=likeliest.map(dict(zip(CLASSES, ranges, strict=True))),
        **chances.add_prefix("p_"),
        without_record=track_records.newcomers(asked, market.films),
    )


def _best_informed(markets: Iterable[str], projects: pd.DataFrame, films: pd.DataFrame) -> str:
    """The first market in which the fewest of the projects' people are unknown."""

    def unknown(market: str) -> float:
        history = films[films["market"] == market]
        names = track_records.newcomers(projects.assign(year=history["year"].max() + 1), history)
        return (names.str.count(r"\|") + 1).sum()

    return min(markets, key=unknown)


def _trained(store: Store, table: Table) -> pd.DataFrame:
    store.require(table)
    models = store.read(table)
    if models.empty:
        raise MarqueeError(f"The model has not been trained. {table.when_empty} Then run `marquee run`.")
    return models


def _mention_unknown_genres(asked: pd.DataFrame, films: pd.DataFrame) -> None:
    given, known = (set(genre_names(each["genres"]).str.split("|").explode()) for each in (asked, films))
    _mention("The model knows nothing of the genre", given - (known & set(GENRES)))


def _mention(problem: str, names: Iterable[str]) -> None:
    if listed := sorted(name for name in names if name):
        more = f" and {len(listed) - 10} more" if len(listed) > 10 else ""
        log.warning("%s %s%s.", problem, ", ".join(map(repr, listed[:10])), more)
