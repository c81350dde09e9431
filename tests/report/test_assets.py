import base64
import shutil
from datetime import timedelta

import dagster as dg
import pytest

from assets.freshness import Snapshot
from assets.pictures import pictures_of
from assets.recipe import Recipe
from assets.report import report
from marquee.report.page import write_report
from marquee.report.pictures import PICTURES
from marquee.storage.home import Settings
from marquee.storage.store import Store
from marquee.studies.grnn.tables import GRNN_RESULTS
from resources.folders import Folders
from tests.report.homes import DAY


def test_the_report_is_fresh_until_the_day_changes(demo_home):
    settings, recipe = Settings.load(home=demo_home), Recipe.of(report)
    assert Snapshot.take(settings, [recipe], DAY).stale(recipe, [()]) == []
    assert Snapshot.take(settings, [recipe], DAY + timedelta(days=1)).stale(recipe, [()]) == [()]


def test_the_asset_depends_on_every_table_that_the_page_reads(demo_home, tmp_path, monkeypatch):
    read, names = Store.read, set()
    monkeypatch.setattr(
        Store, "read", lambda store, table, *a, **k: names.add(table.name) or read(store, table, *a, **k)
    )
    write_report(Settings.load(home=demo_home), DAY, tmp_path / "page.html")
    assert names <= {key.to_user_string() for key in report.dependency_keys}
    assert (tmp_path / "page.html").read_bytes() == (demo_home / "report.html").read_bytes()


@pytest.fixture(scope="module")
def instance(demo_home, tmp_path_factory):
    folder = shutil.copytree(demo_home / "dagster", tmp_path_factory.mktemp("instance") / "dagster")
    with dg.DagsterInstance.from_config(str(folder)) as opened:
        yield opened


@pytest.mark.parametrize("asset", PICTURES)
def test_model_assets_show_the_charts(instance, asset):
    latest = instance.get_latest_materialization_event(dg.AssetKey(asset)).asset_materialization
    notes = [value.value for value in latest.metadata.values() if isinstance(value, dg.MarkdownMetadataValue)]
    assert notes and latest.metadata["data"].value == "generated"
    for note in notes:
        assert base64.b64decode(note.partition("base64,")[2][:-1]).startswith(b"\x89PNG")


def test_a_renderer_that_crashes_costs_only_its_charts(demo_home, tmp_path, monkeypatch):
    (tmp_path / "vl_convert.py").write_text("import os; os.abort()")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    folders = Folders(data=str(demo_home / "data"), home=str(demo_home))
    assert "The chart renderer crashed" in pictures_of(GRNN_RESULTS, {}, folders)["charts"].value
