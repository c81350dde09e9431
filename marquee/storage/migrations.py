"""Bringing a home of an older format up to this one.

A migration replaces one file at a time and skips those that it has done, and the version is raised last. So a
killed one is simply run again. Each works on the files as they were then, not through today's schemas.
"""

import logging
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from marquee.storage.home import FORMAT_VERSION, home_record, save_home_record
from marquee.storage.lock import locked
from marquee.storage.stamped_file import Stamp, stamp_if_whole, write_stamped

log = logging.getLogger("marquee")


def migrate(home: Path) -> None:
    if home_record(home).get("format", FORMAT_VERSION) == FORMAT_VERSION:
        return
    with locked(home):
        record = home_record(home)  # another process may have done it while this one waited
        for version in range(record["format"] + 1, FORMAT_VERSION + 1):
            log.info("Bringing %s to format version %d.", home, version)
            _MIGRATIONS[version](home / "tables")
            save_home_record(home, record | {"format": version})


def _date_the_ledger(tables: Path) -> None:
    """Format 1 did not store when a forecast was written, so the page's own time is the evidence.

    No row is older than its day. If the page was last written on that day, all of its rows were.
    """
    for path, rows, stamp in _files_without("replay", tables / "forecasts"):
        modified = datetime.fromtimestamp(path.stat().st_mtime, UTC)
        on_its_day = path.parent.name == f"as_of={modified.date()}"
        written_at = pa.scalar(modified if on_its_day else None, pa.timestamp("us", "UTC"))
        rows = rows.append_column("replay", pa.repeat(not on_its_day, len(rows)))
        write_stamped(path, rows.append_column("written_at", pa.repeat(written_at, len(rows))), stamp)

    for path, rows, stamp in _files_without("replay", tables / "scorecard"):
        replay = pc.invert(pc.is_in(rows["as_of"].cast(pa.string()), _live_days(tables)))
        was_scored = pc.and_(replay, pc.equal(rows["status"], "scored"))
        for name, value in [("status", "replay"), ("error", None), ("in_range", None)]:
            column = pc.if_else(was_scored, pa.scalar(value, rows[name].type), rows[name])
            rows = rows.set_column(rows.column_names.index(name), name, column)
        write_stamped(path, rows.append_column("replay", replay), stamp)


def _live_days(tables: Path) -> pa.Array:
    days = [
        path.parent.name.removeprefix("as_of=")
        for path in tables.glob("forecasts/*/part.parquet")
        if stamp_if_whole(path) and not pc.any(pq.ParquetFile(path).read(["replay"])["replay"]).as_py()
    ]
    return pa.array(days, pa.string())


def _files_without(column: str, table: Path) -> Iterator[tuple[Path, pa.Table, Stamp]]:
    """A damaged file is left as it is."""
    for path in sorted(table.rglob("part.parquet")):
        if (stamp := stamp_if_whole(path)) and column not in pq.read_schema(path).names:
            with pq.ParquetFile(path) as file:
                rows = file.read()
            yield path, rows, stamp


_MIGRATIONS: dict[int, Callable[[Path], None]] = {2: _date_the_ledger}
"""By the version that each leads to."""
