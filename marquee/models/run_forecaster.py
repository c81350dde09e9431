"""A market's trained forecaster of runs: the coming weekend, and from it later weekends, days and the total."""

from contextlib import suppress
from dataclasses import dataclass, field
from statistics import NormalDist

import numpy as np
import pandas as pd
from pydantic import TypeAdapter, ValidationError

from marquee.errors import OutdatedModel
from marquee.features.runs.build import RUN_GROUPS
from marquee.features.runs.theaters import count_features
from marquee.models.quantiles import NORMAL_SCORES, QUANTILES, RANGE, Question
from marquee.models.ratios import Errors, Ratio
from marquee.models.run_steps import (
    STEPS,
    WEEKEND_STEPS,
    doubts,
    with_forecasts_features,
    with_later_features,
    with_later_forecast,
)

ESTIMATE = "estimate"
_ESTIMATES_ERRORS = 0.04 * (2 * QUANTILES - 1)
"""Assumed, as no chart at hand has both: a Sunday's estimate lies within 4% of the actual."""
_INPUTS = sorted({name for step in STEPS.values() for name in step.inputs})


@dataclass
class RunForecaster:
    """It has only the steps that its market's charts could teach. What rests on another is null."""

    ratios: dict[str, Ratio] = field(default_factory=dict)
    errors: dict[str, Errors] = field(default_factory=dict)
    most_theaters: float = 0
    inputs: list[str] = field(default_factory=_INPUTS.copy)

    @staticmethod
    def from_json(stored: bytes) -> RunForecaster:
        with suppress(ValidationError):
            model = _STORED.validate_json(stored)
            if model.inputs == _INPUTS:
                return model
        raise OutdatedModel(
            "The stored run forecaster is from another version of Marquee. `marquee run` trains it again."
        )

    def to_json(self) -> bytes:
        return _STORED.dump_json(self)

    def centre(self, name: str, runs: pd.DataFrame) -> pd.Series:
        if name not in self.ratios or runs.empty:
            return pd.Series(np.nan, runs.index)
        return pd.Series(
            STEPS[name].amounts(runs, self.ratios[name].predict(runs)[:, None])[:, 0], runs.index
        )

    def with_theaters(self, runs: pd.DataFrame) -> pd.DataFrame:
        """A count that is not known is forecast: a holdover's from its last, an opener's from its `forecast`."""
        if (lacking := runs[runs["theaters"].isna()]).empty:
            return runs
        counts = self.centre("theaters", lacking[lacking["last_theaters"].notna()]).reindex(lacking.index)
        if len(new := lacking[(lacking["week"] == 1) & lacking["forecast"].notna()]):
            counts = counts.fillna(self.centre("opening_theaters", with_forecasts_features(new)))
        runs = runs.assign(theaters=runs["theaters"].fillna(self._possible(counts)))
        return runs.assign(**count_features(runs))

    def steps(self, runs: pd.DataFrame) -> pd.Series:
        """The best step for each run's coming weekend; null for a film with no takings yet."""
        able = [(can(runs), name) for name, can in WEEKEND_STEPS.items() if name in self.ratios]
        return pd.Series(index=runs.index, dtype="str").case_when(
            [(runs["estimate"].notna(), ESTIMATE), *able]
        )

    def coming(self, runs: pd.DataFrame, question: Question | None = None) -> pd.DataFrame:
        """The runs with the `step` used and its answer; with no question, `forecast` alone.

        A film with no takings keeps the `forecast` and range that it came with.
        """
        runs = self.with_theaters(runs.assign(**runs.reindex(columns=RANGE).clip(lower=1)))
        steps, answers = self.steps(runs), []
        for name, rows in runs.groupby(steps):
            if name == ESTIMATE:
                outcomes = rows[["estimate"]].to_numpy() * (1 + _ESTIMATES_ERRORS)
                answers.append((question or Question()).answer(outcomes, rows.index))
            elif question:
                answers.append(self._answer(str(name), rows, question))
            else:
                answers.append(self.centre(str(name), rows).to_frame("forecast"))
        if answers:
            found = pd.concat(answers)
            runs.loc[found.index, found.columns] = found
        return with_forecasts_features(runs.assign(step=steps, forecast=runs["forecast"].clip(lower=1)))

    def totals(self, coming: pd.DataFrame, question: Question) -> pd.DataFrame:
        """The range of each run's final total."""
        found = self._beyond("total", coming, question)
        return found.clip(lower=coming[RANGE].add(coming["in_hand"], axis=0)).round()

    def later(self, coming: pd.DataFrame, question: Question) -> pd.DataFrame:
        """For each row, the weekend that lies its `weeks_ahead` of the coming one: the answer and `theaters`."""
        rows = with_later_features(coming)
        found = self._beyond("later", rows, question)
        counts = self.centre("later_theaters", with_later_forecast(rows, found["forecast"].clip(lower=1)))
        found[RANGE] = found[RANGE].clip(lower=1)
        return found.assign(theaters=self._possible(counts), later_weekend=rows["later_weekend"])

    def contributions(self, coming: pd.DataFrame) -> pd.DataFrame:
        """What each feature group adds to the log of the ratio of each run's `step`; null if it has no part in it."""
        found = pd.DataFrame(np.nan, coming.index, list(RUN_GROUPS))
        for name, rows in coming[coming["step"] != ESTIMATE].groupby("step"):
            parts = self.ratios[str(name)].contributions(rows)
            for group in (
                each for each in RUN_GROUPS.values() if set(each.columns) <= set(STEPS[str(name)].inputs)
            ):
                found.loc[rows.index, group.name] = parts.filter([*group.columns, group.name]).sum(
                    axis=1, min_count=1
                )
        return found

    def _answer(
        self, name: str, runs: pd.DataFrame, question: Question, more: np.ndarray | None = None
    ) -> pd.DataFrame:
        if name not in self.errors or runs.empty:
            return question.answer(np.full((len(runs), len(QUANTILES)), np.nan), runs.index)
        errors = STEPS[name].widening * self.errors[name].outcomes(doubts(runs))
        if more is not None:
            errors = np.sign(QUANTILES - 0.5) * np.hypot(errors, more / STEPS[name].weeks(runs)[:, None])
        return question.answer(
            STEPS[name].amounts(runs, self.ratios[name].predict(runs)[:, None] + errors), runs.index
        )

    def _beyond(self, name: str, coming: pd.DataFrame, question: Question) -> pd.DataFrame:
        """These steps learnt from real openings, so an unopened film's range also takes in its opening's."""
        reach = NormalDist().inv_cdf((1 + question.share) / 2)
        below, above = (
            np.log(coming[[end]].clip(lower=1).to_numpy() / coming[["forecast"]].to_numpy()) / reach
            for end in ("low", "high")
        )
        more = np.where(coming[["step"]].isna(), np.where(NORMAL_SCORES < 0, below, above) * NORMAL_SCORES, 0)
        return self._answer(name, coming, question, more)

    def _possible(self, counts: pd.Series) -> pd.Series:
        return counts.clip(1, max(self.most_theaters, 1)).round()


_STORED = TypeAdapter(RunForecaster)
