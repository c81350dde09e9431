"""The benchmarks are too long for a test run, but must not fall behind the library."""

import importlib
import pkgutil

import benchmarks
from benchmarks import regressions


def test_every_benchmark_imports():
    names = [found.name for found in pkgutil.iter_modules(benchmarks.__path__) if found.name != "__main__"]
    assert all(importlib.import_module(f"benchmarks.{name}").__doc__ for name in names) and len(names) > 5


def test_the_regressions_input_gives_an_error_for_every_film_and_day():
    assert regressions.with_marquee().shape == (312 * 60, 2)
