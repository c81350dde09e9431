"""A weekend's chart: its new films and its holdovers together, and the market's total."""

from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd

from marquee.amounts import say_amount
from marquee.catalog.grosses import usually_known_on
from marquee.catalog.run_segments import weekend_of
from marquee.errors import MarqueeError
from marquee.features.known_runs import MOST_WEEKS_AHEAD
from marquee.features.targets import weekend_outcomes
from marquee.forecasting.engine import Engine
from marquee.forecasting.projection import Projection, project
from marquee.forecasting.schedule import as_listed
from marquee.frames import DAY, WEEK, has_rows, latest_by, look_up, places_in, rule_of
from marquee.models.quantiles import Question
from marquee.tables.forecasts import CHART_COLUMNS
from marquee.tables.schema import Table

WEEKENDS = 8
CHART = Table("weekend", "One film on one weekend's chart.", CHART_COLUMNS)
_SHARED_ERROR = 0.2
"""How far two films' errors on one weekend go together."""
_LISTED_WITHIN = 2 * WEEK
"""A market's new films count as listed if any is, this near the weekend."""
_LEAST_SHARE = 1e-5
"""A holdover that is forecast to take less of its weekend's chart is taken to have left it."""
_WORTH_NAMING = 0.01
_CHART = ["market", "weekend"]


@dataclass(frozen=True)
class ChartForecasts:
    rows: pd.DataFrame
    notes: list[str]


def weekend_charts(
    engine: Engine,
    as_of: date,
    markets: pd.Series,
    *,
    day: date | None = None,
    count: int = 1,
    announced: pd.DataFrame | None = None,
    question: Question | None = None,
) -> ChartForecasts:
    """For `count` weekends from that of the `day`, by default the current or coming one.

    A weekend that was over by `as_of` is forecast from its eve. `announced` are a user's identified rows.
    """
    asked = _asked(engine, as_of, markets, day or as_of, count)
    announced = engine.schedule.films.iloc[:0] if announced is None else announced
    span = pd.concat([asked["first"] - (MOST_WEEKS_AHEAD + 1) * WEEK, asked["through"]])
    new = engine.schedule.with_own(announced, span).merge(asked)
    films = _films(engine, asked, new)
    if films.empty:
        return ChartForecasts(CHART.empty(), [])
    made = project(engine, films, announced, question or Question())
    rows = _ranked(films, made)
    rows["actual"] = weekend_outcomes(rows, engine.history)["actual"]
    rows, lacks = _with_market_totals(engine, rows, asked, new)
    return ChartForecasts(CHART.conform(rows), made.unused + lacks + _not_forecast(engine, rows))


def _asked(engine: Engine, as_of: date, markets: pd.Series, day: date, count: int) -> pd.DataFrame:
    """For each market: `as_of`, the `first` weekend, the one to go `through`, and that of its `last_chart`."""
    today, chosen = (pd.Series(pd.Timestamp(each), markets.index, "datetime64[us]") for each in (as_of, day))
    coming, first = (weekend_of(each, markets, engine.markets) for each in (today, chosen))
    if (first > coming + WEEKENDS * WEEK).any():
        raise MarqueeError(
            f"Charts reach {WEEKENDS} weekends past the coming one, to {coming.min() + WEEKENDS * WEEK:%F}. "
            "For a later opening, use forecast."
        )
    today = today.mask(usually_known_on(first, markets, engine.markets) <= today, first - DAY)
    return pd.DataFrame({"market": markets, "as_of": today, "first": first}).assign(
        through=first + (count - 1) * WEEK,
        last_chart=latest_by(markets, today, engine.history.charts.levels, "known_on")["weekend"],
    )


def _ranked(films: pd.DataFrame, made: Projection) -> pd.DataFrame:
    rows = made.weekends.dropna(subset="forecast").join(
        films[["market", "title", "release_date", "release_id", "film_id", "as_of", "first"]]
    )
    chances = made.openings.rows["chance_wide"].where(made.coming["step"].isna())
    rows = rows.join(made.coming[["unit", "stage", "used", "model_version"]]).join(chances)
    rows = rows[rows["weekend"] >= rows["first"]].reset_index(drop=True)
    is_small = rows["forecast"] < _LEAST_SHARE * rows.groupby(_CHART)["forecast"].transform("sum")
    rows = rows[~is_small | (rows["week"] == 1)].sort_values(
        [*_CHART, "forecast", "title"], ascending=[True, True, False, True], ignore_index=True
    )
    return rows.assign(rank=rows.groupby(_CHART).cumcount() + 1)


