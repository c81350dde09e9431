"""The ledger of forecasts as they were made, and its scorecard."""

from collections.abc import Sequence
from functools import partial

import pandas as pd

from assets.metadata import Display
from assets.request import Request
from assets.table_asset import table_asset
from marquee.features.history import HISTORY_TABLES, History, read_grosses
from marquee.features.targets import opening_outcomes
from marquee.forecasting.engine import INPUT_TABLES, Engine
from marquee.forecasting.ledger import days_charts, days_entries, score_ledger
from marquee.forecasting.run_scores import score_runs
from marquee.forecasting.shortfalls import find_shortfalls
from marquee.tables.catalog import GROSSES
from marquee.tables.forecasts import FORECASTS, RUN_SCORECARD, SCORECARD, WEEKEND_FORECASTS
from marquee.tables.live import SERVICE_STATUS
from marquee.tables.raw import INPUT_PROBLEMS
from resources.folders import Folders

ledger_asset = partial(table_asset, layer="forecasting")
_MOST_SHOWN = 100
_SCORES = Display(
    lambda rows: {"median_error": rows["error"].abs().median(), "coverage": rows["in_range"].mean()}
)


def largest_forecasts(page: pd.DataFrame, count: int = _MOST_SHOWN) -> pd.DataFrame:
    """Each market's largest first, and the markets with the most films first. Units differ, so they stay apart."""
    rows = page.assign(films=page.groupby("market")["title"].transform("size"))
    rows = rows.sort_values(["films", "market", "forecast"], ascending=[False, True, False])
    shown = ["title", "market", "release_date", "forecast", "low", "high", "unit", "stale", "replay"]
    return rows.groupby("market").head(max(count // max(page["market"].nunique(), 1), 1))[shown]


@ledger_asset(
    FORECASTS,
    WEEKEND_FORECASTS,
    group="ledger",
    after=[*INPUT_TABLES, SERVICE_STATUS, INPUT_PROBLEMS],
    note="Materializing it first brings the other tables up to date, and writes only today's page.",
    display=Display(lambda rows: {"share stale": rows["stale"].mean()}, preview=largest_forecasts),
)
def forecasts(request: Request, folders: Folders, outdated_tables: Sequence[str]) -> tuple[pd.DataFrame, ...]:
    engine, shortfalls = Engine(folders.store), find_shortfalls(folders.store, request.day, outdated_tables)
    return days_entries(engine, request.day, shortfalls), days_charts(engine, request.day, shortfalls)


@ledger_asset(
    SCORECARD,
    group="outputs",
    after=[GROSSES],
    display=_SCORES,
)
def scorecard(
    folders: Folders,
    forecasts: pd.DataFrame,
    releases: pd.DataFrame,
    calendar: pd.DataFrame,
    markets: pd.DataFrame,
) -> pd.DataFrame:
    outcomes = opening_outcomes(releases, read_grosses(folders.store), markets)
    return score_ledger(forecasts, outcomes[~outcomes["is_early_estimate"]], calendar, markets)


@ledger_asset(RUN_SCORECARD, group="outputs", after=HISTORY_TABLES, display=_SCORES)
def run_scorecard(folders: Folders, weekend_forecasts: pd.DataFrame, forecasts: pd.DataFrame) -> pd.DataFrame:
    if weekend_forecasts.empty and forecasts.empty:
        return RUN_SCORECARD.empty()
    return score_runs(weekend_forecasts, forecasts, History.read(folders.store))
