"""From rows of a calendar to forecasts with their reasons: of the opening, or of a later weekend once it is out."""

from dataclasses import dataclass
from datetime import date

import pandas as pd

from marquee.amounts import say_amount
from marquee.catalog.grosses import usually_known_on
from marquee.forecasting.comparables import COLUMNS, comparable_films
from marquee.forecasting.engine import Engine
from marquee.forecasting.projection import Projection, project
from marquee.forecasting.reasons import OF_OPENINGS, OF_RUNS, main_drivers
from marquee.forecasting.understanding import unused_lineage
from marquee.frames import DAY, WEEK, has_rows, look_up
from marquee.models.quantiles import RANGE, Question
from marquee.models.run_forecaster import ESTIMATE
from marquee.models.trained import IF_WIDE, WIDE_FROM
from marquee.tables.forecasts import FORECAST_COLUMNS
from marquee.tables.schema import Column, Table

_CHANCE_ABOVE = Column("chance_above", "number", "The chance of passing the amount that was asked about")


@dataclass(frozen=True)
class Forecasts:
    """The other frames are indexed by the labels of `rows`."""

    rows: pd.DataFrame
    drivers: pd.DataFrame
    comparables: pd.DataFrame
    weekends: pd.DataFrame
    """Each film's, from its next one on."""
    signals: pd.DataFrame
    """Those that moved its opening's forecast: each `driver` and `effect`, and it `before` and `after` them."""
    notes: list[str]
    has_model: bool = True
    """Whether any film's market had a forecaster by its day."""


def forecast_films(
    engine: Engine,
    films: pd.DataFrame,
    as_of: pd.Series | date,
    rivals: pd.DataFrame | None = None,
    question: Question | None = None,
    weeks_beyond: int = 0,
) -> Forecasts:
    """One row for each identified film. `rivals` are announced films beyond the catalog's; by default, the films.

    A film whose market had no forecaster by its as-of date gets nulls, and so does one that has left the charts.
    `weekends` go so many `weeks_beyond` the row's own.
    """
    question = question or Question()
    columns = (*FORECAST_COLUMNS, *[_CHANCE_ABOVE] * (question.above is not None))
    table = Table("forecast", "One forecast.", columns)
    films = films.assign(as_of=pd.Timestamp(as_of) if isinstance(as_of, date) else as_of).reset_index(
        drop=True
    )
    if films.empty:
        none = pd.DataFrame(columns=["driver", "effect"])
        return Forecasts(table.empty(), none, pd.DataFrame(columns=COLUMNS), pd.DataFrame(), none, [])
    placed = _placed(engine, films.astype({"as_of": films["release_date"].dtype}))
    followed = placed.assign(counted_for=placed["through"], through=placed["through"] + weeks_beyond * WEEK)
    made = project(engine, followed, films.drop(columns="as_of") if rivals is None else rivals, question)
    rows = _asked_weekends(films, placed, made)
    opening, has_forecast = made.openings.rows, rows["forecast"].notna()

    drivers = _drivers(engine, made, has_forecast)
    counts = opening["theaters"].fillna(
        made.coming["theaters"].where(rows["weekend"] == made.coming["first_weekend"])
    )
    # New films would say nothing of a re-release.
    is_compared = has_forecast & opening["forecast"].notna() & opening["as_rerelease"].isna()
    comparables = comparable_films(opening.assign(theaters=counts)[is_compared], engine.history)
    notes = made.unused + _notes(placed, rows) + unused_lineage(opening, engine.history)
    rows = table.conform(_with_reasons(rows, drivers, comparables))
    signals = made.openings.signals[["driver", "effect"]].join(
        pd.DataFrame({"before": made.openings.before_signals["forecast"], "after": opening["forecast"]})
    )
    has_model = made.coming["model_version"].notna().any()
    return Forecasts(rows, drivers, comparables, made.weekends, signals, notes, bool(has_model))


def _asked_weekends(films: pd.DataFrame, placed: pd.DataFrame, made: Projection) -> pd.DataFrame:
    """Of each film's projection, the weekend that its row is for."""
    opening, coming, through = made.openings.rows, made.coming, placed["through"]
    weekends = made.weekends[made.weekends["weekend"].to_numpy() == through.loc[made.weekends.index]]
    weekends = weekends.reindex(films.index).drop(columns=["weekend", "theaters"])
    has_left = (through > coming["first_weekend"]) & (coming["weekend"] == coming["first_weekend"])
    has_left &= coming["step"].isna() & (placed["opened_on"] < placed["as_of"] - WEEK)
    weekends = weekends[~has_left].reindex(films.index)
    is_later = ~(through == coming["first_weekend"])
    is_first = ~is_later & coming["step"].isna()
    is_wide = (coming["theaters"] >= coming["wide_theaters"]).astype(float)
    by_others = opening["as_rerelease"].where(is_first).dropna().map("The last {:.0f} re-releases".format)
    rows = pd.DataFrame(
        {
            **opening[["title", "market", "unit", "article", "film_id", "views_date"]],
            **weekends,
            "release_date": films["release_date"],
            "weekend": through,
            "as_of": placed["as_of"],
            "days_ahead": (through.where(is_later, films["release_date"]) - placed["as_of"]).dt.days,
            "theaters": coming["theaters"].where(weekends["theaters_known"].eq(True)),
            "chance_wide": opening["chance_wide"].where(is_first, is_wide.mask(is_later)),
            "charts_date": opening["charts_date"].where(is_first, coming["charts_date"]),
            "model_version": coming["model_version"],
            "stage": coming["stage"].mask(has_left),
            "used": coming["used"].mask(has_left).fillna(by_others.astype("str")),
        }
    )
    under_way = rows[RANGE].set_axis(IF_WIDE, axis=1).where(rows["chance_wide"] == 1, axis=0)
    return rows.join(opening[IF_WIDE].where(is_first, under_way, axis=0))


