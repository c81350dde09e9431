"""The backtest's errors, beside baselines and professionals."""

import numpy as np
import pandas as pd

from marquee.catalog.benchmarks import match_professionals
from marquee.evaluation.metrics import errors_by
from marquee.forecasting.vintages import nearest_horizon
from marquee.models.quantiles import RANGE
from marquee.models.trained import IF_WIDE, WIDE_FROM
from marquee.tables.forecasts import BACKTEST_SUMMARY

# Features and settings were chosen on 2012-2016 and 2022-2023.
PERIODS = ((2012, 2016), (2017, 2019), (2020, 2021), (2022, 2024))
_SLICE = ["market", "period", "size", "days_ahead", "theaters_known", "sample", "model"]


def summarize(backtest: pd.DataFrame, releases: pd.DataFrame, professional: pd.DataFrame) -> pd.DataFrame:
    """Errors by market, period, size and horizon. Within a `sample`, every model is scored on the same films."""
    if backtest.empty:
        return BACKTEST_SUMMARY.empty()
    years = backtest["release_date"].dt.year
    rows = backtest.assign(
        period=years.map({year: period_of(year) for year in years.unique()}),
        size=np.where(backtest["wide"], "wide", "limited"),
        marquee=backtest["forecast"],
    )
    known = releases.set_index("release_id")["expert_forecast"]
    rows = rows.join(known, on="release_id")
    experts = rows[rows["expert_forecast"].notna() & (rows["days_ahead"] == 1) & rows["theaters_known"]]
    # The first year has too little history behind it to be a fair test.
    experts = experts[
        experts["release_date"].dt.year > experts.groupby("market")["release_date"].transform("min").dt.year
    ]
    samples = [
        _by_model(rows, "all", {}),
        _by_model(
            rows.dropna(subset="daily_regression"),
            "with daily views",
            {"daily_regression": "daily regression"},
        ),
        _by_model(as_one_period(experts).assign(size="all"), "experts", {"expert_forecast": "experts"}),
        *(
            _by_model(as_one_period(each), str(name), {"theirs": str(name)})
            for name, each in _beside(rows, match_professionals(professional, releases)).groupby("forecaster")
        ),
    ]
    own = rows.assign(sample="all", model="marquee")
    if_wide = own.assign(**own[IF_WIDE].set_axis(RANGE, axis=1))[own["wide"]].dropna(subset="forecast")
    if_wide = errors_by(if_wide, _SLICE).set_index(_SLICE)[["median_error", "coverage"]]
    called = (
        (own["chance_wide"] >= WIDE_FROM).groupby([own[name] for name in _SLICE]).sum().rename("called_wide")
    )
    beside = pd.concat([called, if_wide.set_axis(["if_wide_error", "if_wide_coverage"], axis=1)], axis=1)
    return errors_by(pd.concat(samples), _SLICE).merge(
        beside.reset_index().astype({"days_ahead": float}), how="left"
    )


def period_of(year: int) -> str:
    first = (
        year - (year - PERIODS[0][0]) % 5 if year < PERIODS[0][0] else year - (year - PERIODS[-1][1] - 1) % 3
    )
    first, last = next(
        (span for span in PERIODS if span[0] <= year <= span[1]),
        (first, first + (4 if year < PERIODS[0][0] else 2)),
    )
    return f"{first}-{last}"


def as_one_period(rows: pd.DataFrame) -> pd.DataFrame:
    years = rows["release_date"].dt.year.groupby(rows["market"])
    return rows.assign(
        period=years.transform("min").astype("str") + "-" + years.transform("max").astype("str")
    )


def _by_model(rows: pd.DataFrame, sample: str, others: dict[str, str]) -> pd.DataFrame:
    outcomes = rows[[*_SLICE[:5], "actual"]].assign(sample=sample)
    models = [outcomes.assign(model="marquee", **rows[["forecast", "low", "high"]])]
    models += [
        outcomes.assign(model=name, forecast=rows[column])
        for column, name in ({"theaters_only": "theaters only"} | others).items()
    ]
    return pd.concat(models).dropna(subset="forecast")


def _beside(rows: pd.DataFrame, professional: pd.DataFrame) -> pd.DataFrame:
    """Wide three-day openings beside each professional forecast, at our nearest horizon that knows no more."""
    theirs = professional[professional["week"] == 1].rename(columns={"forecast": "theirs"})
    lead = nearest_horizon(theirs["days_ahead"])
    on = ["release_id", "days_ahead", "theaters_known"]
    theirs = theirs.assign(days_ahead=lead, theaters_known=lead == 1)[[*on, "forecaster", "theirs"]]
    paired = rows[rows["wide"]].merge(theirs, on=on, validate="one_to_many")
    return paired.assign(
        days_ahead=paired["days_ahead"].where(
            paired.groupby("forecaster")["days_ahead"].transform("nunique") == 1
        )
    )
