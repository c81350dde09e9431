"""What the run backtest does not hold: later weekends, forecast theater counts, days and the market's total.

`python -m benchmarks.charts HOME YEAR...` forecasts the next eight US charts on every third Monday.
"""

import sys
from pathlib import Path

import pandas as pd

from marquee.evaluation.metrics import errors_by
from marquee.features.targets import in_hindsight, weekend_outcomes
from marquee.forecasting.chart import WEEKENDS, weekend_charts
from marquee.forecasting.engine import Engine
from marquee.frames import WEEK
from marquee.storage.store import Store

_WIDE = 600


def main(home: str, *years: str) -> None:
    engine, us = Engine(Store(Path(home))), pd.Series(["US"], dtype="str")
    mondays = [
        day for year in years for day in pd.date_range(f"{year}-01-01", f"{year}-12-27", freq="3W-MON")
    ]
    rows = pd.concat(
        [weekend_charts(engine, day.date(), us, count=WEEKENDS).rows for day in mondays], ignore_index=True
    )
    rows["weekends_ahead"] = (rows["weekend"] - rows["as_of"]) // WEEK + 1
    rows["real_theaters"] = weekend_outcomes(rows, engine.history)["actual_theaters"]
    # By the forecast, since choosing by what came would keep the films that held.
    wide = rows[(rows["theaters"] >= _WIDE) & rows["actual"].notna()]
    out, no_range = wide[wide["stage"] != "pre_release"], {"low": float("nan"), "high": float("nan")}
    came = in_hindsight(wide, engine.history)
    friday = wide.assign(
        forecast=wide["friday"] / wide["forecast"] * wide["actual"], actual=came.day(0).gross
    )
    measures = {
        "films that are out": out,
        "later weekends of films to come": wide[(wide["stage"] == "pre_release") & (wide["week"] > 1)],
        "theaters of films that are out": out.assign(
            forecast=out["theaters"], actual=out["real_theaters"], **no_range
        ),
        "theaters of openings": wide.query("week == 1").assign(
            forecast=wide["theaters"], actual=wide["real_theaters"], **no_range
        ),
        "Friday's share": friday.assign(**no_range),
        "the market's total": rows.drop_duplicates(["as_of", "weekend"]).assign(
            forecast=rows["market_total"],
            low=rows["market_low"],
            high=rows["market_high"],
            actual=rows["market_actual"],
        ),
    }
    found = pd.concat(each.assign(of=name) for name, each in measures.items()).dropna(
        subset=["forecast", "actual"]
    )
    errors = errors_by(found[found["weekends_ahead"].isin([1, 2, 4, 8])], ["of", "weekends_ahead"])
    print(errors.drop(columns=["mean_error", "log_rmse"]).round(3).to_string(index=False))


if __name__ == "__main__":
    main(*sys.argv[1:])
