"""Every command and Python call, timed from cold: `python -m benchmarks.timings demo|SCALE|FOLDER`.

A number stands for generated input of that many times the size of the public US data.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd
from sklearn.linear_model import Ridge

from benchmarks.inputs import write_input
from marquee.api import Marquee
from marquee.storage.store import Store
from marquee.tables.catalog import RELEASES


def timed(label: str, *arguments: object) -> None:
    started = time.perf_counter()
    program = Path(sys.executable).with_name("marquee")
    process = subprocess.Popen(
        [program, *map(str, arguments)], stdout=subprocess.DEVNULL
    )  # progress goes to stderr
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{label} failed")
    print(
        f"| `{label}` | {time.perf_counter() - started:.1f} s | {usage.ru_maxrss / 1024:.0f} MB |", flush=True
    )


def main(source: str, folder: Path) -> None:
    home = Path(os.environ.setdefault("MARQUEE_HOME", str(folder / "home")))
    timed("--help", "--help")
    if source == "demo":
        timed("demo", "demo", "--date", "2025-06-02")
    else:
        data = Path(source) if Path(source).is_dir() else write_input(folder / "data", float(source))
        timed("run", "run", "--data", data)
    timed("run, once more", "run")
    timed("run, nothing changed", "run")

    films = (
        Store(home)
        .read(RELEASES, where={"market": ["US"], "year": [2023, 2024]})
        .nlargest(200, "opening_theaters")
    )
    calendar = pd.DataFrame(
        {
            "title": films["title"],
            "release_date": films["release_date"],
            "theaters": films["opening_theaters"],
        }
    )
    calendar.to_csv(folder / "calendar.csv", index=False)
    title = films["title"].iloc[0]
    timed("backfill --years 2022-2024", "backfill", "--years", "2022-2024")
    timed("refresh --offline", "refresh", "--offline", "--date", "2024-06-01")
    timed("forecast, 200 films", "forecast", "--calendar", folder / "calendar.csv", "--days-ahead", 3)
    timed("explain", "explain", title, "--days-ahead", 3)
    timed(
        "what-if, 26 weekends", "what-if", title, "--days-ahead", 3, "--between", "2025-01-01", "2025-07-01"
    )
    timed("show releases", "show", "releases", "--format", "csv")
    timed("reproduce", "reproduce")
    timed("report", "report", "--as-of", "2024-06-01", "--out", folder / "report.html")

    api = Marquee(home)
    api.forecast(calendar.head(1), days_ahead=3)
    for label, call in [
        ("Marquee.forecast, 200 films", lambda: api.forecast(calendar, days_ahead=3)),
        ("Marquee.explain", lambda: api.explain(title, days_ahead=3)),
        ("Marquee.what_if", lambda: api.what_if(title, days_ahead=3, theaters=1000)),
        ("Marquee.backtest, a ridge regression", lambda: api.backtest(Ridge())),
    ]:
        started = time.perf_counter()
        call()
        print(f"| `{label}`, tables loaded | {time.perf_counter() - started:.1f} s | |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], Path(scratch))
