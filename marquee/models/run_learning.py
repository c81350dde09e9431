"""Training a `RunForecaster` on examples, and calibrating its ranges on errors that were made out of sample."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from marquee.features.runs import openers
from marquee.features.runs.examples import (
    FRIDAY,
    MIDWEEK,
    MONDAY,
    SATURDAY,
    STAGES,
    THURSDAY,
    UNCOUNTED,
    UNOPENED,
)
from marquee.frames import DAY
from marquee.models.ratios import Errors, Ratio
from marquee.models.run_forecaster import RunForecaster
from marquee.models.run_steps import (
    SPLIT_DAYS,
    STEPS,
    WEEKEND_STEPS,
    doubts,
    is_rare_weekend,
    with_forecasts_features,
    with_later_features,
    with_later_forecast,
)

Examples = dict[str, pd.DataFrame]
"""By stage, from `PastRuns.examples`."""
Trials = dict[str, pd.DataFrame]
"""By step: each `error` with its doubts, and the day that it was `known_on`."""

FEWEST_ROWS = 30
_HALF_LIFE_YEARS, _LEAST_WEIGHT_IF_RARE = 6, 0.3
_WEIGHT_OF_SMALL_FILMS, _WEIGHT_OF_FAVOURED_WEEKS = 0.3, 4
_SHARE_HELD_OUT = 0.3
_USUAL_RUN = 120 * DAY
"""Of later films only the short runs have ended, so their totals would teach short legs."""
_ONE_WEEKEND_UNLISTED_IN = 12
_MOST_SPLIT_BY_DAY = 26_000


def learn(examples: Examples, through: pd.Timestamp) -> RunForecaster:
    """From the outcomes that were known by that day."""
    model = RunForecaster()
    for name, rows in _lessons(model, examples, through):
        if len(rows) >= FEWEST_ROWS:
            model.ratios[name] = _fit(name, rows)
    return model


def try_out(model: RunForecaster, unseen: Examples) -> Trials:
    """The model's errors on examples that it has not learnt from, as it would meet them live."""
    if all(each.empty for each in unseen.values()):
        return {}
    rows = _coming(model, pd.concat(unseen.values(), ignore_index=True))
    asked = {name: each for name, each in rows.groupby("step") if name in STEPS}
    asked |= {"total": rows, "later": with_later_features(rows)}
    return {
        str(name): _trials(str(name), model.ratios[str(name)], each.dropna(subset=STEPS[str(name)].base))
        for name, each in asked.items()
        if name in model.ratios and each[STEPS[str(name)].base].notna().any()
    }


def calibrate(model: RunForecaster, trials: list[Trials], examples: Examples, through: pd.Timestamp) -> None:
    """`trials` are those of earlier models. A step that has too few holds out its latest rows to make some."""
    found, lacking = {}, set()
    for name in (name for name in model.ratios if STEPS[name].has_range):
        own = [each[name] for each in trials if name in each]
        own = [
            rows[(rows["known_on"] <= through) & (rows["weekend"] <= _last_weekend(name, through))]
            for rows in own
        ]
        if sum(map(len, own)) >= 2 * FEWEST_ROWS:
            found[name] = pd.concat(own)
        else:
            lacking.add(name)
    for name, rows in _lessons(model, examples, through) if lacking else ():
        if name in lacking:
            count = int(_SHARE_HELD_OUT * len(rows))
            found[name] = _trials(name, _fit(name, rows.iloc[:-count]), rows.iloc[-count:])
    model.errors = {name: Errors.fit(each.drop(columns="weekend")) for name, each in found.items()}


