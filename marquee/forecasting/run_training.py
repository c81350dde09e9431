"""Vintages of the run forecaster: each market's, as it would have been at a year's end."""

from functools import partial
from itertools import pairwise

import pandas as pd

from marquee.features.runs.examples import PastRuns
from marquee.forecasting.vintages import is_vintage_year
from marquee.frames import WEEK
from marquee.memory import release_memory
from marquee.models.run_forecaster import RunForecaster
from marquee.models.run_learning import Examples, Trials, calibrate, learn, try_out
from marquee.storage.digests import digest
from marquee.tables.forecasts import RUN_FORECASTER
from marquee.threads import in_threads

_YEARLY_FROM = 2015
_CALIBRATING_VINTAGES = 3
_YOUNG_MARKET = 156 * WEEK
"""Until its charts are this long, a market cannot wait for the year's end, and has a vintage for now too."""
_FEWEST_WEEKENDS = 8


def plan_run_vintages(past: PastRuns, market: str, code_version: str = "") -> pd.Series:
    """The `model_version` for each day on which a vintage is trained: a digest of the code and of all that it sees."""
    charts = past.history.charts.levels.query("market == @market")["known_on"]
    if len(charts) < _FEWEST_WEEKENDS:
        return pd.Series(index=charts.iloc[:0], dtype="str")
    first, last = charts.iloc[[_FEWEST_WEEKENDS - 1, -1]]
    year_ends = pd.date_range(first, last + WEEK, freq="YE", unit="us")
    days = [day for at, day in enumerate(year_ends) if is_vintage_year(day.year, at, _YEARLY_FROM)]
    if last - first < _YOUNG_MARKET and last > max(days, default=first - WEEK):
        days.append(last)
    digests = past.digests(market, days)
    return pd.Series(
        [digest(code_version, market, digests[: at + 1]) for at in range(len(days))], days, "str"
    )


def train_run_forecaster(past: PastRuns, stored: pd.DataFrame, code_version: str = "") -> pd.DataFrame:
    """The run_forecaster table. A vintage in `stored` is kept if neither the code nor what it saw has changed."""
    models, rows = dict(zip(stored["model_version"], stored["model"], strict=True)), []
    for market, unit in past.history.market_units.to_numpy():
        versions = plan_run_vintages(past, market, code_version)
        if not versions.isin(models).all():
            models |= _train(past, market, versions, models)
        rows += [
            {
                "market": market,
                "trained_through": day,
                "unit": unit,
                "model_version": each,
                "model": models[each],
            }
            for day, each in versions.items()
        ]
    return RUN_FORECASTER.conform(pd.DataFrame(rows))


def _train(past: PastRuns, market: str, versions: pd.Series, stored: dict[str, bytes]) -> dict[str, bytes]:
    weekends, days = past.weekends(market), list(versions.index)
    weekends = weekends[weekends <= days[-1]]
    stages = past.stages(market)
    examples: Examples = dict(
        zip(stages, in_threads(partial(past.examples, market, weekends), stages), strict=True)
    )
    first_new = int((~versions.isin(stored)).argmax())
    days = days[max(first_new - _CALIBRATING_VINTAGES, 0) :]

    def trained(span: tuple[pd.Timestamp, pd.Timestamp]) -> tuple[RunForecaster, Trials]:
        day, next_day = span
        known = stored.get(versions[day])
        release_memory()
        model = RunForecaster.from_json(known) if known else learn(examples, day)
        unseen = {
            stage: rows[(rows["as_of"] >= day) & (rows["as_of"] < next_day)]
            for stage, rows in examples.items()
        }
        return model, try_out(model, unseen)

    models, trials = zip(*in_threads(trained, pairwise([*days, days[-1]])), strict=True)
    new = {}
    for at, (day, model) in enumerate(zip(days, models, strict=True)):
        if versions[day] not in stored:
            calibrate(model, list(trials[max(at - _CALIBRATING_VINTAGES, 0) : at]), examples, day)
            new[versions[day]] = model.to_json()
    return new
