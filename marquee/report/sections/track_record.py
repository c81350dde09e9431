"""The track record: every kind of forecast on past years, beside the baseline and the professionals."""

from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd

from marquee.amounts import say_amount, unit_symbol
from marquee.catalog.benchmarks import match_professionals
from marquee.evaluation.metrics import errors_by
from marquee.evaluation.run_backtest import TOTAL
from marquee.evaluation.run_summary import forecast_of, summarize_runs
from marquee.evaluation.summary import summarize
from marquee.features.history import History
from marquee.features.market_level import is_wide
from marquee.features.targets import final_totals, total_outcomes
from marquee.models.quantiles import RANGE
from marquee.models.trained import IF_WIDE
from marquee.report.charts import track_record as charts
from marquee.report.charts.figure import Figure, Row
from marquee.report.sections.known import opened_by
from marquee.storage.store import Store
from marquee.tables.forecasts import BACKTEST, BACKTEST_SUMMARY, RUN_BACKTEST, RUN_BACKTEST_SUMMARY
from marquee.tables.raw import PROFESSIONAL_FORECASTS

RECENT_YEARS = 3
CALENDARS_DAYS_AHEAD = 30
"""About the middle of the calendar, whose films have no theater count that early."""
_MOST_LISTED, _MOST_PERIODS, _FEWEST_COMPARED = 10, 4, 10
_SLICE = ["sample", "period", "size", "days_ahead", "theaters_known"]
_OWN_SAMPLES = ["all", "with daily views"]
_KINDS = {
    "month": ("An opening", "A month ahead, no theater count: as on the calendar"),
    "if wide": ("An opening", "The same, its “if wide” figure"),
    "eve": ("An opening", "The day before, no theater count"),
    "eve counted": ("An opening", "The day before, with the theater count"),
    "opening previews": ("An opening", "Its previews"),
    "opening friday": ("An opening", "Its Friday"),
    "opening saturday": ("An opening", "Its Saturday"),
    "holdover monday": ("A holdover", "Last weekend's chart"),
    "holdover thursday_no_counts": ("A holdover", "Thursday, no theater count"),
    "holdover thursday": ("A holdover", "Thursday, with the theater count"),
    "holdover friday": ("A holdover", "Its Friday"),
    "holdover saturday": ("A holdover", "Its Saturday"),
    "total before release thursday_no_counts": (
        "The final total",
        "The day before release, no theater count",
    ),
    "total before release thursday": ("The final total", "The day before release, with the theater count"),
    "total after the opening monday": ("The final total", "Its opening weekend"),
    "total after a later weekend monday": ("The final total", "A later weekend"),
}
"""In the page's order: what is forecast, and what was known."""


@dataclass(frozen=True)
class MarketTrackRecord:
    """Of the recent wide releases. Only the professionals and the periods go further back."""

    wide: bool
    """False in a market that has no wide release."""
    years: tuple[int, int]
    kinds: dict[str, Row]
    scatter: Figure
    errors: Figure
    coverage: Figure
    misses: list[Row]
    periods: list[Row]
    professionals: list[Row]
    """Marquee beside each, on the same films."""


def market_track_records(store: Store, history: History, day: date) -> dict[str, MarketTrackRecord]:
    stored, stored_runs = store.read(BACKTEST), store.read(RUN_BACKTEST, RUN_BACKTEST.names[:-1])
    backtest, runs = stored[opened_by(stored, day, history.markets)], _runs_by(stored_runs, history, day)
    if len(backtest) == len(stored) and len(runs) == len(stored_runs):
        summary, run_summary = store.read(BACKTEST_SUMMARY), store.read(RUN_BACKTEST_SUMMARY)
    else:
        professional = store.read(PROFESSIONAL_FORECASTS)
        summary = summarize(backtest, history.releases, professional)
        theirs = match_professionals(professional, history.releases)
        run_summary = summarize_runs(
            runs[runs["release_id"].isin(theirs["release_id"])], history.markets, theirs
        )
    runs = runs[is_wide(runs["theaters"], runs["market"], history.markets) == 1]
    return {
        str(market): _market_track_record(
            rows, *(each[each["market"] == market] for each in (runs, summary, run_summary))
        )
        for market, rows in recent(backtest).groupby("market")
    }


def recent(backtest: pd.DataFrame) -> pd.DataFrame:
    """Each market's last years of wide releases, or of limited ones where it has no others."""
    rows = backtest[backtest["wide"] == backtest.groupby("market")["wide"].transform("max")]
    years = rows["release_date"].dt.year
    return rows[years > years.groupby(rows["market"]).transform("max") - RECENT_YEARS]


def scatter(backtest: pd.DataFrame) -> Figure:
    films = _as_on_the_calendar(backtest)
    inside = films["actual"].between(films["low"], films["high"])
    rows = (
        films[["actual", "forecast"]]
        .clip(lower=1)
        .assign(
            film=films["title"] + " (" + films["release_date"].dt.year.astype("str") + ")",
            said=[
                f"{say_amount(film.actual, film.unit)}; forecast {say_amount(film.forecast, film.unit)}"
                for film in films.itertuples()
            ],
            symbol=films["unit"].map(unit_symbol),
            series=np.where(inside, charts.INSIDE, charts.OUTSIDE),
        )
    )
    return Figure.of(charts.forecast_against_actual, rows)


