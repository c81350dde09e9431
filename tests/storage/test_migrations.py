"""Opening a home of format 1.

The archive is a home that commit edc018f made from the invented films of tests/live/world.py, in three refreshes.
Its page of 4 March was written on that day, and that of 5 March a week later.
"""

import json
import shutil
import tarfile
from pathlib import Path

import pandas as pd
import pytest

from marquee.api import Marquee
from marquee.storage import migrations
from marquee.storage.home import FORMAT_VERSION
from marquee.storage.store import Store
from marquee.tables import all_tables
from marquee.tables.forecasts import FORECASTS, SCORECARD
from tests.helpers import printed

WRITES = 9
"""Three pages, the scorecard, the grosses, two years of features, the forecaster and the manifest."""


@pytest.fixture
def home(tmp_path):
    with tarfile.open(Path(__file__).with_name("home_of_format_1.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path / "home"


def irreplaceable(home):
    """The ledger's cells as pandas alone reads them, and the bytes of the live tables and the cached replies."""
    pages = [pd.read_parquet(path) for path in sorted(home.glob("tables/forecasts/*/part.parquet"))]
    paths = [
        *home.glob("tables/live_*/*"),
        *home.glob("tables/former_titles/*"),
        home / "cache/replies.sqlite",
    ]
    return pd.concat(pages, ignore_index=True), {path: path.read_bytes() for path in paths}


def assert_intact(home, before):
    (cells, files), (old_cells, old_files) = irreplaceable(home), before
    pd.testing.assert_frame_equal(cells[old_cells.columns], old_cells, check_exact=True)
    assert files == old_files and len(files) == 6 and len(cells) == 11
    ledger = Store(home).read(FORECASTS)
    assert ledger.groupby(ledger["as_of"].dt.day)["replay"].agg(set).to_dict() == {
        4: {False},
        5: {True},
        12: {False},
    }
    assert ledger["written_at"].isna().equals(ledger["replay"])
    scored = Store(home).read(SCORECARD).dropna(subset="actual")
    assert scored[["status", "replay"]].to_numpy().tolist() == [["scored", False], ["replay", True]]
    assert scored["error"].isna().tolist() == [False, True]
    assert json.loads((home / "marquee.json").read_text())["format"] == FORMAT_VERSION


def test_it_opens_whole_forecasts_and_can_be_updated(marquee, home, only, instances):
    before = irreplaceable(home)
    counts = {path.name: len(pd.read_parquet(path)) for path in (home / "tables").iterdir()}
    listed = printed(marquee("show", "--home", home, "--format", "csv")).set_index("table")["rows"]
    assert listed[list(counts)].to_dict() == counts
    assert {name: len(Store(home).read(all_tables()[name])) for name in counts} == counts
    assert_intact(home, before)
    again = Marquee(home).forecast(as_of="2024-03-12")["forecast"]
    assert again.tolist() == pytest.approx(before[0]["forecast"].tail(3).tolist(), rel=0.5)
    only("scorecard")
    marquee("run", "--home", home)
    assert_intact(home, before)


@pytest.mark.parametrize("writes", range(WRITES))
def test_a_migration_that_is_killed_at_any_write_is_taken_up(home, monkeypatch, writes):
    before, replace, allowed = irreplaceable(home), Path.replace, iter(range(writes))

    def dying(draft, target):
        if next(allowed, None) is None:
            raise KeyboardInterrupt
        return replace(draft, target)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "replace", dying)
        migrations.migrate(home)
    assert json.loads((home / "marquee.json").read_text())["format"] == 1
    migrations.migrate(home)
    assert_intact(home, before)


def test_a_damaged_page_is_left_as_it_is_and_a_restored_one_is_live_again(
    marquee, home, only, instances, tmp_path
):
    page = home / "tables/forecasts/as_of=2024-03-04/part.parquet"
    backup = shutil.copy2(page, tmp_path / "backup")
    page.write_bytes(backup.read_bytes()[:-20])
    migrations.migrate(home)
    assert page.read_bytes() == backup.read_bytes()[:-20]
    shutil.copy2(backup, page)
    only("markets")
    marquee("run", "--home", home)
    assert Store(home).read(FORECASTS, partitions=[("2024-03-04",)])["replay"].tolist() == [False] * 4
