"""Giving freed memory back to the system."""

import pyarrow as pa


def release_memory() -> None:
    """Arrow and the C library each keep what was freed for themselves, so one step's peak would add to the next's."""
    for pool in (pa.default_memory_pool(), pa.system_memory_pool()):
        pool.release_unused()
