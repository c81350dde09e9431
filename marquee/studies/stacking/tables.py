"""The stacking study's input, films, trained models and results."""

from marquee.studies.columns import MODEL, RESULT_COLUMNS, TRAINING_FILMS
from marquee.tables import columns as c
from marquee.tables.schema import Column, Table

_NO_TOTALS = (
    "It needs a market with total grosses and credits over five years or more, such as boxoffice/CN/."
)
ROLES = ("director", "actor_1", "actor_2", "actor_3")
STAR_MEASURES = ("total", "mean", "best", "worst", "films")
AREAS = ("mainland", "hong_kong", "taiwan")
_PAPER_FEATURES = {
    "genre_gross": "Mean gross of the film's genres in the year before",
    **{
        f"{role}_{record}": f"The {role.replace('_', ' ')}'s record over the ten years before: {record}"
        for role in ROLES
        for record in STAR_MEASURES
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
        TRAINING_FILMS,
    ),
    key=("market",),
    when_empty=_NO_TOTALS,
)
STACKING_CONFUSION = Table(
    "stacking_confusion",
    "One cell of a model's confusion matrix on the test years.",
    (
        c.MARKET,
        MODEL,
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
        MODEL,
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
