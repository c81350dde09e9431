"""One page a film: its forecast's path, pageviews, comparables, drivers and rivals."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date
from typing import Any

import pandas as pd

from marquee.amounts import say_amount, unit_symbol
from marquee.features.known import Known
from marquee.forecasting.schedule import HORIZON_DAYS
from marquee.frames import DAY
from marquee.report.charts import film as charts
from marquee.report.charts.figure import Figure, Row, json_rows
from marquee.report.sections.calendar import Outlook
from marquee.sources.files.markets import with_language

_MOST_RIVALS = 5
_MOST_HOLDOVERS = 2


@dataclass(frozen=True)
class FilmPage:
    film: Row
    path: Figure
    pageviews: Figure
    openings: Figure
    drivers: list[Row]
    rivals: list[Row]
    """The largest other films of its weekend."""
    holdovers: list[Row]
    """The largest of the weekend before. One that has opened has an `opening_gross` instead of a forecast."""


def film_pages(outlook: Outlook, known: Known, day: date) -> list[FilmPage]:
    films = outlook.films.assign(id=outlook.films.index, row=range(len(outlook.films)))
    compared = _with_comparables(films, outlook.comparables)
    paths, drivers = _by_film(_path_rows(outlook.paths)), _by_film(outlook.drivers)
    views, openings = _by_film(_view_rows(compared, known)), _by_film(_opening_rows(compared))
    weekends = _by_weekend(films, known.openings_as("openings_shown", lambda rows: rows), day)
    pages = []
    for film in films.to_dict("records"):
        at, market, weekend = film["id"], film["market"], film["weekend"]
        rivals = [each for each in weekends[market, weekend][: _MOST_RIVALS + 1] if each.get("id") != at]
        pages.append(
            FilmPage(
                film,
                Figure(charts.forecast_path, paths[at]),
                Figure(charts.pageviews_by_distance, views[at]),
                Figure(charts.comparable_openings, openings[at]),
                drivers[at],
                rivals[:_MOST_RIVALS],
                weekends[market, weekend - 7 * DAY][:_MOST_HOLDOVERS],
            )
        )
    return pages


def _by_film(rows: pd.DataFrame) -> dict[int, list[Row]]:
    found = defaultdict(list)
    for film, row in zip(rows.index, json_rows(rows), strict=True):
        found[film].append(row)
    return found


def _by_weekend(films: pd.DataFrame, openings: pd.DataFrame, day: date) -> dict[Any, list[Row]]:
    """The films of each market and weekend, the largest first."""
    opened = openings[openings["known_on"].between(pd.Timestamp(day) - 14 * DAY, pd.Timestamp(day))]
    found = defaultdict(list)
    for rows in (films, opened.sort_values("opening_gross", ascending=False)):
        for row in rows.to_dict("records"):
            found[row["market"], row["weekend"]].append(row)
    return found


def _with_comparables(films: pd.DataFrame, comparables: pd.DataFrame) -> pd.DataFrame:
    """Under each film's label: the film itself in place 0, then its comparables."""
    own = films.assign(own=True, amount=films["forecast"], film=films["title"])
    years = comparables["release_date"].dt.year.astype("str")
    others = comparables.join(films["market"]).assign(
        own=False, amount=comparables["opening_gross"], film=comparables["title"] + " (" + years + ")"
    )
    rows = pd.concat([own, others])
    return rows.assign(place=rows.groupby(level=0).cumcount())


def _path_rows(paths: pd.DataFrame) -> pd.DataFrame:
    said = [
        f"{row.as_of:%d %b}: {say_amount(row.forecast, row.unit)} "
        f"({say_amount(row.low, row.unit)} to {say_amount(row.high, row.unit)})"
        for row in paths.itertuples()
    ]
    rows = paths[["days_ahead", "forecast", "low", "high", "recorded"]].round()
    return rows.assign(said=said, symbol=paths["unit"].map(unit_symbol))


def _opening_rows(compared: pd.DataFrame) -> pd.DataFrame:
    rows = compared.dropna(subset="amount")
    labels = [
        f"{say_amount(row.amount, row.unit)} · {'This forecast, and its range' if row.own else row.film}"
        + (f" · {row.opening_theaters:,.0f} theaters" if row.opening_theaters > 1 else "")
        for row in rows.itertuples()
    ]
    return rows[["place", "own", "amount", "low", "high"]].assign(
        label=labels, symbol=rows["unit"].map(unit_symbol)
    )


def _view_rows(compared: pd.DataFrame, known: Known) -> pd.DataFrame:
    """Each film's views a day on the way to its release, by the method of counting with the most days."""
    key = ["language", "article", "release_date"]
    films = with_language(compared.assign(id=compared.index).reset_index(drop=True), known.markets).dropna(
        subset="article"
    )
    views = known.pageviews
    views = views[views["article"].isin(films["article"])]
    rows = films[key].drop_duplicates().merge(views, on=key[:2], validate="many_to_many")
    rows = rows.assign(
        ahead=(rows["release_date"] - rows["date"]).dt.days, daily=rows["views"] / rows["days"]
    )
    rows = rows[rows["ahead"].between(1, HORIZON_DAYS) & (rows["daily"] >= 1)].sort_values("date")
    series = (
        rows.assign(daily=rows["daily"].round().astype(int))
        .groupby([*key, "method", rows["days"].rename("window")])
        .agg(days=("ahead", list), views=("daily", list), counts=("ahead", "size"))
        .sort_values("counts", ascending=False, kind="stable")
        .reset_index()
        .drop_duplicates(key)
    )
    found = films[["id", "film", "place", "own", *key]].merge(series, on=key, validate="many_to_one")
    return found.set_index("id")[["film", "place", "own", "days", "views"]]
