"""Runs weekend by weekend, as far as they were known on the report's day, and as forecast beyond it."""

from datetime import date

import numpy as np
import pandas as pd

from marquee.amounts import unit_symbol
from marquee.features.history import History
from marquee.features.targets import final_totals, total_outcomes
from marquee.frames import WEEK, look_up

_MOST_WEEKENDS = 52
_OF_A_RUN = ["market", "release_id", "film", "place", "own", "unit"]


def totals_by(runs: pd.DataFrame, history: History, day: date) -> np.ndarray:
    """Null for a run that had not ended."""
    came = total_outcomes(_with_first_weekend(runs, history).reset_index(drop=True), final_totals(history))
    return came["actual_total"].where(came["total_known_on"] <= pd.Timestamp(day)).to_numpy()


def weekends_of(compared: pd.DataFrame, to_come: pd.DataFrame, history: History, day: date) -> pd.DataFrame:
    """Under each film's label, its own weekends and its comparables' as far: `gross`, or else `forecast`."""
    runs = _with_first_weekend(compared[_OF_A_RUN].dropna(subset="release_id"), history)
    rows = runs.reset_index(names="label").merge(
        pd.DataFrame({"week": range(1, _MOST_WEEKENDS + 1)}), how="cross"
    )
    last_weeks = to_come.groupby(level=0)["week"].max()
    rows = rows[rows["week"] <= look_up(rows["label"], last_weeks)].dropna(subset="weekend")
    rows = rows.assign(weekend=rows["weekend"] + (rows["week"] - 1) * WEEK, as_of=pd.Timestamp(day))
    came = history.runs_as_of(rows).weekend(0)
    after = history.runs_as_of(rows.assign(weekend=rows["weekend"] + WEEK))
    rows = rows.assign(gross=came.gross, theaters=came.theaters, to_date=after.last_to_date()).dropna(
        subset="gross"
    )

    own = compared.loc[compared["own"], _OF_A_RUN]
    ahead = (
        to_come[["weekend", "week", "forecast", "low", "high", "to_date"]].dropna(subset="forecast").join(own)
    )
    # A Sunday's estimate is in both, and is shown as the forecast that it still is.
    both = pd.concat([ahead.reset_index(names="label"), rows]).drop_duplicates(["label", "place", "weekend"])
    return both.sort_values(["label", "place", "weekend"]).set_index("label")


def chart_rows(weekends: pd.DataFrame) -> pd.DataFrame:
    rows = weekends.dropna(subset="week")
    rows = rows.assign(amount=rows["gross"].fillna(rows["forecast"]), came=rows["gross"].notna())
    lines = rows.groupby(["label", "place"]).agg(
        **{name: (name, "first") for name in ("film", "own", "unit")},
        **{name: (name, list) for name in ("week", "amount", "low", "high", "came")},
    )
    return lines.assign(symbol=lines.pop("unit").map(unit_symbol)).reset_index("place")


def _with_first_weekend(runs: pd.DataFrame, history: History) -> pd.DataFrame:
    return runs.assign(weekend=look_up(runs["release_id"], history.charts.runs["weekend"]).array)
