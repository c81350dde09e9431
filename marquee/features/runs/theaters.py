"""The coming weekend's theater count, as given or as forecast, against the last."""

from itertools import pairwise

import numpy as np
import pandas as pd

from marquee.features.group import FeatureGroup, Film, has
from marquee.features.known_runs import KnownRuns

_STEPS = list(pairwise([-np.inf, -0.7, -0.25, 0, 0.5, 1.5, np.inf]))
"""The first theaters lost are the emptiest, and an expansion's last are too. So each step has its own slope."""


def count_features(runs: pd.DataFrame) -> pd.DataFrame:
    theaters = np.log(runs["theaters"].to_numpy())
    change = theaters - np.log(runs["last_theaters"].to_numpy())
    steps = {f"theaters_step_{at}": change.clip(*step) for at, step in enumerate(_STEPS)}
    return pd.DataFrame({"coming_log_theaters": theaters, "theaters_change": change, **steps}, runs.index)


def _build(runs: pd.DataFrame, known: KnownRuns) -> pd.DataFrame:
    return count_features(runs)


def _reason(film: Film) -> str | None:
    if not has(film, "theaters"):
        return None
    count = f"{'In' if film['theaters_known'] else 'Forecast to be in'} {film['theaters']:,.0f} theaters"
    return f"{count}, after {film['last_theaters']:,.0f}" if has(film, "last_theaters") else count


GROUP = FeatureGroup(
    "theaters",
    columns={
        "coming_log_theaters": "Log of the coming count",
        "theaters_change": "Less that of the last",
        **{
            f"theaters_step_{at}": f"The same, between {low} and {high}"
            for at, (low, high) in enumerate(_STEPS)
        },
    },
    inputs=("theaters",),
    build=_build,
    reason=_reason,
)
