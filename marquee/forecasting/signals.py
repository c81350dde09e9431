"""Signals put to use: the model that serves a film on a day, and the forecast that it makes of the signal."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from marquee.amounts import say_amount, say_count
from marquee.catalog.identity import same_releases
from marquee.errors import NotEnoughData
from marquee.features.decayed_means import DAYS_A_YEAR
from marquee.frames import DAY, latest_by, look_up
from marquee.models.quantiles import NORMAL_SCORES, RANGE, Question
from marquee.models.signals import (
    PREVIEWS,
    PREVIEWS_HALF_LIFE_YEARS,
    RELEASE_WEEK,
    STORED,
    TRACKING,
    SignalModel,
    Tracking,
)
from marquee.models.trained import Openings
from marquee.sources.files.calendar import DEFAULT_MARKET
from marquee.tables.forecasts import SIGNAL_MODELS

SHIPPED = Path(__file__).with_name("shipped_signal_models.jsonl")
_UNRECORDED_TRACKING = STORED.dump_json(Tracking({}, {}))
_TELLING = ["imdb_id", "opened_on"]
_LAST_APPLIED = {TRACKING: 1, PREVIEWS: 2}
"""Each takes in what came before it."""


@dataclass(frozen=True)
class Updated:
    openings: Openings
    drivers: pd.DataFrame
    """Under a film's label: each `signal` that was used, its `value`, the `driver` in words and its `effect`."""
    unused: list[str]


def shipped_models() -> pd.DataFrame:
    """Rows like those of signal_models, fitted on US films."""
    rows = pd.read_json(SHIPPED, lines=True, precise_float=True)
    rows["trained_through"] = pd.to_datetime(rows["trained_through"])
    return SIGNAL_MODELS.pad(
        rows.assign(model=[STORED.dump_json(STORED.validate_python(each)) for each in rows["model"]])
    )


def as_shipped(signal_models: pd.DataFrame) -> str:
    """The text of `SHIPPED`, from a home's models."""
    rows = signal_models.query("market == @DEFAULT_MARKET and signal in @_LAST_APPLIED").dropna(
        subset="model"
    )
    if lacking := [name for name in _LAST_APPLIED if name not in rows["signal"].array]:
        raise NotEnoughData(
            f"The home has no US model of {' or '.join(lacking)}. Put their history in signals/, "
            "or professionals' forecasts in benchmarks/."
        )
    rows = rows.drop(columns="unused_because").assign(
        trained_through=rows["trained_through"].dt.strftime("%F"),
        model=[STORED.dump_python(_model(each)) for each in rows["model"]],
    )
    return rows.to_json(orient="records", lines=True, double_precision=4)


def known_signals(films: pd.DataFrame, signals: pd.DataFrame) -> pd.DataFrame:
    """Under each film's label, the last `value` of each `signal` by its `signals_as_of`, with `known_on`.

    A calendar's own `previews` and `tracking` win. Its previews count before release only if the film `is_asked_about`
    in the user's own rows.
    """
    identity = ["market", "title", "release_id", "film_id", "opens"]
    films = films[[*identity[:-1], "release_date", "signals_as_of", *_LAST_APPLIED, *_TELLING]].assign(
        is_asked_about=films.get("is_asked_about", False), opens=films["views_due"]
    )
    distinct = films.drop_duplicates(identity)
    asked = signals.assign(
        release_date=signals["release_date"].fillna(signals["known_on"]),
    )
    pairs = same_releases(asked, distinct.assign(release_date=distinct["opens"]))
    found = signals.loc[pairs.index, ["signal", "value", "known_on"]].join(
        distinct.loc[pairs, identity].set_axis(pairs.index)
    )
    theirs = signals.loc[pairs.index, "release_id"]
    found = found[theirs.isna() | (theirs == found["release_id"])]
    found = films[[*identity, "signals_as_of"]].reset_index(names="film").merge(found, on=identity)
    found = found[found["known_on"] <= found["signals_as_of"]].sort_values("known_on", kind="stable")
    typed = (
        films.reset_index(names="film")
        .melt(["film", "signals_as_of"], list(_LAST_APPLIED), "signal")
        .dropna()
    )
    is_early = (typed["signal"] == PREVIEWS) & look_up(
        typed["film"], films["signals_as_of"] < films["release_date"]
    )
    typed = typed[~(is_early & ~look_up(typed["film"], films["is_asked_about"].eq(True)))]
    rows = pd.concat(
        [
            found.assign(is_typed=False),
            typed.rename(columns={"signals_as_of": "known_on"}).assign(is_typed=True),
        ]
    )
    rows = rows.drop_duplicates(["film", "signal"], keep="last")
    return rows.set_index("film")[["signal", "value", "known_on", "is_typed"]]


