"""Bringing a home of an older format up to this one.

A migration replaces one file at a time and skips those that it has done, and the version is raised last. So a
killed one is simply run again.
"""

import logging
from collections.abc import Callable
from pathlib import Path

from marquee.storage import format_2
from marquee.storage.home import FORMAT_VERSION, home_manifest, save_home_manifest
from marquee.storage.lock import locked

log = logging.getLogger("marquee")


def migrate(home: Path) -> None:
    if home_manifest(home).get("format", FORMAT_VERSION) == FORMAT_VERSION:
        return
    with locked(home):
        manifest = home_manifest(home)  # another process may have done it while this one waited
        for version in range(manifest["format"] + 1, FORMAT_VERSION + 1):
            log.info("Bringing %s to format version %d.", home, version)
            _MIGRATIONS[version](home / "tables")
            save_home_manifest(home, manifest | {"format": version})


def migrate_restored_pages(home: Path) -> None:
    """A ledger page may come back from a backup that is older than the home's format. Hold the lock."""
    format_2.date_the_ledger(home / "tables")


_MIGRATIONS: dict[int, Callable[[Path], None]] = {2: format_2.migrate_tables}
"""By the version that each leads to."""
