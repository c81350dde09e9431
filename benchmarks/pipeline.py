"""A backfill as one run against a run a partition, and a daily refresh against a full rebuild."""

import tempfile
from functools import partial
from pathlib import Path

import pandas as pd

from benchmarks.harness import Comparison, side_by_side
from benchmarks.inputs import LAST_DAY, write_input
from marquee.storage.digests import rows_digest
from marquee.storage.home import Settings
from marquee.storage.store import Store
from marquee.tables import all_tables
from pipelines.definitions import build_definitions
from pipelines.driver import QUIET
from pipelines.instance import home_instance
from pipelines.launch import run_job

YEARS = range(2000, 2025)


def digests(settings: Settings, *names: str) -> list[str]:
    tables = (Store(settings.home).read(all_tables()[name]) for name in names)
    return [rows_digest(rows.drop(columns="written_at", errors="ignore")) for rows in tables]


def backfill(settings: Settings, spans: list[range]) -> list[str]:
    job = build_definitions(settings).resolve_job_def("release_years")
    with home_instance(settings) as instance:
        for years in spans:
            ends = {"start": years[0], "end": years[-1]}
            job.execute_in_process(
                QUIET,
                instance,
                tags={f"dagster/asset_partition_range_{end}": f"US|{year}" for end, year in ends.items()},
            )
    return digests(settings, "releases", "weekends", "features")


def refresh(settings: Settings) -> list[str]:
    run_job(settings, "daily_refresh", {"online": False}, partition=f"{LAST_DAY:%F}")
    return digests(settings, "features", "forecaster", "forecasts")


def compare() -> list[Comparison]:
    with tempfile.TemporaryDirectory() as folder:
        built = Settings(write_input(Path(folder) / "data"), Path(folder) / "built")
        run_job(built, "update")
        one_by_one = partial(backfill, built, [range(year, year + 1) for year in YEARS])
        backfills = side_by_side(
            "Backfill 25 release years", partial(backfill, built, [YEARS]), one_by_one, list.__eq__
        )
        run_job(built, "update")

        counts = pd.read_csv(built.data / "pageviews/daily.csv")
        latest = counts[counts["date"] == counts["date"].max()]
        latest.assign(date=LAST_DAY).to_csv(built.data / "pageviews/new_day.csv", index=False)
        anew = partial(refresh, Settings(built.data, Path(folder) / "anew"))
        return [
            backfills,
            side_by_side("Daily refresh with one new day", partial(refresh, built), anew, list.__eq__),
        ]
