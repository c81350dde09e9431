"""One execution of a table asset: choose the partitions to build, build and check them, and hand them over."""

import gc
import inspect
import logging
import time
import warnings
from collections.abc import Callable, Iterator
from typing import Any

import dagster as dg
import pandas as pd
from threadpoolctl import threadpool_limits

from assets.freshness import Snapshot, data_version
from assets.materializations import latest_materializations, provenance_tags
from assets.metadata import Display, describe
from assets.partitions import BY_YEAR, partition_key, partition_of, prune, registered_partitions
from assets.pictures import pictures_of
from assets.recipe import Recipe
from assets.request import Request
from marquee.errors import SchemaError
from marquee.memory import release_memory
from marquee.sources.files.inputs import Input
from marquee.sources.files.intake import Intake
from marquee.sources.files.markets import input_code_pages
from marquee.sources.files.problems import problems_in_words
from marquee.storage.digests import digests_by_year
from marquee.storage.stamped_file import Stamp
from marquee.storage.store import Partition, split
from marquee.tables import all_tables
from marquee.tables.raw import INPUT_PROBLEMS
from marquee.tables.schema import Table
from resources.folders import Folders
from resources.parquet import Built

_MANY_ROWS, _MANY_SECONDS = 100_000, 1.5
_BACKFILL_TAG = "dagster/backfill"
log = logging.getLogger("marquee")
warnings.filterwarnings("ignore", "Parameter `data_version` of initializer `Output", dg.BetaWarning)


