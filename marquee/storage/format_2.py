"""The migration from format 1. It works on the files as they were then, not through today's schemas."""

import json
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from marquee.storage.stamped_file import Stamp, stamp_if_whole, write_stamped

_OLD_FEATURE, _NEW_FEATURE = "months_since_premiere", "log_quarters_since_premiere"


def migrate_tables(tables: Path) -> None:
    """Besides the ledger, it converts what forecasts need until the next run rebuilds it."""
    date_the_ledger(tables)
    _gather_grosses(tables)
    for path, rows, stamp in _files_without(_NEW_FEATURE, tables / "features"):
        write_stamped(path, rows.rename_columns({_OLD_FEATURE: _NEW_FEATURE}), stamp)
    for path, rows, stamp in _whole_files(tables / "forecaster"):
        models = pa.array(map(_with_named_inputs, rows["model"].to_pylist()), pa.large_binary())
        write_stamped(
            path, rows.set_column(rows.column_names.index("model"), "model", models), stamp, row_group_size=1
        )


def date_the_ledger(tables: Path) -> None:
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
    pages = _whole_files(tables / "forecasts")
    days = [
        path.parent.name.removeprefix("as_of=")
        for path, rows, _ in pages
        if not pc.any(rows["replay"]).as_py()
    ]
    return pa.array(days, pa.string())


def _files_without(column: str, table: Path) -> Iterator[tuple[Path, pa.Table, Stamp]]:
    return _whole_files(table, lambda path: column not in pq.read_schema(path).names)


def _gather_grosses(tables: Path) -> None:
    """The weekends, each known on the day after it."""
    target, parts = tables / "grosses" / "part.parquet", []
    markets = [market for _, rows, _ in _whole_files(tables / "markets") for market in rows.to_pylist()]
    lengths = {market["market"]: market["weekend_days"] for market in markets}
    for path, rows, _ in _whole_files(tables / "weekends"):
        market, year = (folder.partition("=")[2] for folder in path.parts[-3:-1])
        known_on = pc.add(rows["weekend"].cast(pa.int32()), pa.scalar(lengths.get(market, 3), pa.int32()))
        for name, value in [("market", market), ("year", int(year)), ("period", "weekend")]:
            rows = rows.append_column(name, pa.repeat(value, len(rows)))
        parts.append(
            rows.rename_columns({"weekend": "date"}).append_column("known_on", known_on.cast(pa.date32()))
        )
    if parts and not target.exists():
        write_stamped(target, pa.concat_tables(parts), Stamp("", {}))


def _with_named_inputs(stored: bytes) -> bytes:
    """Format 1 gave the first two inputs of `usual_views` four columns each. One with the summed weight is equal."""
    model = json.loads(stored)
    if _OLD_FEATURE not in model["inputs"]:
        return stored
    model["inputs"][model["inputs"].index(_OLD_FEATURE)] = _NEW_FEATURE
    for calibration in model["calibrations"].values():
        for ridge in (attention["usual_views"] for attention in calibration["attention"].values()):
            ridge["weights"][:8] = [sum(ridge["weights"][:4]), sum(ridge["weights"][4:8])]
            for name in ("means", "scales"):
                ridge[name][:8] = ridge[name][:8:4]
    return json.dumps(model).encode()


def _whole_files(
    table: Path, is_due: Callable[[Path], bool] = lambda _: True
) -> Iterator[tuple[Path, pa.Table, Stamp]]:
    """A damaged file is left as it is."""
    for path in sorted(table.rglob("part.parquet")):
        if (stamp := stamp_if_whole(path)) and is_due(path):
            with pq.ParquetFile(path) as file:
                rows = file.read()
            yield path, rows, stamp
