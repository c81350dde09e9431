"""The track record: the backtest beside its baselines and the professionals, and the ledger's scorecard."""

from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd

from marquee.amounts import say_amount, unit_symbol
from marquee.evaluation.metrics import errors_by
from marquee.evaluation.summary import summarize
from marquee.report.charts import track_record as charts
from marquee.report.charts.figure import Figure, Row
from marquee.report.sections.known import opened_by
from marquee.storage.store import Store
from marquee.tables.forecasts import BACKTEST, BACKTEST_SUMMARY, SCORECARD
from marquee.tables.raw import PROFESSIONAL_FORECASTS

RECENT_YEARS = 5
_MOST_LISTED = 10
_MOST_PERIODS = 4
_LEADS = {"Once it is out": 0, "1 to 7 days": 7, "8 to 30 days": 30, "Over 30 days": np.inf}
_SLICE = ["sample", "period", "size", "days_ahead", "theaters_known"]


@dataclass(frozen=True)
class MarketTrackRecord:
    """The headline, figures and misses are of the recent wide releases; the two tables go further back."""

    headline: Row
    scatter: Figure
    errors: Figure
    coverage: Figure
    misses: list[Row]
    periods: list[Row]
    others: list[Row]
    """Marquee beside another forecaster, on the same films."""


@dataclass(frozen=True)
class Scorecard:
    forecasts: int
    """Those written on their day."""
    replays: int
    by_lead: list[Row]
    latest: list[Row]


def market_track_records(
    store: Store, releases: pd.DataFrame, markets: pd.DataFrame, day: date
) -> dict[str, MarketTrackRecord]:
    stored = store.read(BACKTEST)
    backtest = stored[opened_by(stored, day, markets)]
    if len(backtest) == len(stored):
        summary = store.read(BACKTEST_SUMMARY)
    else:
        summary = summarize(backtest, releases, store.read(PROFESSIONAL_FORECASTS))
    return {
        str(market): _market_track_record(rows, summary[summary["market"] == market])
        for market, rows in recent(backtest).groupby("market")
    }


def recent(backtest: pd.DataFrame) -> pd.DataFrame:
    """Each market's last years of wide releases, or of limited ones where it has no others."""
    rows = backtest[backtest["wide"] == backtest.groupby("market")["wide"].transform("max")]
    years = rows["release_date"].dt.year
    return rows[years > years.groupby(rows["market"]).transform("max") - RECENT_YEARS]


def scatter(backtest: pd.DataFrame) -> Figure:
    films = _last_forecasts(backtest)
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


def scorecard(store: Store, markets: pd.DataFrame, day: date) -> Scorecard:
    made = store.read(SCORECARD)
    made = made[made["as_of"] <= pd.Timestamp(day)]
    replays, made = made[made["replay"]], made[~made["replay"]]
    scored = made[(made["status"] == "scored") & opened_by(made, day, markets)]
    leads = pd.cut(scored["days_ahead"], [-np.inf, *_LEADS.values()], labels=list(_LEADS))
    last = scored.sort_values("as_of").drop_duplicates(["market", "title", "release_date"], keep="last")
    last = last.sort_values(["release_date", "market", "actual"], ascending=[False, True, False])
    return Scorecard(
        len(made),
        len(replays),
        errors_by(scored.assign(lead=leads), ["lead"]).to_dict("records"),
        last.head(2 * _MOST_LISTED).to_dict("records"),
    )


def _last_forecasts(backtest: pd.DataFrame) -> pd.DataFrame:
    """Each film's best-informed forecast: the nearest, with the theater count if there is one."""
    ordered = backtest.sort_values(["days_ahead", "theaters_known"], ascending=[True, False], kind="stable")
    return ordered.drop_duplicates("release_id")


def _market_track_record(backtest: pd.DataFrame, summary: pd.DataFrame) -> MarketTrackRecord:
    films = _last_forecasts(backtest)
    years = films["release_date"].dt.year
    headline = errors_by(films, ["wide"]).iloc[0].to_dict() | {
        "first_year": years.min(),
        "last_year": years.max(),
        "baseline": (films["theaters_only"] / films["actual"] - 1).abs().median(),
    }
    misses = films.assign(
        off=(films["forecast"] - films["actual"]).abs(), error=films["forecast"] / films["actual"] - 1
    )
    compared = _compared(summary)
    own = compared["sample"] == "all"
    return MarketTrackRecord(
        headline,
        scatter(backtest),
        *by_horizon(backtest),
        misses.nlargest(_MOST_LISTED, "off").to_dict("records"),
        compared[own & compared["theaters_known"] & (compared["days_ahead"] == 1)]
        .groupby("size")
        .head(_MOST_PERIODS)
        .to_dict("records"),
        compared[~own].to_dict("records"),
    )


def _compared(summary: pd.DataFrame) -> pd.DataFrame:
    """Marquee's rows of the summary, with the median errors of the `baseline` and the `other` forecaster."""
    rows = summary[summary["model"] == "marquee"]
    baseline = summary[summary["model"] == "theaters only"].rename(columns={"median_error": "baseline"})
    other = summary[~summary["model"].isin(["marquee", "theaters only"])]
    other = other.rename(columns={"median_error": "other", "model": "forecaster"})
    for beside in (baseline[[*_SLICE, "baseline"]], other[[*_SLICE, "other", "forecaster"]]):
        rows = rows.merge(beside, how="left", on=_SLICE, validate="one_to_one")
    shown = (rows["size"] != "limited") | (rows["sample"] == "all")
    return rows[shown].sort_values(
        ["sample", "size", "period"], ascending=[True, False, False], kind="stable"
    )