def _lessons(
    model: RunForecaster, examples: Examples, through: pd.Timestamp
) -> Iterator[tuple[str, pd.DataFrame]]:
    """Each step's rows. Later steps read what the model forecasts by the earlier ones."""
    seen = {
        stage: rows.iloc[: rows["weekend"].searchsorted(through)]
        for stage, rows in (dict.fromkeys(STAGES, examples[UNOPENED].iloc[:0]) | examples).items()
    }
    counted = [seen[stage][["known_on", "actual_theaters"]] for stage in (THURSDAY, UNOPENED)]
    counts = pd.concat(counted).query("known_on <= @through")["actual_theaters"]
    model.most_theaters = float(np.fmax(counts.max(), 1))

    def lesson(name: str, rows: pd.DataFrame, among: pd.Series | bool = True) -> tuple[str, pd.DataFrame]:
        if rows.empty:
            return name, rows
        step = STEPS[name]
        is_usable = np.isfinite(step.ratios(rows)) & (rows[step.known_on] <= through) & among
        if name in WEEKEND_STEPS:
            is_usable &= WEEKEND_STEPS[name](rows)
        return name, _latest(rows, is_usable, step.most_rows)

    def turn(stage: str, number: int, turns: int) -> pd.DataFrame:
        rows = seen[stage]
        return rows[(rows["lot"] % turns == number) & (rows["known_on"] <= through)]

    # Where charts come late, no Monday knows its last weekend.
    monday = MONDAY if len(seen[MONDAY]) >= len(seen[UNCOUNTED]) / 2 else UNCOUNTED
    for name, stage in [
        ("monday", monday),
        ("monday_counted", THURSDAY),
        ("thursday", UNCOUNTED),
        ("thursday_counted", THURSDAY),
    ]:
        yield name, _some_unlisted(lesson(name, seen[stage])[1])
    yield lesson("theaters", _some_unlisted(_in_order(turn(monday, 0, 4), turn(UNCOUNTED, 1, 4))))
    on_friday = seen[FRIDAY][seen[FRIDAY]["week"] == 1]
    yield lesson("midweek", seen[MIDWEEK])
    yield lesson("friday", seen[FRIDAY], _adds_up(seen[FRIDAY]))
    yield lesson("saturday", seen[SATURDAY], _adds_up(seen[SATURDAY]))

    unopened = seen[UNOPENED].assign(forecast=seen[UNOPENED]["actual"])
    yield lesson("opening_theaters", with_forecasts_features(unopened))
    mondays = seen[monday][(seen[monday]["week"] == 2) | (seen[monday]["lot"] % 6 == 0)]
    parts = [
        unopened,
        mondays,
        on_friday.iloc[::2],
        seen[MIDWEEK].iloc[::2],
        turn(UNCOUNTED, 1, 8),
        turn(FRIDAY, 2, 8),
    ]
    most = STEPS["total"].most_rows
    mixed = _coming(model, _in_order(*(each.tail(most) for each in parts)).tail(most))
    del parts, mondays
    yield lesson("total", mixed, mixed["weekend"] <= _last_weekend("total", through))
    later = with_later_features(mixed)
    yield lesson("later", later)
    yield lesson("later_theaters", with_later_forecast(later, later["actual_later"]))
    del mixed, later  # or a generator would hold them beside the next large frame

    whole = _in_order(unopened.iloc[::2], on_friday, seen[monday].tail(_MOST_SPLIT_BY_DAY))
    whole = with_forecasts_features(whole.assign(forecast=whole["actual"]))
    yield lesson("weekday", whole)
    adds_up = _adds_up(whole)
    for day in SPLIT_DAYS:
        # A day outside the weekend is asked for only where a holiday makes it part of a long one.
        holidays = [f"holiday_on_day_{each}" for each in SPLIT_DAYS if (each < 0 if day < 0 else each >= day)]
        is_asked = whole[holidays].any(axis=1) | (day >= 0) & (day < whole["weekend_days"])
        is_asked |= is_asked.sum() < 2 * FEWEST_ROWS
        yield lesson(
            f"day_{day}", whole, adds_up & is_asked & (whole["weekend"] + (day + 1) * DAY <= through)
        )


def _last_weekend(name: str, through: pd.Timestamp) -> pd.Timestamp:
    return through - _USUAL_RUN if name == "total" else through


def _latest(rows: pd.DataFrame, among: pd.Series, count: int) -> pd.DataFrame:
    """The last so many, and the leading films of all rare weekends."""
    is_late = among.to_numpy()[::-1].cumsum()[::-1] <= count
    return rows[among & (is_late | is_rare_weekend(rows) & rows["leads"])]


def _in_order(*parts: pd.DataFrame) -> pd.DataFrame:
    return pd.concat([each for each in parts if len(each)] or parts[:1]).sort_values(
        "weekend", kind="stable", ignore_index=True
    )


def _coming(model: RunForecaster, rows: pd.DataFrame) -> pd.DataFrame:
    """An unopened film is given its real opening: what it may be is the opening forecaster's to say."""
    return model.coming(rows.assign(forecast=rows["actual"].where(rows["stage"] == UNOPENED)))


def _fit(name: str, rows: pd.DataFrame) -> Ratio:
    step, age = STEPS[name], rows["years"].max() - rows["years"]
    weights = (0.5 ** (age / _HALF_LIFE_YEARS)).clip(lower=_LEAST_WEIGHT_IF_RARE * is_rare_weekend(rows))
    weights *= np.where(rows["leads"], 1, _WEIGHT_OF_SMALL_FILMS)
    weights *= np.where(rows["week"].isin(step.favours), _WEIGHT_OF_FAVOURED_WEEKS, 1)
    return Ratio.fit(
        rows,
        step.ratios(rows).to_numpy(),
        weights.to_numpy(),
        inputs=step.inputs,
        weekends=step.weekends,
        rounds=step.rounds,
        usual_error=step.usual_error,
        ridges_share=step.ridges_share,
        learning_rate=step.learning_rate,
    )


def _trials(name: str, ratio: Ratio, rows: pd.DataFrame) -> pd.DataFrame:
    errors = STEPS[name].ratios(rows) - ratio.predict(rows)
    dates = {"weekend": rows["weekend"], "known_on": rows[STEPS[name].known_on]}
    return doubts(rows).assign(error=errors, **dates).dropna(subset="error")


def _some_unlisted(rows: pd.DataFrame) -> pd.DataFrame:
    """So that a step learns to do without the weekend's new films, where a calendar lacks them."""
    hidden = rows["weekend"].dt.day_of_year % _ONE_WEEKEND_UNLISTED_IN == 0
    return rows.assign(**{name: rows[name].mask(hidden) for name in openers.OF_NEW_FILMS})


def _adds_up(rows: pd.DataFrame) -> pd.Series:
    """Where days belie their weekend, one of the two includes a holiday, or is a slip."""
    days = rows[[f"actual_day_{day}" for day in range(max(SPLIT_DAYS))]]
    total = days.where(np.arange(days.shape[1]) < rows[["weekend_days"]].to_numpy()).sum(axis=1)
    return (total / rows["actual"]).between(0.95, 1.05)
