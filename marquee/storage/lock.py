"""The home's lock, by which writers take turns. Readers need none."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

log = logging.getLogger("marquee")


@contextmanager
def locked(home: Path) -> Iterator[bool]:
    """One thread may nest this. It yields whether this is the outermost hold."""
    home.mkdir(parents=True, exist_ok=True)
    lock = FileLock(home / "write.lock", is_singleton=True)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        log.warning("Waiting for another run that is writing to %s", home)
        lock.acquire()
    try:
        yield lock.lock_counter == 1
    finally:
        lock.release()
