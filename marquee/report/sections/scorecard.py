"""The live scorecard: how the forecasts that were recorded on their day turned out."""

from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd

from marquee.evaluation.metrics import errors_by
from marquee.evaluation.run_summary import forecast_of
from marquee.features.market_level import is_wide
from marquee.frames import WEEK
from marquee.report.charts.figure import Row
from marquee.report.sections.known import opened_by
from marquee.storage.store import Store
from marquee.tables.forecasts import RUN_SCORECARD, SCORECARD

_MOST_LISTED = 20
_LEADS = {
    "Openings, once the film is out": 0,
    "Openings, 1 to 7 days ahead": 7,
    "Openings, 8 to 30 days ahead": 30,
    "Openings, over 30 days ahead": np.inf,
}
_OF_RUNS = {
    "holdover": "Wide holdovers",
    "total before release": "Final totals, before release",
    "total after the opening": "Final totals, after the opening",
    "total after a later weekend": "Final totals, after a later weekend",
    "whole market": "The whole market",
}


@dataclass(frozen=True)
class Scorecard:
    forecasts: int
    """Those of openings that were written on their day."""
    replays: int
    by_kind: list[Row]
    latest: list[Row]


def scorecard(store: Store, markets: pd.DataFrame, day: date) -> Scorecard:
    made = store.read(SCORECARD)
    made = made[made["as_of"] <= pd.Timestamp(day)]
    replays, made = made[made["replay"]], made[~made["replay"]]
    scored = made[(made["status"] == "scored") & opened_by(made, day, markets)]
    leads = pd.cut(scored["days_ahead"], [-np.inf, *_LEADS.values()], labels=list(_LEADS))
    last = scored.sort_values("as_of").drop_duplicates(["market", "title", "release_date"], keep="last")
    last = last.sort_values(["release_date", "market", "actual"], ascending=[False, True, False])
    by_kind = [errors_by(scored.assign(kind=leads), ["kind"]), _of_runs(store, markets, day)]
    return Scorecard(
        len(made),
        len(replays),
        [row for rows in by_kind for row in rows.to_dict("records")],
        last.head(_MOST_LISTED).to_dict("records"),
    )


def _of_runs(store: Store, markets: pd.DataFrame, day: date) -> pd.DataFrame:
    rows = store.read(RUN_SCORECARD, where={"status": ["scored"]})
    rows = rows[rows["known_on"] <= pd.Timestamp(day)]
    is_weekend, is_far = rows["target"] == "weekend", rows["weekend"] - rows["as_of"] >= WEEK
    kinds = forecast_of(rows).map(_OF_RUNS).astype("str")
    kinds = kinds.mask(
        rows["target"] != "total", kinds + np.where(is_far, ", further ahead", ", the coming weekend")
    )
    is_shown = kinds.notna() & (~is_weekend | (is_wide(rows["theaters"], rows["market"], markets) == 1))
    return errors_by(rows.assign(kind=kinds)[is_shown], ["kind"])
