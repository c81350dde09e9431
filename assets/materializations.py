"""What Dagster has on file for each asset, and whether its UI would therefore show the asset as up to date.

Dagster marks an asset stale when a parent's data version changes, even if the change cannot touch it. So an update
materializes such an asset again, without rebuilding it. Each materialization carries tags that tell when to.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import dagster as dg

from assets.recipe import Recipe
from marquee.storage.digests import digest

DATA_VERSION_TAG = "dagster/data_version"
_PROVENANCE_TAG, _PARTIAL_TAG = "marquee/provenance", "marquee/partial"


@dataclass(frozen=True)
class Materialization:
    """An asset's latest."""

    data_version: str | None
    provenance: str | None = None
    """A digest of its code and of its parents' materializations at the time."""
    partial: str | None = None
    """Its run's id, if it left some partitions with another version or provenance."""
    superseded: bool = False
    """A later run set out to materialize the asset, and did not."""


Materializations = Mapping[dg.AssetKey, Materialization]


def latest_materializations(instance: dg.DagsterInstance, keys: Iterable[dg.AssetKey]) -> Materializations:
    found = {}
    for record in instance.get_asset_records(list(keys)):
        entry = record.asset_entry
        if (event := entry.last_materialization) and event.asset_materialization:
            tags = event.asset_materialization.tags or {}
            found[entry.asset_key] = Materialization(
                tags.get(DATA_VERSION_TAG),
                tags.get(_PROVENANCE_TAG),
                tags.get(_PARTIAL_TAG),
                superseded=bool(entry.last_run_id) and entry.last_run_id != event.run_id,
            )
    return found


def provenance(recipe: Recipe, latest: Materializations) -> str:
    parents = [latest.get(key) for key in recipe.parent_keys]
    return digest(recipe.code_version, [each and (each.data_version, each.partial) for each in parents])


def provenance_tags(
    recipe: Recipe, key: dg.AssetKey, version: str, latest: Materializations, partial_run_id: str | None
) -> dict[str, str]:
    """For a new materialization. One of some partitions leaves the others in step only if nothing has changed."""
    now, before = provenance(recipe, latest), latest.get(key)
    unchanged = before and (before.data_version, before.provenance, before.partial) == (version, now, None)
    return {_PROVENANCE_TAG: now} | (
        {_PARTIAL_TAG: partial_run_id} if partial_run_id and not unchanged else {}
    )
