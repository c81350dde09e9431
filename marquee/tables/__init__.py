"""Every table's schema, written once: it yields the check, the columns in the UI and the data dictionary."""

import importlib
import pkgutil
from functools import cache

from marquee.errors import MarqueeError
from marquee.tables.schema import Table


@cache
def all_tables() -> dict[str, Table]:
    """Those declared here, the one that the feature groups make up, and those of each study's `tables` module."""
    studies = pkgutil.iter_modules(importlib.import_module("marquee.studies").__path__)
    names = [
        *(f"{__name__}.{found.name}" for found in pkgutil.iter_modules(__path__)),
        "marquee.features.table",
        *(f"marquee.studies.{found.name}.tables" for found in studies if found.ispkg),
    ]
    declared = (value for name in names for value in vars(importlib.import_module(name)).values())
    tables = [value for value in declared if isinstance(value, Table)]
    return {table.name: table for table in sorted(tables, key=lambda table: table.name)}


def table_named(name: str) -> Table:
    if not (table := all_tables().get(name.strip().lower().replace("-", "_"))):
        raise MarqueeError(f"There is no table {name!r}. The tables are: {', '.join(all_tables())}.")
    return table
