from contextlib import ExitStack
from datetime import date

import pytest

from marquee.sources.services.clients import Services
from marquee.sources.services.settings import ServiceSettings
from marquee.storage.home import Settings
from tests.live.internet import Internet

DAY = date(2024, 3, 4)


@pytest.fixture(autouse=True)
def internet(isolated, monkeypatch):
    """Every address that Marquee knows points here."""
    served = Internet()
    for name, value in served.environment.items():
        monkeypatch.setenv(name, value)
    yield served
    served.close()


@pytest.fixture
def settings(tmp_path, monkeypatch):
    folders = Settings(tmp_path / "data", tmp_path / "home")
    folders.data.mkdir()
    monkeypatch.setenv("MARQUEE_DATA", str(folders.data))
    monkeypatch.setenv("MARQUEE_HOME", str(folders.home))
    return folders


@pytest.fixture
def services(settings):
    """Opens the clients as a new run on that day would."""
    with ExitStack() as opened:

        def on(day=DAY, **changes):
            opened.close()
            return opened.enter_context(Services(settings, ServiceSettings(**changes), day))

        yield on


@pytest.fixture
def only_ingest(only, instances):
    only("downloads", "service_status", "pageviews")
