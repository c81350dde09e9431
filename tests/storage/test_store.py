"""Schemas, and files that go bad on the disk."""

import pandas as pd
import pytest

from marquee.errors import DamagedTable, SchemaError
from marquee.storage.store import Store, damage_notes
from marquee.tables.live import FORMER_TITLES
from marquee.tables.raw import OSCARS

GOOD = pd.DataFrame(
    {"person": ["A"], "known_on": pd.Timestamp("2020-04-30"), "won": False, "source": "a.csv"}
)


@pytest.mark.parametrize(
    ("rows", "fault"),
    [
        (GOOD.drop(columns="won"), "won is missing"),
        (GOOD.rename(columns={"person": "persn"}), "persn is not one of its columns"),
        (GOOD.assign(won=None), "won has nulls"),
        (GOOD.assign(won="no"), "won holds string values"),
        (GOOD.assign(known_on=2020), "known_on holds integer values"),
        (GOOD.assign(person=None), "person: not_nullable"),
    ],
)
def test_the_check_sees_missing_extra_mistyped_and_null_columns(rows, fault):
    assert OSCARS.violations(GOOD) == []
    assert fault in " ".join(OSCARS.violations(rows))


@pytest.mark.parametrize("shape", [OSCARS.conform, OSCARS.pad])
def test_no_way_of_shaping_rows_hides_a_misspelt_column_or_invents_a_flag(shape):
    for rows in (GOOD.rename(columns={"person": "persn"}), GOOD.drop(columns="won")):
        with pytest.raises(SchemaError):
            shape(rows)


def test_a_change_to_any_byte_is_noticed(tmp_path):
    store = Store(tmp_path)
    store.write(OSCARS, OSCARS.conform(GOOD))
    whole = store.path(OSCARS).read_bytes()
    for at in range(len(whole)):
        other = Store(tmp_path / str(at))
        other.path(OSCARS).parent.mkdir(parents=True)
        other.path(OSCARS).write_bytes(whole[:at] + bytes([whole[at] ^ 4]) + whole[at + 1 :])
        if other.stamps(OSCARS):  # only the checksum's own name can change unseen
            pd.testing.assert_frame_equal(other.read(OSCARS), store.read(OSCARS))
            assert abs(at - whole.index(b"marquee_checksum") - 8) <= 8
    store.path(OSCARS).write_bytes(whole[:-1])
    with pytest.raises(DamagedTable, match="`marquee run` rebuilds it"):
        store.read(OSCARS)


def test_a_damaged_live_table_is_named_left_out_and_never_overwritten(tmp_path):
    store = Store(tmp_path)
    store.write(FORMER_TITLES, FORMER_TITLES.empty())
    store.path(FORMER_TITLES).write_bytes(b"all that is left")
    assert store.read(FORMER_TITLES).empty
    (note,) = damage_notes(store, [FORMER_TITLES, OSCARS])
    assert str(store.path(FORMER_TITLES)) in note and "cannot be rebuilt" in note
    store.write(FORMER_TITLES, FORMER_TITLES.empty())
    assert [path.read_bytes() for path in tmp_path.glob("damaged/former_titles/*")] == [b"all that is left"]
