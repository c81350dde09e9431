"""The IO manager: assets hand it frames, and it keeps them as the home's Parquet tables."""

from dataclasses import dataclass
from pathlib import Path

import dagster as dg
import pandas as pd

from marquee.storage.stamped_file import Stamp
from marquee.storage.store import Partition, Store
from marquee.tables import all_tables


@dataclass(frozen=True)
class Built:
    """For each partition to replace, its rows and their stamp."""

    parts: dict[Partition, tuple[pd.DataFrame, Stamp]]


class ParquetIOManager(dg.ConfigurableIOManager):
    home: str

    def handle_output(self, context: dg.OutputContext, obj: Built) -> None:
        table, store = all_tables()[context.asset_key.path[-1]], Store(Path(self.home))
        for partition, (rows, stamp) in obj.parts.items():
            store.write(table, rows, partition, stamp)
        obj.parts.clear()  # a run in one process holds on to its outputs until it ends

    def load_input(self, context: dg.InputContext) -> pd.DataFrame:
        """The whole table, whatever the partitions of the run."""
        return Store(Path(self.home)).read(all_tables()[context.asset_key.path[-1]])
