"""Running scans side by side: on threads here, or on a Dask cluster. Both are an Executor."""

import logging
import os
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice

from tqdm import tqdm

from marquee.errors import InputError, MarqueeError
from marquee.sources.dumps.scan import Counts

# These two keep a scan under 500 MB on a machine of any size.
MAX_FILES_AT_ONCE = 4
MAX_DECODER_THREADS = 8

Task = Callable[..., Counts]
"""Scans one file, given the keyword `threads`. It must pickle."""

log = logging.getLogger("marquee")


@dataclass(frozen=True)
class Workers:
    scheduler: str | None = None
    """A Dask scheduler's address; without one, the work is done on this machine."""
    timeout: float = 30

    def scan(
        self, tasks: Mapping[str, Task], at_once: int | None = None
    ) -> Iterator[tuple[str, Counts | InputError]]:
        """Each task's name and result as it ends, or what is wrong with its file."""
        if not tasks:
            return
        at_once = min(len(tasks), at_once or len(tasks))
        waiting = iter(tasks.items())
        running: dict[Future[Counts], str] = {}
        pool = self._cluster(self.scheduler) if self.scheduler else _threads(at_once)
        with pool as (executor, slots, threads), tqdm(total=len(tasks), unit="dump", disable=None) as bar:
            while True:
                # Only a few are handed over at a time, as each task carries the list of titles.
                for name, task in islice(waiting, max(0, min(slots(), at_once) - len(running))):
                    running[executor.submit(task, threads=threads)] = name
                if not running:
                    break
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    name = running.pop(future)
                    bar.update()
                    try:
                        yield name, future.result()
                    except InputError as error:
                        yield name, error

    @contextmanager
    def _cluster(self, address: str) -> Iterator[tuple[Executor, Callable[[], int], int]]:
        try:
            from distributed import Client  # an optional extra
        except ImportError as error:
            raise MarqueeError(
                "A Dask cluster needs the extra: `pip install '.[dask]'` in a clone."
            ) from error
        remedy = "Start it, or unset MARQUEE_DASK_SCHEDULER to scan on this machine."
        try:
            client = Client(address, timeout=self.timeout, set_as_default=False)
        except (OSError, ValueError) as error:
            raise MarqueeError(f"No Dask scheduler answers at {address}. {remedy}") from error
        with client:
            try:
                client.wait_for_workers(1, self.timeout)
            except TimeoutError as error:
                raise MarqueeError(f"The Dask scheduler at {address} has no worker. {remedy}") from error
            log.info("Scanning dumps on the Dask cluster at %s", address)
            # Asked anew each time, so that workers who join get work.
            yield client.get_executor(pure=False), lambda: 2 * max(1, sum(client.nthreads().values())), 1


@contextmanager
def _threads(files: int) -> Iterator[tuple[Executor, Callable[[], int], int]]:
    cores = min(os.cpu_count() or 1, MAX_DECODER_THREADS)
    at_once = min(files, cores, MAX_FILES_AT_ONCE)
    with ThreadPoolExecutor(at_once) as executor:
        yield executor, lambda: at_once, cores // at_once
