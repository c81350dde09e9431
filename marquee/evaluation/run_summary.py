"""The run backtest's errors, beside the professionals'."""

import numpy as np
import pandas as pd

from marquee.evaluation.metrics import errors_by
from marquee.evaluation.run_backtest import TOTAL, WEEKEND
from marquee.evaluation.summary import as_one_period, period_of
from marquee.features.market_level import is_wide
from marquee.features.runs.examples import THURSDAY, UNCOUNTED
from marquee.forecasting.signals import with_signal
from marquee.models.quantiles import RANGE
from marquee.models.signals import TRACKING
from marquee.tables.forecasts import RUN_BACKTEST_SUMMARY

_SLICE = ["market", "period", "forecast_of", "stage", "sample", "model"]


def forecast_of(rows: pd.DataFrame) -> pd.Series:
    """In words, by each row's `target` and `week`."""
    is_total, week = rows["target"] == TOTAL, rows["week"]
    return pd.Series("holdover", rows.index).case_when(
        [
            (is_total & (week == 0), "total before release"),
            (is_total & (week == 1), "total after the opening"),
            (is_total, "total after a later weekend"),
            (rows["target"] != WEEKEND, "whole market"),
            (week == 1, "opening"),
        ]
    )


def summarize_runs(
    backtest: pd.DataFrame,
    markets: pd.DataFrame,
    professional: pd.DataFrame,
    blends: pd.DataFrame | None = None,
) -> pd.DataFrame:
    """`professional` is from `match_professionals`, and `blends` from `blended_with_professionals`."""
    rows = backtest.assign(forecast_of=forecast_of(backtest))
    wide = rows[is_wide(rows["theaters"], rows["market"], markets) == 1]
    years = wide["weekend"].dt.year
    samples = [
        wide.assign(
            period=years.map({year: period_of(year) for year in years.unique()}),
            sample="all",
            model="marquee",
        )
    ]
    theirs = professional.loc[professional["week"] > 1, ["release_id", "weekend", "forecaster", "forecast"]]
    ours = rows[(rows["target"] == WEEKEND) & rows["stage"].isin([THURSDAY, UNCOUNTED])]
    paired = ours.merge(theirs.rename(columns={"forecast": "theirs"}), on=["release_id", "weekend"])
    for name, own in pd.concat([paired.assign(model="marquee"), blends]).groupby("forecaster"):
        own = as_one_period(own.assign(release_date=own["weekend"])).assign(sample=name)
        samples += [own, own.assign(model=name, forecast=own["theirs"], low=np.nan)]
    return RUN_BACKTEST_SUMMARY.conform(errors_by(pd.concat(samples, ignore_index=True), _SLICE))


def blended_with_professionals(examples: pd.DataFrame, signal_models: pd.DataFrame) -> pd.DataFrame:
    """Each professional's forecast of a wide opening, taken as tracking by a blend that was fitted on earlier years."""
    films = examples[(examples["signal"] == TRACKING) & examples["forecaster"].notna()]
    is_wide_film = films["release_id"].isin(films.loc[films["wide"] == 1, "release_id"])
    in_release_week = films["days_ahead"] == 1
    films = films[is_wide_film & (films["theaters_known"] == in_release_week)]
    found = with_signal(films, signal_models)
    return found[["market", "forecaster", "actual", *RANGE]].assign(
        weekend=found["release_date"],
        theirs=found["value"],
        forecast_of="opening",
        stage=TRACKING,
        model="blend",
    )
