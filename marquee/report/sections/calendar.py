"""The next eight weekends: each film's forecast, and how it has moved."""

import csv
import io
from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd

from marquee.catalog.identity import same_releases
from marquee.catalog.run_segments import weekend_of
from marquee.forecasting.engine import Engine
from marquee.forecasting.films import forecast_films
from marquee.forecasting.schedule import HORIZON_DAYS
from marquee.frames import DAY
from marquee.report.rows import format_rows
from marquee.tables.forecasts import FORECASTS

WEEKENDS = 8
_WEEK = 7 * DAY
_RANGE = ["forecast", "low", "high"]
_EXPORTED = [
    "title",
    "market",
    "release_date",
    "days_ahead",
    *_RANGE,
    "unit",
    "last_week",
    "change",
    "theaters",
    "chance_wide",
    "as_of",
    "views_date",
    "charts_date",
]


@dataclass(frozen=True)
class Outlook:
    """All four frames are indexed by film."""

    films: pd.DataFrame
    """In the page's order: by weekend, and the largest first."""
    paths: pd.DataFrame
    """Earlier forecasts and today's; `recorded` marks today's, and those written on their day."""
    drivers: pd.DataFrame
    comparables: pd.DataFrame


def outlook(engine: Engine, day: date) -> Outlook | None:
    """None if no film is due."""
    today, announced = pd.Timestamp(day), engine.schedule.upcoming(day)
    weekends = weekend_of(announced["release_date"], announced["market"], engine.markets)
    due = announced.assign(weekend=weekends)[weekends <= today + WEEKENDS * _WEEK].reset_index(drop=True)
    if due.empty:
        return None
    made = forecast_films(engine, due, day, announced)
    paths = _paths(engine, due, made.rows, announced, today)
    last_week = paths.loc[paths["as_of"] == today - _WEEK, "forecast"]
    films = made.rows.join(due["distributor"]).assign(last_week=last_week)
    films = films.assign(
        change=(films["forecast"] / films["last_week"].where(films["last_week"] > 0) - 1).round(4),
        wide=films["chance_wide"] >= 0.5,
        views_age=(today - films["views_date"]) / DAY,
        charts_age=(today - films["charts_date"]) / DAY,
    ).join(_bar_positions(films))
    films = films.sort_values(["weekend", "forecast", "title"], ascending=[True, False, True])
    return Outlook(films, paths, made.drivers, made.comparables)


def exported_cells(films: pd.DataFrame, generated: bool) -> list[list[str]]:
    """The header and a row a film, as commands write them. The browser only picks and joins them."""
    rows = films[_EXPORTED].assign(generated=True) if generated else films[_EXPORTED]
    return list(csv.reader(io.StringIO(format_rows(rows, "csv"), newline="")))


def _paths(
    engine: Engine, due: pd.DataFrame, now: pd.DataFrame, rivals: pd.DataFrame, today: pd.Timestamp
) -> pd.DataFrame:
    """What the ledger says of each film, and a forecast for each earlier week that it lacks."""
    days = pd.date_range(end=today - DAY, periods=HORIZON_DAYS, unit="us")
    ledger = engine.store.read(FORECASTS, where={"as_of": list(days.date)})
    pairs = same_releases(ledger, due)
    recorded = ledger.loc[pairs.index, ["as_of", *_RANGE]].assign(film=pairs, recorded=~ledger["replay"])

    weeks = pd.DataFrame({"as_of": days[(today - days).days % 7 == 0]})
    asked = due.reset_index(names="film").merge(weeks, how="cross")
    in_ledger = pd.MultiIndex.from_frame(asked[["film", "as_of"]]).isin(
        pd.MultiIndex.from_frame(recorded[["film", "as_of"]])
    )
    in_reach = asked["release_date"] - asked["as_of"] <= HORIZON_DAYS * DAY
    asked = asked[in_reach & ~in_ledger].reset_index(drop=True)
    replayed = engine.openings(asked, asked["as_of"], rivals).rows.assign(recorded=False)

    paths = pd.concat(
        [recorded, replayed[recorded.columns], now.assign(film=now.index, recorded=True)], join="inner"
    )
    paths = (
        paths.dropna(subset="forecast")
        .drop_duplicates(["film", "as_of"])
        .sort_values("as_of")
        .set_index("film")
    )
    paths = paths.join(now[["release_date", "unit"]])
    return paths.assign(days_ahead=(paths["release_date"] - paths["as_of"]).dt.days)


def _bar_positions(films: pd.DataFrame) -> pd.DataFrame:
    """Where the forecast and its ends lie, in per cent of a scale that each market's films share.

    The scale is of square roots, on which a small film's range can still be seen beside a blockbuster's.
    """
    widest = films.groupby("market")["high"].transform("max")
    return (100 * np.sqrt(films[_RANGE].div(widest, axis=0))).round(1).add_suffix("_at")
