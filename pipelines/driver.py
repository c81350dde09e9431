"""Bringing the home up to date: ask `plan` for a run, carry it out, and ask again."""

import logging
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Any

import dagster as dg

from assets.partitions import partition_key
from assets.recipe import Recipe
from assets.request import Request
from marquee.errors import MarqueeError
from marquee.forecasting.engine import INPUT_TABLES
from marquee.storage.home import Settings
from pipelines.plan import Progress, StageRun, Stages, ancestors, due_partitions, plan
from pipelines.state import Surveyor
from resources.folders import WRITING_TAG

QUIET: dict[str, Any] = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}
OUTDATED_TAG = "marquee/outdated"
log = logging.getLogger("marquee")


@dataclass
class Outcome:
    run_ids: list[str] = field(default_factory=list)
    failures: dict[str, str] = field(default_factory=dict)
    """Why each asset that failed did."""


@dataclass(frozen=True)
class Driver:
    """Use it from a run that holds the home's lock. Each stage is a run of its own, tagged with that one's id."""

    settings: Settings
    stages: Stages
    job: Callable[[str], dg.JobDefinition]
    """A stage's job, by name."""

    @property
    def recipes(self) -> list[Recipe]:
        return [recipe for recipes in self.stages.values() for recipe in recipes]

    def update(
        self, instance: dg.DagsterInstance, run_id: str, request: Request, leave_out: Collection[str] = ()
    ) -> Outcome:
        """An asset that fails costs only itself: the others go on with what it stored before."""
        outcome, progress = Outcome(), Progress(left_out=set(leave_out))
        surveyor = Surveyor(instance, self.settings, self.recipes, request)
        while True:
            state = surveyor.survey()
            if not (run := plan(self.stages, state, request, progress)):
                break
            tags = request.tags(run_id) | _range_tags(run) | {WRITING_TAG: str(self.settings.home)}
            if outdated := self.outdated_tables(outcome):
                tags[OUTDATED_TAG] = ",".join(outdated)
            self._execute(instance, run, tags, progress, outcome)
        for recipe in self.recipes:
            if recipe.name not in progress.left_out and due_partitions(
                recipe, state, request, first_run=False
            ):
                outcome.failures[recipe.name] = (
                    "Its input kept changing. Run again when the files are at rest."
                )
        return outcome

    def outdated_tables(self, outcome: Outcome) -> list[str]:
        """The failed assets that forecasts rest on."""
        return sorted(ancestors(self.stages, [table.name for table in INPUT_TABLES]) & set(outcome.failures))

    def _execute(
        self,
        instance: dg.DagsterInstance,
        run: StageRun,
        tags: dict[str, str],
        progress: Progress,
        outcome: Outcome,
    ) -> None:
        selection = [key for recipe in run.recipes for key in recipe.keys]
        result = self.job(run.stage).execute_in_process(
            QUIET, instance, asset_selection=selection, tags=tags, raise_on_error=False
        )
        outcome.run_ids.append(result.run_id)
        if not result.success and not result.get_step_failure_events():
            errors = [
                event.engine_event_data.error for event in result.all_events if event.is_resource_init_failure
            ]
            raise MarqueeError(_reason(errors[0]) if errors else f"The stage {run.stage} was stopped.")
        progress.runs.update(str(event.step_key) for event in result.get_step_success_events())
        for event in result.get_step_failure_events():
            progress.left_out.add(str(event.step_key))
            outcome.failures[str(event.step_key)] = _reason(event.step_failure_data.error)


def _range_tags(run: StageRun) -> dict[str, str]:
    if not (scheme := run.recipes[0].scheme):
        return {}
    first, last = partition_key(scheme, run.first), partition_key(scheme, run.last)
    if first == last:
        return {"dagster/partition": first}
    return {"dagster/asset_partition_range_start": first, "dagster/asset_partition_range_end": last}


def _reason(error: Any) -> str:
    """The words of the first error that is not Dagster's own wrapping."""
    while error.cause and error.cls_name.startswith("Dagster"):
        error = error.cause
    if error.cls_name in ("KeyboardInterrupt", "DagsterExecutionInterruptedError"):
        raise KeyboardInterrupt
    message = error.message.strip()
    return message.partition(": ")[2] if message.startswith("marquee.") else message
