"""The next eight weekends: each film's opening and total, and how its forecast has moved."""

import csv
import io
from dataclasses import dataclass

import numpy as np
import pandas as pd

from marquee.forecasting.chart import WEEKENDS
from marquee.forecasting.projection import TOTALS
from marquee.frames import WEEK, as_records
from marquee.models.quantiles import RANGE
from marquee.models.trained import IF_WIDE
from marquee.report.charts.figure import Row
from marquee.report.rows import format_rows
from marquee.sources.titles import title_key

_EXPORTED = [
    *("title", "market", "release_date", "days_ahead", *RANGE, "unit", "last_week", "change", "theaters"),
    *("chance_wide", "as_of", "views_date", "charts_date", *IF_WIDE, *TOTALS),
]


@dataclass(frozen=True)
class MarketCalendar:
    films: list[Row]
    leaders: list[tuple[pd.Timestamp, Row | None]]
    """Each weekend with its largest new film."""


def calendar_rows(films: pd.DataFrame) -> pd.DataFrame:
    """In the page's order, each with its `row`. Where a market has wide releases, its others are `folded` away."""
    rows = films[films["on_calendar"]].sort_values(
        ["release_date", "wide", "forecast", "title"], ascending=[True, False, False, True]
    )
    names = (rows["title"] + " " + rows["distributor"].fillna("")).tolist()
    return rows.join(_bar_positions(rows)).assign(
        row=range(len(rows)),
        folded=~rows["wide"] & rows.groupby("market")["wide"].transform("any"),
        # The key has 4 for both Four and IV.
        searched=[f"{name} {title_key(title)}" for name, title in zip(names, rows["title"], strict=True)],
    )


def market_calendars(rows: pd.DataFrame, coming: pd.Series) -> dict[str, MarketCalendar]:
    found = {}
    for market, local in rows.groupby("market"):
        ranked = local.dropna(subset="forecast").sort_values(["wide", "forecast"], kind="stable")
        largest = {film["weekend"]: film for film in as_records(ranked)}
        weekends = [coming[str(market)] + week * WEEK for week in range(WEEKENDS)]
        found[str(market)] = MarketCalendar(as_records(local), [(day, largest.get(day)) for day in weekends])
    return found


def exported_cells(films: pd.DataFrame, generated: bool) -> list[list[str]]:
    """The header and a row a film, as commands write them. The browser only picks and joins them."""
    rows = films[_EXPORTED].assign(generated=True) if generated else films[_EXPORTED]
    return list(csv.reader(io.StringIO(format_rows(rows, "csv"), newline="")))


def _bar_positions(films: pd.DataFrame) -> pd.DataFrame:
    """Where the forecast and its ends lie, in per cent of a scale that each market's films share.

    The scale is of square roots, on which a small film's range can still be seen beside a blockbuster's.
    """
    widest = films.groupby("market")["high"].transform("max")
    return (100 * np.sqrt(films[RANGE].div(widest, axis=0))).round(1).add_suffix("_at")
