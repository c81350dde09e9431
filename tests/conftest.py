import gc
import os
from collections import defaultdict
from contextlib import ExitStack, nullcontext
from pathlib import Path

import dagster as dg
import pytest
from click.testing import CliRunner
from filelock import FileLock
from hypothesis import settings

from pipelines import definitions, launch
from pipelines.cli import main
from pipelines.plan import ancestors

SHARED = Path(__file__).resolve().parents[2] / "shared"
DEMO_DAY = "2025-06-02"
THOROUGH = bool(os.environ.get("TEST_THOROUGH"))
"""Set by CI: the same checks, over more kills and examples."""
_SLOW_FIXTURES = {"demo_home", "instances"}

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)  # before -m is applied
def pytest_collection_modifyitems(items):
    for item in items:
        if _SLOW_FIXTURES & set(item.fixturenames):
            item.add_marker("slow")
    gc.freeze()  # or each collection walks all of Dagster's, pandas' and the tests' objects again


@pytest.fixture(autouse=True)
def isolated(monkeypatch, tmp_path):
    """No test sees the developer's own folders, tokens or Dagster instance."""
    for name in [name for name in os.environ if name.startswith(("MARQUEE_", "DAGSTER_", "TMDB_"))]:
        monkeypatch.delenv(name)
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def shared():
    if not (SHARED / "data").is_dir():
        pytest.skip("the real data in ../shared is not here")
    return SHARED


@pytest.fixture(scope="session")
def marquee():
    """Runs the command in this process; it must succeed unless `fails` is set."""

    def invoke(*arguments, fails=False):
        result = CliRunner().invoke(main, [str(each) for each in arguments], catch_exceptions=False)
        assert (result.exit_code != 0) == fails, result.output
        return result

    return invoke


@pytest.fixture(scope="session")
def demo_home(marquee, tmp_path_factory):
    """The demo, built once for all workers. Copy it before changing anything."""
    base = tmp_path_factory.getbasetemp()
    base = base.parent if os.environ.get("PYTEST_XDIST_WORKER") else base
    home = Path(os.environ.get("TEST_DEMO_FOLDER", base)) / "demo home"  # CI shares one between its two runs
    printed = home.with_name("demo.out")
    with FileLock(home.with_name("demo.lock")):
        if not printed.exists():
            result = marquee("demo", "--home", home, "--data", home / "data", "--date", DEMO_DAY)
            printed.write_text(result.output, encoding="utf-8")
    return home


@pytest.fixture
def only(monkeypatch):
    """Narrows updates to the assets that the named tables rest on, which saves most of Dagster's time."""
    whole = definitions.recipes_by_stage

    def narrow(*tables):
        def narrowed(assets):
            stages = whole(assets)
            needed = (
                ancestors(stages, tables)
                if tables
                else {each.name for stage in stages.values() for each in stage}
            )
            return {
                name: [each for each in recipes if each.name in needed] for name, recipes in stages.items()
            }

        monkeypatch.setattr(definitions, "recipes_by_stage", narrowed)

    return narrow


@pytest.fixture
def instances(monkeypatch):
    """Each home's runs are recorded in memory, which is quicker, and where the test can read them."""
    with ExitStack() as stack:
        by_home = defaultdict(lambda: stack.enter_context(dg.DagsterInstance.ephemeral()))
        monkeypatch.setattr(launch, "home_instance", lambda folders: nullcontext(by_home[folders.home]))
        yield by_home
