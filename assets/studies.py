"""The competition, stacking and GRNN studies, from their films to their results."""

from functools import partial

import pandas as pd

from assets.metadata import Display
from assets.table_asset import table_asset
from marquee.evaluation import competition_study, grnn_study, stacking_study
from marquee.evaluation.study_rows import headline
from marquee.features.preproduction import films_with_totals
from marquee.features.reviewed_films import with_reviews
from marquee.tables import studies as tables

study_asset = partial(table_asset, group="studies", layer="evaluation")
Frames = tuple[pd.DataFrame, ...]
_RESULTS = Display(headline, charts=True)


@study_asset(tables.COMPETITION_FILMS)
def competition_films(
    joshi_films: pd.DataFrame, joshi_reviews: pd.DataFrame, word_sentiments: pd.DataFrame
) -> pd.DataFrame:
    return with_reviews(joshi_films, joshi_reviews, word_sentiments)


@study_asset(tables.COMPETITION_MODELS, tables.COMPETITION_GRID)
def competition_models(competition_films: pd.DataFrame) -> Frames:
    return competition_study.choose_models(competition_films)


@study_asset(tables.COMPETITION_RESULTS, tables.COMPETITION_TREE, display=_RESULTS)
def competition_results(competition_films: pd.DataFrame, competition_models: pd.DataFrame) -> Frames:
    return competition_study.run_study(competition_films, competition_models)


@study_asset(tables.STACKING_FILMS)
def stacking_films(releases: pd.DataFrame, films: pd.DataFrame) -> pd.DataFrame:
    return films_with_totals(releases, films)


@study_asset(tables.STACKING_MODELS)
def stacking_models(stacking_films: pd.DataFrame) -> pd.DataFrame:
    return stacking_study.plan_markets(stacking_films)


@study_asset(
    tables.STACKING_RESULTS,
    tables.STACKING_CONFUSION,
    tables.STACKING_CONTRIBUTIONS,
    display=_RESULTS,
)
def stacking_results(stacking_films: pd.DataFrame, stacking_models: pd.DataFrame) -> Frames:
    return stacking_study.run_study(stacking_films, stacking_models)


@study_asset(tables.GRNN_FILMS, tables.GRNN_SCREEN)
def grnn_films(tmdb_5000: pd.DataFrame) -> Frames:
    films = grnn_study.study_films(tmdb_5000)
    return films, grnn_study.screen(films)


@study_asset(tables.GRNN_MODELS)
def grnn_models(grnn_films: pd.DataFrame) -> pd.DataFrame:
    return grnn_study.choose_models(grnn_films)


@study_asset(tables.GRNN_RESULTS, tables.GRNN_CONVERGENCE, display=_RESULTS)
def grnn_results(grnn_films: pd.DataFrame) -> Frames:
    return grnn_study.run_study(grnn_films)
