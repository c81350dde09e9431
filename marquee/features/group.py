"""What a feature group is: its columns, inputs, builder and the wording of its reason."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import pandas as pd

Gate = TypeVar("Gate")
"""`Known` for an opening, `KnownRuns` for a run."""
Film = Mapping[Any, Any]
"""One film's facts and features."""
LITTLE_KNOWN = "Little is known of it yet"


@dataclass(frozen=True)
class FeatureGroup(Generic[Gate]):
    name: str
    columns: dict[str, str]
    """Each feature, with its meaning."""
    inputs: tuple[str, ...]
    """The facts of a film that it rests on. Training leaves it out where users' calendars may lack them."""
    build: Callable[[pd.DataFrame, Gate], pd.DataFrame]
    """Gives its columns under the films' labels, but for those that `build_features` gives every group."""
    reason: Callable[[Film, bool], str]
    """What to say of a film, given whether the group raises its forecast."""


def has(film: Film, name: str) -> bool:
    return bool(pd.notna(film[name]))


def strength(helps: bool) -> str:
    return "strong" if helps else "modest"
