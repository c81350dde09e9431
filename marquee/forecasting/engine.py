"""A home's tables and models, each read when first needed, and the forecast of an opening from them."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property

import numpy as np
import pandas as pd

from marquee.features.build import build_features
from marquee.features.facts import with_film_facts
from marquee.features.history import HISTORY_TABLES, History
from marquee.forecasting.schedule import Schedule
from marquee.forecasting.signals import apply_signals, known_signals
from marquee.forecasting.vintages import choose_vintages
from marquee.frames import DAY
from marquee.models.quantiles import QUANTILES, Question
from marquee.models.run_forecaster import RunForecaster
from marquee.models.trained import Openings, Trained
from marquee.storage.store import Store
from marquee.tables import catalog, raw
from marquee.tables.forecasts import FORECASTER, RUN_FORECASTER, SIGNAL_MODELS
from marquee.tables.schema import Table

INPUT_TABLES = (
    *HISTORY_TABLES,
    catalog.ARTICLES,
    raw.OVERRIDES,
    catalog.CALENDAR,
    catalog.SIGNALS,
    FORECASTER,
    RUN_FORECASTER,
    SIGNAL_MODELS,
)
_VINTAGE = ["market", "trained_through", "model_version"]


@dataclass(frozen=True)
class OpeningForecasts:
    rows: pd.DataFrame
    """The films with their features and answers. `as_of` is the eve at the latest, and `signals_as_of` is not."""
    signals: pd.DataFrame
    """Under a film's label: each `signal` that was used, its `value`, the `driver` in words and its `effect`."""
    before_signals: pd.DataFrame
    """`forecast`, `if_wide` and `chance_wide` as they would be without them."""
    unused: list[str]


class Engine:
    def __init__(self, store: Store) -> None:
        self.store = store
        self._models: dict[str, Trained] = {}
        self._run_models: dict[str, RunForecaster] = {}

    @cached_property
    def markets(self) -> pd.DataFrame:
        return self.store.read(raw.MARKETS)

    @cached_property
    def history(self) -> History:
        return History.read(self.store)

    @cached_property
    def schedule(self) -> Schedule:
        return Schedule(self.store, self.history)

    @cached_property
    def vintages(self) -> pd.DataFrame:
        return self.store.read(FORECASTER, _VINTAGE)

    @cached_property
    def run_vintages(self) -> pd.DataFrame:
        return self.store.read(RUN_FORECASTER, _VINTAGE)

    @cached_property
    def signals(self) -> pd.DataFrame:
        return self.store.read(catalog.SIGNALS)

    @cached_property
    def _signal_models(self) -> pd.DataFrame:
        return self.store.read(SIGNAL_MODELS)

    def model(self, version: str) -> Trained:
        if version not in self._models:
            self._models[version] = Trained.from_json(self._stored(FORECASTER, version))
        return self._models[version]

    def run_model(self, version: str) -> RunForecaster:
        if version not in self._run_models:
            self._run_models[version] = RunForecaster.from_json(self._stored(RUN_FORECASTER, version))
        return self._run_models[version]

    def openings(
        self,
        films: pd.DataFrame,
        as_of: pd.Series | date,
        rivals: pd.DataFrame | None = None,
        question: Question | None = None,
    ) -> OpeningForecasts:
        """Forecast identified films' openings, from their eve at the latest and from the signals known by `as_of`.

        A film whose market had no forecaster by then gets nulls. `rivals` are announced films beyond the
        catalog's; by default, the films themselves.
        """
        history, days = self.history, pd.Timestamp(as_of) if isinstance(as_of, date) else as_of
        films = with_film_facts(films.assign(as_of=days), history.films)
        films["signals_as_of"] = films["as_of"].astype(films["release_date"].dtype)
        # Or a film that is given a later date would be its own earlier part.
        films["as_of"] = films["signals_as_of"].clip(
            upper=films[["release_date", "opened_on"]].min(axis=1) - DAY
        )
        announced = pd.concat(
            [films if rivals is None else rivals, self.schedule.calendar], ignore_index=True
        )
        announced = announced[
            ~self.schedule.is_after_opening(announced) | (announced["opened_on"] > films["as_of"].max())
        ]
        rows = build_features(films, history, with_film_facts(announced, history.films))
        rows["wide"] = rows["wide"].fillna(rows["scale"].map({"wide": 1.0, "limited": 0.0}).astype(float))
        versions = choose_vintages(rows, self.vintages)

        unknown = np.full((len(rows), len(QUANTILES)), np.nan)
        found = Openings(unknown, unknown.copy(), unknown[:, 0].copy())
        for version, at in versions.groupby(versions).indices.items():
            own = self.model(str(version)).distribution(rows.iloc[at])
            found.outcomes[at], found.if_wide[at], found.chance_wide[at] = (
                own.outcomes,
                own.if_wide,
                own.chance_wide,
            )
        signals = known_signals(rows[versions.notna()], self.signals)
        updated = apply_signals(rows, found, signals, self._signal_models)
        answers = updated.openings.answer(question or Question(), rows.index)
        before = found.answer(Question(), rows.index)
        return OpeningForecasts(
            pd.concat([rows, answers, versions], axis=1), updated.drivers, before, updated.unused
        )

    def _stored(self, table: Table, version: str) -> bytes:
        return self.store.read(table, ["model"], {"model_version": [version]})["model"].iloc[0]
