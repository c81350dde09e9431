import pytest

from marquee.forecasting.engine import Engine
from marquee.storage.store import Store


@pytest.fixture(scope="module")
def engine(demo_home):
    return Engine(Store(demo_home))
