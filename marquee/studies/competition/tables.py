"""The competition study's input, films, trained models and results."""

from marquee.studies.columns import MODEL, RESULT_COLUMNS, RUNTIME, SETTINGS, TRAINING_FILMS
from marquee.tables import columns as c
from marquee.tables.schema import Column, Table

_NO_JOSHI = "Put movies-data-v1.0.tar.gz in joshi/, or run `marquee fetch`."
_FILM = Column("film", "text", "The film's file in the archive", required=True)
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
        RUNTIME,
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
    (MODEL, SETTINGS, TRAINING_FILMS),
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