def _with_market_totals(
    engine: Engine, rows: pd.DataFrame, asked: pd.DataFrame, new: pd.DataFrame
) -> tuple[pd.DataFrame, list[str]]:
    """And a note for each market whose chart is not whole."""
    has_holdovers = has_rows(
        rows[_CHART], rows.loc[~(rows["week"] == 1) & rows["release_id"].notna(), _CHART]
    )
    has_holdovers &= (
        rows["weekend"] - rule_of(rows["market"], asked, "last_chart") <= (MOST_WEEKS_AHEAD + 1) * WEEK
    )
    has_new = _are_listed(rows, new[new["release_date"] >= new["as_of"] - WEEK])
    notes = [
        f"The chart of {market} lacks {lack}, so it has no market total."
        for lacking, lack in [
            (~has_holdovers, "holdovers, as no whole chart of the last weeks teaches or shows them"),
            (has_holdovers & ~has_new, "new films, as no calendar lists any near that weekend"),
        ]
        for market in rows.loc[lacking, "market"].unique()
    ]
    came = engine.history.charts.market_totals(rows["weekend"])["actual"].rename("market_actual")
    totals = _market_totals(rows[has_holdovers & has_new])
    return rows.join(totals, on=_CHART).join(came, on=[*_CHART, "unit"]), notes


def _films(engine: Engine, asked: pd.DataFrame, new: pd.DataFrame) -> pd.DataFrame:
    """The runs in play, and the films that open between the last chart and the last weekend asked for."""
    playing = engine.history.in_play(asked)[["release_id", "market"]].merge(asked)
    revived = engine.history.other_runs.query("rerelease and release_id in @playing.release_id")
    # The user's rows come first, for what they say of a film's opening.
    listed = engine.schedule.films
    listed = listed[places_in(listed["release_id"], playing["release_id"]) >= 0]
    known = pd.concat([new.drop(columns=["weekend", *asked.columns[1:]]), listed, as_listed(revived)])
    playing = playing.merge(known.dropna(subset="release_id").drop_duplicates("release_id"))
    playing["release_date"] = playing["opened_on"]

    is_recent = new["first"] - new["last_chart"] <= (MOST_WEEKS_AHEAD + 1) * WEEK
    is_due = (new["weekend"] >= new["first"]) | is_recent & (new["weekend"] > new["last_chart"])
    due = new[is_due & (new["weekend"] <= new["through"]) & ~new["release_id"].isin(playing["release_id"])]
    return pd.concat([playing, due.drop(columns="weekend")], ignore_index=True)


def _are_listed(rows: pd.DataFrame, new: pd.DataFrame) -> pd.Series:
    pairs = (
        rows[_CHART]
        .drop_duplicates()
        .merge(new[_CHART].drop_duplicates(), on="market", suffixes=("", "_new"))
    )
    return has_rows(
        rows[_CHART], pairs.loc[(pairs["weekend"] - pairs["weekend_new"]).abs() <= _LISTED_WITHIN, _CHART]
    )


def _market_totals(rows: pd.DataFrame) -> pd.DataFrame:
    charts = [rows[name] for name in _CHART]
    total = rows["forecast"].groupby(charts).sum()

    def reach(end: str) -> pd.Series:
        own = (rows[end] - rows["forecast"]).abs()
        return np.sqrt(
            (1 - _SHARED_ERROR) * (own**2).groupby(charts).sum()
            + _SHARED_ERROR * own.groupby(charts).sum() ** 2
        )

    return pd.DataFrame(
        {"market_total": total, "market_low": total - reach("low"), "market_high": total + reach("high")}
    ).round()


def _not_forecast(engine: Engine, rows: pd.DataFrame) -> list[str]:
    came = engine.history.charts.whole_charts(rows["weekend"])
    came = came[has_rows(came[[*_CHART, "unit"]], rows[[*_CHART, "unit"]])]
    is_large = came["gross"] >= _WORTH_NAMING * came.groupby(_CHART)["gross"].transform("sum")
    missed = came[is_large & ~has_rows(came[["release_id", "weekend"]], rows[["release_id", "weekend"]])]
    titles = look_up(missed["release_id"], engine.history.charts.runs["title"])
    return [
        f"{title} took {say_amount(gross, unit)}, and has no row: it was on no earlier chart or calendar."
        for title, gross, unit in zip(titles, missed["gross"], missed["unit"], strict=True)
    ]
