"""A forecast's main reasons in plain words."""

from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd

from marquee.amounts import say_amount
from marquee.features.group import Film, has
from marquee.features.groups import GROUPS
from marquee.features.runs.build import RUN_GROUPS
from marquee.frames import as_records
from marquee.models.calibration import RIVALS

Reasons = Mapping[str, Callable[[Film], str | None]]
_MOST, _ALWAYS_SAID = 5, "franchise"
_WORTH_SAYING = 0.03


def _rivals(film: Film) -> str | None:
    if not has(film, "rival_title"):
        return None
    opening = say_amount(float(film["rival_size"] * np.exp(film["level"])), film["unit"])
    when = "It opens against" if film["rival_share"] == 1 else "It opens a week after"
    return f"{when} {film['rival_title']}, whose early forecast is {opening}"


OF_OPENINGS: Reasons = {name: group.reason for name, group in GROUPS.items()} | {RIVALS: _rivals}
OF_RUNS: Reasons = {name: group.reason for name, group in RUN_GROUPS.items()}


def main_drivers(features: pd.DataFrame, contributions: pd.DataFrame, reasons: Reasons) -> pd.DataFrame:
    """Under each film's label, its strongest groups: the `driver` in words, and its `effect` as a fraction.

    What is not known of a film is no reason, and stays in its base.
    """
    values, found = contributions.fillna(0).to_numpy(), []
    for label, film, row in zip(features.index, as_records(features), values, strict=True):
        effects = sorted(zip(contributions.columns, row, strict=True), key=lambda each: -abs(each[1]))
        said = [
            (name, words, effect) for name, effect in effects if effect and (words := reasons[name](film))
        ]
        found += [
            (label, words, np.expm1(effect))
            for rank, (name, words, effect) in enumerate(said)
            if rank == 0 or name == _ALWAYS_SAID or (rank < _MOST and abs(effect) >= _WORTH_SAYING)
        ]
    return pd.DataFrame(found, columns=["film", "driver", "effect"]).set_index("film")
