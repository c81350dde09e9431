"""Frames that are worked out from tables, and kept in the home until those tables or the code change."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from marquee.storage.digests import digest
from marquee.storage.stamped_file import Stamp, disk_state, stamp_in, write_stamped
from marquee.storage.store import Store
from marquee.tables.schema import Table

Keep = Callable[[str, Callable[[], pd.DataFrame]], pd.DataFrame]
"""Gives the frame of that name, which the function can build. Its rows are labelled from 0."""
FOLDER = "derived"


def in_memory() -> Keep:
    frames: dict[str, pd.DataFrame] = {}

    def keep(name: str, build: Callable[[], pd.DataFrame]) -> pd.DataFrame:
        if name not in frames:
            frames[name] = build().reset_index(drop=True)
        return frames[name]

    return keep


def tables_state(store: Store, tables: Sequence[Table]) -> str:
    return digest(_states(path for table in tables for path in store.files(table).values()))


def in_home(store: Store, tables: Sequence[Table], read_from: str = "") -> Keep:
    """For frames that rest on these tables alone. A file that is damaged or outdated is built again.

    Where some of the tables were read earlier, `read_from` is the `tables_state` of that time.
    """

    def version() -> str:
        return digest(_CODE, read_from, tables_state(store, tables))

    at_first, held = version(), in_memory()

    def stored(name: str, build: Callable[[], pd.DataFrame]) -> pd.DataFrame:
        path = store.home / FOLDER / f"{name}.parquet"
        with suppress(OSError):
            content = path.read_bytes()
            if (stamp := stamp_in(content)) and stamp.built_from == at_first:
                return pq.ParquetFile(pa.BufferReader(content)).read().to_pandas()
        frame = build()
        if version() == at_first:  # or a run has replaced a table meanwhile
            with suppress(OSError):  # a home may be read-only
                write_stamped(path, pa.Table.from_pandas(frame, preserve_index=False), Stamp(at_first, {}))
        return frame

    return lambda name, build: held(name, lambda: stored(name, build))


def _states(paths: Iterable[Path]) -> list[tuple[int, ...]]:
    return [disk_state(path) for path in paths]


_LIBRARY = Path(__file__).parents[1]
_CODE = digest(pd.__version__, _states(sorted([*_LIBRARY.rglob("*.py"), *_LIBRARY.rglob("*.toml")])))
"""As it was imported: a process that outlives an upgrade still runs the old code."""