def apply_signals(
    films: pd.DataFrame, openings: Openings, signals: pd.DataFrame, models: pd.DataFrame
) -> Updated:
    """`films` have their features, in the order of `openings`; `signals` are `known_signals`."""
    outcomes, if_wide, chance = openings.outcomes.copy(), openings.if_wide.copy(), openings.chance_wide.copy()
    drivers, unused = [], []
    for signal in sorted(signals["signal"].unique(), key=lambda name: (_LAST_APPLIED.get(name, 0), name)):
        own = signals[signals["signal"] == signal]
        rows = films.loc[own.index].assign(signal=signal, value=own["value"], as_of=films["signals_as_of"])
        rows["days_before"] = (rows["release_date"] - own["known_on"]).dt.days
        serving = _serving(rows, models, shipped=True)
        if signal in _LAST_APPLIED:
            serving = serving.where(rows["value"] > 0)
        if signal == PREVIEWS:
            is_early = (rows["days_before"] > RELEASE_WEEK) & ~own["is_typed"]
            unused += [
                f"The previews of {title} are not used: they are dated over a week before its release."
                for title in rows.loc[is_early, "title"].unique()
            ]
            rows, serving = rows[~is_early], serving[~is_early]
        unused += [_why_unused(signal, each, models) for _, each in rows[serving.isna()].groupby("market")]
        for stored, each in rows.groupby(serving):
            at, model = films.index.get_indexer(each.index), _model(stored)
            before, wide = (np.median(side[at], axis=1) for side in (outcomes, if_wide))
            each = each.assign(prior=np.exp(before), if_wide=np.exp(wide))
            if signal in _LAST_APPLIED:  # it tells the size, whatever the scale
                outcomes[at] = model.update(each, np.where(np.isnan(if_wide[at]), outcomes[at], if_wide[at]))
                chance[at] = np.where(np.median(outcomes[at], axis=1) >= if_wide[at, 2], 1, chance[at])
                if_wide[at] = np.where(np.isnan(if_wide[at]), np.nan, outcomes[at])
            else:
                outcomes[at], if_wide[at] = model.update(each, outcomes[at]), model.update(each, if_wide[at])
            effects = np.expm1(np.median(outcomes[at], axis=1) - before)
            said = [_in_words(signal, *film) for film in each[["value", "unit"]].to_numpy()]
            drivers.append(each[["signal", "value"]].assign(driver=said, effect=effects))
    found = pd.concat(drivers) if drivers else pd.DataFrame(columns=["signal", "value", "driver", "effect"])
    return Updated(Openings(outcomes, if_wide, chance), found, unused)


def with_signal(examples: pd.DataFrame, models: pd.DataFrame) -> pd.DataFrame:
    """For a backtest: rows of one signal `beside_forecasts`, with the range that the home's own models give them."""
    found = [pd.DataFrame(columns=RANGE, dtype=float)]
    for stored, rows in examples.groupby(_serving(examples, models, shipped=False)):
        spread = np.log(rows[["high"]].to_numpy() / rows[["low"]].clip(lower=1).to_numpy()) / (
            2 * NORMAL_SCORES[-5]
        )
        outcomes = _model(stored).update(
            rows, np.log(rows[["prior"]].clip(lower=1).to_numpy()) + spread * NORMAL_SCORES
        )
        found.append(Question().answer(np.exp(outcomes), rows.index))
    return examples.assign(**pd.concat(found).reindex(examples.index))


def _serving(rows: pd.DataFrame, models: pd.DataFrame, shipped: bool) -> pd.Series:
    """For rows of one signal, the stored model that had learnt from more films of late by each `as_of`."""
    if rows.empty:
        return pd.Series(index=rows.index, dtype=object)
    signal = rows["signal"].iloc[0]

    def latest(table: pd.DataFrame, markets: pd.Series) -> tuple[pd.Series, pd.Series]:
        found = latest_by(markets, rows["as_of"], table[table["signal"] == signal], "trained_through")
        age = (rows["as_of"] - found["trained_through"]) / DAY / DAYS_A_YEAR
        worth = (found["films"] * 0.5 ** (age / PREVIEWS_HALF_LIFE_YEARS)).where(found["model"].notna())
        return found["model"].astype(object), worth.fillna(0)

    serving, worth = latest(models, rows["market"])
    if shipped and signal in _LAST_APPLIED:
        # A blend has no unit, but previews are a habit of their market.
        markets = rows["market"] if signal == PREVIEWS else pd.Series(DEFAULT_MARKET, rows.index)
        theirs, their_worth = latest(shipped_models(), markets)
        serving = serving.mask(their_worth > worth, theirs)
    return serving.fillna(_UNRECORDED_TRACKING) if signal == TRACKING else serving


@cache
def _model(stored: bytes) -> SignalModel:
    return STORED.validate_json(stored)


def _in_words(signal: str, value: float, unit: str) -> str:
    if signal in _LAST_APPLIED:
        return f"{signal.capitalize()} of {say_amount(value, unit)}"
    return f"{signal.replace('_', ' ').capitalize()} of {say_count(value) if abs(value) >= 1000 else f'{value:g}'}"


def _why_unused(signal: str, films: pd.DataFrame, models: pd.DataFrame) -> str:
    market = films["market"].iloc[0]
    last = (
        models.loc[(models["market"] == market) & (models["signal"] == signal), "unused_because"]
        .tail(1)
        .dropna()
    )
    why = next(iter(last), f"too few films of {market} had opened with it by the as-of date")
    why = "it is not above 0" if (films["value"] <= 0).all() and signal in _LAST_APPLIED else why
    return f"The signal {signal} is not used for {', '.join(films['title'].unique()[:5])}: {why}."
