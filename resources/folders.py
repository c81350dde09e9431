"""The input folder and the home, held by one run at a time."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import dagster as dg

from marquee.sources.files.vanished import refuse_vanished_input
from marquee.storage.home import Settings
from marquee.storage.lock import locked
from marquee.storage.migrations import migrate, migrate_restored_pages
from marquee.storage.store import Store

WRITING_TAG = ".dagster/marquee_writing"
"""The home whose lock a run holds. The UI hides tags with this prefix."""
log = logging.getLogger("marquee")


def check_folders(settings: Settings) -> None:
    """Refuse, changing nothing, unless the home may be written from this input folder."""
    settings.check_folders()
    refuse_vanished_input(settings)


class Folders(dg.ConfigurableResource):
    data: str
    home: str

    @property
    def settings(self) -> Settings:
        return Settings(Path(self.data), Path(self.home))

    @property
    def store(self) -> Store:
        return Store(Path(self.home))

    @contextmanager
    def yield_for_execution(self, context: dg.InitResourceContext) -> Iterator[Folders]:
        settings = self.settings
        with _logging_to_run(context), locked(settings.home) as outermost:
            check_folders(settings)
            if outermost:
                migrate(settings.home)
                migrate_restored_pages(settings.home)
                settings.remember_input()
                self.store.sweep()
            with _noted_as_writing(context, self.home, outermost):
                yield self


@contextmanager
def _logging_to_run(context: dg.InitResourceContext) -> Iterator[None]:
    """The library logs without knowing Dagster. This puts what it says into the run's log."""

    class ToRun(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            if context.log:
                context.log.log(record.levelno, record.getMessage())

    handler = ToRun()
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    try:
        yield
    finally:
        log.removeHandler(handler)


@contextmanager
def _noted_as_writing(context: dg.InitResourceContext, home: str, outermost: bool) -> Iterator[None]:
    """A run that still claims the lock when another has got it was killed, and must not read as running."""
    instance, run = context.instance, context.run
    if not (instance and run and instance.has_run(run.run_id)):
        yield
        return
    if outermost:
        claiming = dg.RunsFilter(
            statuses=[dg.DagsterRunStatus.NOT_STARTED, dg.DagsterRunStatus.STARTED], tags={WRITING_TAG: home}
        )
        for killed in instance.get_runs(claiming):
            instance.report_run_failed(killed, "The process was killed. The next run takes up its work.")
    instance.add_run_tags(run.run_id, {WRITING_TAG: home})
    try:
        yield
    finally:
        instance.add_run_tags(run.run_id, {WRITING_TAG: ""})
