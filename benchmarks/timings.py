"""Every command and Python call, timed: `python -m benchmarks.timings demo|SCALE|FOLDER [CHECKOUT...]`.

A number stands for generated input of that many times the size of the public US data. Each further checkout, such
as an older release's, does each piece of work right after this one, in a home of its own.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd

from benchmarks.inputs import write_input
from marquee.storage.store import Store
from marquee.tables.catalog import CHART_ROWS, RELEASES

_COMMAND = "from pipelines.cli import main; main()"
_CALL = """
import sys, timeit, pandas
from marquee.api import Marquee
api, title, calendar = Marquee(), sys.argv[2], pandas.read_csv(sys.argv[3])
print(min(timeit.repeat(sys.argv[1], number=1, repeat=3, globals=globals())))
"""
_CALLS = {
    "Marquee.forecast, 200 films": "api.forecast(calendar, days_ahead=3)",
    "Marquee.explain": "api.explain(title, days_ahead=3)",
    "Marquee.what_if": "api.what_if(title, days_ahead=3, theaters=1000)",
    "Marquee.weekend": "api.weekend(as_of='2024-06-03')",
}


def timed(
    homes: dict[Path, Path], label: str, *arguments: object, script: str = _COMMAND, repeats: int = 1
) -> None:
    """A row of the table, with the best of the repeats for each checkout."""

    def once(checkout: Path) -> tuple[float, float]:
        started = time.perf_counter()
        process = subprocess.Popen(
            [sys.executable, "-c", script, *map(str, arguments)],
            cwd=checkout,
            env=os.environ | {"MARQUEE_HOME": str(homes[checkout])},
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        printed = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        seconds = float(printed) if script == _CALL and not status else time.perf_counter() - started
        return float("nan") if status else seconds, usage.ru_maxrss / 1024

    best = [min(once(checkout) for _ in range(repeats)) for checkout in homes]
    cells = ["failed" if pd.isna(seconds) else f"{seconds:.3g} s, {peak:.0f} MB" for seconds, peak in best]
    print(f"| `{label}` | {' | '.join(cells)} |", flush=True)


def add_a_weekend(store: Store, data: Path) -> str:
    """The last US chart again, a week later and halved. Gives the Monday after it."""
    rows = store.read(CHART_ROWS, where={"market": ["US"], "kind": ["weekend"]})
    rows = rows[rows["date"] == rows["date"].max()]
    friday, halved = rows["date"].max() + pd.Timedelta(days=7), rows["gross"] // 2
    chart = {
        "title": rows["title"],
        "date": friday,
        "weekend_gross": halved,
        "total_gross": rows["to_date"] + halved,
    }
    pd.DataFrame(chart).assign(theaters=rows["theaters"], weeks=rows["age"] + 1).to_csv(
        data / "boxoffice/US/a_new_weekend.csv", index=False
    )
    return f"{friday + pd.Timedelta(days=3):%F}"


def main(source: str, checkouts: list[Path], folder: Path) -> None:
    homes = {checkout.resolve(): folder / f"home {at}" for at, checkout in enumerate(checkouts)}
    data = folder / "data"
    if source == "demo":
        timed(homes, "demo", "demo", "--date", "2025-06-02")
    else:
        if Path(source).is_dir():
            shutil.copytree(source, data, copy_function=shutil.copyfile)
            (data / "boxoffice/US").chmod(0o755)
        else:
            write_input(data, float(source))
        timed(homes, "run, from nothing", "run", "--data", data)
    timed(homes, "run, nothing changed", "run")

    store, path = Store(next(iter(homes.values()))), folder / "calendar.csv"
    films = store.read(RELEASES, where={"market": ["US"], "year": [2023, 2024]}).nlargest(
        200, "opening_theaters"
    )
    films[["title", "release_date"]].assign(theaters=films["opening_theaters"]).to_csv(path, index=False)
    title = films["title"].iloc[0]
    for label, *arguments in [
        ("forecast", "forecast", "--as-of", "2024-06-03"),
        ("forecast, a calendar of 200 films", "forecast", "--calendar", path, "--days-ahead", 3),
        ("explain", "explain", title, "--days-ahead", 3),
        ("weekend", "weekend", "--as-of", "2024-06-03"),
        (
            "what-if, 26 weekends",
            "what-if",
            title,
            "--days-ahead",
            3,
            "--between",
            "2025-01-01",
            "2025-07-01",
        ),
    ]:
        timed(homes, label, *arguments, repeats=2)
    for label, call in _CALLS.items():
        timed(homes, f"{label}, tables loaded", call, title, path, script=_CALL)
    timed(homes, "report", "report", "--as-of", "2024-06-03", "--out", folder / "report.html")
    timed(homes, "backfill --years 2022-2024", "backfill", "--years", "2022-2024")
    timed(homes, "refresh --offline", "refresh", "--offline", "--date", "2024-06-03")
    if Path(source).is_dir():
        monday = add_a_weekend(store, data)
        timed(homes, "refresh --offline, with a new weekend", "refresh", "--offline", "--date", monday)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], [Path(__file__).parents[1], *map(Path, sys.argv[2:])], Path(scratch))
