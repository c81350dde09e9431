"""The three ways in which tables are partitioned, and which partitions a home should have.

The keys are dynamic: they follow the data, so that the UI shows only partitions that can hold rows.
"""

from collections.abc import Sequence
from itertools import product

import dagster as dg
import pandas as pd

from marquee.storage.store import Partition, Store
from marquee.studies.pageviews.features import DAYS
from marquee.tables.catalog import OPENINGS
from marquee.tables.forecasts import FORECASTS
from marquee.tables.schema import Table

Scheme = tuple[str, ...]
"""A table's `partition_by`."""
BY_YEAR, BY_DAY_BEFORE, BY_DAY = ("market", "year"), ("market", "day"), ("as_of",)

# Markets' years differ, so a grid of the two would be mostly empty. Keys look like US|2019.
RELEASE_YEARS = dg.DynamicPartitionsDefinition(name="release_years")
MARKETS = dg.DynamicPartitionsDefinition(name="markets")
LEDGER_DAYS = dg.DynamicPartitionsDefinition(name="ledger_days")
_DAYS_BEFORE = [str(day) for day in DAYS]
DEFINITIONS: dict[Scheme, dg.PartitionsDefinition] = {
    BY_YEAR: RELEASE_YEARS,
    BY_DAY_BEFORE: dg.MultiPartitionsDefinition(
        {"market": MARKETS, "day": dg.StaticPartitionsDefinition(_DAYS_BEFORE)}
    ),
    BY_DAY: LEDGER_DAYS,
}


def partition_key(scheme: Scheme, partition: Partition) -> str:
    if scheme == BY_DAY_BEFORE:
        return dg.MultiPartitionKey(dict(zip(scheme, partition, strict=True)))
    return "|".join(partition)


def partition_of(scheme: Scheme, key: str) -> Partition:
    parts = tuple(key.split("|"))
    return parts[::-1] if scheme == BY_DAY_BEFORE else parts  # Dagster sorts dimensions by their names


def registered_partitions(instance: dg.DagsterInstance, scheme: Scheme) -> list[Partition]:
    """Those that Dagster knows, in the order that its ranges follow."""
    if scheme == BY_DAY_BEFORE:
        return list(product(instance.get_dynamic_partitions(str(MARKETS.name)), _DAYS_BEFORE))
    if not scheme:
        return [()]
    name = RELEASE_YEARS.name if scheme == BY_YEAR else LEDGER_DAYS.name
    return [partition_of(scheme, key) for key in instance.get_dynamic_partitions(str(name))]


def filled_partitions(store: Store) -> dict[Scheme, list[Partition]]:
    """Those that should hold rows: years with releases, the days of markets with any, and the ledger's pages.

    While `openings` is not whole, only the last is known.
    """
    filled: dict[Scheme, list[Partition]] = {(): [()], BY_DAY: list(store.files(FORECASTS))}
    if store.stamps(OPENINGS):
        years = store.read(OPENINGS, BY_YEAR).drop_duplicates().sort_values(list(BY_YEAR)).astype("str")
        filled[BY_YEAR] = list(years.itertuples(index=False, name=None))
        filled[BY_DAY_BEFORE] = list(product(years["market"].unique(), _DAYS_BEFORE))
    return filled


def prune(store: Store, tables: Sequence[Table]) -> dict[Scheme, list[Partition]]:
    """Remove the tables' partitions that should hold no rows, and give `filled_partitions`. Hold the home's lock."""
    filled = filled_partitions(store)
    for table in tables:
        if table.rebuildable and table.partition_by in filled:
            store.keep_only(table, set(filled[table.partition_by]))
    return filled


def in_partitions(frame: pd.DataFrame, table: Table, partitions: Sequence[Partition]) -> pd.DataFrame:
    keys = pd.MultiIndex.from_frame(frame[list(table.partition_by)].astype("str"))
    return frame[keys.isin(partitions)]
