"""The backfills that every way of running the UI must carry out."""

import shutil
from itertools import product

import pandas as pd

from marquee.storage.store import Store
from marquee.studies.pageviews.tables import DAILY_REGRESSIONS, REGRESSION_ERRORS
from marquee.tables.catalog import RELEASES, WEEKENDS

BY_YEAR = (RELEASES, WEEKENDS)
BY_DAY = (DAILY_REGRESSIONS, REGRESSION_ERRORS)


class Backfills:
    """Removes partitions of a built home, asks the UI for them, and expects the same rows back."""

    def __init__(self, home):
        self._store = Store(home)
        self._before = {table: self._store.read(table) for table in (*BY_YEAR, *BY_DAY)}
        self._launched = []
        self.years = sorted(self._before[RELEASES].query("market == 'US'")["year"].unique())

    def launch(self, webserver, tables, markets, steps):
        dimension = tables[0].partition_by[1]
        keys = []
        for market, step in product(markets, steps):
            # Dagster writes a key's dimensions in the order of their names.
            keys.append(f"{market}|{step}" if dimension == "year" else f"{step}|{market}")
            for table in tables:
                shutil.rmtree(self._store.root / table.name / f"market={market}" / f"{dimension}={step}")
        assert self._store.count(tables[0]) < len(self._before[tables[0]])
        self._launched.append(webserver.launch_backfill(tables, keys))

    def finish(self, webserver):
        """The statuses of each backfill's runs."""
        runs = [webserver.runs_of(backfill_id) for backfill_id in self._launched]
        self.assert_rows_are_back()
        return runs

    def assert_rows_are_back(self):
        for table, rows in self._before.items():
            pd.testing.assert_frame_equal(self._store.read(table), rows)
