"""A weekend's chart: its new films and its holdovers together, and the market's total."""

from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd

from marquee.amounts import say_amount
from marquee.catalog.grosses import latest_revisions, usually_known_on
from marquee.catalog.identity import as_opened
from marquee.catalog.run_segments import weekend_of
from marquee.features.known_runs import MOST_WEEKS_AHEAD
from marquee.features.targets import weekend_outcomes
from marquee.forecasting.engine import Engine
from marquee.forecasting.projection import project
from marquee.frames import DAY, WEEK, has_rows, latest_by, look_up
from marquee.models.quantiles import Question
from marquee.tables import catalog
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
class Charts:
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
) -> Charts:
    """For `count` weekends from that of the `day`, by default the current or coming one.

    A weekend that was over by `as_of` is forecast from its eve. `announced` are a user's identified rows.
    """
    asked = pd.DataFrame({"market": markets, "as_of": pd.Timestamp(as_of), "day": pd.Timestamp(day or as_of)})
    asked = asked.astype(dict.fromkeys(["as_of", "day"], "datetime64[us]"))
    first = weekend_of(asked.pop("day"), asked["market"], engine.markets)
    is_over = usually_known_on(first, asked["market"], engine.markets) <= asked["as_of"]
    asked = asked.assign(
        as_of=asked["as_of"].mask(is_over, first - DAY), first=first, through=first + (count - 1) * WEEK
    )
    asked["last_chart"] = latest_by(
        asked["market"], asked["as_of"], engine.history.charts.levels, "known_on"
    )["weekend"]
    announced = engine.schedule.films.iloc[:0] if announced is None else announced
    new = engine.schedule.with_own(announced).merge(asked)
    films = _films(engine, asked, new)
    if films.empty:
        return Charts(CHART.empty(), [])

    made = project(engine, films, announced, question or Question())
    rows = made.weekends.dropna(subset="forecast").join(
        films[["market", "title", "release_date", "release_id", "film_id", "as_of", "first"]]
    )
    opening, coming = made.openings.rows, made.coming
    is_unopened = coming["step"].isna()
    rows = rows.join(coming[["unit", "stage", "used"]]).join(
        opening[["chance_wide"]]
        .where(is_unopened, axis=0)
        .assign(
            model_version=opening["model_version"].where(is_unopened, coming["run_version"].astype("str"))
        )
    )
    rows = rows[rows["weekend"] >= rows["first"]].reset_index(drop=True)
    is_small = rows["forecast"] < _LEAST_SHARE * rows.groupby(_CHART)["forecast"].transform("sum")
    rows = rows[~is_small | (rows["week"] == 1)]
    rows = rows.sort_values(
        [*_CHART, "forecast", "title"], ascending=[True, True, False, True], ignore_index=True
    )
    rows["rank"] = rows.groupby(_CHART).cumcount() + 1
    rows["actual"] = weekend_outcomes(rows, engine.history)["actual"]

    has_holdovers = has_rows(
        rows[_CHART], rows.loc[~(rows["week"] == 1) & rows["release_id"].notna(), _CHART]
    )
    has_holdovers &= rows["weekend"] - look_up(rows["market"], asked.set_index("market")["last_chart"]) <= (
        (MOST_WEEKS_AHEAD + 1) * WEEK
    )
    has_new = _are_listed(rows, new[new["release_date"] >= new["as_of"] - WEEK])
    came = _actual_charts(engine, rows)
    rows = rows.join(_market_totals(rows[has_holdovers & has_new]), on=_CHART)
    rows = rows.join(came[~came["partial"]].groupby(_CHART)["gross"].sum().rename("market_actual"), on=_CHART)
    notes = [
        f"The chart of {market} lacks {lack}, so it has no market total."
        for lacking, lack in [
            (~has_holdovers, "holdovers, as no whole chart of the last weeks teaches or shows them"),
            (has_holdovers & ~has_new, "new films, as no calendar lists any near that weekend"),
        ]
        for market in rows.loc[lacking, "market"].unique()
    ]
    return Charts(CHART.conform(rows), made.unused + notes + _not_forecast(engine, came, rows))


def _films(engine: Engine, asked: pd.DataFrame, new: pd.DataFrame) -> pd.DataFrame:
    """The runs in play, and the films that open between the last chart and the last weekend asked for."""
    playing = engine.history.in_play(asked)[["release_id", "market"]].merge(asked)
    revived = engine.history.other_runs.query("rerelease and release_id in @playing.release_id")
    revived = catalog.CALENDAR.pad(revived.filter(catalog.CALENDAR.names).assign(source="other_runs")).assign(
        release_id=revived["release_id"].array
    )
    # The user's rows come first, for what they say of a film's opening.
    known = pd.concat(
        [new.drop(columns=["weekend", *asked.columns[1:]]), engine.schedule.films, as_opened(revived)]
    )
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


def _actual_charts(engine: Engine, rows: pd.DataFrame) -> pd.DataFrame:
    came = engine.history.charts.weekend_rows
    came = latest_revisions(came[came["date"].isin(rows["weekend"].unique())]).rename(
        columns={"date": "weekend"}
    )
    came = came[has_rows(came[_CHART], engine.history.charts.levels[_CHART])]
    return came[has_rows(came[[*_CHART, "unit"]], rows[[*_CHART, "unit"]])]


def _not_forecast(engine: Engine, came: pd.DataFrame, rows: pd.DataFrame) -> list[str]:
    is_large = came["gross"] >= _WORTH_NAMING * came.groupby(_CHART)["gross"].transform("sum")
    missed = came[is_large & ~has_rows(came[["release_id", "weekend"]], rows[["release_id", "weekend"]])]
    titles = look_up(missed["release_id"], engine.history.charts.runs["title"])
    return [
        f"{title} took {say_amount(gross, unit)}, and has no row: it was on no earlier chart or calendar."
        for title, gross, unit in zip(titles, missed["gross"], missed["unit"], strict=True)
    ]
