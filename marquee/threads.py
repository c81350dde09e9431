"""Independent pieces of work, side by side. LightGBM, NumPy and Arrow release the interpreter's lock."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor

THREADS = min(os.cpu_count() or 1, 8)


def in_threads[Item, Result](work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """In the items' order."""
    with ThreadPoolExecutor(THREADS) as pool:
        return list(pool.map(work, items))
