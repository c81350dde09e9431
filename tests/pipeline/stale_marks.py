"""What the Dagster UI would show, asked of the resolver behind it."""

from dagster._core.asset_graph_view.asset_graph_view import AssetGraphView
from dagster._core.definitions.data_version import CachingStaleStatusResolver

from assets.partitions import BY_YEAR, partition_key, registered_partitions
from marquee.tables import all_tables
from pipelines.definitions import build_definitions


def marks(instance, settings, status="STALE"):
    """The assets with that status; for release years, in their first or last partition."""
    definitions = build_definitions(settings)
    view = AssetGraphView.for_test(definitions, instance)
    resolver = CachingStaleStatusResolver(instance, view.asset_graph, view)
    found = set()
    for key in view.asset_graph.materializable_asset_keys:
        scheme = all_tables()[key.path[0]].partition_by
        if scheme in ((), BY_YEAR):
            known = registered_partitions(instance, scheme)
            for at in known[:1] + known[-1:]:
                if resolver.get_status(key, partition_key(scheme, at) or None).value == status:
                    found.add(key.path[0])
    return found


def failed(instance):
    """The assets whose last run did not materialize them."""
    entries = [record.asset_entry for record in instance.get_asset_records()]
    return {
        entry.asset_key.path[-1]
        for entry in entries
        if entry.last_run_id and entry.last_run_id != getattr(entry.last_materialization, "run_id", None)
    }
