"""The kinds of input file: where each lies in the input folder, and which files nothing reads."""

import re
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from marquee.sources.formats.files import find_files
from marquee.sources.formats.tabular import patterns
from marquee.storage.home import Settings

_NOTES = re.compile(r"(?<![a-z])(read.?me|notes?|licen[cs]e|terms|generated)(?![a-z])", re.IGNORECASE)


@dataclass(frozen=True)
class Input:
    name: str
    description: str
    patterns: tuple[str, ...]
    bears_on_forecasts: bool = True

    def folder(self, settings: Settings) -> Path:
        return settings.benchmarks.parent if self is BENCHMARKS else settings.data

    def files(self, settings: Settings) -> list[Path]:
        return self.files_in(self.folder(settings))

    def files_in(self, folder: Path) -> list[Path]:
        return find_files(folder, *self.patterns)


MARKETS = Input("markets", "markets.csv: markets beyond the built-in ones.", patterns("markets"))
CHARTS = Input(
    "boxoffice",
    "boxoffice/MARKET/: charts and lists of openings.",
    (*patterns("boxoffice/*/**/*"), "boxoffice/*/**/*.zip"),
)
ARCHIVES = Input("archives", "archives/: Box-Office-Jedi's and KOBIS's history.", ("archives/*.zip",))
FEEDS = Input("feeds", "feeds/: the charts that `marquee refresh` brought.", ("feeds/*/**/*.json",))
BUDGETS = Input("films", "films/: The Numbers' budget list.", patterns("films/*"))
CALENDAR = Input(
    "calendar", "calendar.csv or calendar/: films to come.", (*patterns("calendar"), *patterns("calendar/*"))
)
SIGNALS = Input("signals", "signals/: previews, tracking and other measurements.", patterns("signals/*"))
ARTICLES = Input("articles", "articles/: lists of Wikipedia's film articles.", patterns("articles/*"))
OVERRIDES = Input("overrides", "overrides.csv: a title's article and film.", patterns("overrides"))
OSCARS = Input("awards", "awards/oscars.csv: the nominations.", patterns("awards/oscars*"))
TMDB = Input(
    "tmdb", "tmdb/*.jsonl: TMDB details replies.", ("tmdb/*.jsonl", "tmdb/*.jsonl.gz", "tmdb/*.json")
)
PAGEVIEWS = Input(
    "pageviews",
    "pageviews/: counts, and the wikipredict pack.",
    (*patterns("pageviews/*"), "pageviews/*.zip"),
)
DUMPS = Input("dumps", "pageviews/dumps/: Wikimedia's dumps.", ("pageviews/dumps/**/*",))
BENCHMARKS = Input(
    "benchmarks",
    "benchmarks/professional* and holdovers*: published forecasts.",
    (*patterns("benchmarks/professional*"), *patterns("benchmarks/holdovers*")),
    bears_on_forecasts=False,
)
JOSHI = Input(
    "joshi",
    "joshi/: the archive of reviews and openings.",
    ("joshi/*.tar.gz", "joshi/*.tgz", "joshi/*.tar", "joshi/*.zip"),
    bears_on_forecasts=False,
)
LEXICON = Input(
    "lexicon",
    "lexicon/: SentiWordNet.",
    ("lexicon/SentiWordNet*.txt", "lexicon/SentiWordNet*.txt.gz"),
    bears_on_forecasts=False,
)
TMDB_5000 = Input(
    "tmdb_5000",
    "tmdb/tmdb_5000*: Kaggle's data set.",
    (*patterns("tmdb/tmdb_5000*"), "tmdb/tmdb_5000*.zip"),
    bears_on_forecasts=False,
)
ALL = tuple(value for value in list(globals().values()) if isinstance(value, Input))


def is_note(source: str) -> bool:
    """Whether the file's name says that it is for people to read."""
    return bool(_NOTES.search(PurePosixPath(source).name))


def unread_files(settings: Settings) -> list[Path]:
    read = {path for kind in ALL for path in kind.files(settings)}
    read |= {folder for path in read for folder in path.parents}  # a market's folder may be a link
    home_is_inside = settings.home.is_relative_to(settings.data)
    return [
        path
        for path in find_files(settings.data, "**/*")
        if path not in read
        and not is_note(path.name)
        and not (home_is_inside and path.is_relative_to(settings.home))
    ]
