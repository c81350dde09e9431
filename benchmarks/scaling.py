"""How the steps that could grow faster than their input do grow: `python -m benchmarks.scaling [SCALE...]`."""

import resource
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.harness import measure
from benchmarks.inputs import write_input
from marquee.catalog.matching import match_releases
from marquee.catalog.merging import usual_units
from marquee.catalog.openings import merge_charts
from marquee.features.build import past_features
from marquee.features.history import History
from marquee.sources.files import inputs
from marquee.sources.files.articles import read_articles
from marquee.sources.files.boxoffice import read_boxoffice
from marquee.sources.files.intake import Intake
from marquee.sources.files.markets import built_in_markets
from marquee.sources.files.pageviews import read_pageview_files
from marquee.sources.files.tmdb import read_tmdb
from marquee.tables.raw import OSCARS, OVERRIDES


def steps(data: Path) -> None:
    def timed(name: str, work: Callable[..., Any], *arguments: Any) -> Any:
        started = time.process_time()
        result = work(*arguments)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(
            f"  {name:20} {time.process_time() - started:6.1f} s of CPU, peak so far {peak:6.0f} MB",
            flush=True,
        )
        return result

    markets, films = built_in_markets(), timed("film records", read_tmdb, Intake(inputs.TMDB, data))
    rows, _ = timed("reading charts", read_boxoffice, Intake(inputs.CHARTS, data), markets)
    openings, _, grosses, *_ = timed("merging", merge_charts, rows, markets)
    releases = timed(
        "matching",
        match_releases,
        openings,
        markets,
        read_articles(Intake(inputs.ARTICLES, data)),
        films,
        OVERRIDES.empty(),
    )
    views = read_pageview_files(Intake(inputs.PAGEVIEWS, data))[0]
    history = History(markets, usual_units(releases), releases, grosses, films, views, OSCARS.empty())
    timed("features", past_features, releases, history)


if __name__ == "__main__":
    for scale in sys.argv[1:] or ["1", "10"]:
        print(f"{scale} times the public US data", flush=True)
        with tempfile.TemporaryDirectory() as folder:
            measure(partial(steps, write_input(Path(folder), float(scale))))
