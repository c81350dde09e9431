"""What kind of film it is, by the features that it had on the eve of its release."""

import pandas as pd

from marquee.features.group import FeatureGroup
from marquee.features.groups import GROUPS
from marquee.features.known_runs import KnownRuns
from marquee.features.runs.openers import GENRE_FLAGS

TRAITS = [
    *GENRE_FLAGS,
    "age_limit",
    "runtime",
    "local_language",
    "log_budget",
    "numbered_title",
    "franchise_found",
    "franchise_legs",
    "distributor_size",
    "distributor_wide_share",
    "cast_oscars",
    "director_oscars",
]
_MEANINGS = {name: text for group in GROUPS.values() for name, text in group.columns.items()}


def is_for_families(runs: pd.DataFrame) -> pd.Series:
    return ((runs["is_family"] == 1) | (runs["is_animation"] == 1)).astype(float)


def _build(runs: pd.DataFrame, known: KnownRuns) -> pd.DataFrame:
    return is_for_families(runs).to_frame("for_families")


GROUP = FeatureGroup(
    "film",
    columns={name: _MEANINGS[name] for name in TRAITS}
    | {"for_families": "Whether children are its audience"},
    inputs=("genres", "rating"),
    build=_build,
    reason=GROUPS["genre"].reason,
)
