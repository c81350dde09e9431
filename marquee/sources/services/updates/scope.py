"""Which releases a run asks about, and in what order."""

from dataclasses import dataclass
from datetime import date, timedelta

import pandas as pd

from marquee.frames import rule_of
from marquee.sources.files.markets import with_language
from marquee.sources.services.replies import ANY_AGE

LOOK_BACK = timedelta(days=45)
"""A release is followed this long after it opens, so that an outage or a late chart leaves no gap."""
LOOK_AHEAD = timedelta(days=90)
_COLUMNS = ["market", "language", "title", "year", "release_date", "imdb_id", "article", "film_id"]


@dataclass(frozen=True)
class Scope:
    """A backfill's release years and market, or else the weeks around a refresh's day."""

    day: date
    years: range = range(0)
    market: str | None = None
    all_releases: bool = False
    """Otherwise a backfill takes only those that opened wide."""

    @property
    def since(self) -> date:
        """The oldest reply that will do. A backfill asks for nothing that it has."""
        return ANY_AGE if self.years else self.day

    def releases(
        self, markets: pd.DataFrame, openings: pd.DataFrame, *calendars: pd.DataFrame
    ) -> pd.DataFrame:
        """Coming releases, the nearest first, then opened ones, the widest first."""
        wide_from = rule_of(openings["market"], markets, "wide_theaters")
        rows = openings.assign(width=openings["opening_theaters"] / wide_from).sort_values(
            ["width", "opening_gross"], ascending=False, kind="stable"
        )
        if self.years:
            rows = rows[rows["year"].isin(self.years) & (rows["market"] == (self.market or rows["market"]))]
            # Only by the opening's theaters: to choose by what came later would let a model learn from the choice.
            has_counts = rows.groupby(["market", "year"])["width"].transform("count") > 0
            rows = rows[(rows["width"] >= 1) | ~has_counts | self.all_releases]
        else:
            coming = pd.concat(calendars).sort_values("release_date", kind="stable")
            rows = pd.concat([coming.assign(year=coming["release_date"].dt.year), rows])
            first, last = pd.Timestamp(self.day - LOOK_BACK), pd.Timestamp(self.day + LOOK_AHEAD)
            rows = rows[rows["release_date"].between(first, last)]
        rows = with_language(rows.reset_index(drop=True), markets).reindex(columns=_COLUMNS)
        return rows.astype({"article": "str", "film_id": "str"})
