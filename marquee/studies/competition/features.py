"""What is known of a film in the competition study on its release day: its metadata and its reviews."""

import re

import numpy as np
import pandas as pd

from marquee.features.genres import genre_flags
from marquee.features.sequels import has_part_number

_RATINGS = ("G", "PG", "PG13", "R")
# The first and last release day, as month and day, of each of the paper's holidays.
_HOLIDAYS = {
    "summer": (501, 831),
    "memorial_day": (520, 531),
    "independence_day": (628, 704),
    "labor_day": (828, 907),
    "christmas": (1218, 1231),
}
_FRIDAY = 4


def with_reviews(films: pd.DataFrame, reviews: pd.DataFrame, word_sentiments: pd.DataFrame) -> pd.DataFrame:
    """Add the reviews dated on or before release, their sentiment, and the part of the split.

    The last year is the test, the one before it is for development, and the rest are for training.
    """
    dated = reviews.merge(films[["film", "release_date"]], on="film", validate="many_to_one")
    texts = dated[dated["date"] <= dated["release_date"]].groupby("film")["text"].agg("\n".join)
    films = films.assign(reviews=films["film"].map(texts).astype("str"))
    years = films["release_date"].dt.year
    part = (years.max() - years).map({0: "test", 1: "dev"}).fillna("train")
    return films.assign(sentiment=review_sentiment(films["reviews"], word_sentiments), part=part)


def review_sentiment(reviews: pd.Series, word_sentiments: pd.DataFrame) -> pd.Series:
    """(positive - negative) / (positive + negative) over the polar words present; null with none."""
    polar = dict(zip(word_sentiments["word"], word_sentiments["sentiment"], strict=True))

    def sentiment(text: str) -> float:
        words = dict.fromkeys(re.findall(r"[a-z]+(?:-[a-z]+)*", text.lower()))
        scores = [polar[word] for word in words if word in polar]
        return sum(scores) / sum(map(abs, scores)) if scores else np.nan

    return reviews.fillna("").map(sentiment).astype(float)


def paper_metadata(films: pd.DataFrame) -> pd.DataFrame:
    """The metadata of the paper's Table 1. Screens come first."""
    day = films["release_date"].dt.month * 100 + films["release_date"].dt.day
    holidays = {name: day.between(*span) for name, span in _HOLIDAYS.items()}
    return _shared_metadata(films).assign(**holidays).astype(float)


def wider_metadata(films: pd.DataFrame) -> pd.DataFrame:
    """The metadata of Marquee's own model, each scaled to about the weight that it deserves.

    The budget is left out: the archive has it more often for hits, so its presence leaks.
    """
    theaters, dates, reviews = films["theaters"], films["release_date"], films["reviews"].fillna("")
    turn = 2 * np.pi * dates.dt.day_of_year / 365.25
    sequel_words = reviews.str.count(r"(?i)sequel|franchise|installment") / (reviews.str.len() + 1) * 4000
    metadata = _shared_metadata(films).assign(
        theaters=theaters / 500,
        log_theaters=np.log(theaters.clip(lower=1)),
        saturation=(theaters.clip(upper=4500) / 2000) ** 3,
        runtime=films["runtime"].clip(60, 200) / 17,
        sentiment=films["sentiment"] * 2,
        days_before_friday=(_FRIDAY - dates.dt.day_of_week).clip(0, 3) * 1.7,
        season_sine=np.sin(turn),
        season_cosine=np.cos(turn),
        american=films["countries"].fillna("US").str.contains(r"US|United States"),
        numbered=(has_part_number(films["title"], anywhere=True) | films["title"].str.contains(":")) * 2,
        sequel_words=np.log1p(sequel_words) * 2,
    )
    return metadata.astype(float)


def _shared_metadata(films: pd.DataFrame) -> pd.DataFrame:
    rating = films["rating"].str.upper().str.replace(r"^RATED|\W", "", regex=True)
    return pd.concat(
        [
            films["theaters"],
            films[["top_actors", "oscar_actors", "oscar_directors"]].fillna(0),
            pd.DataFrame({f"rated_{name}": (rating == name) * 2 for name in _RATINGS}),
            genre_flags(films["genres"]).fillna(0) * 2,
        ],
        axis=1,
    )
