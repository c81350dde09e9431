"""What kind of chart a box-office table is: daily, weekend, opening (a list of openings) or yearly."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from marquee.sources.files import chart_dates
from marquee.sources.formats.tabular import Sheet
from marquee.sources.titles import title_keys

GROSSES = ("opening_gross", "daily_gross", "weekend_gross", "gross")


@dataclass(frozen=True, eq=False)
class Chart:
    sheet: Sheet
    market: Any
    kind: str
    """As the header says it; empty if it does not."""
    dated_titles: pd.DataFrame | None
    """Each row's `key` and `date`, where their spacing must tell the kind."""

    @classmethod
    def of(cls, sheet: Sheet, market: Any) -> "Chart":
        if kind := _by_header(sheet, market):
            return cls(sheet, market, kind, None)
        dates = chart_dates.row_dates(sheet, "daily", market)[0]
        return cls(
            sheet, market, "", pd.DataFrame({"key": title_keys(sheet.verbatim("title")), "date": dates})
        )


def chart_kinds(charts: Sequence[Chart]) -> list[str]:
    """The kind of each: from its header, or else from the dates of all tables like it."""
    alike = defaultdict(list)
    for chart in charts:
        if not chart.kind:
            alike[chart.market.market, *chart.sheet.cells].append(chart)
    by_spacing = {layout: _by_spacing(group) for layout, group in alike.items()}
    return [chart.kind or by_spacing[chart.market.market, *chart.sheet.cells] for chart in charts]


def _by_header(sheet: Sheet, market: Any) -> str:
    is_chart = any(name in sheet for name in ("date", "week", "weeks", "days", "daily_gross"))
    # One weekend's chart may give each film's release date too.
    is_chart |= "weekend_gross" in sheet and (
        "rank" in sheet or chart_dates.heading_date(sheet, market) is not None
    )
    if "opening_gross" in sheet or ("release_date" in sheet and not is_chart):
        return "yearly" if chart_dates.lacks_years(sheet) else "opening"
    if "daily_gross" in sheet or "days" in sheet:
        return "daily"
    if not any(name in sheet for name in GROSSES):
        return "opening"
    said = sheet.headers.get("date", "").lower()
    return (
        "weekend"
        if "week" in said or any(name in sheet for name in ("weekend_gross", "weeks", "week"))
        else ""
    )


def _by_spacing(charts: Sequence[Chart]) -> str:
    rows = pd.concat(chart.dated_titles for chart in charts)
    steps = rows.dropna().drop_duplicates().sort_values("date").groupby("key")["date"].diff().dt.days
    sheet = charts[0].sheet
    if (steps == 1).any() or sheet.all_headers[:4] == [
        "id",
        "date",
        "title",
        "revenue",
    ]:  # the published Mojo dump
        return "daily"
    return "weekend" if (steps == 7).any() or "rank" in sheet or "date" not in sheet else "opening"
