"""How the production companies' earlier films opened."""

import pandas as pd

from marquee.features.group import FeatureGroup, Film, about, first_of, has
from marquee.features.known import Known
from marquee.features.track_records import first_names

_COMPANIES = first_names("companies", 5)


def _build(films: pd.DataFrame, known: Known) -> pd.DataFrame:
    measures = ["stardom", "wide_surprise", "wide"]
    steady = known.track_record(
        films, by=_COMPANIES, measures=measures, half_life_years=4, prior_films=2
    ).groupby(level=0)
    recent = known.track_record(films, by=_COMPANIES, measures=["wide_opening"], half_life_years=3).groupby(
        level=0
    )
    features = {
        "company_stardom": steady["stardom"].max(),
        "company_surprise": steady["wide_surprise"].mean(),
        "company_wide_size": recent["wide_opening"].mean(),
        "company_wide_share": steady["wide"].max(),
    }
    return pd.DataFrame(features)


def _reason(film: Film) -> str | None:
    if not has(film, "company_wide_size"):
        return None
    producers = first_of(film, "companies") + " and its partners" * ("|" in film["companies"])
    return f"Recent wide films of {producers} opened to {about(film, 'company_wide_size')}"


GROUP = FeatureGroup(
    "companies",
    columns={
        "company_stardom": "Highest mean stardom among the production companies",
        "company_surprise": "Their mean surprise",
        "company_wide_size": "Mean size of their wide openings",
        "company_wide_share": "Highest share of wide openings among them",
    },
    inputs=("companies",),
    build=_build,
    reason=_reason,
)
