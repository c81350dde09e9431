"""What the UI shows of a table: its columns, path, row counts, a preview, metrics and charts."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import dagster as dg
import pandas as pd

from marquee.storage.store import Partition, split
from marquee.tables.schema import Table
from resources.folders import Folders

_PREVIEW_ROWS, _PREVIEW_COLUMNS, _PREVIEW_CHARACTERS = 5, 12, 80


def _first_rows(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.iloc[:_PREVIEW_ROWS, :_PREVIEW_COLUMNS]


@dataclass(frozen=True)
class Display:
    """How an asset's first table is shown."""

    metrics: Callable[[pd.DataFrame], Mapping[str, Any]] | None = None
    """Of each partition that has rows."""
    preview: Callable[[pd.DataFrame], pd.DataFrame] = _first_rows
    charts: bool = False
    """Whether marquee.report.pictures has charts of it."""


def column_schema(table: Table) -> dg.TableSchema:
    return dg.TableSchema([dg.TableColumn(each.name, each.kind, each.description) for each in table.columns])


def describe(
    table: Table,
    in_run: Sequence[Partition],
    new: Mapping[Partition, pd.DataFrame],
    why_kept: str,
    display: Display,
    folders: Folders,
) -> dict[Partition, dict[str, Any]]:
    """The metadata of each partition of the run. `new` holds those that were built, which are not stored yet."""
    store, kept = folders.store, [at for at in in_run if at not in new]
    parts = {**(split(table, store.read(table, partitions=kept), kept) if kept else {}), **new}
    others = sum(count for at, count in store.counts(table).items() if at not in parts)
    common: dict[str, Any] = {"dagster/row_count": others + sum(map(len, parts.values()))}
    if folders.settings.input_is_generated:
        common["data"] = "generated"
    described = {}
    for at in in_run:
        rows = parts[at]
        metadata = common | {"path": dg.MetadataValue.path(store.path(table, at))}
        metadata["preview"] = as_table(display.preview(rows))
        if at:
            metadata["dagster/partition_row_count"] = len(rows)
        if at not in new:
            metadata["kept"] = why_kept
        if rows.empty and table.when_empty:
            metadata["missing"] = table.when_empty
        if display.metrics and not rows.empty:
            metadata |= _plain(display.metrics(rows))
        described[at] = metadata
    return described


def as_table(rows: pd.DataFrame) -> dg.TableMetadataValue:
    """A table and not Markdown, so that a title stays text."""
    records = [dict(zip(rows.columns, map(_cell, row), strict=True)) for row in rows.to_numpy(object)]
    schema = dg.TableSchema([dg.TableColumn(str(name)) for name in rows.columns])
    return dg.MetadataValue.table([dg.TableRecord(record) for record in records], schema)


def _cell(value: Any) -> Any:
    if isinstance(value, bytes):
        return f"{len(value):,} bytes"
    if pd.isna(value):
        return None
    if isinstance(value, pd.Timestamp):
        return f"{value:%F %T}" if value.tzinfo else f"{value:%F}"
    if isinstance(value, float):
        return int(value) if value.is_integer() else round(value, 4)
    return value[:_PREVIEW_CHARACTERS] if isinstance(value, str) else value


def _plain(metrics: Mapping[str, Any]) -> dict[str, Any]:
    return {
        name: each.item() if hasattr(each, "item") else each
        for name, each in metrics.items()
        if pd.notna(each)
    }
