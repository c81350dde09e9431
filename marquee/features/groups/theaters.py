"""How widely the film opens."""

import numpy as np
import pandas as pd

from marquee.features.group import FeatureGroup, Film, has
from marquee.features.groups.distributor import distributors_track_record
from marquee.features.groups.franchise import earlier_parts
from marquee.features.known import Known
from marquee.frames import rule_of

_BETWEEN_SCALES = 4
"""A release passes from limited to wide while its count grows so many times, around the market's threshold."""


def _build(films: pd.DataFrame, known: Known) -> pd.DataFrame:
    wide_from = rule_of(films["market"], known.markets, "wide_theaters")
    features = {
        "usual_at_width": known.usual_at_width(films),
        "log_theaters": np.log(films["theaters"]),
        "wideness": (0.5 + np.log(films["theaters"] / wide_from) / np.log(_BETWEEN_SCALES)).clip(0, 1),
        "width_beyond_distributor": films["width"]
        - known.once(distributors_track_record, films)["wide_width"],
        "width_beyond_franchise": films["width"] - known.once(earlier_parts, films)["wide_width_last"],
    }
    return pd.DataFrame(features)


def _reason(film: Film) -> str | None:
    return f"Opens in {film['theaters']:,.0f} theaters" if has(film, "theaters") else None


GROUP = FeatureGroup(
    "theaters",
    columns={
        "usual_at_width": "Size of recent openings of this width",
        "log_theaters": "Log of the theater count",
        "wideness": "From 0 at half the count of a wide release to 1 at twice that count",
        "width": "Theaters as a share of the widest recent releases'",
        "width_beyond_distributor": "Width less the distributor's usual width",
        "width_beyond_franchise": "Width less the last part's",
    },
    inputs=("theaters",),
    build=_build,
    reason=_reason,
)
