"""Looking at the home for `plan`, and telling Dagster what it cannot see: input files and partition keys."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import dagster as dg

from assets import partitions
from assets.freshness import Snapshot
from assets.materializations import DATA_VERSION_TAG, latest_materializations
from assets.partitions import BY_DAY, BY_DAY_BEFORE, BY_YEAR, DEFINITIONS, Scheme
from assets.recipe import Recipe
from assets.request import Request, utc_today
from marquee.storage.home import Settings
from marquee.storage.store import Partition, Store
from pipelines.plan import State

Filled = Mapping[Scheme, Sequence[Partition]]


class Surveyor:
    """Use it with the home's lock held: it removes the partitions that no longer have rows."""

    def __init__(
        self, instance: dg.DagsterInstance, settings: Settings, recipes: Sequence[Recipe], request: Request
    ) -> None:
        self._instance, self._settings, self._recipes, self._request = instance, settings, recipes, request
        self._partitioned = [table for recipe in recipes for table in recipe.tables if table.partition_by]

    def survey(self) -> State:
        instance, store = self._instance, Store(self._settings.home)
        filled = partitions.prune(store, self._partitioned)
        register_partitions(instance, filled, self._request)
        registered = {
            scheme: partitions.registered_partitions(instance, scheme) for scheme in [(), *DEFINITIONS]
        }

        snapshot = Snapshot.take(self._settings, self._recipes, self._request.today)
        report_inputs(instance, snapshot.input_versions)
        keys = [*snapshot.input_versions, *(key for recipe in self._recipes for key in recipe.keys)]
        return State(
            snapshot, filled, registered, latest_materializations(instance, keys), self._unmaterialized
        )

    @cached_property
    def _unmaterialized(self) -> dict[str, set[Partition]]:
        """As the first survey found them; asking is slow."""
        found = {}
        for table in self._partitioned:
            scheme = table.partition_by
            keys = {
                partitions.partition_key(scheme, at): at
                for at in partitions.registered_partitions(self._instance, scheme)
            }
            statuses = (
                self._instance.get_status_by_partition(
                    dg.AssetKey(table.name), list(keys), DEFINITIONS[scheme]
                )
                or {}
            )
            found[table.name] = {
                at
                for key, at in keys.items()
                if not (status := statuses.get(key)) or status.value == "FAILED"
            }
        return found


def report_inputs(instance: dg.DagsterInstance, versions: Mapping[dg.AssetKey, str]) -> None:
    """A new version of an input marks its reader as stale in the UI."""
    latest = latest_materializations(instance, versions)
    for key, version in versions.items():
        if key not in latest or latest[key].data_version != version:
            instance.report_runless_asset_event(
                dg.AssetMaterialization(key, tags={DATA_VERSION_TAG: version})
            )


def wanted_keys(filled: Filled, request: Request) -> dict[str, list[str]]:
    """By the name of their dynamic definition, in order. Today's page may be written, so it has a key."""
    days = {*(day for (day,) in filled[BY_DAY]), str(utc_today()), *([str(request.day)] * request.forecast)}
    keys = {partitions.LEDGER_DAYS.name: sorted(days)}
    if BY_YEAR in filled:
        keys[partitions.RELEASE_YEARS.name] = [
            partitions.partition_key(BY_YEAR, at) for at in filled[BY_YEAR]
        ]
        keys[partitions.MARKETS.name] = sorted({market for market, _ in filled[BY_DAY_BEFORE]})
    return {str(name): each for name, each in keys.items()}


def register_partitions(instance: dg.DagsterInstance, filled: Filled, request: Request) -> None:
    for name, keys in wanted_keys(filled, request).items():
        known = list(instance.get_dynamic_partitions(name))
        if known == keys:
            continue
        # A run or a backfill that was launched by hand fails if its keys go; the next update removes them.
        if not (request.by_hand or backfill_is_running(instance)):
            # Dagster orders keys as they were added, so all from the first misplaced one are added again.
            in_place = 0
            for key in known:
                if keys[in_place : in_place + 1] == [key]:
                    in_place += 1
                else:
                    instance.delete_dynamic_partition(name, key)
        instance.add_dynamic_partitions(name, keys)


def backfill_is_running(instance: dg.DagsterInstance) -> bool:
    return any(each.status.value == "REQUESTED" for each in instance.get_backfills(limit=20))