class Step:
    def __init__(
        self,
        context: dg.AssetExecutionContext,
        build: Callable[..., Any],
        reads: Input | None,
        display: Display,
    ) -> None:
        self._context, self._build, self._display = context, build, display
        self._folders: Folders = context.resources.folders
        self._recipe, self._request = Recipe.of(context.assets_def), Request.from_tags(context.run.tags)
        settings, scheme = self._folders.settings, self._recipe.scheme
        self._intake = reads and Intake(
            reads, reads.folder(settings), self._folders.store.read_if_whole, input_code_pages(settings.data)
        )
        self._in_run: list[Partition] = (
            [partition_of(scheme, key) for key in context.partition_keys] if scheme else [()]
        )
        # A run may cover keys that have lost their rows, and that Dagster has not yet been told to forget.
        self._filled = prune(self._folders.store, self._recipe.tables).get(scheme) if scheme else None
        self._covers_all = set(registered_partitions(context.instance, scheme)) <= set(self._in_run)
        self._latest = latest_materializations(
            context.instance, [*self._recipe.keys, *self._recipe.parent_keys]
        )
        # Taken before anything is read, so that a file that changes meanwhile leaves the table stale.
        self._snapshot = Snapshot.take(settings, [self._recipe], self._request.today)

    def run(self) -> Iterator[Any]:
        started, (partitions, why_kept) = time.perf_counter(), self._choose()
        try:
            built = self._checked(partitions) if partitions else {}
        except SchemaError as error:
            # Nothing has been written, so the stored tables stay as they were.
            if error.table in [table.name for table in self._recipe.tables]:
                yield dg.AssetCheckResult(
                    passed=False,
                    asset_key=error.table,
                    check_name="schema",
                    description="\n".join(error.faults),
                )
            raise
        for table in self._recipe.tables:
            if partitions:
                note = f"  {table.when_empty}" if built[table].empty and table.when_empty else ""
                seconds = time.perf_counter() - started
                log.info("%-26s %9s rows %6.1f s%s", table.name, f"{len(built[table]):,}", seconds, note)
            yield from self._hand_over(table, built, partitions, why_kept)
        if sum(map(len, built.values())) > _MANY_ROWS or time.perf_counter() - started > _MANY_SECONDS:
            built.clear()
            gc.collect()
            release_memory()

    def _choose(self) -> tuple[list[Partition], str]:
        """The partitions to build, and why any others of the run are kept."""
        recipe, request = self._recipe, self._request
        if recipe.is_live:
            why_not = self._context.resources.services.why_not_asked(request.by_hand)
            return [] if why_not else self._in_run, why_not
        if recipe.is_ledger:
            days: list[Partition] = [
                at for at in self._in_run if request.forecast and at[0] == str(request.day)
            ]
            return days, "Another day's page is left as it is. Only a refresh for that day adds to it."
        filled = [at for at in self._in_run if self._filled is None or at in self._filled]
        # Materialize all is a backfill too, and would take minutes longer if it did everything again.
        forced = request.by_hand and bool(recipe.scheme or _BACKFILL_TAG not in self._context.run.tags)
        stale = set(filled if forced else self._snapshot.stale(recipe, filled))
        chosen = [at for at in filled if at in stale or (recipe.scheme == BY_YEAR and request.forces(at))]
        return chosen, "Nothing that it is built from has changed."

    def _checked(self, partitions: list[Partition]) -> dict[Table, pd.DataFrame]:
        own = {
            "context": self._context,
            "request": self._request,
            "partitions": partitions,
            "intake": self._intake,
        }

        def argument(name: str) -> Any:
            if name in all_tables():
                return self._folders.store.read(all_tables()[name])
            return own[name] if name in own else getattr(self._context.resources, name)

        # The matrices are small: more threads only fight over the cores, and change the last digits.
        with threadpool_limits(1, "blas"):
            result = self._build(
                **{name: argument(name) for name in inspect.signature(self._build).parameters}
            )
        tables = self._recipe.tables
        frames = dict(zip(tables, result if len(tables) > 1 else [result], strict=True))
        for table, frame in frames.items():
            if violations := table.violations(frame):
                raise SchemaError(table.name, violations)
        return {table: table.conform(frame) for table, frame in frames.items()}

    def _hand_over(
        self, table: Table, built: dict[Table, pd.DataFrame], partitions: list[Partition], why_kept: str
    ) -> Iterator[Any]:
        is_first, context = table is self._recipe.tables[0], self._context
        intake = self._intake if is_first else None
        problems, files = (intake.problems, intake.readings.as_rows(intake.kind.name)) if intake else ([], [])
        fingerprints = self._snapshot.fingerprints(self._recipe, partitions)
        new = split(table, built[table], partitions) if partitions else {}
        stamps = {
            at: Stamp(fingerprints[at], digests_by_year(table, rows), problems, files)
            for at, rows in new.items()
        }
        all_stamps = {**self._snapshot.stamps[table.name], **stamps}

        display = self._display if is_first else Display()
        described = describe(table, self._in_run, new, why_kept, display, self._folders)
        if display.charts and not table.partition_by:
            described[()] |= pictures_of(table, built, self._folders)
        for at, metadata in described.items():
            context.add_asset_metadata(
                metadata, table.name, partition_key(table.partition_by, at) if at else None
            )
        version = data_version(all_stamps)
        yield dg.Output(
            Built({at: (rows, stamps[at]) for at, rows in new.items()}),
            table.name,
            data_version=dg.DataVersion(version),
            tags=self._tags(table, version),
        )
        yield dg.AssetCheckResult(passed=True, asset_key=table.name, check_name="schema")
        if table.partition_by:
            filled = [at for at, metadata in described.items() if metadata["dagster/partition_row_count"]]
            if filled and (display.charts or len(filled) < len(described)):
                self._put_on_assets_page(table, filled[-1], display)
        if intake:
            noted = INPUT_PROBLEMS.pad(pd.DataFrame(all_stamps[()].input_problems))
            yield dg.AssetCheckResult(
                passed=not noted["refused"].any(),
                asset_key=table.name,
                check_name="readable",
                severity=dg.AssetCheckSeverity.WARN,
                metadata={"problems": "\n".join(problems_in_words(noted))} if len(noted) else None,
            )

    def _put_on_assets_page(self, table: Table, partition: Partition, display: Display) -> None:
        """The page shows the last event, and Dagster's order is not known before. So one with rows is repeated."""
        its_own = dg.AssetRecordsFilter(
            dg.AssetKey(table.name), asset_partitions=[partition_key(table.partition_by, partition)]
        )
        for found in self._context.instance.fetch_materializations(its_own, limit=1).records:
            if event := found.asset_materialization:
                charts = pictures_of(table, {}, self._folders) if display.charts else {}
                self._context.log_event(event.with_metadata({**event.metadata, **charts}))

    def _tags(self, table: Table, version: str) -> dict[str, str]:
        partial_run_id = None if self._covers_all else self._context.run.run_id
        return provenance_tags(self._recipe, dg.AssetKey(table.name), version, self._latest, partial_run_id)
