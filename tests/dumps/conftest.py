import pytest

from marquee.storage.home import Settings


@pytest.fixture
def settings(tmp_path):
    (tmp_path / "data" / "pageviews" / "dumps").mkdir(parents=True)
    return Settings(tmp_path / "data", tmp_path / "home")


@pytest.fixture
def folder(settings):
    return settings.data / "pageviews" / "dumps"
