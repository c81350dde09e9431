"""The GRNN study's input, films, trained models and results."""

from marquee.studies.columns import MODEL, RESULT_COLUMNS, RUNTIME, SETTINGS, TRAINING_FILMS
from marquee.tables import columns as c
from marquee.tables.schema import Column, Table

_NO_TMDB = "Put tmdb_5000_movies.csv in tmdb/, or run `marquee fetch`."
TMDB_5000 = Table(
    "tmdb_5000",
    "One film of the TMDB 5000 data set. Popularity and votes date from after release.",
    (
        c.TITLE,
        Column("revenue", "number", "Worldwide takings in US dollars", minimum=0),
        c.BUDGET,
        Column("popularity", "number", "TMDB's measure of visits", minimum=0),
        RUNTIME,
        Column("homepage", "flag", "Whether the film has a site of its own"),
        Column("original_language", "text", "ISO code of the film's language"),
        c.GENRES,
        Column("companies", "text", "Production companies, joined by |"),
        c.COUNTRIES,
        Column("vote_average", "number", "Mean rating out of 10", minimum=0),
        Column("vote_count", "number", "Ratings given", minimum=0),
        c.SOURCE,
    ),
    when_empty=_NO_TMDB,
)
GRNN_FILMS = Table(
    "grnn_films",
    "One TMDB 5000 film that passes the paper's cleaning.",
    (*TMDB_5000.columns, Column("high", "flag", "Whether its revenue is above the median")),
    when_empty=_NO_TMDB,
)
GRNN_SCREEN = Table(
    "grnn_screen",
    "One factor's t-test in a linear regression of the class on all eight, over the training films.",
    (
        Column("factor", "text", "The factor", required=True),
        Column("published", "number", "The paper's p-value"),
        Column("p_value", "number", "Ours"),
        Column("significant", "flag", "Whether ours is under 0.05"),
    ),
    key=("factor",),
    when_empty=_NO_TMDB,
)
GRNN_MODELS = Table(
    "grnn_models",
    "One IFOA-GRNN, with or without popularity, and the spread that the flies found on all the films.",
    (MODEL, SETTINGS, TRAINING_FILMS),
    key=("model",),
    when_empty=_NO_TMDB,
)
GRNN_CONVERGENCE = Table(
    "grnn_convergence",
    "The best spread that one fruit-fly search has found by one generation.",
    (
        Column("optimizer", "text", "FOA or IFOA", required=True),
        Column("seed", "integer", "The seed of the split and of the flies"),
        Column("generation", "integer", "From 1", minimum=1),
        Column("sigma", "number", "The spread σ", required=True, minimum=0),
        Column("rmse", "number", "Its ten-fold RMSE on the training films", required=True, minimum=0),
    ),
    key=("optimizer", "seed", "generation"),
    when_empty=_NO_TMDB,
)
GRNN_RESULTS = Table(
    "grnn_results", "One figure of the IFOA-GRNN study beside ours.", RESULT_COLUMNS, when_empty=_NO_TMDB
)
