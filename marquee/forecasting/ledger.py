"""The ledger of forecasts as they were made, and its scoring."""

from datetime import UTC, date, datetime

import pandas as pd

from marquee.catalog.identity import same_releases
from marquee.catalog.run_segments import weekend_of
from marquee.forecasting.chart import WEEKENDS, weekend_charts
from marquee.forecasting.engine import Engine
from marquee.forecasting.films import forecast_films
from marquee.forecasting.shortfalls import stale_reasons
from marquee.tables.forecasts import FORECASTS, SCORECARD, WEEKEND_FORECASTS
from marquee.tables.schema import Table


def days_entries(engine: Engine, day: date, shortfalls: pd.DataFrame) -> pd.DataFrame:
    """The day's page: what it already says stays, and films that it lacks are added.

    `shortfalls` (see `marquee.forecasting.shortfalls`) says which forecasts rest on older data than they should.
    """
    said = engine.store.read(FORECASTS, where={"as_of": [day]})
    upcoming = engine.schedule.upcoming(day)
    new = upcoming.drop(same_releases(upcoming, said).index)
    if new.empty or engine.vintages.empty:
        return said
    made = forecast_films(engine, new, day).rows.dropna(subset="forecast")
    return _added(FORECASTS, said, made, day, shortfalls)


def days_charts(engine: Engine, day: date, shortfalls: pd.DataFrame) -> pd.DataFrame:
    """The same for the day's page of weekend charts."""
    said = engine.store.read(WEEKEND_FORECASTS, where={"as_of": [day]})
    if engine.vintages.empty:
        return said
    made = weekend_charts(engine, day, engine.history.market_units["market"], count=WEEKENDS).rows
    made = made.drop(same_releases(made, said).index)
    return _added(WEEKEND_FORECASTS, said, made.drop(columns=["actual", "market_actual"]), day, shortfalls)


def _added(
    table: Table, said: pd.DataFrame, made: pd.DataFrame, day: date, shortfalls: pd.DataFrame
) -> pd.DataFrame:
    reasons, now = stale_reasons(made, shortfalls), datetime.now(UTC)
    made = made.assign(stale=reasons.notna(), stale_because=reasons, replay=now.date() != day, written_at=now)
    return table.concat([said, made]).drop_duplicates(list(table.key))


def score_ledger(
    ledger: pd.DataFrame, outcomes: pd.DataFrame, calendar: pd.DataFrame, markets: pd.DataFrame
) -> pd.DataFrame:
    """Each forecast with its film's fate. One for another weekend than the film's own is `moved`, and not scored.

    A film is cancelled if it left the calendar before its date and has not opened. A replay is never scored,
    and says nothing of what became of a live forecast.
    """
    parts = [_with_fates(rows, outcomes, calendar, markets) for _, rows in ledger.groupby("replay")]
    return SCORECARD.concat(parts).sort_values("as_of", kind="stable", ignore_index=True)


def _with_fates(
    ledger: pd.DataFrame, outcomes: pd.DataFrame, calendar: pd.DataFrame, markets: pd.DataFrame
) -> pd.DataFrame:
    films = ledger.drop_duplicates(["market", "title", "release_date"], keep="last")
    came, due = (
        rows.loc[found].set_axis(found.index).reindex(films.index)
        for rows in (outcomes, calendar)
        for found in [same_releases(films, rows)]
    )
    when = came["release_date"].fillna(due["release_date"])
    moved = when.notna() & (
        weekend_of(when, films["market"], markets)
        != weekend_of(films["release_date"], films["market"], markets)
    )
    pages = ledger["as_of"].drop_duplicates().sort_values()
    next_page = films["as_of"].map(dict(zip(pages, pages.shift(-1), strict=True)))
    dropped = when.isna() & (next_page < films["release_date"])
    actual = came["actual"].where(came["unit"] == films["unit"])
    status = pd.Series("pending", films.index).case_when(
        [
            (moved, "moved"),
            ((actual > 0) & films["replay"], "replay"),
            (actual > 0, "scored"),
            (dropped & ~films["replay"], "cancelled"),
        ]
    )
    fates = films[["market", "title", "release_date"]].assign(status=status, opened_on=when, actual=actual)
    rows = ledger.merge(fates, on=["market", "title", "release_date"], validate="many_to_one")
    return SCORECARD.conform(with_scores(rows))


def with_scores(rows: pd.DataFrame) -> pd.DataFrame:
    scored = rows["status"] == "scored"
    return rows.assign(
        error=(rows["forecast"] / rows["actual"] - 1).where(scored),
        in_range=rows["actual"].between(rows["low"], rows["high"]).astype(float).where(scored),
    )
