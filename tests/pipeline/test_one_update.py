"""After any changes to the input, one update gives a clean build's tables, and a second does nothing."""

import inspect
import json
import os
import random
import shutil
from datetime import date, timedelta

import pandas as pd
import pytest

from assets.partitions import BY_DAY_BEFORE, BY_YEAR, filled_partitions, registered_partitions
from marquee.sources.files.intake import Intake
from marquee.storage.home import Settings
from marquee.storage.store import Store
from marquee.tables import all_tables
from pipelines import definitions
from tests.helpers import write
from tests.live.world import weekly_films
from tests.pipeline.conftest import assert_same_tables, file_states, write_openings
from tests.pipeline.stale_marks import marks

SEEDS = range(int(os.environ.get("TEST_UPDATE_SEEDS", "1")))
FILMS = {
    year: weekly_films(date.fromisocalendar(year, 44, 5), 9, year * 10) for year in (2012, 2015, 2018, 2020)
}


def charts(market, year, sign="", count=9):
    name = f"boxoffice/{market}/{year}.csv"
    return name, lambda data, dice: write_openings(
        data, name, FILMS[year][:count], sign, dice.uniform(0.5, 2)
    )


def views(year):
    def make(data, dice):
        lines = [
            f"en,{film.article},{date(year, 11, 1) - timedelta(days=back)},{dice.randrange(900)}"
            for film in FILMS[2012][:3] + FILMS[2015][:3]
            for back in range(40)
        ]
        write(data, f"pageviews/{year}.csv", "\n".join(["language,article,date,views", *lines]))

    return f"pageviews/{year}.csv", make


def text(name, make):
    return name, lambda data, dice: write(data, name, make(dice))


def record(dice):
    """Its year is far from the release that an override ties it to."""
    credits = {"cast": [{"name": "Some One"}]}
    reply = {"id": 7, "title": "Other", "release_date": "2030-01-01", "budget": dice.randrange(10**6, 10**8)}
    return json.dumps(reply | {"credits": credits})


FILES = dict(
    [
        *(charts("US", year) for year in FILMS),
        charts("GB", 2015, "US$", 5),
        charts("GB", 2020, "£"),
        views(2012),
        views(2020),
        text("tmdb/a.jsonl", record),
        text("overrides.csv", lambda dice: f"title,film_id\n{FILMS[2012][0].title},7\n"),
        text(
            "awards/oscars.csv",
            lambda dice: f"Year,Class,Name,Winner\n{dice.choice([2005, 2025])},Acting,Some One,1",
        ),
        text(
            "markets.csv",
            lambda dice: f"market,language,currency,wide_theaters\nUS,en,USD,{dice.randrange(3000)}",
        ),
        text(
            "articles/a.csv",
            lambda dice: (
                "language,article,year\n"
                + "\n".join(
                    f"en,{film.article},{year}" for year in FILMS for film in dice.sample(FILMS[year], 8)
                )
            ),
        ),
    ]
)
FIRST = [
    "boxoffice/US/2018.csv",
    "boxoffice/GB/2015.csv",
    "pageviews/2012.csv",
    "tmdb/a.jsonl",
    "overrides.csv",
    "articles/a.csv",
]
# Changes that reach years other than their own, each alone; the random ones follow.
FAR_REACHING = [
    ["boxoffice/US/2012.csv"],
    ["boxoffice/GB/2020.csv"],
    ["tmdb/a.jsonl", "pageviews/2020.csv"],
    ["awards/oscars.csv"],
]


def clean_build(settings, stages):
    """The slow reference: every asset's function on every row, with no planner, digests or Dagster run."""
    store = Store(settings.home)
    shutil.rmtree(settings.home, ignore_errors=True)
    tables = {name: table.empty() for name, table in all_tables().items()}
    assets = {each.op.name: each for each in definitions.table_assets()}
    for recipe in (each for stage in stages.values() for each in stage if not each.is_live):
        declared = inspect.getclosurevars(assets[recipe.name].op.compute_fn.decorated_fn).nonlocals
        given = tables | {
            "partitions": filled_partitions(store).get(recipe.scheme),
            "intake": declared["reads"] and Intake(declared["reads"], settings.data),
            "folders": definitions.Folders(data=str(settings.data), home=str(settings.home)),
            "scanner": definitions.Scanner(),
        }
        result = declared["build"](
            **{name: given[name] for name in inspect.signature(declared["build"]).parameters}
        )
        for table, rows in zip(recipe.tables, result if len(recipe.tables) > 1 else [result], strict=True):
            rows = table.conform(rows).sort_values(list(table.partition_by), kind="stable", ignore_index=True)
            tables[table.name] = rows
            if table.name in ("openings", "grosses"):
                store.write(table, rows)
    return tables


@pytest.mark.parametrize("seed", SEEDS)
def test_one_update_is_enough(marquee, only, instances, tmp_path, seed):
    only("features", "cumulative_views")
    stages = definitions.recipes_by_stage(definitions.table_assets())
    settings, dice = Settings(tmp_path / "data", tmp_path / "home"), random.Random(seed)
    instance, store = instances[settings.home], Store(settings.home)
    removable = sorted(set(FILES) - {FIRST[0]})
    changes = [(names, []) for names in [FIRST, *([] if seed else FAR_REACHING)]]
    changes += [(dice.sample(sorted(FILES), 2), dice.sample(removable, 4)) for _ in range(6 if seed else 2)]
    for written, removed in changes:
        for name in removed:
            (settings.data / name).unlink(missing_ok=True)
        for name in written:
            FILES[name](settings.data, dice)
        marquee("run", "--data", settings.data, "--home", settings.home)

        found = {name: store.read(table) for name, table in all_tables().items()}
        assert_same_tables(found, clean_build(Settings(settings.data, tmp_path / "clean"), stages))
        assert found["features"].groupby("market")["unit"].nunique().max() == 1
        for scheme in (BY_YEAR, BY_DAY_BEFORE):
            assert registered_partitions(instance, scheme) == filled_partitions(store)[scheme]

        before, runs = file_states(settings.home), instance.get_runs_count()
        assert "Nothing has changed" in marquee("run", "--home", settings.home).stderr
        assert (file_states(settings.home), instance.get_runs_count()) == (before, runs + 1)
    assert not marks(instance, settings)
    assert len(pd.read_parquet(settings.home / "tables/releases")) == len(found["releases"])
