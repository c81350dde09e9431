"""What is forecast, as it was settled: the opening, a later weekend, and the final total."""

import numpy as np
import pandas as pd

from marquee.catalog.grosses import WEEKEND, latest_revisions, usually_known_on
from marquee.features.history import History
from marquee.features.known_runs import KnownRuns
from marquee.frames import DAY, FOR_EVER, WEEK, has_rows, look_up
from marquee.sources.files.markets import FIRST_DAY

_OFF_THE_CHARTS = 4
"""A run has ended once so many of the market's charts have come without it."""
_LONGEST_LACK_OF_CHARTS = 2 * WEEK
_LISTED_RUN = 17 * WEEK
"""A list does not say whether its totals are final. They count once it goes on this long after a release."""


def opening_outcomes(releases: pd.DataFrame, grosses: pd.DataFrame, markets: pd.DataFrame) -> pd.DataFrame:
    """The releases whose opening is in: its `actual` and `theaters`, and the day that it was `known_on`."""
    settled = latest_revisions(grosses[grosses["period"] == WEEKEND]).set_index(["release_id", "date"])
    came = settled["known_on"].reindex(pd.MultiIndex.from_frame(releases[["release_id", "weekend"]]))
    came, due = (
        came.set_axis(releases.index),
        usually_known_on(releases["weekend"], releases["market"], markets),
    )
    rows = releases.assign(
        known_on=due.mask(came > due, came),
        actual=releases["opening_gross"],
        is_early_estimate=came < due,
        theaters=releases["opening_theaters"],
    )
    return rows.dropna(subset=["actual", "release_date"])


def in_hindsight(runs: pd.DataFrame, history: History) -> KnownRuns:
    return history.runs_as_of(runs[["market", "release_id", "weekend"]].assign(as_of=FOR_EVER))


def weekend_outcomes(runs: pd.DataFrame, history: History) -> pd.DataFrame:
    """Each run's `weekend`: its `actual` and `actual_theaters`, and the day that it was `known_on`.

    An estimate from before the weekend was over is no outcome.
    """
    settled = in_hindsight(runs, history)
    weekend, first_day = settled.weekend(0), settled.day(0).theaters
    by_first_day = (settled.rule("theaters_counted") == FIRST_DAY) & ~np.isnan(first_day)
    due = usually_known_on(runs["weekend"], runs["market"], history.markets)
    came = pd.Series(pd.to_datetime(weekend.known_on, unit="D").as_unit("us"), runs.index)
    return pd.DataFrame(
        {
            "actual": np.where(came >= due, weekend.gross, np.nan),
            "actual_theaters": np.where(by_first_day, first_day, weekend.theaters),
            "known_on": due.mask(came > due, came),
        }
    )


def final_totals(history: History) -> pd.DataFrame:
    """By `release_id` and each `weekend` of a run that has ended: its `actual_total`, and `total_known_on`.

    A film that comes back after that has another run, so that no return changes a total that was final.
    """
    return history.keep("final_totals", lambda: _final_totals(history)).set_index(["release_id", "weekend"])


def _final_totals(history: History) -> pd.DataFrame:
    charts, key = history.charts, ["release_id", "weekend"]
    rows = charts.weekend_rows.rename(columns={"date": "weekend"}).drop_duplicates(key, keep="last")
    dates = charts.levels[["market", "weekend", "known_on"]].sort_values(["market", "weekend"])
    by_market = dates.groupby("market")
    dates = dates[["market", "weekend"]].assign(
        chart=by_market.cumcount(),
        next_chart=by_market["weekend"].shift(-1),
        over_on=by_market["known_on"].shift(-_OFF_THE_CHARTS),
    )
    rows = rows[["market", *key, "known_on"]].merge(dates, validate="many_to_one").sort_values(key)
    runs = (~(rows.groupby("release_id")["chart"].diff() <= _OFF_THE_CHARTS)).cumsum()
    last = rows[~runs.duplicated(keep="last")].set_axis(runs.unique())
    totals = in_hindsight(last.assign(weekend=last["weekend"] + WEEK), history).last_to_date()
    last = last.assign(
        actual_total=np.where(
            last["next_chart"] - last["weekend"] <= _LONGEST_LACK_OF_CHARTS, totals, np.nan
        ),
        total_known_on=last[["over_on", "known_on"]].max(axis=1, skipna=False),
    )
    found = rows[key].assign(
        **{name: look_up(runs, last[name]) for name in ("actual_total", "total_known_on")}
    )
    return pd.concat([found.dropna(), _listed_totals(history)]).drop_duplicates(key)


def _listed_totals(history: History) -> pd.DataFrame:
    """Of films that only a list of openings tells of."""
    weekends, releases = history.charts.weekend_rows, history.releases
    charted = weekends.loc[weekends["to_date"].notna() | weekends.duplicated("release_id"), ["release_id"]]
    rows = releases[
        (releases["total_gross"] >= releases["opening_gross"]) & ~has_rows(releases[["release_id"]], charted)
    ]
    over = rows["weekend"] + _LISTED_RUN
    rows = rows.assign(actual_total=rows["total_gross"], total_known_on=over + 3 * DAY)
    has_ended = over <= look_up(rows["market"], weekends.groupby("market")["date"].max())
    return rows.loc[has_ended, ["release_id", "weekend", "actual_total", "total_known_on"]]


def total_outcomes(runs: pd.DataFrame, totals: pd.DataFrame) -> pd.DataFrame:
    """From `final_totals`: for the run that each row's `weekend`, or else the one before it, is part of."""
    coming, last = (
        totals.reindex(pd.MultiIndex.from_arrays([runs["release_id"], weekends])).set_axis(runs.index)
        for weekends in (runs["weekend"], runs["weekend"] - WEEK)
    )
    return coming.fillna(last)