def by_horizon(backtest: pd.DataFrame) -> tuple[Figure, Figure]:
    """The median error, and the ranges' coverage."""
    ours = backtest.assign(series=np.where(backtest["theaters_known"], charts.KNOWN, charts.UNKNOWN))
    baseline = backtest.assign(series=charts.BASELINE, forecast=backtest["theaters_only"], low=np.nan)
    both = pd.concat([ours, baseline.dropna(subset="forecast")], ignore_index=True)
    rows = errors_by(both, ["series", "days_ahead"])
    return Figure.of(charts.error_by_horizon, rows), Figure.of(
        charts.coverage_by_horizon, rows.dropna(subset="coverage")
    )


def _runs_by(rows: pd.DataFrame, history: History, day: date) -> pd.DataFrame:
    """Those whose weekend, or whole run, was over by the day."""
    if not (history.charts.levels["known_on"] > pd.Timestamp(day)).any():
        return rows
    rows = rows[opened_by(rows, day, history.markets, "weekend")]
    totals = rows[rows["target"] == TOTAL]
    is_running = ~(total_outcomes(totals, final_totals(history))["total_known_on"] <= pd.Timestamp(day))
    return rows.drop(totals.index[is_running])


def _as_on_the_calendar(backtest: pd.DataFrame) -> pd.DataFrame:
    return backtest[(backtest["days_ahead"] == CALENDARS_DAYS_AHEAD) & ~backtest["theaters_known"]]


def _market_track_record(
    backtest: pd.DataFrame, runs: pd.DataFrame, summary: pd.DataFrame, run_summary: pd.DataFrame
) -> MarketTrackRecord:
    films, years = _as_on_the_calendar(backtest), backtest["release_date"].dt.year
    misses = films.assign(
        off=(films["forecast"] - films["actual"]).abs(), error=films["forecast"] / films["actual"] - 1
    )
    return MarketTrackRecord(
        bool(backtest["wide"].any()),
        (years.min(), years.max()),
        _kinds(backtest, runs[runs["weekend"].dt.year >= years.min()]),
        scatter(backtest),
        *by_horizon(backtest),
        misses.nlargest(_MOST_LISTED, "off").to_dict("records"),
        _periods(summary[summary["sample"] == "all"]),
        _professionals(summary, run_summary),
    )


def _kinds(backtest: pd.DataFrame, runs: pd.DataFrame) -> dict[str, Row]:
    month, eve = _as_on_the_calendar(backtest), backtest[backtest["days_ahead"] == 1]
    parts = [
        month.assign(kind="month"),
        month[month["wide"]].assign(**month[IF_WIDE].set_axis(RANGE, axis=1), kind="if wide"),
        eve.assign(kind=np.where(eve["theaters_known"], "eve counted", "eve")),
        runs.assign(kind=forecast_of(runs) + " " + runs["stage"]),
    ]
    rows = pd.concat(each[["kind", "actual", *RANGE]] for each in parts).dropna()
    errors = errors_by(rows, ["kind"]).set_index("kind").to_dict("index")
    return {
        kind: errors[kind] | {"of": of, "known": known}
        for kind, (of, known) in _KINDS.items()
        if kind in errors
    }


def _periods(summary: pd.DataFrame) -> list[Row]:
    ours, baseline = (summary[summary["model"] == name] for name in ("marquee", "theaters only"))

    def errors(rows: pd.DataFrame) -> pd.Series:
        return rows.set_index(["size", "period"])["median_error"]

    def on_the_eve(rows: pd.DataFrame) -> pd.Series:
        return errors(rows[(rows["days_ahead"] == 1) & rows["theaters_known"]])

    month = _as_on_the_calendar(ours).set_index(["size", "period"])[["films", "median_error"]]
    rows = month.assign(eve=on_the_eve(ours), baseline=on_the_eve(baseline)).sort_index(ascending=False)
    return rows.reset_index().groupby("size").head(_MOST_PERIODS).to_dict("records")


def _professionals(summary: pd.DataFrame, run_summary: pd.DataFrame) -> list[Row]:
    openings = _beside(summary[~summary["sample"].isin(_OWN_SAMPLES)], _SLICE)
    openings["what"] = np.where(
        openings["days_ahead"] == 1, "Openings, in release week", "Openings, a week or more ahead"
    )
    holdovers = run_summary.query("forecast_of == 'holdover' and sample != 'all'")
    holdovers = _beside(holdovers, ["sample", "period", "stage"]).assign(what="Holdovers, on Thursday")
    rows = pd.concat([openings, holdovers.assign(theaters_known=holdovers["stage"] == "thursday")])
    return rows[rows["films"] >= _FEWEST_COMPARED].to_dict("records")


def _beside(summary: pd.DataFrame, slices: list[str]) -> pd.DataFrame:
    """Marquee's rows, with the median error of the one whose films they are as `theirs`."""
    theirs = summary[summary["model"] == summary["sample"]].rename(columns={"median_error": "theirs"})
    return summary[summary["model"] == "marquee"].merge(theirs[[*slices, "theirs"]], validate="one_to_one")
