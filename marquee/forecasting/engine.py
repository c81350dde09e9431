"""A home's tables and models, each read when first needed, and the forecast of an opening from them."""

import logging
from dataclasses import dataclass
from datetime import date
from functools import cached_property

import numpy as np
import pandas as pd

from marquee.errors import OutdatedModel
from marquee.features.build import build_features, past_features
from marquee.features.facts import with_film_facts
from marquee.features.history import HISTORY_TABLES, History
from marquee.forecasting.rereleases import as_rereleases
from marquee.forecasting.schedule import Schedule
from marquee.forecasting.signals import apply_signals, known_signals
from marquee.forecasting.vintages import choose_vintages
from marquee.frames import DAY, look_up
from marquee.models.quantiles import QUANTILES, Question
from marquee.models.rivals import NO_CROWDING, SIZED_DAYS_AHEAD, crowding, rival_pairs, sizes_of
from marquee.models.run_forecaster import RunForecaster
from marquee.models.trained import Openings, Trained
from marquee.sources.titles import title_keys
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
log = logging.getLogger("marquee")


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
        stored = self.store.read(FORECASTER, _VINTAGE)
        try:
            for version in stored["model_version"].head(1):  # the smallest
                self.model(version)
        except OutdatedModel:
            return self._retrained()
        return stored

    def _retrained(self) -> pd.DataFrame:
        """So that a home of an earlier release forecasts from its own tables, even without its input folder."""
        from marquee.forecasting.training import train_forecaster  # scikit-learn is slow to import

        log.warning(
            "The home's models are from an earlier Marquee, and are trained anew. `marquee run` stores new ones."
        )
        trained = train_forecaster(past_features(self.history.releases, self.history), FORECASTER.empty())
        self._models = {each.model_version: Trained.from_json(each.model) for each in trained.itertuples()}
        return trained[_VINTAGE]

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
        films = with_film_facts(films.assign(as_of=days).reset_index(drop=True), history.films)
        films["signals_as_of"] = films["as_of"].astype(films["release_date"].dtype)
        # Or a film that is given a later date would be its own earlier part.
        films["as_of"] = films["signals_as_of"].clip(
            upper=films[["release_date", "opened_on"]].min(axis=1) - DAY
        )
        others, pairs = self._rivals(films, films if rivals is None else rivals)
        built = build_features(pd.concat([films, others], ignore_index=True), history)
        built["wide"] = built["wide"].fillna(built["scale"].map({"wide": 1.0, "limited": 0.0}).astype(float))
        rows, others = built.iloc[: len(films)], built.iloc[len(films) :].reset_index(drop=True)
        versions = choose_vintages(rows, self.vintages)

        unknown = np.full((len(rows), len(QUANTILES)), np.nan)
        found, crowded = Openings(unknown, unknown.copy(), unknown[:, 0].copy()), [NO_CROWDING]
        for version, at in versions.groupby(versions).indices.items():
            model, served = self.model(str(version)), rows.iloc[at]
            theirs = pairs[pairs["film"].isin(at)]
            crowded.append(
                crowding(served, others, theirs, sizes_of(others.loc[theirs["rival"].unique()], model))
            )
            own = model.distribution(served.assign(crowding=crowded[-1]["crowding"]))
            found.outcomes[at], found.if_wide[at], found.chance_wide[at] = (
                own.outcomes,
                own.if_wide,
                own.chance_wide,
            )
        rows = rows.join(pd.concat(crowded))
        rows["rival_title"] = look_up(rows.pop("largest_rival"), others["title"])
        rows["as_rerelease"] = as_rereleases(rows, found, history)
        signals = known_signals(rows[versions.notna()], self.signals)
        updated = apply_signals(rows, found, signals, self._signal_models)
        answers = updated.openings.answer(question or Question(), rows.index)
        before = found.answer(Question(), rows.index)
        return OpeningForecasts(
            pd.concat([rows, answers, versions], axis=1), updated.drivers, before, updated.unused
        )

    def _rivals(self, films: pd.DataFrame, announced: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The films' rivals, each with the day as of which it is sized, and the `rival_pairs`."""
        weekends = self.schedule.weekends(films)
        listed = self.schedule.with_own(announced, weekends)
        pairs = rival_pairs(films[["market"]].assign(weekend=weekends), listed)
        ours = films[["title", "release_id", "as_of"]].loc[pairs["film"]].set_axis(pairs.index)
        theirs = listed[["title", "release_id", "release_date"]].loc[pairs["rival"]].set_axis(pairs.index)
        is_itself = (title_keys(ours["title"]) == title_keys(theirs["title"])) | (
            ours["release_id"] == theirs["release_id"]
        )
        sized_on = np.minimum(theirs["release_date"] - SIZED_DAYS_AHEAD * DAY, ours["as_of"])
        pairs = pairs.assign(as_of=sized_on)[~is_itself]
        distinct = pairs[["rival", "as_of"]].drop_duplicates()
        rivals = listed.loc[distinct["rival"]].assign(as_of=distinct["as_of"].array).drop(columns="weekend")
        # The count of a film that has opened was not known so early.
        rivals["theaters"] = rivals["theaters"].where(rivals["opened_on"].isna())
        places = pairs.groupby(["rival", "as_of"], sort=False).ngroup()
        return with_film_facts(rivals.reset_index(drop=True), self.history.films), pairs.assign(rival=places)

    def _stored(self, table: Table, version: str) -> bytes:
        return self.store.read(table, ["model"], {"model_version": [version]})["model"].iloc[0]
