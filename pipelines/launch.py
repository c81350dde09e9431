"""Running a job from the command line, recorded where `marquee ui` shows it."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import dagster as dg

from marquee.errors import Incomplete
from marquee.storage.home import Settings
from pipelines.definitions import build_definitions
from pipelines.driver import QUIET
from pipelines.instance import home_instance
from resources.folders import check_folders


def run_job(
    settings: Settings, name: str, config: dict[str, Any] | None = None, partition: str | None = None
) -> None:
    """Run `update`, `backfill` or `daily_refresh` in this process."""
    check_folders(settings)  # before the instance is made, so that a refusal leaves nothing behind
    job = build_definitions(settings).resolve_job_def(name)
    gc.freeze()  # or every collection walks all that was imported
    ops = {"ops": {job.nodes[0].name: {"config": config}}} if config else {}
    with home_instance(settings) as instance:
        try:
            job.execute_in_process(QUIET | ops, instance, partition_key=partition)
        except dg.DagsterExecutionInterruptedError:
            raise KeyboardInterrupt from None


@contextmanager
def after_job(
    settings: Settings, name: str, config: dict[str, Any] | None = None, partition: str | None = None
) -> Iterator[None]:
    """Run the job, then the block. Input that the job refused fails the command only after the block."""
    try:
        run_job(settings, name, config, partition)
    except Incomplete:
        yield
        raise
    yield
