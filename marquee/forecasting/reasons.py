"""A forecast's main reasons in plain words."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from marquee.features.group import FeatureGroup

_MOST = 4
_WORTH_SAYING = 0.03


def main_drivers(
    features: pd.DataFrame, contributions: pd.DataFrame, groups: Mapping[str, FeatureGroup]
) -> pd.DataFrame:
    """Under each film's label, its strongest groups: the `driver` in words, and its `effect` as a fraction."""
    values, found = contributions.fillna(0).to_numpy(), []
    for label, film, row in zip(features.index, features.to_dict("records"), values, strict=True):
        for rank, at in enumerate(np.argsort(-np.abs(row), kind="stable")[:_MOST]):
            if rank == 0 or abs(row[at]) >= _WORTH_SAYING:
                found.append(
                    (label, groups[contributions.columns[at]].reason(film, row[at] > 0), np.expm1(row[at]))
                )
    return pd.DataFrame(found, columns=["film", "driver", "effect"]).set_index("film")
