"""What the film cost."""

import numpy as np
import pandas as pd

from marquee.amounts import say_amount
from marquee.features.group import FeatureGroup, Film, has
from marquee.features.groups.franchise import earlier_parts
from marquee.features.known import Known
from marquee.sources.files.budgets import LEAST_CREDIBLE_BUDGET

_BLOCKBUSTER = 65e6


def _build(films: pd.DataFrame, known: Known) -> pd.DataFrame:
    log_budget = np.log(films["budget"].where(films["budget"] >= LEAST_CREDIBLE_BUDGET))
    features = {
        "log_budget": log_budget,
        "franchise_budget_change": np.log(films["budget"])
        - known.once(earlier_parts, films)["log_budget_last"],
        "blockbuster_budget": (log_budget - np.log(_BLOCKBUSTER)).clip(lower=0),
    }
    return pd.DataFrame(features)


def _reason(film: Film) -> str | None:
    return f"A budget of {say_amount(film['budget'], 'USD')}" if has(film, "log_budget") else None


GROUP = FeatureGroup(
    "budget",
    columns={
        "log_budget": "Log of the budget",
        "franchise_budget_change": "Less the last part's",
        "blockbuster_budget": "How far the log budget passes $65M",
    },
    inputs=("budget",),
    build=_build,
    reason=_reason,
)
