"""Timing two ways of doing the same work, in turn, each in a process of its own."""

import multiprocessing
import resource
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Measure:
    seconds: float
    peak_mb: float
    result: Any


@dataclass(frozen=True)
class Comparison:
    work: str
    ours: Measure
    usual: Measure

    @property
    def ratio(self) -> float:
        return self.usual.seconds / self.ours.seconds


def measure(work: Callable[[], Any], repeats: int = 1) -> Measure:
    """The best of `repeats`. `work` must pickle: a module's function, or a partial of one."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_measured, work, repeats).result()


def side_by_side(
    work: str,
    ours: Callable[[], Any],
    usual: Callable[[], Any],
    agree: Callable[[Any, Any], bool],
    repeats: int = 1,
) -> Comparison:
    comparison = Comparison(work, measure(ours, repeats), measure(usual, repeats))
    if not agree(comparison.ours.result, comparison.usual.result):
        raise SystemExit(f"{work}: the two ways give different results")
    return comparison


def _measured(work: Callable[[], Any], repeats: int) -> Measure:
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - started)
    # Linux only. getrusage's figure for this process would include what its parent held.
    own = int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0])
    return Measure(
        min(times), max(own, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss) / 1024, result
    )
