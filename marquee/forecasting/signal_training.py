"""The signals' models, fitted for each year's end and for now on the backtest's forecasts."""

from collections.abc import Iterator

import pandas as pd

from marquee.catalog.benchmarks import match_professionals
from marquee.features.missing_inputs import without
from marquee.features.table import FEATURES
from marquee.forecasting.vintages import STORED_HORIZONS, nearest_horizon
from marquee.frames import DAY
from marquee.models.signals import PREVIEWS, STORED, TRACKING, Measurement, kind_of
from marquee.sources.files.calendar import DEFAULT_MARKET
from marquee.storage.store import Store
from marquee.tables.catalog import RELEASES, SIGNALS
from marquee.tables.forecasts import BACKTEST, SIGNAL_MODELS
from marquee.tables.raw import PROFESSIONAL_FORECASTS


def read_examples(store: Store) -> pd.DataFrame:
    """A home's signals and professionals' forecasts, `beside_forecasts`."""
    releases = store.read(RELEASES, ["market", "release_id", "title", "release_date", "weekend", "mojo_id"])
    tracking = _professionals_as_tracking(store.read(PROFESSIONAL_FORECASTS), releases)
    signals = pd.concat([store.read(SIGNALS).dropna(subset="release_id"), tracking])
    where = {"release_id": signals["release_id"].unique().tolist()}
    return beside_forecasts(signals, store.read(FEATURES, where=where), store.read(BACKTEST, where=where))


def unused_signals(models: pd.DataFrame) -> list[str]:
    """Tracking needs no model of the home's own, nor do previews in the US."""
    last = models.drop_duplicates(["market", "signal"], keep="last").dropna(subset="unused_because")
    return [
        f"The signal {each.signal} is not used in {each.market}: {each.unused_because}."
        for each in last.itertuples()
        if each.signal != TRACKING and (each.signal, each.market) != (PREVIEWS, DEFAULT_MARKET)
    ]


def _professionals_as_tracking(professional: pd.DataFrame, releases: pd.DataFrame) -> pd.DataFrame:
    """Their forecasts of openings, as rows of the signals table. They make a record, and move no forecast."""
    rows = match_professionals(professional, releases).query("week == 1")
    opened = (
        rows["release_id"].map(releases.set_index("release_id")["release_date"]).astype(rows["weekend"].dtype)
    )
    return rows[["release_id", "forecaster"]].assign(
        signal=TRACKING, value=rows["forecast"], known_on=opened - rows["days_ahead"] * DAY
    )


def beside_forecasts(signals: pd.DataFrame, features: pd.DataFrame, backtest: pd.DataFrame) -> pd.DataFrame:
    """Each signal beside its film's features and outcome, and the backtest's forecasts of about that day.

    Of a film's values between two horizons, the last counts.
    """
    opened = features.drop_duplicates("release_id")[["release_id", "release_date"]]
    rows = signals.filter(["release_id", "signal", "value", "known_on", "forecaster"]).merge(opened)
    rows["days_before"] = (rows.pop("release_date") - rows["known_on"]).dt.days
    is_amount = rows["signal"].isin([PREVIEWS, TRACKING])
    rows = rows[
        rows["days_before"].between(0, 2 * max(STORED_HORIZONS)) & ~(is_amount & (rows["value"] <= 0))
    ]
    rows = rows.assign(days_ahead=nearest_horizon(rows["days_before"].mask(rows["signal"] == PREVIEWS, 0)))
    rows = rows.sort_values("known_on", kind="stable").drop(columns="known_on")
    rows = rows.drop_duplicates(rows.columns.difference(["value", "days_before"]), keep="last")
    key = ["release_id", "days_ahead"]
    forecasts = backtest[[*key, "theaters_known", "forecast", "low", "high", "if_wide"]]
    rows = rows.merge(forecasts.rename(columns={"forecast": "prior"}), on=key).merge(features, on=key)
    uncounted = without(rows[~rows["theaters_known"]], ["theaters"])
    return pd.concat([rows[rows["theaters_known"]], uncounted]).sort_values(
        ["known_on", *key], ignore_index=True
    )


def train_signal_models(signals: pd.DataFrame, examples: pd.DataFrame) -> pd.DataFrame:
    """The signal_models table, from `beside_forecasts`. Each signal that is not used gets a row that says why."""
    rows = [
        {"market": market, "signal": signal, **vintage}
        for (market, signal), own in examples.groupby(["market", "signal"])
        for vintage in _vintages(str(signal), own)
    ]
    models = SIGNAL_MODELS.pad(pd.DataFrame(rows))
    newest = signals.groupby(["market", "signal"], as_index=False)["known_on"].max()
    unseen = newest.merge(models[["market", "signal"]].drop_duplicates(), how="left", indicator=True)
    unseen = unseen[unseen.pop("_merge") == "left_only"].rename(columns={"known_on": "trained_through"})
    unseen = unseen.assign(films=0, unused_because=[_too_few(name, 0) for name in unseen["signal"]])
    return SIGNAL_MODELS.concat([models, unseen])


def _vintages(signal: str, examples: pd.DataFrame) -> Iterator[dict[str, object]]:
    kind, known, seen_before = kind_of(signal), examples["known_on"], 0
    days = [*pd.date_range(known.min(), known.max(), freq="YE", inclusive="left"), known.max()]
    for day in days:
        seen = examples[known <= day]
        films = seen["release_id"].nunique()
        vintage = {"trained_through": day, "films": films}
        if films >= kind.FEWEST_FILMS and len(seen) > seen_before:
            model, seen_before = kind.fit(seen), len(seen)
            if isinstance(model, Measurement) and not any(model.effects):
                yield vintage | {
                    "unused_because": f"on {films} films it adds nothing to Marquee's own forecast"
                }
            else:
                yield vintage | {"model": STORED.dump_json(model)}
        elif day == days[-1]:
            yield vintage | {"unused_because": _too_few(signal, films)}


def _too_few(signal: str, films: int) -> str:
    return f"it needs {kind_of(signal).FEWEST_FILMS} films that have opened, and has {films}"
