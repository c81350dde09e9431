"""What an asset's tables are built from, read off its Dagster definition."""

from dataclasses import dataclass

import dagster as dg

from assets.outside import INPUT_PREFIX
from assets.partitions import Scheme
from marquee.tables import all_tables
from marquee.tables.schema import Table

SAME_YEAR, DAILY = "marquee/same_year", "marquee/daily"
"""Tags on an asset; `Recipe` explains them."""


@dataclass(frozen=True)
class Recipe:
    name: str
    group: str
    tables: tuple[Table, ...]
    upstream: tuple[str, ...] = ()
    """The tables that it reads."""
    inputs: tuple[dg.AssetKey, ...] = ()
    """The parts of the input folder that it reads."""
    code_version: str = ""
    same_year: bool = False
    """A release year needs only that year of its upstream tables, not their history."""
    daily: bool = False
    """The result depends on the day of the run."""

    @classmethod
    def of(cls, asset: dg.AssetsDefinition) -> Recipe:
        names = [output.name for output in asset.op.output_defs if output.name in all_tables()]
        spec, parents = asset.get_asset_spec(dg.AssetKey(names[0])), sorted(asset.dependency_keys)
        return cls(
            name=asset.op.name,
            group=str(spec.group_name),
            tables=tuple(all_tables()[name] for name in names),
            upstream=tuple(key.path[0] for key in parents if len(key.path) == 1),
            inputs=tuple(key for key in parents if key.path[0] == INPUT_PREFIX),
            code_version=str(spec.code_version),
            same_year=SAME_YEAR in spec.tags,
            daily=DAILY in spec.tags,
        )

    @property
    def keys(self) -> list[dg.AssetKey]:
        return [dg.AssetKey(table.name) for table in self.tables]

    @property
    def parent_keys(self) -> list[dg.AssetKey]:
        return [*map(dg.AssetKey, self.upstream), *self.inputs]

    @property
    def scheme(self) -> Scheme:
        return self.tables[0].partition_by

    @property
    def is_ledger(self) -> bool:
        return self.group == "ledger"

    @property
    def is_live(self) -> bool:
        """It asks outside services, so it runs whenever an update is online, and never otherwise."""
        return self.group in ("downloads", "live")
