"""Everything that features are drawn from. Each fact carries the day on which it became known."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from marquee.catalog.merging import in_usual_unit
from marquee.features.facts import company_keys, title_stems, with_film_facts
from marquee.features.market import market_levels, measure_openings
from marquee.features.series import DailyViews


@dataclass
class Knowledge:
    markets: pd.DataFrame
    releases: pd.DataFrame
    weekends: pd.DataFrame
    films: pd.DataFrame
    pageviews: pd.DataFrame
    oscars: pd.DataFrame
    market_units: pd.DataFrame

    @cached_property
    def described(self) -> pd.DataFrame:
        """The releases with their films' facts. Titles, dates and credits are announced ahead; figures are not."""
        rows = with_film_facts(self.releases.dropna(subset="release_date"), self.films)
        return rows.assign(stem=title_stems(rows["title"]), distributor_key=company_keys(rows["distributor"]))

    @cached_property
    def levels(self) -> pd.DataFrame:
        return market_levels(self.market_units, self.weekends, self.markets)

    @cached_property
    def openings(self) -> pd.DataFrame:
        return measure_openings(in_usual_unit(self.described, self.market_units), self.levels, self.markets)

    @cached_property
    def units(self) -> pd.Series:
        return self.market_units.set_index("market")["unit"]

    @cached_property
    def daily_views(self) -> DailyViews:
        return DailyViews(self.pageviews)
