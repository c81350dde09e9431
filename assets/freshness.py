"""Whether a stored partition is up to date: a digest of the files, tables and code that it is built from.

Dagster's own staleness cannot say this: it knows one version for a whole range, and gives up past 100 partitions.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache

import dagster as dg

from assets.outside import input_version
from assets.partitions import BY_YEAR
from assets.recipe import Recipe
from marquee.storage.digests import UNDATED, digest
from marquee.storage.home import Settings
from marquee.storage.stamped_file import Stamp
from marquee.storage.store import Partition, Store
from marquee.tables import all_tables
from marquee.tables.raw import FILES, INPUT_PROBLEMS
from marquee.tables.report import REPORT, REPORT_FILE

Stamps = Mapping[Partition, Stamp]


@dataclass(frozen=True)
class Snapshot:
    """The home and the input folder at one moment. Only `take` touches a disk."""

    today: date
    stamps: Mapping[str, Stamps]
    """By table; a damaged partition has none."""
    input_versions: Mapping[dg.AssetKey, str]

    @classmethod
    def take(cls, settings: Settings, recipes: Iterable[Recipe], today: date) -> Snapshot:
        store, names, keys = Store(settings.home), set(), set()
        for recipe in recipes:
            names |= {*recipe.upstream, *(table.name for table in recipe.tables)}
            keys |= set(recipe.inputs)
        stamps = {name: store.stamps(all_tables()[name]) for name in names}
        if not (settings.home / REPORT_FILE).exists():
            stamps[REPORT.name] = {}
        return cls(today, stamps, {key: input_version(key, settings) for key in keys})

    def fingerprints(self, recipe: Recipe, partitions: Sequence[Partition]) -> dict[Partition, str]:
        upstream = [(name, *each) for name in recipe.upstream for each in self.stamps[name].items()]
        common = digest(
            recipe.code_version,
            [self.input_versions[key] for key in recipe.inputs],
            recipe.daily and self.today,
            INPUT_PROBLEMS in recipe.tables and [stamp.input_problems for _, _, stamp in upstream],
            FILES in recipe.tables and [stamp.files for _, _, stamp in upstream],
        )
        rows = [
            (year, name, at, rows) for name, at, stamp in upstream for year, rows in stamp.digests.items()
        ]
        if recipe.scheme != BY_YEAR:
            return dict.fromkeys(partitions, digest(common, rows))

        @cache
        def for_year(year: int) -> str:
            # The year after counts too: a December release has rivals in January.
            years = range(year, year + 1) if recipe.same_year else range(year + 2)
            return digest(common, [entry for entry in rows if entry[0] == UNDATED or int(entry[0]) in years])

        return {partition: for_year(int(partition[1])) for partition in partitions}

    def stale(self, recipe: Recipe, partitions: Sequence[Partition]) -> list[Partition]:
        stored = [self.stamps[table.name] for table in recipe.tables]
        return [
            partition
            for partition, fingerprint in self.fingerprints(recipe, partitions).items()
            if any(partition not in each or each[partition].built_from != fingerprint for each in stored)
        ]


def data_version(stamps: Stamps) -> str:
    """Of a whole table. It changes only with the rows, or with what their reader said of the files."""
    filled = [(at, stamp.digests, stamp.input_problems + stamp.files) for at, stamp in sorted(stamps.items())]
    return digest([entry for entry in filled if entry[1] or entry[2]])
