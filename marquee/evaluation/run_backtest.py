"""The backtest of whole runs: each weekend at each stage of its week, and each final total."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from marquee.features.runs.examples import (
    FRIDAY,
    MIDWEEK,
    MONDAY,
    SATURDAY,
    THURSDAY,
    UNCOUNTED,
    UNOPENED,
    PastRuns,
)
from marquee.forecasting.signals import with_signal
from marquee.frames import FOR_EVER, WEEK, look_up
from marquee.models.quantiles import RANGE, Question
from marquee.models.run_forecaster import RunForecaster
from marquee.models.signals import PREVIEWS
from marquee.storage.digests import digest
from marquee.tables.forecasts import RUN_BACKTEST
from marquee.threads import in_threads

WEEKEND, TOTAL = "weekend", "total"
_ORDER = ["market", "weekend", "release_id", "target", "week", "stage"]
_COLUMNS = [name for name in RUN_BACKTEST.names if name not in ("inputs_version", "target")]


def backtest_runs(
    past: PastRuns, vintages: pd.DataFrame, stored: pd.DataFrame, code_version: str = ""
) -> pd.DataFrame:
    """Rows of the run_backtest table, but for previews. A vintage's `stored` rows are kept if nothing has changed."""
    parts = []
    for market, own in vintages.groupby("market"):
        digests = past.digests(str(market), [*own["trained_through"], FOR_EVER])
        # A run may end in the year after its weekend.
        versions = [
            digest(code_version, each, digests[at + 1 : at + 3])
            for at, each in enumerate(own["model_version"])
        ]
        own = own.assign(inputs_version=versions, until=own["trained_through"].shift(-1, fill_value=FOR_EVER))
        parts.append(stored[stored["inputs_version"].isin(versions)])
        if len(new := own[~own["inputs_version"].isin(stored["inputs_version"].unique())]):
            parts += _walk(past, str(market), new)
    return RUN_BACKTEST.concat(parts)


def with_previews(
    rows: pd.DataFrame, examples: pd.DataFrame, signal_models: pd.DataFrame, past: PastRuns
) -> pd.DataFrame:
    """The whole table. `examples` are the signals `beside_forecasts`; only the home's own models are used."""
    films = examples[(examples["signal"] == PREVIEWS) & (examples["days_ahead"] == 1)]
    films = films.sort_values("theaters_known").drop_duplicates("release_id", keep="last")
    found = with_signal(films.assign(as_of=films["release_date"]), signal_models).dropna(subset="forecast")
    weekends = look_up(found["release_id"], past.history.charts.runs["weekend"])
    found = found.assign(weekend=weekends, week=1, stage=PREVIEWS)[_COLUMNS]
    rows = RUN_BACKTEST.concat([rows, found.assign(target=WEEKEND, inputs_version=PREVIEWS)])
    return rows.sort_values(_ORDER, ignore_index=True)


def _walk(past: PastRuns, market: str, vintages: pd.DataFrame) -> Iterator[pd.DataFrame]:
    weekends = past.weekends(market)
    weekends = weekends[weekends.between(vintages["trained_through"].min(), vintages["until"].max() + WEEK)]
    models = {each.inputs_version: RunForecaster.from_json(each.model) for each in vintages.itertuples()}

    def forecast(stage: str, runs: pd.DataFrame, vintage: Any) -> pd.DataFrame:
        served = runs[(runs["as_of"] >= vintage.trained_through) & (runs["as_of"] < vintage.until)]
        model = models[vintage.inputs_version]
        found = _before_release(served, model, past) if stage == UNOPENED else _at_stage(served, model, stage)
        rows = pd.concat(found).dropna(subset=["actual", *RANGE])
        return rows.assign(inputs_version=vintage.inputs_version)

    def at_stage(asked: tuple[pd.Series, str]) -> list[pd.DataFrame]:
        runs = past.to_score(market, *asked)
        days = runs["as_of"]
        serving = vintages[(vintages["trained_through"] <= days.max()) & (vintages["until"] > days.min())]
        parts = [forecast(asked[1], runs, vintage) for vintage in serving.itertuples()]
        return [pd.concat(parts)] if parts else []

    stages = [each for each in past.stages(market) if each != MIDWEEK and len(weekends)]
    for parts in in_threads(at_stage, product(past.batches(market, weekends), stages)):
        yield from parts


def _at_stage(runs: pd.DataFrame, model: RunForecaster, stage: str) -> Iterator[pd.DataFrame]:
    is_scored = model.steps(runs) == stage if stage in (FRIDAY, SATURDAY) else runs["week"] > 1
    runs = model.coming(runs[is_scored], Question())
    yield _rows(WEEKEND, runs)
    if stage == MONDAY:
        last = {
            "weekend": runs["weekend"] - WEEK,
            "week": runs["week"] - 1,
            "theaters": runs["last_theaters"],
        }
        yield _rows(TOTAL, runs, **model.totals(runs, Question()), **last, actual=runs["actual_total"])


def _before_release(unopened: pd.DataFrame, model: RunForecaster, past: PastRuns) -> Iterator[pd.DataFrame]:
    eves = past.openings[past.openings["days_ahead"] == 1]
    for stage, counted in [(THURSDAY, True), (UNCOUNTED, False)]:
        said = eves[eves["theaters_known"] == counted].set_index("release_id")[RANGE]
        runs = unopened.join(said, on="release_id", how="inner").assign(stage=stage)
        runs = model.coming(
            runs if counted else runs.assign(theaters=np.nan, theaters_known=False), Question()
        )
        yield _rows(WEEKEND, runs)
        yield _rows(TOTAL, runs, **model.totals(runs, Question()), week=0, actual=runs["actual_total"])


def _rows(target: str, runs: pd.DataFrame, **columns: Any) -> pd.DataFrame:
    return runs[_COLUMNS].assign(**{"theaters": runs["actual_theaters"], **columns}, target=target)
