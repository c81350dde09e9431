"""Keeping the ledger and the report from freezing old input when someone materializes them by hand."""

from dataclasses import replace

import dagster as dg

from assets.request import Request
from pipelines.driver import OUTDATED_TAG, Driver

_CALLERS = ("forecasts", "report")


@dg.resource(
    required_resource_keys={"driver", "folders"},
    description="Brings every other table up to date, and names those that forecasts rest on and that failed.",
)
def outdated_tables(context: dg.InitResourceContext) -> list[str]:
    """A resource, as Dagster notes the versions of an asset's parents before its step begins."""
    driver: Driver = context.resources.driver
    assert context.run and context.instance, "only a run's assets ask for it"
    request = Request.from_tags(context.run.tags)
    if not request.by_hand:  # the update that launched this run has done it
        return [name for name in context.run.tags.get(OUTDATED_TAG, "").split(",") if name]
    offline = replace(request, online=False, forecast=False)
    return driver.outdated_tables(driver.update(context.instance, context.run.run_id, offline, _CALLERS))
