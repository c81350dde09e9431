"""One Wikidata item's facts, read as a film's record, release dates and articles."""

import re
from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from typing import Any

from marquee.sources.services.sparql import Row
from marquee.sources.streaming import is_streamer
from marquee.sources.titles import article_name

SOURCE = "wikidata"
# Film, feature film, animated film, animated feature film, anime film, 3D film, documentary film; and film
# project, which many a film is until it opens.
FILM_CLASSES = frozenset(
    {"Q11424", "Q24869", "Q202866", "Q29168811", "Q20650540", "Q229390", "Q93204", "Q18011172"}
)
_ANIMATED_CLASSES = {"Q202866", "Q29168811", "Q20650540"}
_YEAR, _DAY = 9, 11  # precisions
_TOP_CAST = 10
# TMDB's genres, by words in Wikidata's far finer ones.
_GENRES = {
    "Action": "action|superhero|martial arts",
    "Adventure": "adventure",
    "Animation": "animat|anime",
    "Comedy": "comedy|parody|satir",
    "Crime": "crime|heist|gangster",
    "Documentary": "documentary",
    "Drama": "drama|biographical|coming-of-age",
    "Family": "family|children",
    "Fantasy": "fantasy",
    "History": "histor",
    "Horror": "horror|slasher|zombie",
    "Music": "music|concert",
    "Mystery": "mystery|detective",
    "Romance": "roman[ct]",
    "Science Fiction": "science fiction",
    "Thriller": "thriller|spy",
    "War": r"\bwar\b",
    "Western": "western",
}


def entity_id(iri: str) -> str:
    return iri.rpartition("/")[2]


class Item:
    def __init__(self, item_id: str, facts: list[Row]) -> None:
        self.film_id = f"{SOURCE}:{item_id}"
        self._facts: dict[str, list[Row]] = defaultdict(list)
        for fact in sorted(facts, key=lambda fact: fact.get("value", "")):
            if "value" in fact and not fact.get("rank", "").endswith("DeprecatedRank"):
                self._facts[fact["field"]].append(fact)
        self._classes = set(map(entity_id, self._values("class")))
        self._dates = [
            fact
            for fact in self._facts["date"]
            if int(fact["precision"]) >= _YEAR and re.match(r"[12]\d{3}-", fact["value"])
        ]

    @property
    def is_film(self) -> bool:
        return bool(self._classes & FILM_CLASSES)

    @property
    def is_something_else(self) -> bool:
        """A new item may not say yet what it is."""
        return bool(self._classes) and not self.is_film

    @property
    def only_streams(self) -> bool:
        distributors = self._values("distributor")
        return bool(distributors) and all(map(is_streamer, distributors))

    @property
    def year(self) -> int | None:
        return min((int(fact["value"][:4]) for fact in self._dates), default=None)

    @property
    def imdb_id(self) -> str | None:
        return _first(filter(re.compile(r"tt\d+").fullmatch, self._values("imdb")))

    @property
    def tmdb_id(self) -> str | None:
        return _first(filter(str.isdecimal, self._values("tmdb")))

    @property
    def titles(self) -> list[str]:
        """What the film is called, in every language."""
        return self._values("label") + self._values("alias") + self._values("original_title")

    def title(self, language: str = "en") -> str | None:
        labels = {fact.get("detail"): fact["value"] for fact in self._facts["label"]}
        preferred = [labels[code] for code in (language, "mul", "en") if code in labels]
        return _first([*preferred, *self._values("original_title"), *labels.values()])

    def article(self, language: str) -> str | None:
        wiki = f"https://{language}.wikipedia.org/"
        return _first(
            article_name(fact["value"]) for fact in self._facts["sitelink"] if fact["detail"] == wiki
        )

    def opens(self, place: str) -> date | None:
        """The first day in the country. A date with no place counts only in the film's own countries."""
        dates = [fact for fact in self._dates if entity_id(fact.get("detail", "")) == place]
        if not dates and place in map(entity_id, self._values("origin")):
            dates = [fact for fact in self._dates if "detail" not in fact]
        return _first_day(_best(dates))

    def film_record(self) -> dict[str, Any]:
        """A row of the films table."""
        labels = " | ".join(self._values("genre")).lower()
        labels += " | animated" if self._classes & _ANIMATED_CLASSES else ""
        distributors = [name for name in self._by_renown("distributor") if not is_streamer(name)]
        return {
            "film_id": self.film_id,
            "imdb_id": self.imdb_id,
            "title": self.title(),
            "original_title": _first(self._values("original_title")),
            "premiere": _first_day(self._dates),
            "year": self.year,
            "runtime": self._amount("runtime"),
            "budget": self._amount("budget"),
            "genres": _joined(genre for genre, words in _GENRES.items() if re.search(words, labels)),
            "rating": _first(self._values("rating")),
            "director": _joined(self._by_renown("director")),
            "cast": _joined(self._by_renown("cast")[:_TOP_CAST]),
            "original_language": "en"
            if "en" in self._values("language")
            else _first(self._values("language")),
            "series": _first(self._by_renown("series")),
            "companies": _joined(self._by_renown("company")),
            "countries": _joined(fact["detail"] for fact in self._facts["origin"] if "detail" in fact),
            "distributor": _first(distributors),
            "based_on": _joined(sorted(set(self._values("based_on")))),
            "source": SOURCE,
        }

    def _values(self, field: str) -> list[str]:
        return [fact["value"] for fact in self._facts[field]]

    def _by_renown(self, field: str) -> list[str]:
        """Wikidata keeps no billing order; the number of wikis with a page on each stands in for it."""
        ranked = sorted(self._facts[field], key=lambda fact: -int(fact.get("detail", 0)))
        return list(dict.fromkeys(fact["value"] for fact in ranked))

    def _amount(self, field: str) -> float | None:
        amounts = [float(fact["value"]) for fact in _best(self._facts[field])]
        return min((amount for amount in amounts if amount > 0), default=None)


def _best(statements: list[Row]) -> list[Row]:
    return [fact for fact in statements if fact["rank"].endswith("PreferredRank")] or statements


def _first_day(dates: list[Row]) -> date | None:
    """A year or a month is no date, though it can show that a later day is a re-release."""
    day = _first(fact["value"][:10] for fact in dates if int(fact["precision"]) >= _DAY)
    return date.fromisoformat(day) if day and day[:4] == dates[0]["value"][:4] else None


def _first(values: Iterable[str]) -> str | None:
    return next(iter(values), None)


def _joined(names: Iterable[str]) -> str | None:
    return "|".join(names) or None
