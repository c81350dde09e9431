"""The competition, stacking and GRNN studies, from their input files to their results."""

from functools import partial

import pandas as pd

from assets.metadata import Display
from assets.table_asset import table_asset
from marquee.sources.files import inputs
from marquee.sources.files.intake import Intake
from marquee.studies.competition import experiment as competition_study
from marquee.studies.competition import joshi, sentiwordnet
from marquee.studies.competition.features import with_reviews
from marquee.studies.competition.tables import (
    COMPETITION_FILMS,
    COMPETITION_GRID,
    COMPETITION_MODELS,
    COMPETITION_RESULTS,
    COMPETITION_TREE,
    JOSHI_FILMS,
    JOSHI_REVIEWS,
    WORD_SENTIMENTS,
)
from marquee.studies.grnn import experiment as grnn_study
from marquee.studies.grnn.tables import (
    GRNN_CONVERGENCE,
    GRNN_FILMS,
    GRNN_MODELS,
    GRNN_RESULTS,
    GRNN_SCREEN,
    TMDB_5000,
)
from marquee.studies.grnn.tmdb_5000 import read_tmdb_5000
from marquee.studies.results import headline
from marquee.studies.stacking import experiment as stacking_study
from marquee.studies.stacking.features import films_with_totals
from marquee.studies.stacking.tables import (
    STACKING_CONFUSION,
    STACKING_CONTRIBUTIONS,
    STACKING_FILMS,
    STACKING_MODELS,
    STACKING_RESULTS,
)

study_asset = partial(table_asset, group="studies", layer="studies")
study_input = partial(study_asset, group="raw")
Frames = tuple[pd.DataFrame, ...]
_RESULTS = Display(headline, charts=True)


@study_input(JOSHI_FILMS, JOSHI_REVIEWS, reads=inputs.JOSHI)
def joshi_films(intake: Intake) -> Frames:
    return joshi.read_joshi(intake)


@study_input(WORD_SENTIMENTS, reads=inputs.LEXICON)
def word_sentiments(intake: Intake) -> pd.DataFrame:
    return sentiwordnet.read_sentiwordnet(intake)


@study_input(TMDB_5000, reads=inputs.TMDB_5000)
def tmdb_5000(intake: Intake) -> pd.DataFrame:
    return read_tmdb_5000(intake)


@study_asset(COMPETITION_FILMS)
def competition_films(
    joshi_films: pd.DataFrame, joshi_reviews: pd.DataFrame, word_sentiments: pd.DataFrame
) -> pd.DataFrame:
    return with_reviews(joshi_films, joshi_reviews, word_sentiments)


@study_asset(COMPETITION_MODELS, COMPETITION_GRID)
def competition_models(competition_films: pd.DataFrame) -> Frames:
    return competition_study.choose_models(competition_films)


@study_asset(COMPETITION_RESULTS, COMPETITION_TREE, display=_RESULTS)
def competition_results(competition_films: pd.DataFrame, competition_models: pd.DataFrame) -> Frames:
    return competition_study.run_study(competition_films, competition_models)


@study_asset(STACKING_FILMS)
def stacking_films(releases: pd.DataFrame, films: pd.DataFrame) -> pd.DataFrame:
    return films_with_totals(releases, films)


@study_asset(STACKING_MODELS)
def stacking_models(stacking_films: pd.DataFrame) -> pd.DataFrame:
    return stacking_study.plan_markets(stacking_films)


@study_asset(
    STACKING_RESULTS,
    STACKING_CONFUSION,
    STACKING_CONTRIBUTIONS,
    display=_RESULTS,
)
def stacking_results(stacking_films: pd.DataFrame, stacking_models: pd.DataFrame) -> Frames:
    return stacking_study.run_study(stacking_films, stacking_models)


@study_asset(GRNN_FILMS, GRNN_SCREEN)
def grnn_films(tmdb_5000: pd.DataFrame) -> Frames:
    films = grnn_study.study_films(tmdb_5000)
    return films, grnn_study.screen(films)


@study_asset(GRNN_MODELS)
def grnn_models(grnn_films: pd.DataFrame) -> pd.DataFrame:
    return grnn_study.choose_models(grnn_films)


@study_asset(GRNN_RESULTS, GRNN_CONVERGENCE, display=_RESULTS)
def grnn_results(grnn_films: pd.DataFrame) -> Frames:
    return grnn_study.run_study(grnn_films)
