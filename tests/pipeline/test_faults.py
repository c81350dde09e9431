"""Kills, a full disk and two writers at once: the tables stay whole, and end as a clean build's."""

import multiprocessing
import random
import resource
import sys
import time

import pandas as pd
import pytest

from marquee.storage.store import Store
from marquee.tables.forecasts import FORECASTS
from pipelines.cli import main
from tests.conftest import THOROUGH
from tests.pipeline.conftest import assert_same_tables, stored

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and resource limits")
REFRESH = ["refresh", "--offline", "--date"]


def command(arguments, largest_file):
    if largest_file:
        resource.setrlimit(resource.RLIMIT_FSIZE, (largest_file, largest_file))
    main(arguments)


def start(folders, *arguments, largest_file=None):
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(
        ["pipelines.launch", "assets.forecaster", "assets.studies", "pandera.pandas"]
    )
    process = context.Process(
        target=command,
        args=([*arguments, "--data", str(folders.data), "--home", str(folders.home)], largest_file),
    )
    process.start()
    return process


def exit_codes(*processes):
    for process in processes:
        process.join(600)
    return [process.exitcode for process in processes]


def test_kills_a_full_disk_and_two_writers(marquee, folders, instance, tmp_path):
    started = time.process_time()
    marquee(*REFRESH, "2022-02-01")
    pace = time.process_time() - started
    page = Store(folders.home).read(FORECASTS)
    assert len(page) == 2

    dump, moments = folders.data / "boxoffice/US/2021.csv", random.Random(1)
    for kill in range(10 if THOROUGH else 5):
        if kill % 5 == 0:  # so that there is always work to interrupt
            rows = pd.read_csv(dump)
            rows.assign(opening_gross=rows["opening_gross"] + 1000).to_csv(dump, index=False)
        process = start(folders, *REFRESH, "2022-02-01")
        process.join(moments.uniform(0.05, 0.4) * pace)
        process.kill()
        assert exit_codes(process)[0] in (0, -9)
        pd.testing.assert_frame_equal(stored(folders.home, leave_out=())["forecasts"], page)

    rows.assign(opening_gross=rows["opening_gross"] * 2).to_csv(dump, index=False)
    assert exit_codes(start(folders, "run", largest_file=20_000)) == [1]
    assert len(stored(folders.home)["releases"]) > 0

    assert exit_codes(
        start(folders, *REFRESH, "2022-02-02"), start(folders, "backfill", "--years", "2021-2022")
    ) == [0, 0]
    marquee("run", "--home", tmp_path / "clean")
    assert_same_tables(stored(tmp_path / "clean"), stored(folders.home))
    ledger = Store(folders.home).read(FORECASTS)
    pd.testing.assert_frame_equal(ledger.head(len(page)), page)
    assert ledger["as_of"].nunique() == 2
    assert not list(folders.home.glob("tables/**/.*.draft"))
