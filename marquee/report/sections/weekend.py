"""This weekend's top ten, and last weekend's beside what was forecast."""

from dataclasses import dataclass
from datetime import date

import pandas as pd

from marquee.catalog.grosses import usually_known_on
from marquee.forecasting.chart import CHART, weekend_charts
from marquee.forecasting.engine import Engine
from marquee.forecasting.run_scores import runs_today
from marquee.frames import DAY, WEEK, as_records, has_rows, rule_of
from marquee.models.quantiles import RANGE
from marquee.report.charts.figure import Row
from marquee.report.sections.outlook import FILM, are_behind, coming_weekends
from marquee.tables.forecasts import WEEKEND_FORECASTS

TOP = 10
_MARKET = ["market_total", "market_low", "market_high"]


@dataclass(frozen=True)
class TopTens:
    coming: pd.DataFrame
    """Rows of `Marquee.weekend`."""
    last: pd.DataFrame
    """Each film's `gross`, and the forecast as of `said_on`, which was `recorded` on that day or is worked out now."""


@dataclass(frozen=True)
class MarketWeekend:
    coming: list[Row]
    last: list[Row]


def top_tens(engine: Engine, day: date) -> TopTens:
    chart = weekend_charts(engine, day, engine.history.market_units["market"]).rows
    top = chart[chart["rank"] <= TOP].drop(columns=["actual", "market_actual"])
    return TopTens(top.assign(is_behind=are_behind(top, engine, day)), _last_weekend(engine, day))


def market_weekends(tens: TopTens, films: pd.DataFrame | None) -> dict[str, MarketWeekend]:
    """A row has the `film` of the outlook that it is, if any."""

    def key(row: Row) -> tuple[str, ...]:
        return tuple(str(row[name]) for name in FILM)

    pages = {} if films is None else {key(film): film for film in as_records(films)}

    def linked(rows: pd.DataFrame, market: str) -> list[Row]:
        local = as_records(rows[rows["market"] == market])
        return [row | {"film": pages.get(key(row))} for row in local]

    markets = {*tens.coming["market"], *tens.last["market"]}
    return {
        market: MarketWeekend(linked(tens.coming, market), linked(tens.last, market)) for market in markets
    }


def _last_weekend(engine: Engine, day: date) -> pd.DataFrame:
    """Of the markets whose figures had come in by the day."""
    history, today = engine.history, pd.Timestamp(day)
    came = history.chart_as_of(
        (coming_weekends(engine, day) - WEEK).reset_index(name="weekend").assign(as_of=today)
    )
    whole = history.charts.levels.query("known_on <= @today")[["market", "weekend"]]
    came = came.sort_values(["gross", "title"], ascending=[False, True], ignore_index=True).assign(
        unit=lambda rows: rule_of(rows["market"], history.market_units, "unit"),
        week=lambda rows: (rows["weekend"] - rows["first_weekend"]) / WEEK + 1,
        is_estimate=lambda rows: (
            rows["known_on"] < usually_known_on(rows["weekend"], rows["market"], engine.markets)
        ),
        market_gross=lambda rows: (
            rows.groupby("market")["gross"]
            .transform("sum")
            .where(has_rows(rows[["market", "weekend"]], whole))
        ),
    )
    if came.empty:
        return came
    said = _said_before(engine, came[["market", "weekend"]].drop_duplicates(), day)
    said = said.assign(release_id=runs_today(said, history)["run"] if len(said) else said["release_id"])
    of_markets = said.groupby("market")[[*_MARKET, "said_on", "recorded"]].first()
    of_films = said.dropna(subset="release_id").drop_duplicates("release_id").set_index("release_id")[RANGE]
    rows = came.groupby("market").head(TOP).join(of_films, on="release_id").join(of_markets, on="market")
    return rows.assign(error=rows["forecast"] / rows["gross"] - 1)


def _said_before(engine: Engine, weekends: pd.DataFrame, day: date) -> pd.DataFrame:
    """The ledger's last live word before each weekend began, or else the forecast of its eve."""
    days = pd.date_range(end=day, periods=3 * 7).date
    said = engine.store.read(WEEKEND_FORECASTS, where={"as_of": list(days)}).merge(weekends)
    said = said[~said["replay"] & (said["weekend"] - said["as_of"]).between(DAY, WEEK)]
    parts = [
        CHART.empty(),
        said[said["as_of"] == said.groupby("market")["as_of"].transform("max")].assign(recorded=True),
    ]
    for weekend, lacking in weekends[~weekends["market"].isin(said["market"])].groupby("weekend")["market"]:
        parts.append(
            weekend_charts(engine, day, lacking, day=pd.Timestamp(str(weekend)).date()).rows.assign(
                recorded=False
            )
        )
    return pd.concat(parts, ignore_index=True).rename(columns={"as_of": "said_on"})
