"""Where pageview dumps are scanned."""

import os

import dagster as dg

from marquee.sources.dumps.workers import Workers


class Scanner(dg.ConfigurableResource):
    """This machine's cores, or the Dask cluster whose scheduler is named."""

    scheduler: str | None = None

    @classmethod
    def from_environment(cls) -> Scanner:
        return cls(scheduler=os.environ.get("MARQUEE_DASK_SCHEDULER") or None)

    @property
    def workers(self) -> Workers:
        return Workers(self.scheduler)
