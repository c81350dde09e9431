import pandas as pd
import pytest

from marquee.storage.derived import in_home, tables_state
from marquee.storage.store import Store
from marquee.tables.catalog import MARKET_UNITS


def put(store, unit):
    store.write(MARKET_UNITS, MARKET_UNITS.conform(pd.DataFrame({"market": ["US"], "unit": unit})))


@pytest.fixture
def store(tmp_path):
    put(Store(tmp_path), "USD")
    return Store(tmp_path)


def kept(store, build=None):
    return in_home(store, [MARKET_UNITS])("units", build or (lambda: store.read(MARKET_UNITS)))[
        "unit"
    ].tolist()


def test_a_frame_is_built_once_and_again_when_its_table_changes(store):
    assert kept(store) == kept(store, lambda: 1 / 0) == ["USD"]
    put(store, "EUR")
    assert kept(store) == ["EUR"]


def test_a_damaged_frame_is_built_again(store):
    kept(store)
    path = store.home / "derived/units.parquet"
    path.write_bytes(path.read_bytes().replace(b"USD", b"USX"))
    assert kept(store) == ["USD"]


def test_a_frame_whose_table_changed_meanwhile_is_not_kept(store):
    keep = in_home(store, [MARKET_UNITS])
    put(store, "EUR")
    keep("units", lambda: store.read(MARKET_UNITS))
    assert not (store.home / "derived").exists()


def test_a_frame_from_rows_that_were_read_before_a_change_is_not_served_after_it(store):
    def from_rows_read_now():
        state, rows = tables_state(store, [MARKET_UNITS]), store.read(MARKET_UNITS)
        return lambda: in_home(store, [MARKET_UNITS], state)("units", lambda: rows)["unit"].tolist()

    early = from_rows_read_now()
    put(store, "EUR")
    assert (early(), from_rows_read_now()()) == (["USD"], ["EUR"])


def test_a_home_that_cannot_be_written_still_serves(store):
    (store.home / "derived").write_text("in the way")
    assert kept(store) == ["USD"]
