"""The small history's US market with whole runs, day by day, and all that a run forecaster learns from."""

from functools import cache

import pandas as pd

from marquee.demo.runs import days_of, weekends_of
from marquee.features.runs.examples import PastRuns
from marquee.features.runs.film import TRAITS
from marquee.frames import DAY
from marquee.tables.catalog import SIGNALS
from marquee.tables.forecasts import BACKTEST
from marquee.tables.raw import CHART_ROWS
from tests.helpers import rows_of
from tests.small_history import FIRST_YEAR, TODAY, history_of, small_features, world


def run_charts(until=TODAY):
    """Weekend and daily rows, as they had come by a day."""
    releases = world().releases
    weekends = weekends_of(
        releases[(releases["market"] == "US") & (releases["release_date"].dt.year >= FIRST_YEAR)]
    )
    days, until = days_of(weekends), pd.Timestamp(until)
    rows = pd.concat(
        [
            weekends[weekends["date"] + 3 * DAY <= until].assign(kind="weekend", age=weekends["week"]),
            days[days["date"] < until].assign(kind="daily", age=days["day"]),
        ],
        ignore_index=True,
    )
    columns = ["market", "title", "date", "gross", "theaters", "age", "distributor", "kind"]
    return rows_of(
        CHART_ROWS,
        rows[columns],
        source=rows["kind"],
        year=rows["date"].dt.year,
        unit="USD",
        to_date=rows["total"],
    )


@cache
def past_runs(until=TODAY):
    """No opening forecasts and no previews: the runs alone."""
    history = history_of(run_charts(until))
    features = small_features().query("days_ahead == 1 and known_on <= @until")
    return PastRuns(
        history,
        features[["market", "release_id", "release_date", *TRAITS]],
        BACKTEST.empty(),
        SIGNALS.empty(),
    )
