"""Fictional input for the studies, in the formats of Joshi, SentiWordNet and TMDB 5000."""

import gzip
import io
import json
import tarfile
from pathlib import Path

import numpy as np
import pandas as pd
from lxml import etree
from lxml.builder import E

from marquee.storage.atomic import replacing

_FIRST_WORDS = ["Amber", "Hollow", "Paper", "Velvet", "Copper", "Winter", "Salt", "Marble", "Quiet", "Ninth"]
_SECOND_WORDS = ["Lantern", "Orchard", "Ferry", "Compass", "Meridian", "Heron", "Signal", "Attic", "Tide"]
_STUDIOS = ["Tin Kite Pictures", "Blue Quarry Films", "Odd Gable Studios", "Low Orbit Releasing"]
_APPEAL = {"Action": 0.3, "Adventure": 0.4, "Comedy": 0.1, "Drama": -0.3, "Horror": 0.0, "Romance": -0.1}
_PRAISE = ["splendid", "thrilling", "charming", "witty", "graceful", "moving"]
_BLAME = ["dreary", "clumsy", "tedious", "shallow", "muddled", "stale"]
_FILM_FOLDER = "movies-data-v1.0/metacritic+starpower+holiday+revenue+screens+reviews"


def write_study_inputs(data: Path, seed: int) -> None:
    random = np.random.default_rng(seed)
    files = {
        "joshi/movies-data-v1.0.tar.gz": joshi_archive(random, films=240),
        "lexicon/SentiWordNet_3.0.0.txt": _lexicon(),
        "tmdb/tmdb_5000_movies.csv": tmdb_movies(random, films=240),
    }
    for name, content in files.items():
        with replacing(data / name) as draft:
            draft.write_bytes(content)


def joshi_archive(random: np.random.Generator, films: int) -> bytes:
    """Films of 2005-2009 whose takings rise with screens and reviews, and fall with the week's rivals."""
    fridays = pd.date_range("2005-01-07", "2009-12-25", freq="W-FRI")
    # Releases keep to part of each year, so that even a few films meet rivals.
    dates = pd.Series(random.choice(fridays[fridays.month.isin(range(4, 9))], films))
    crowding = dates.map(dates.value_counts())
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for number, (day, rivals) in enumerate(zip(dates, crowding / crowding.mean(), strict=True)):
            genres, quality = _genres(random), random.uniform(0.1, 0.9)
            screens = random.integers(800, 4000) if random.random() < 0.7 else random.integers(1, 60)
            appeal = sum(map(_APPEAL.__getitem__, genres)) + quality + screens / 4000 - rivals / 3
            movie = E.movie(
                E.name(_title(number)),
                E.company(str(random.choice(_STUDIOS))),
                E.genres(*map(E.genre, genres)),
                E.origins(E.origin("USA")),
                E.release_date(f"{day:%B} {day.day}, {day.year}"),
                E.running_time(str(random.integers(85, 140))),
                E.rating(str(random.choice(["PG", "PG-13", "R"]))),
                E.weekend_gross(f"${screens * 2500 * np.exp(appeal + random.normal(0, 0.2)):,.0f}"),
                E.number_of_screens(f"{screens:,}"),
            )
            words = [random.choice(_PRAISE if random.random() < quality else _BLAME) for _ in range(8)]
            review = E.review(E.date(f"{day:%Y-%m-%d}"), E.text(f"A generated review: {', '.join(words)}."))
            _add(archive, f"{_FILM_FOLDER}/film{number}.xml", movie)
            _add(archive, f"movies-data-v1.0/reviews/www.example.com/film{number}.xml", E.reviews(review))
    return gzip.compress(packed.getvalue(), mtime=0)


def tmdb_movies(random: np.random.Generator, films: int) -> bytes:
    """Films whose revenue follows their budget, genres and studio. A few have TMDB's 0 for unknown."""
    rows = []
    for number in range(films):
        genres, studio = _genres(random), random.integers(len(_STUDIOS))
        budget = round(random.lognormal(17, 0.9), -5)
        revenue = budget * np.exp(sum(map(_APPEAL.__getitem__, genres)) + studio / 3 + random.normal(0, 0.7))
        popularity = (revenue / 1e5) ** 0.5 * random.lognormal(0, 0.4)
        rows.append(
            {
                "budget": int(budget) if random.random() < 0.93 else 0,
                "genres": _listed(genres),
                "homepage": f"https://example.com/{number}" if random.random() < 0.4 else "",
                "id": number + 1,
                "original_language": random.choice(["en", "fr"], p=[0.9, 0.1]),
                "popularity": round(popularity, 6),
                "production_companies": _listed([_STUDIOS[studio]]),
                "production_countries": _listed([random.choice(["United States of America", "France"])]),
                "revenue": int(revenue),
                "runtime": random.integers(85, 150),
                "title": _title(number),
                "vote_average": round(random.uniform(4, 8), 1),
                "vote_count": int(popularity * 30),
            }
        )
    return pd.DataFrame(rows).to_csv(index=False, lineterminator="\n").encode()


def _lexicon() -> bytes:
    senses = [(word, 0.75, 0) for word in _PRAISE] + [(word, 0, 0.75) for word in _BLAME]
    lines = [
        f"a\t{number:08}\t{positive}\t{negative}\t{word}#1\ta generated entry"
        for number, (word, positive, negative) in enumerate(senses, start=1)
    ]
    return "\n".join(["# POS\tID\tPosScore\tNegScore\tSynsetTerms\tGloss", *lines, ""]).encode()


def _title(number: int) -> str:
    first, second = (words[number % len(words)] for words in (_FIRST_WORDS, _SECOND_WORDS))
    part = number // (len(_FIRST_WORDS) * len(_SECOND_WORDS))
    return f"The {first} {second}" + (f" {part + 1}" if part else "")


def _genres(random: np.random.Generator) -> list[str]:
    return random.choice(list(_APPEAL), random.integers(1, 3), replace=False).tolist()


def _listed(names: list[str]) -> str:
    return json.dumps([{"name": name} for name in names])


def _add(archive: tarfile.TarFile, name: str, root: etree._Element) -> None:
    content = etree.tostring(root, xml_declaration=True, encoding="UTF-8")
    member = tarfile.TarInfo(name)
    member.size = len(content)
    archive.addfile(member, io.BytesIO(content))
