"""Scanning a generated pageview_complete dump, against `lbzip2 -dc | grep -F`.

`python -m benchmarks.dumps [MEGABYTES]` also prints what a year of dumps costs at the measured speed.
"""

import bz2
import os
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from benchmarks.harness import Comparison, measure, side_by_side
from marquee.sources.dumps.lines import Title
from marquee.sources.dumps.names import COMPLETE
from marquee.sources.dumps.scan import scan_file
from marquee.storage.atomic import replacing

CACHE = Path(tempfile.gettempdir()) / "marquee-benchmarks"
PIECE_MEGABYTES = 10
FILMS = {"de": 3_000, "en": 13_000, "ja": 2_000, "zh": 2_000}
YEAR_MEGABYTES = 365 * 900  # of bzip2, at the size of the largest days
# Rough percentages of a day's lines, in the order in which a dump lists them.
SHARES = {
    "ar.wikipedia": 2,
    "commons.wikimedia": 8,
    "de.wikipedia": 7,
    "en.wikipedia": 30,
    "en.wiktionary": 4,
    "es.wikipedia": 5,
    "fa.wikipedia": 2,
    "fr.wikipedia": 6,
    "it.wikipedia": 4,
    "ja.wikipedia": 6,
    "nl.wikipedia": 3,
    "pl.wikipedia": 3,
    "pt.wikipedia": 3,
    "ru.wikipedia": 6,
    "sv.wikipedia": 4,
    "wikidata": 3,
    "zh.wikipedia": 4,
}
_SCRIPTS = {"ar": 0x627, "fa": 0x627, "ja": 0x30A2, "ru": 0x430, "zh": 0x4E00}


def compare(megabytes: int = 1000) -> list[Comparison]:
    path = generated_dump(megabytes)
    return [
        side_by_side(
            f"Scan {megabytes:,} MB of generated dump for {', '.join(languages)}",
            partial(with_marquee, path, languages, os.cpu_count() or 1),
            partial(with_grep, path, languages),
            lambda one, other: bool(one) and one == other,
        )
        for languages in (["en"], list(FILMS))
    ]


def with_marquee(path: Path, languages: list[str], threads: int) -> dict[Title, int]:
    titles = _film_titles(languages)
    views = scan_file(path, COMPLETE, titles, threads).views
    return {title: int(count) for title, count in zip(titles, views, strict=True) if count}


def with_grep(path: Path, languages: list[str]) -> dict[Title, int]:
    with tempfile.NamedTemporaryFile() as patterns:
        patterns.write(
            "".join(f"{code}.wikipedia {title} \n" for code, title in _film_titles(languages)).encode()
        )
        patterns.flush()
        command = ["sh", "-c", 'lbzip2 -dc "$0" | LC_ALL=C grep -F -f "$1"', path, patterns.name]
        found = subprocess.run(command, capture_output=True, check=True, encoding="utf-8").stdout
    views: Counter[Title] = Counter()
    for wiki, title, *_, count, _ in map(str.split, found.splitlines()):
        views[wiki.removesuffix(".wikipedia"), title] += int(count)
    return dict(views)


def generated_dump(megabytes: int) -> Path:
    """Written once and kept, as packing it takes longer than the benchmark."""
    path = CACHE / f"generated-dump-{megabytes}.bz2"
    if not path.exists():
        segments = []
        for wiki, share in SHARES.items():
            count = -(-megabytes * share // (100 * PIECE_MEGABYTES))
            segments += [
                (wiki, number, count, megabytes * share * 10_000 // count) for number in range(count)
            ]
        with replacing(path) as draft, draft.open("wb") as file, ThreadPoolExecutor(os.cpu_count()) as pool:
            file.writelines(pool.map(lambda piece: bz2.compress(_piece(*piece)), segments))
    return path


def _piece(wiki: str, number: int, count: int, size: int) -> bytes:
    """About `size` bytes of one wiki's sorted lines, with its part of the films among them."""
    random, language = np.random.default_rng([*wiki.encode(), number]), wiki.partition(".")[0]
    pages = _titles(language, size // 90, random)
    if wiki.endswith(".wikipedia") and language in FILMS:
        pages = pa.concat_arrays([pages, pa.array(_films(language)[number::count], pa.string())])
    page = np.repeat(np.arange(len(pages)), random.choice([1, 2, 3], len(pages), p=[0.55, 0.35, 0.1]))
    ids = pa.array(random.integers(1, 70_000_000, len(pages))).cast(pa.string())
    views = np.minimum(random.zipf(1.9, len(page)), 5_000)
    hours = pa.array([_hours(total, random) for total in range(1, 101) for _ in range(20)])
    lines = pc.binary_join_element_wise(
        wiki,
        pages.sort().take(page),
        pc.if_else(random.random(len(pages)) < 0.1, "null", ids).take(page),
        pa.array(["desktop", "mobile-web", "mobile-app"]).take(
            np.arange(len(page)) - page.searchsorted(page)
        ),
        pa.array(views).cast(pa.string()),
        hours.take((np.minimum(views, 100) - 1) * 20 + random.integers(20, size=len(page))),
        " ",
    )
    return "".join(lines.to_pylist()).encode()


def _hours(total: int, random: np.random.Generator) -> str:
    counts = np.bincount(random.integers(24, size=total))
    return "".join(f"{chr(ord('A') + hour)}{count}" for hour, count in enumerate(counts) if count) + "\n"


def _titles(language: str, count: int, random: np.random.Generator) -> pa.Array:
    """Three made-up words each, common ones more often, in the language's script."""
    letters = np.random.default_rng(0).integers(26, size=(20_000, 8)) + _SCRIPTS.get(language, ord("a"))
    longest = 3 if language in ("ja", "zh") else 8
    spelt = letters.astype(np.uint32).view("U8").ravel().tolist()
    words = pa.array([word[: longest - place % longest // 2].title() for place, word in enumerate(spelt)])
    chosen = (len(words) ** random.random((3, count))).astype(int)
    return pc.binary_join_element_wise(*(words.take(column) for column in chosen), "_")


def _films(language: str) -> list[str]:
    return sorted(set(_titles(language, FILMS[language], np.random.default_rng(1)).to_pylist()))


def _film_titles(languages: list[str]) -> list[Title]:
    return [(language, title) for language in languages for title in _films(language)]


def main(megabytes: int = 1000) -> None:
    for both in compare(megabytes):
        print(f"{both.work}: {both.ours.seconds:.1f} s in {both.ours.peak_mb:.0f} MB")
        print(f"lbzip2 -dc | grep -F: {both.usual.seconds:.1f} s, {both.ratio:.1f} times as long")
    path = generated_dump(megabytes)
    speed = path.stat().st_size / 1e6 / measure(partial(with_marquee, path, ["en"], 1)).seconds
    print(f"One worker thread: {speed:.1f} MB of bzip2 a second")
    for workers in (1, 8, 64):
        days_each = -(-365 // workers)
        print(f"A year on {workers:2} workers: {YEAR_MEGABYTES / 365 * days_each / speed / 60:.0f} minutes")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
