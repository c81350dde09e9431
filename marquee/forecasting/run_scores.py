"""The ledger's weekends, final totals and market totals, scored."""

import pandas as pd

from marquee.catalog.identity import as_opened, same_releases
from marquee.catalog.run_segments import weekend_of
from marquee.features.history import History
from marquee.features.targets import final_totals, total_outcomes, weekend_outcomes
from marquee.forecasting.ledger import with_scores
from marquee.forecasting.projection import TOTALS
from marquee.frames import has_rows, look_up
from marquee.models.quantiles import RANGE
from marquee.tables.forecasts import RUN_SCORECARD

_FILM = ["market", "title", "release_date"]
_CHART = ["market", "weekend"]


def score_runs(charts: pd.DataFrame, openings: pd.DataFrame, history: History) -> pd.DataFrame:
    """From the ledger's two tables. Replays are not scored, nor is a film that opened on another weekend."""
    weekends = charts.join(runs_today(charts, history))
    weekends = weekends.join(
        weekend_outcomes(weekends.assign(release_id=weekends["run"]), history)[["actual", "known_on"]]
    )
    # The charts reach eight weekends; the openings, thirteen.
    totals = pd.concat([charts.sort_values("weekend", kind="stable"), openings], ignore_index=True)
    totals = totals.dropna(subset="total").drop_duplicates(["as_of", *_FILM])
    totals = totals.join(runs_today(totals, history))
    came = total_outcomes(totals.assign(release_id=totals["run"]), final_totals(history))
    totals = totals.assign(
        **totals[TOTALS].set_axis(RANGE, axis=1),
        week=totals["week"] - 1,
        actual=came["actual_total"],
        known_on=came["total_known_on"],
    )
    parts = [weekends.assign(target="weekend"), totals.assign(target="total"), _markets(charts, history)]
    rows = pd.concat(parts, ignore_index=True)
    units = history.market_units.set_index("market")["unit"]
    rows["actual"] = rows["actual"].where(rows["unit"] == look_up(rows["market"], units))
    was_charted = has_rows(rows[_CHART], history.charts.levels[_CHART]) & (rows["target"] == "weekend")
    status = pd.Series("pending", rows.index).case_when(
        [
            (rows["has_moved"].eq(True), "moved"),
            (rows["actual"].notna() & rows["replay"], "replay"),
            (rows["actual"].notna(), "scored"),
            (was_charted, "not charted"),
        ]
    )
    return RUN_SCORECARD.conform(
        with_scores(rows.assign(status=status, known_on=rows["known_on"].where(rows["actual"].notna())))
    ).sort_values("as_of", kind="stable")


def runs_today(rows: pd.DataFrame, history: History) -> pd.DataFrame:
    """Each row's `run` today: a film had no id before it opened, and a corrected date gives it another."""
    runs = pd.concat([history.releases.dropna(subset="release_date"), history.other_runs], ignore_index=True)
    films = rows.drop_duplicates(_FILM, keep="last")
    pairs = same_releases(films, as_opened(runs))
    found = runs.loc[pairs, ["release_id", "release_date"]].set_axis(pairs.index).reindex(films.index)
    then, now = (
        weekend_of(each["release_date"], films["market"], history.markets) for each in (films, found)
    )
    fates = films[_FILM].assign(run=found["release_id"], has_moved=now.notna() & (then != now))
    return (
        rows[_FILM]
        .merge(fates, validate="many_to_one", how="left")
        .set_axis(rows.index)[["run", "has_moved"]]
    )


def _markets(charts: pd.DataFrame, history: History) -> pd.DataFrame:
    """A day's first word on each counts."""
    rows = charts.dropna(subset="market_total").drop_duplicates(["as_of", *_CHART])
    came = history.charts.market_totals(rows["weekend"])
    said = rows[["market_total", "market_low", "market_high"]].set_axis(RANGE, axis=1)
    return (
        rows[["as_of", *_CHART, "unit", "replay"]]
        .join(said)
        .merge(came.reset_index(), on=[*_CHART, "unit"], how="left", validate="many_to_one")
        .assign(target="market")
    )
