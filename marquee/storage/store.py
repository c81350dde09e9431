"""The home's tables: hive-partitioned Parquet, one file a partition."""

import logging
import shutil
from collections.abc import Collection, Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.dataset as ds
import pyarrow.parquet as pq

from marquee.errors import DamagedTable, MarqueeError
from marquee.storage.digests import digests_by_year
from marquee.storage.home import home_manifest
from marquee.storage.stamped_file import Stamp, stamp_if_whole, write_stamped
from marquee.tables.schema import Table

Partition = tuple[str, ...]
"""The values of a table's `partition_by` columns, as text; empty for a table in one piece."""

_FILE = "part.parquet"
_IN_PANDAS = {pa.date32(): pa.timestamp("us"), pa.string(): pa.large_string()}
_PUT_ASIDE = "damaged"
log = logging.getLogger("marquee")


def split(
    table: Table, frame: pd.DataFrame, partitions: Sequence[Partition]
) -> dict[Partition, pd.DataFrame]:
    """The frame's rows in each of the partitions; rows outside them are left out."""
    if not table.partition_by:
        return dict.fromkeys(partitions, frame)
    found = dict(iter(frame.groupby([frame[name].astype("str") for name in table.partition_by])))
    return {partition: found.get(partition, frame.iloc[:0]) for partition in partitions}


class Store:
    def __init__(self, home: Path) -> None:
        home_manifest(home)
        self.home, self.root = home, home / "tables"

    def has(self, table: Table) -> bool:
        return bool(self.files(table))

    def require(self, table: Table) -> None:
        if not self.has(table):
            raise MarqueeError(
                f"{self.home} has no {table.name} table yet. Run `marquee run` or `marquee demo`."
            )

    def path(self, table: Table, partition: Partition = ()) -> Path:
        folders = [f"{name}={value}" for name, value in zip(table.partition_by, partition, strict=True)]
        return self.root.joinpath(table.name, *folders, _FILE)

    def files(self, table: Table) -> dict[Partition, Path]:
        depth = len(table.partition_by)
        paths = sorted((self.root / table.name).glob("*=*/" * depth + _FILE))
        return {
            tuple(folder.partition("=")[2] for folder in path.parts[-1 - depth : -1]): path for path in paths
        }

    def stamps(self, table: Table) -> dict[Partition, Stamp]:
        """Each whole partition's stamp. A damaged one has none, like one that was never built."""
        found = {partition: stamp_if_whole(path) for partition, path in self.files(table).items()}
        return {partition: stamp for partition, stamp in found.items() if stamp}

    def damaged(self, table: Table) -> list[Path]:
        return [path for path in self.files(table).values() if not stamp_if_whole(path)]

    def put_aside(self, table: Table) -> list[Path]:
        """The damaged files that were copied away before being written anew. Their rows are still lacking."""
        return sorted((self.home / _PUT_ASIDE / table.name).rglob("*.parquet"))

    def counts(self, table: Table) -> dict[Partition, int]:
        """The rows of each whole partition."""
        return {
            at: pq.read_metadata(path).num_rows
            for at, path in self.files(table).items()
            if stamp_if_whole(path)
        }

    def count(self, table: Table) -> int:
        return sum(self.counts(table).values())

    def read(
        self,
        table: Table,
        columns: Sequence[str] | None = None,
        where: Mapping[str, Sequence[object]] | None = None,
        partitions: Collection[Partition] | None = None,
    ) -> pd.DataFrame:
        """The rows whose `where` columns hold one of the given values. A table never built is empty.

        A damaged file of a table that cannot be rebuilt is left out, so that it does not block the rest.
        """
        schema, paths = table.arrow, self._whole_files(table, where or {}, partitions)
        partitioning = ds.partitioning(
            pa.schema([schema.field(name) for name in table.partition_by]), flavor="hive"
        )
        dataset = ds.dataset(
            paths,
            schema,
            "parquet",
            partitioning=partitioning,
            partition_base_dir=str(self.root / table.name),
        )
        condition = ds.scalar(True)
        for name, values in (where or {}).items():
            among = pa.array(values, schema.field(name).type)
            condition &= ds.field(name) == among[0] if len(among) == 1 else ds.field(name).isin(among)
        rows = dataset.to_table(columns=columns and list(columns), filter=condition)
        # In pandas' own types already, so that `conform` has nothing to copy.
        types = [(each.name, _IN_PANDAS.get(each.type, each.type)) for each in rows.schema]
        return table.only(rows.column_names).conform(rows.cast(pa.schema(types)).to_pandas())

    def read_if_whole(self, table: Table) -> pd.DataFrame:
        """For an asset that reuses its own earlier work: a damaged table is no work to reuse."""
        return table.empty() if self.damaged(table) else self.read(table)

    def write(
        self, table: Table, frame: pd.DataFrame, partition: Partition = (), stamp: Stamp | None = None
    ) -> None:
        """Replace one partition with a conformed frame."""
        path = self.path(table, partition)
        if not table.rebuildable and path.exists() and not stamp_if_whole(path):
            self._copy_aside(path)
        rows = pa.Table.from_pandas(frame, table.arrow, preserve_index=False, nthreads=1)
        write_stamped(
            path,
            rows.drop_columns(list(table.partition_by)),
            stamp or Stamp("", digests_by_year(table, frame)),
            # A stored model has a row group to itself, so that reading one does not decode all.
            row_group_size=1 if any(column.kind == "bytes" for column in table.columns) else None,
        )

    def keep_only(self, table: Table, partitions: Collection[Partition]) -> None:
        """Remove every other partition."""
        surplus = [path for partition, path in self.files(table).items() if partition not in partitions]
        for path in surplus:
            path.unlink()
            for folder in path.parents[: len(table.partition_by)]:
                if not any(folder.iterdir()):
                    folder.rmdir()

    def sweep(self) -> None:
        """Remove the drafts of killed writers. Call it only while holding the home's lock."""
        for draft in self.root.rglob(".*.draft"):
            draft.unlink()

    def _whole_files(
        self, table: Table, where: Mapping[str, Sequence[object]], partitions: Collection[Partition] | None
    ) -> list[str]:
        asked = {
            at: set(map(str, where[name])) for at, name in enumerate(table.partition_by) if name in where
        }
        paths = []
        for partition, path in self.files(table).items():
            is_asked = all(partition[at] in values for at, values in asked.items())
            if not is_asked or (partitions is not None and partition not in partitions):
                continue
            if stamp_if_whole(path):
                paths.append(str(path))
            elif table.rebuildable:
                raise DamagedTable(f"{path} is damaged. `marquee run` rebuilds it.")
        return paths

    def _copy_aside(self, path: Path) -> None:
        folder = self.home / _PUT_ASIDE / path.parent.relative_to(self.root)
        folder.mkdir(parents=True, exist_ok=True)
        kept = shutil.copy2(path, folder / f"{datetime.now(UTC):%Y%m%dT%H%M%S%f}.parquet")
        log.warning("%s was damaged, and is begun anew. The damaged file is kept as %s.", path, kept)


def damage_notes(store: Store, tables: Collection[Table]) -> list[str]:
    """A sentence for each damaged file that no run can rebuild."""
    return [
        f"{path} is damaged, and its rows are left out. It cannot be rebuilt: restore it from a backup."
        for table in tables
        if not table.rebuildable
        for path in store.damaged(table)
    ] + [
        f"{table.name} lacks the rows of a damaged file, which is kept as {path}. "
        "Restore the table from a backup or accept the loss, and then delete that file."
        for table in tables
        for path in store.put_aside(table)
    ]
