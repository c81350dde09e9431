"""The daily schedule and the sensor on the input folder."""

import time
import warnings
from collections.abc import Sequence

import dagster as dg

from assets.freshness import Snapshot
from assets.partitions import LEDGER_DAYS, RELEASE_YEARS, filled_partitions
from assets.recipe import Recipe
from assets.request import Request, utc_today
from marquee.sources.files import inputs
from marquee.sources.formats.files import file_state
from marquee.sources.services.settings import ServiceSettings
from marquee.storage.digests import digest
from marquee.storage.home import Settings
from marquee.storage.store import Store
from pipelines import jobs
from pipelines.state import backfill_is_running, report_inputs, wanted_keys

AT_REST_SECONDS = 5
"""A file that changed more recently may still be being copied."""
_MOST_TRIES = 3
_SENSOR = "input_changed"


def daily_schedule(settings: Settings) -> dg.ScheduleDefinition:
    generated = settings.input_is_generated or settings.home_is_generated

    @dg.schedule(
        cron_schedule=ServiceSettings.load().refresh_cron,
        job=jobs.daily_refresh,
        execution_timezone="UTC",
        default_status=dg.DefaultScheduleStatus.STOPPED if generated else dg.DefaultScheduleStatus.RUNNING,
    )
    def every_day(context: dg.ScheduleEvaluationContext) -> dg.RunRequest:
        """Refresh the day of the tick, however late the run starts."""
        return dg.RunRequest(partition_key=f"{context.scheduled_execution_time:%Y-%m-%d}")

    return every_day


def input_sensor(settings: Settings, recipes: Sequence[Recipe]) -> dg.SensorDefinition:
    readers = [recipe for recipe in recipes if recipe.inputs]

    def input_changed(context: dg.SensorEvaluationContext) -> dg.RunRequest | dg.SkipReason:
        instance, today = context.instance, utc_today()
        instance.add_dynamic_partitions(str(LEDGER_DAYS.name), [str(today)])
        states = [file_state(path) for kind in inputs.ALL for path in kind.files(settings)]
        if not states:
            return dg.SkipReason(f"There are no input files in {settings.data}.")
        changes = [moment for state in states for moment in (state.st_ctime, state.st_mtime)]
        if any(abs(time.time() - moment) < AT_REST_SECONDS for moment in changes):
            return dg.SkipReason("A file is still being written.")
        snapshot = Snapshot.take(settings, readers, today)
        report_inputs(instance, snapshot.input_versions)
        years = wanted_keys(filled_partitions(Store(settings.home)), Request()).get(str(RELEASE_YEARS.name))
        in_step = years == instance.get_dynamic_partitions(str(RELEASE_YEARS.name)) or backfill_is_running(
            instance
        )
        stale = [recipe for recipe in readers if snapshot.stale(recipe, [()])]
        cut_short = _last_run_was_cut_short(instance)
        if in_step and not stale and not cut_short:
            return dg.SkipReason("The tables already hold every input file.")
        state = digest(
            sorted(snapshot.input_versions.values()), [recipe.code_version for recipe in readers], bool(stale)
        )
        tried_state, _, tries = (context.cursor or "").partition(" ")
        tried = int(tries or 1) if state == tried_state else 0
        if tried >= (_MOST_TRIES if cut_short else 1):
            return dg.SkipReason("A run was already started for these files. If it failed, its log says why.")
        context.update_cursor(f"{state} {tried + 1}")
        return dg.RunRequest()

    # Dagster warns about a parameter that it passes itself, when it binds resources to the sensor's job.
    warnings.filterwarnings("ignore", "Parameter `owners` of initializer `SensorDefinition")
    return dg.SensorDefinition(
        evaluation_fn=input_changed,
        name=_SENSOR,
        description="Rebuild, offline, what new, changed or removed input files touch.",
        job=jobs.update,
        minimum_interval_seconds=ServiceSettings.load().sensor_seconds,
        default_status=dg.DefaultSensorStatus.RUNNING,
    )


def _last_run_was_cut_short(instance: dg.DagsterInstance) -> bool:
    runs = instance.get_runs(dg.RunsFilter(tags={"dagster/sensor_name": _SENSOR}), limit=1)
    return any(run.is_failure and jobs.RAN_THROUGH_TAG not in run.tags for run in runs)
