"""Generated input in the shape of the public US data, at any multiple of its size. It backs no accuracy claim."""

import gzip
import json
from pathlib import Path

import numpy as np
import pandas as pd

from marquee.demo.world import GENRES
from marquee.storage.home import GENERATED_MARKER, GENERATED_NOTE

LAST_DAY = pd.Timestamp("2024-12-30")
_SYLLABLES = [consonant + vowel for consonant in "bdfghklmnprstvwz" for vowel in "aeiou"]


def write_input(data: Path, scale: float = 1) -> Path:
    """At scale 1: 25 years, 20,000 releases, 440,000 chart rows, 15,000 film records and 200,000 counts."""
    random, count = np.random.default_rng(5), int(20_000 * scale)
    size = np.where(random.random(count) < 0.2, random.normal(16, 1, count), random.normal(10, 1.5, count))
    words = np.array(["".join(parts).title() for parts in random.choice(_SYLLABLES, (5000, 3))])
    films = pd.DataFrame(
        {
            "Release": [" ".join(parts) for parts in random.choice(words, (count, 3))],
            "first": random.choice(
                pd.date_range("2000-01-07", LAST_DAY + pd.Timedelta(days=60), freq="W-FRI"), count
            ),
            "opening": np.exp(size + random.normal(0, 0.4, count)).round(),
            "Theaters": np.exp(size - 8.4).clip(1, 4500).round().astype(int),
            "Distributor": [
                f"Distributor {number}" for number in (18 - size + random.integers(4, size=count)).astype(int)
            ],
        }
    )
    for folder in ("boxoffice/US", "articles", "tmdb", "pageviews"):
        (data / folder).mkdir(parents=True, exist_ok=True)
    (data / GENERATED_MARKER).write_text(GENERATED_NOTE)
    _write_chart(data, "weekends", films, ("Gross", "Weeks"), periods=7, days=7, share=1)
    _write_chart(data, "daily", films, ("Daily", "Days"), periods=15, days=1, share=1 / 3)

    known = films.head(count * 3 // 4).assign(language="en", article=lambda rows: rows["Release"] + " (film)")
    known[["language", "article"]].assign(year=known["first"].dt.year).to_csv(
        data / "articles/films.csv", index=False
    )
    people = random.integers(count, size=(len(known), 6))
    replies = (
        {
            "id": number,
            "title": film.Release,
            "release_date": f"{film.first:%F}",
            "budget": film.Theaters * 20_000,
            "genres": [{"name": list(GENRES)[number % len(GENRES)]}],
            "credits": {"cast": [{"name": f"Actor {person}"} for person in people[number]]},
        }
        for number, film in enumerate(known.itertuples())
    )
    (data / "tmdb/details.jsonl.gz").write_bytes(
        gzip.compress("\n".join(map(json.dumps, replies)).encode(), 1)
    )
    views = known.nlargest(count // 10, "first").merge(pd.DataFrame({"before": range(1, 101)}), how="cross")
    views = views.assign(
        date=views["first"] - pd.to_timedelta(views["before"], "D"),
        views=random.poisson(views["opening"] / 5000),
    )
    views.loc[views["date"] < LAST_DAY, ["language", "article", "date", "views"]].to_csv(
        data / "pageviews/daily.csv", index=False
    )
    coming = films[films["first"] > LAST_DAY]
    coming[["Release", "Distributor"]].assign(release_date=coming["first"]).to_csv(
        data / "calendar.csv", index=False
    )
    return data


def _write_chart(
    data: Path,
    name: str,
    films: pd.DataFrame,
    columns: tuple[str, str],
    periods: int,
    days: int,
    share: float,
) -> None:
    gross, age = columns
    rows = films.reset_index().merge(pd.DataFrame({age: range(1, periods + 1)}), how="cross")
    rows["Date"] = rows["first"] + pd.to_timedelta((rows[age] - 1) * days, "D")
    rows[gross] = (rows["opening"] * share * 0.5 ** ((rows[age] - 1) * days // 7)).round().astype(int)
    rows["To Date"] = rows.groupby("index")[gross].cumsum()
    rows = rows.loc[
        rows["Date"] < LAST_DAY, ["Date", "Release", gross, "Theaters", "To Date", age, "Distributor"]
    ]
    for first_year, part in rows.groupby(rows["Date"].dt.year // 5 * 5):
        part.to_csv(data / f"boxoffice/US/{name}_{first_year}.csv", index=False)
