"""`@table_asset`: a function from frames to frames, declared as a Dagster asset."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import dagster as dg

from assets import outside
from assets.code_versions import layer_version
from assets.metadata import Display, column_schema
from assets.partitions import DEFINITIONS
from assets.step import Step
from marquee.sources.files.inputs import Input
from marquee.storage.digests import digest
from marquee.tables import all_tables
from marquee.tables.schema import Table

_FROM_THE_STEP = {"context", "request", "partitions", "intake"}


def table_asset(
    *tables: Table,
    group: str,
    layer: str,
    reads: Input | None = None,
    after: Sequence[Table | dg.AssetSpec] = (),
    same_partition: Sequence[Table] = (),
    tags: Sequence[str] = (),
    note: str = "",
    display: Display | None = None,
    freshness_policy: dg.FreshnessPolicy | None = None,
) -> Callable[[Callable[..., Any]], dg.AssetsDefinition]:
    """Define the asset that builds `tables`; the function returns a frame for each.

    Its parameters are filled by name. A table's name gives that table, whole; `partitions` those to build;
    `intake` the files that it `reads`; `request` and `context` the run; and any other name, that resource.

    `layer` is the highest layer of the library that it calls, which gives its code version. `after` names further
    parents, and `same_partition` the parents of which each partition needs only its own. `Recipe` explains the `tags`.
    """

    def define(build: Callable[..., Any]) -> dg.AssetsDefinition:
        parameters = inspect.signature(build).parameters
        parents = [*(all_tables()[name] for name in parameters if name in all_tables()), *after]
        partitions = DEFINITIONS.get(tables[0].partition_by)
        code_version = digest(layer_version(layer), Path(inspect.getfile(build)).read_bytes())
        checks = [dg.AssetCheckSpec("schema", asset=table.name, blocking=True) for table in tables]
        if reads:
            parents.append(outside.FILES[reads])
            checks.append(
                dg.AssetCheckSpec("readable", asset=tables[0].name, description="No input was refused.")
            )

        @dg.multi_asset(
            name=build.__name__,
            outs={
                table.name: dg.AssetOut(
                    description=f"{table.description}\n\n{note}".strip(),
                    metadata={"dagster/column_schema": column_schema(table)},
                    kinds={"parquet"},
                    tags=dict.fromkeys(tags, ""),
                    code_version=code_version,
                    freshness_policy=freshness_policy,
                )
                for table in tables
            },
            # As dependencies and not inputs, so that an asset that turns out to be fresh loads nothing.
            deps=[_dependency(parent, parent in same_partition) for parent in parents],
            required_resource_keys={"folders", *parameters} - _FROM_THE_STEP - set(all_tables()),
            check_specs=checks,
            group_name=group,
            partitions_def=partitions,
            backfill_policy=dg.BackfillPolicy.single_run() if partitions else None,
        )
        def asset(context: dg.AssetExecutionContext) -> Iterator[Any]:
            yield from Step(context, build, reads, display or Display()).run()

        return asset

    return define


def _dependency(parent: Table | dg.AssetSpec, same_partition: bool) -> dg.AssetDep:
    if isinstance(parent, dg.AssetSpec):
        return dg.AssetDep(parent.key)
    if not parent.partition_by:
        return dg.AssetDep(parent.name)
    mapping = dg.IdentityPartitionMapping() if same_partition else dg.AllPartitionMapping()
    return dg.AssetDep(parent.name, partition_mapping=mapping)
