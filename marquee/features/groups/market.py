"""How the whole market has been doing."""

import numpy as np
import pandas as pd

from marquee.amounts import say_amount
from marquee.features.chart_age import are_old
from marquee.features.group import FeatureGroup, Film, about
from marquee.features.known import Known
from marquee.features.track_records import Filing
from marquee.frames import DAY


def _markets(films: pd.DataFrame) -> pd.Series:
    """A partial list's openings say nothing of their market."""
    return films["market"].mask(films["partial"]) if "partial" in films else films["market"]


def _build(films: pd.DataFrame, known: Known) -> pd.DataFrame:
    lately = known.track_record(
        films,
        by=Filing("market", _markets),
        measures=["wide_surprise"],
        half_life_years=0.2,
        prior_films=3,
        else_in_us=False,
    )
    return pd.DataFrame({"market_surprise": lately["wide_surprise"]})


def _reason(film: Film) -> str | None:
    is_old = are_old(film["charts_date"], film["as_of"])
    when = f"in {film['charts_date'] - DAY:%B %Y}, when its charts end," if is_old else "lately"
    usual = say_amount(float(np.exp(film["level"])), film["unit"])
    return f"The market {when} took {about(film, 'market_lately')} a weekend, against {usual} in a good one"


GROUP = FeatureGroup(
    "market",
    columns={
        "market_lately": "The last 8 weekends against the level",
        "market_this_year": "The last 40 weekends against the level",
        "market_surprise": "Mean surprise of the last months' wide openings",
    },
    inputs=("market",),
    build=_build,
    reason=_reason,
)
