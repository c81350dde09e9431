"""One view a film: its run, its forecast's path, pageviews, comparables, drivers, signals and rivals."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from typing import Any

import pandas as pd

from marquee.amounts import say_amount, unit_symbol
from marquee.features.history import History
from marquee.features.known import Known
from marquee.forecasting.schedule import HORIZON_DAYS
from marquee.frames import as_records
from marquee.models.quantiles import RANGE
from marquee.models.trained import IF_WIDE
from marquee.report.charts import film as charts
from marquee.report.charts.figure import Figure, Row, json_rows
from marquee.report.sections import runs
from marquee.report.sections.outlook import Outlook
from marquee.sources.files.markets import with_language

_MOST_RIVALS = 4
_MOST_HOLDOVERS = 3


@dataclass(frozen=True)
class FilmPage:
    film: Row
    weekends: list[Row]
    run: Figure
    path: Figure
    pageviews: Figure
    openings: Figure
    drivers: list[Row]
    signals: list[Row]
    rivals: list[Row]
    """The largest new films of the weekend that is forecast, each with its forecast for that weekend."""
    holdovers: list[Row]
    """The same for those that are out by then."""


def film_pages(outlook: Outlook, history: History, day: date) -> list[FilmPage]:
    films, made = outlook.films, outlook.made
    compared = _with_comparables(films, made.comparables)
    compared["total"] = runs.totals_by(compared, history, day)
    weekends = runs.weekends_of(compared, made.weekends, history, day)
    came = weekends.loc[weekends["own"] & (weekends["week"] == 1), "gross"]
    compared["came"] = came.reindex(compared.index).where(compared["own"].to_numpy()).to_numpy()
    own, lines = _by_film(weekends[weekends["own"]], as_records), _by_film(runs.chart_rows(weekends))
    paths, openings = _by_film(_path_rows(outlook.paths)), _by_film(_opening_rows(compared))
    views = _by_film(_view_rows(compared[compared["on_calendar"]], history.as_of(day)))
    drivers, signals, playing = (
        _by_film(made.drivers),
        _by_film(made.signals),
        _by_weekend(films, made.weekends),
    )
    pages = []
    for at, film in zip(films.index, as_records(films), strict=True):
        others = [each for each in playing[film["market"], film["weekend"]] if each["id"] != film["id"]]
        pages.append(
            FilmPage(
                film,
                own[at],
                Figure(charts.run_by_weekend, lines[at]),
                Figure(charts.forecast_path, paths[at]),
                Figure(charts.pageviews_by_distance, views[at]),
                Figure(charts.comparable_openings, openings[at]),
                drivers[at],
                signals[at],
                [each for each in others if each["week"] == 1][:_MOST_RIVALS],
                [each for each in others if each["week"] != 1][:_MOST_HOLDOVERS],
            )
        )
    return pages


def _by_film(
    rows: pd.DataFrame, as_rows: Callable[[pd.DataFrame], list[Row]] = json_rows
) -> dict[int, list[Row]]:
    found = defaultdict(list)
    for film, row in zip(rows.index, as_rows(rows), strict=True):
        found[film].append(row)
    return found


def _by_weekend(films: pd.DataFrame, weekends: pd.DataFrame) -> dict[Any, list[Row]]:
    """The films of each market and weekend, the largest first."""
    rows = weekends[["weekend", "week", "forecast"]].dropna(subset="forecast")
    rows = rows.join(films[["id", "market", "title", "unit"]]).sort_values(
        "forecast", ascending=False, kind="stable"
    )
    found = defaultdict(list)
    for row in as_records(rows):
        found[row["market"], row["weekend"]].append(row)
    return found


def _with_comparables(films: pd.DataFrame, comparables: pd.DataFrame) -> pd.DataFrame:
    """Under each film's label: the film itself in place 0, then its comparables.

    `amount` is the opening: a comparable's own, or the forecast that they were chosen for.
    """
    is_opening, shared = films["week"] == 1, ["market", "on_calendar"]
    ends = (
        films[IF_WIDE]
        .set_axis(RANGE, axis=1)
        .where(films["wide"] & films["if_wide"].notna(), films[RANGE], axis=0)
    )
    own = films[[*shared, "release_id", "release_date", "unit", "article"]].assign(
        **ends.where(is_opening, axis=0).rename(columns={"forecast": "amount"}),
        own=True,
        film=films["title"],
        is_if_wide=films["wide"] & (films["chance_wide"] < 1),
    )
    years = comparables["release_date"].dt.year.astype("str")
    others = comparables.join(films[shared]).assign(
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
    rows = compared.assign(amount=compared["came"].fillna(compared["amount"])).dropna(subset="amount")

    def label(row: Any) -> str:
        if row.came > 0:
            return f"{say_amount(row.came, row.unit)} · This film"
        name = (
            ("This forecast, if it opens wide" if row.is_if_wide else "This forecast")
            if row.own
            else row.film
        )
        total = f", {say_amount(row.total, row.unit)} in all" if row.total > 0 and not row.own else ""
        return f"{say_amount(row.amount, row.unit)}{total} · {name}"

    labels = list(map(label, rows.itertuples()))
    return rows[["place", "own", "amount"]].assign(
        **{end: rows[end].fillna(rows["amount"]) for end in ("low", "high")},
        label=labels,
        symbol=rows["unit"].map(unit_symbol),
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
