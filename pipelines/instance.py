"""The Dagster instance that records a home's runs."""

import logging
import os
import sqlite3
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import Any

import dagster as dg
import sqlalchemy
import yaml
from filelock import FileLock

from marquee.errors import MarqueeError
from marquee.storage.atomic import replacing
from marquee.storage.home import Settings

_DEFAULTS = Path(__file__).with_name("instance.yaml")
log = logging.getLogger("marquee")


@contextmanager
def instance_folder(settings: Settings) -> Iterator[Path]:
    """A DAGSTER_HOME whose instance keeps its runs in the home.

    A home is data, and a dagster.yaml can name any module to import. So the home's own is used only if DAGSTER_HOME
    points at it, as in the deployment. Otherwise Marquee's settings stand in, from a folder of their own.
    """
    folder = settings.home / "dagster"
    config = folder / "dagster.yaml"
    if not config.exists():
        with replacing(config) as draft:
            draft.write_bytes(_DEFAULTS.read_bytes())
    if (named := os.environ.get("DAGSTER_HOME")) and Path(named).expanduser().resolve() == folder.resolve():
        yield folder
        return
    if config.read_bytes() != _DEFAULTS.read_bytes():
        log.warning("%s is not used. If you trust it, set DAGSTER_HOME to its folder.", config)
    overrides = {
        # Or `marquee ui` would remove this folder under a run that is still going.
        "code_servers": {"wait_for_local_processes_on_shutdown": True},
        "storage": {"sqlite": {"base_dir": str(folder)}},
        "local_artifact_storage": {
            "module": "dagster._core.storage.root",
            "class": "LocalArtifactStorage",
            "config": {"base_dir": str(folder)},
        },
    }
    with tempfile.TemporaryDirectory(prefix="marquee-") as own:
        Path(own, config.name).write_bytes(_DEFAULTS.read_bytes() + yaml.safe_dump(overrides).encode())
        yield Path(own)


@contextmanager
def home_instance(settings: Settings) -> Iterator[dg.DagsterInstance]:
    with instance_folder(settings) as folder, _quick_sqlite():
        with FileLock(settings.home / "dagster" / "opening.lock"):  # the first to open it creates its tables
            try:
                instance = dg.DagsterInstance.from_config(str(folder))
                instance.get_asset_records([])
            except (sqlite3.DatabaseError, sqlalchemy.exc.DatabaseError) as error:
                raise MarqueeError(
                    f"Dagster's history of runs cannot be opened ({getattr(error, 'orig', error)}). If it is damaged, "
                    f"move {settings.home / 'dagster'} away and run again; no table or forecast is kept there."
                ) from error
        with instance:
            yield instance


@contextmanager
def _quick_sqlite() -> Iterator[None]:
    """Dagster opens its SQLite files anew for each event, and each commit and last close waits for the disk.

    So a closed connection is kept for the next event. With a write-ahead log, NORMAL syncing cannot corrupt a file.
    """
    idle: defaultdict[str, list[sqlite3.Connection]] = defaultdict(list)

    class Reusable(sqlite3.Connection):
        path: str

        def close(self) -> None:
            self.rollback()
            idle[self.path].append(self)

    def connect(dialect: Any, _record: object, arguments: list[Any], options: dict[str, Any]) -> object:
        if dialect.name != "sqlite":
            return None
        with suppress(IndexError):
            return idle[arguments[0]].pop()
        options["check_same_thread"] = False
        connection = Reusable(*arguments, **options)
        connection.path = arguments[0]
        connection.execute("PRAGMA synchronous=NORMAL")
        return connection

    sqlalchemy.event.listen(sqlalchemy.Engine, "do_connect", connect)
    try:
        yield
    finally:
        sqlalchemy.event.remove(sqlalchemy.Engine, "do_connect", connect)
        for connection in chain.from_iterable(idle.values()):
            sqlite3.Connection.close(connection)
