from datetime import date, timedelta

import pandas as pd
import pytest

from marquee.storage.home import Settings
from marquee.storage.store import Store
from marquee.tables import all_tables
from tests.helpers import write
from tests.live.world import weekly_films

# What a home said on earlier days, which a clean build cannot know.
HISTORY = ("report", "forecasts", "weekend_forecasts", "scorecard", "run_scorecard")


def write_openings(folder, name, films, sign="", share=1.0):
    lines = [f"{film.title},{film.opens},{sign}{round(film.gross * share)},{film.theaters}" for film in films]
    return write(folder, name, "\n".join(["title,release_date,opening_gross,theaters", *lines]))


def small_input(folder):
    """Enough of one market for a forecaster, and three films to come."""
    write_openings(folder, "boxoffice/US/2021.csv", weekly_films(date(2021, 1, 8), 42))
    write_openings(folder, "boxoffice/US/2022.csv", weekly_films(date(2022, 1, 7), 6, 2000))
    soon = date.today() + timedelta(days=20)
    write(folder, "calendar.csv", f"title,release_date\nAlpha,{soon}\nBeta,{soon}\nGamma,{soon}\n")
    return folder


def stored(home, leave_out=HISTORY):
    store = Store(home)
    return {name: store.read(table) for name, table in all_tables().items() if name not in leave_out}


def assert_same_tables(one, other):
    for name, rows in one.items():
        pd.testing.assert_frame_equal(rows, other[name], obj=name, check_exact=True)


def file_states(home):
    """Changes if any table's file is written again."""
    return {path: path.stat().st_mtime_ns for path in (home / "tables").rglob("*.parquet")}


@pytest.fixture
def folders(tmp_path, monkeypatch):
    settings = Settings(small_input(tmp_path / "my data"), tmp_path / "my home")
    monkeypatch.setenv("MARQUEE_DATA", str(settings.data))
    monkeypatch.setenv("MARQUEE_HOME", str(settings.home))
    return settings


@pytest.fixture
def instance(instances, folders):
    return instances[folders.home]
