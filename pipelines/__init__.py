"""Definitions, jobs, schedules, sensors and the command line."""

import os

# Arrow's own allocator never gives back what a finished thread had taken, which doubles a run's memory.
os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
