"""The competition, stacking and GRNN studies: their inputs, features, trained models and results."""

from marquee.tables import columns as c
from marquee.tables.models import RESULT_COLUMNS
from marquee.tables.schema import Column, Table

_NO_JOSHI = "Put movies-data-v1.0.tar.gz in joshi/, or run `marquee fetch`."
_NO_TMDB = "Put tmdb_5000_movies.csv in tmdb/, or run `marquee fetch`."
_NO_TOTALS = (
    "It needs a market with total grosses and credits over five years or more, such as boxoffice/CN/."
)

_FILM = Column("film", "text", "The film's file in the archive", required=True)
_RUNTIME = Column("runtime", "number", "Minutes", minimum=0)
_MODEL = Column("model", "text", "The model or variant", required=True)
_SETTINGS = Column("settings", "text", "The estimator's parameters, as JSON", required=True)
_TRAINING_FILMS = Column("films", "integer", "Films that it is trained on")

JOSHI_FILMS = Table(
    "joshi_films",
    "One film of Joshi et al.'s data, without what dates from after its first weekend.",
    (
        _FILM,
        c.TITLE,
        c.RELEASE_DATE,
        Column("gross", "number", "US dollars up to the first Sunday", required=True, minimum=0),
        Column("theaters", "number", "Screens on the first weekend", required=True, minimum=0),
        c.DISTRIBUTOR,
        *c.FILM_FACTS,
        c.COUNTRIES,
        _RUNTIME,
        Column("oscar_actors", "number", "Oscar winners in the cast", minimum=0),
        Column("oscar_directors", "number", "Oscar winners among the directors", minimum=0),
        Column("top_actors", "number", "Members of the cast among the 50 highest-grossing", minimum=0),
        c.SOURCE,
    ),
    key=("film",),
    when_empty=_NO_JOSHI,
)
JOSHI_REVIEWS = Table(
    "joshi_reviews",
    "One dated review of a film in Joshi et al.'s data.",
    (
        _FILM,
        Column("outlet", "text", "The site that published it", required=True),
        Column("date", "date", "The day of publication"),
        Column("text", "text", "The review", required=True),
        c.SOURCE,
    ),
)
WORD_SENTIMENTS = Table(
    "word_sentiments",
    "One word that SentiWordNet finds positive or negative.",
    (
        Column("word", "text", "The word", required=True),
        Column("sentiment", "number", "Positive less negative score, common senses weighing most", True),
        c.SOURCE,
    ),
    key=("word",),
    when_empty="Put SentiWordNet_3.0.0.txt in lexicon/, or run `marquee fetch`.",
)
TMDB_5000 = Table(
    "tmdb_5000",
    "One film of the TMDB 5000 data set. Popularity and votes date from after release.",
    (
        c.TITLE,
        Column("revenue", "number", "Worldwide takings in US dollars", minimum=0),
        c.BUDGET,
        Column("popularity", "number", "TMDB's measure of visits", minimum=0),
        _RUNTIME,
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

COMPETITION_FILMS = Table(
    "competition_films",
    "One film of the competition study, with its reviews from before release and their sentiment.",
    (
        *JOSHI_FILMS.columns,
        Column("reviews", "text", "Its reviews dated on or before release, one after another"),
        Column("sentiment", "number", "From -1, all polar words negative, to 1, all positive"),
        Column("part", "text", "train, dev or test", required=True),
    ),
    key=("film",),
    when_empty=_NO_JOSHI,
)
COMPETITION_MODELS = Table(
    "competition_models",
    "One model of the competition study, with the settings chosen on the development year.",
    (_MODEL, _SETTINGS, _TRAINING_FILMS),
    key=("model",),
    when_empty=_NO_JOSHI,
)
COMPETITION_GRID = Table(
    "competition_grid",
    "One setting of the competition adjustment, scored on the development year.",
    (
        Column("min_theaters", "integer", "δ: only films on more screens compete"),
        Column("drop_share", "number", "α: share of each sign's smallest values left out of training"),
        Column("min_similarity", "number", "θ: Jaccard similarity of genres above which films are alike"),
        Column("mae_usd", "number", "Mean absolute error"),
        Column("r", "number", "Pearson's correlation"),
        Column("importance", "number", "Harmonic mean of r and 1 / MAE in millions"),
    ),
    key=("min_theaters", "drop_share", "min_similarity"),
    when_empty=_NO_JOSHI,
)
COMPETITION_TREE = Table(
    "competition_tree",
    "One node of the tree that tells whether the base model overestimates a film.",
    (
        Column("node", "integer", "The node's number; the root is 0"),
        Column("parent", "number", "The parent's number"),
        Column("depth", "integer", "Steps from the root"),
        Column("condition", "text", "What holds of the films that come here from the parent"),
        Column("feature", "text", "The feature that the node splits on; null at a leaf"),
        Column("threshold", "number", "Films at or below it go to the first child"),
        Column("films", "integer", "Training films at the node"),
        Column("overestimated", "number", "P(+): the share of them that were overestimated"),
    ),
    key=("node",),
    when_empty=_NO_JOSHI,
)
COMPETITION_RESULTS = Table(
    "competition_results",
    "One figure of He and Lee's study beside ours.",
    RESULT_COLUMNS,
    when_empty=_NO_JOSHI,
)

ROLES = ("director", "actor_1", "actor_2", "actor_3")
RECORDS = ("total", "mean", "best", "worst", "films")
AREAS = ("mainland", "hong_kong", "taiwan")
_PAPER_FEATURES = {
    "genre_gross": "Mean gross of the film's genres in the year before",
    **{
        f"{role}_{record}": f"The {role.replace('_', ' ')}'s record over the ten years before: {record}"
        for role in ROLES
        for record in RECORDS
    },
    "star_mean_sum": "Sum of the four people's mean grosses",
    **{f"{role}_followers": f"Followers of {role.replace('_', ' ')}" for role in ROLES[1:]},
    **{f"{role}_awards": f"Awards won by the {role.replace('_', ' ')}" for role in ROLES},
    "followers_sum": "Sum of the three actors' followers",
    "year": c.YEAR.description,
    "schedule": "4 Spring Festival, 3 National Day, 2 summer, 1 other days",
    **{f"in_{area}": f"1 if released in {area.replace('_', ' ').title()}" for area in AREAS},
    "is_sequel": "1 if the film follows another",
    "parent_gross": "Total gross of the film that it follows",
}
STACKING_FEATURE_NAMES = tuple(_PAPER_FEATURES)
"""The 37 features of Liao et al.'s Table 5, in its order."""

STACKING_FILMS = Table(
    "stacking_films",
    "One release with a total gross, its credits, and the 37 features known before production.",
    (
        c.MARKET,
        c.TITLE,
        c.YEAR,
        c.RELEASE_DATE.optional(),
        c.TOTAL_GROSS,
        c.UNIT,
        c.DIRECTOR,
        c.CAST,
        c.GENRES,
        *(
            fact
            for fact in c.LISTED_FACTS
            if fact.name in ("followers", "awards", "release_areas", "parent_film")
        ),
        *(Column(name, "number", text) for name, text in _PAPER_FEATURES.items() if name != "year"),
    ),
    when_empty=_NO_TOTALS,
)
STACKING_MODELS = Table(
    "stacking_models",
    "One market's revenue classes, and the years that its models are trained and tested on.",
    (
        c.MARKET,
        c.UNIT,
        Column("bounds", "text", "The six amounts that part classes A to G, as JSON", required=True),
        Column("first_year", "integer", "First year of training; earlier years only give history"),
        Column("test_year", "integer", "First year of the test"),
        _TRAINING_FILMS,
    ),
    key=("market",),
    when_empty=_NO_TOTALS,
)
STACKING_CONFUSION = Table(
    "stacking_confusion",
    "One cell of a model's confusion matrix on the test years.",
    (
        c.MARKET,
        _MODEL,
        Column("actual", "text", "The real class, from A (flop) to G (blockbuster)", required=True),
        Column("predicted", "text", "The predicted class", required=True),
        Column("films", "integer", "Films in the cell"),
    ),
    key=("market", "model", "actual", "predicted"),
    when_empty=_NO_TOTALS,
)
STACKING_CONTRIBUTIONS = Table(
    "stacking_contributions",
    "One feature's share of one primary learner's gain.",
    (
        c.MARKET,
        _MODEL,
        Column("feature", "text", "The feature's column in stacking_films", required=True),
        Column("factor", "text", "genre, star value, release date, release area or sequel", required=True),
        Column("contribution", "number", "A learner's contributions sum to 1", required=True, minimum=0),
    ),
    key=("market", "model", "feature"),
    when_empty=_NO_TOTALS,
)
STACKING_RESULTS = Table(
    "stacking_results",
    "One figure of Liao et al.'s study beside ours.",
    RESULT_COLUMNS,
    when_empty=_NO_TOTALS,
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
    (_MODEL, _SETTINGS, _TRAINING_FILMS),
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
