"""The past as streams of events, each with the day on which it became known. Only `Known` reads it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from marquee.catalog.grosses import usually_known_on
from marquee.catalog.merging import in_usual_unit
from marquee.features.market_level import market_levels, measure_openings
from marquee.frames import has_rows, look_up, rule_of
from marquee.storage.derived import Keep

LEADERS = 5


@dataclass
class Timeline:
    """It holds one figure for each weekend, which counts from the day after that weekend."""

    markets: pd.DataFrame
    market_units: pd.DataFrame
    read: Callable[[], tuple[pd.DataFrame, pd.DataFrame]]
    """The releases with their films' facts, and the weekends. It is called only for what is not kept."""
    keep: Keep

    @property
    def weekends(self) -> pd.DataFrame:
        return self._read[1]

    @property
    def levels(self) -> pd.DataFrame:
        return self.keep("levels", lambda: market_levels(self.market_units, self._charts(), self.markets))

    @property
    def openings(self) -> pd.DataFrame:
        """Oldest first, each labelled by its `place`."""
        return self.keep("openings", self._openings)

    @property
    def leaders(self) -> pd.DataFrame:
        """The top of each chart, the largest first."""
        return self.keep("leaders", self._leaders)

    @cached_property
    def _read(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        return self.read()

    def _charts(self) -> pd.DataFrame:
        """The weekends that are known for the whole market."""
        return self.weekends[~self.weekends["partial"]]

    def _openings(self) -> pd.DataFrame:
        rows = measure_openings(in_usual_unit(self._read[0], self.market_units), self.levels, self.markets)
        partial = self.weekends.loc[self.weekends["partial"], ["market", "weekend"]]
        return rows.assign(partial=has_rows(rows[["market", "weekend"]], partial))

    def _leaders(self) -> pd.DataFrame:
        charts, releases = self._charts(), self._read[0].set_index("release_id")
        charts = charts[charts["unit"] == rule_of(charts["market"], self.market_units, "unit")]
        rows = charts.sort_values("gross", ascending=False, kind="stable")
        rows = rows.groupby(["market", "weekend"]).head(LEADERS)
        return rows[["market", "gross"]].assign(
            known_on=usually_known_on(rows["weekend"], rows["market"], self.markets),
            **{name: look_up(rows["release_id"], releases[name]) for name in ("title", "genres")},
        )
