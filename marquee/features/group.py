"""What a feature group is: its columns, inputs, builder and the wording of its reason."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from marquee.amounts import say_amount

Film = Mapping[Any, Any]
"""One film's facts and features."""


@dataclass(frozen=True)
class FeatureGroup[Gate]:
    """The gate is `Known` for an opening, and `KnownRuns` for a run."""

    name: str
    columns: dict[str, str]
    """Each feature, with its meaning."""
    inputs: tuple[str, ...]
    """The facts of a film that it rests on. Training leaves it out where users' calendars may lack them."""
    build: Callable[[pd.DataFrame, Gate], pd.DataFrame]
    """Gives its columns under the films' labels, but for those that `build_features` gives every group."""
    reason: Callable[[Film], str | None]
    """The film's facts in words, whichever way they move its forecast; None if it has none to name."""


def has(film: Film, name: str) -> bool:
    return bool(pd.notna(film[name]))


def about(film: Film, size: str) -> str:
    """A size as an amount, at the market's level."""
    amount = float(f"{np.exp(film[size] + film['level']):.2g}")
    return f"about {say_amount(amount, film['unit']).replace('.0', '')}"


def first_of(film: Film, names: str) -> str:
    return str(film[names]).partition("|")[0]