def _with_reasons(rows: pd.DataFrame, drivers: pd.DataFrame, comparables: pd.DataFrame) -> pd.DataFrame:
    def joined(words: list[str], labels: pd.Index) -> pd.Series:
        return pd.Series(words, labels).groupby(level=0).agg("; ".join)

    alike = [
        f"{film.title} ({film.release_date.year}, {say_amount(film.opening_gross, film.unit)})"
        for film in comparables.itertuples()
    ]
    explained = rows["if_wide"].where(rows["chance_wide"] >= WIDE_FROM, rows["forecast"])
    effects = (1 + drivers["effect"]).groupby(level=0).prod().reindex(rows.index, fill_value=1)
    return rows.assign(
        drivers=joined([f"{driver} ({effect:+.0%})" for driver, effect in drivers.to_numpy()], drivers.index),
        comparables=joined(alike, comparables.index),
        base=(explained / effects).round(),
    )


def _placed(engine: Engine, films: pd.DataFrame) -> pd.DataFrame:
    """As `project` needs them. The weekend is the row's own; for a film that is out, its own or else the next.

    A weekend that is over is forecast from its eve.
    """
    schedule, markets, as_of = engine.schedule, engine.markets, films["as_of"]
    is_out, asked = films["opened_on"] <= as_of, schedule.weekends(films)
    is_later = is_out & schedule.is_after_opening(films)
    first = schedule.weekends(films, "opened_on").where(is_out, asked)
    has_opened = is_out & (usually_known_on(first, films["market"], markets) <= as_of)
    runs = films.loc[has_opened & ~is_later, ["market", "release_id", "as_of"]]
    is_running = has_rows(runs, engine.history.in_play(runs)[runs.columns]).reindex(
        films.index, fill_value=False
    )
    through = asked.where(is_later, schedule.weekends(films, "as_of").where(is_running, first))

    release = films["opened_on"].where(is_out, films["release_date"])
    eve = (through.where(through > first, films[["release_date", "opened_on"]].min(axis=1))) - DAY
    is_over = usually_known_on(through, films["market"], markets) <= as_of
    releases = engine.history.releases
    counts = look_up(films["release_id"], releases["opening_theaters"].set_axis(releases["release_id"]))
    return films.assign(
        release_date=release,
        through=through,
        as_of=eve.where(is_over, as_of),
        theaters=films["theaters"].where(through == first, counts.where(has_opened)),
        later_theaters=films["theaters"].where(is_later),
    )


def _drivers(engine: Engine, made: Projection, has_forecast: pd.Series) -> pd.DataFrame:
    """A film's signals come first."""
    coming, found = made.coming[has_forecast], []
    opening = made.openings.rows.loc[coming.index[coming["step"].isna()]]
    signals = made.openings.signals
    found.append(signals.loc[signals.index.isin(opening.index), ["driver", "effect"]])
    opening = opening.assign(on_wide_scale=made.openings.before_signals["chance_wide"] >= WIDE_FROM)
    for version, rows in opening[opening["as_rerelease"].isna()].groupby("model_version"):
        found.append(main_drivers(rows, engine.model(str(version)).contributions(rows), OF_OPENINGS))
    for version, rows in coming[coming["step"].notna() & (coming["step"] != ESTIMATE)].groupby("run_version"):
        found.append(main_drivers(rows, engine.run_model(str(version)).contributions(rows), OF_RUNS))
    return pd.concat(found).astype({"driver": "str", "effect": float}).sort_index(kind="stable")


def _notes(placed: pd.DataFrame, rows: pd.DataFrame) -> list[str]:
    gone = placed[rows["forecast"].isna() & (placed["through"] > placed["opened_on"] + WEEK)]
    return [
        f"{film.title} opened in {film.market} on {film.opened_on:%F}, and no chart of the last weeks shows it, or "
        "none teaches how its market's films hold. It has no forecast."
        for film in gone.itertuples()
    ]
