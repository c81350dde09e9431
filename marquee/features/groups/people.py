"""How the cast's and director's earlier films opened."""

import numpy as np
import pandas as pd

from marquee.features.group import FeatureGroup, Film, about, first_of, has
from marquee.features.known import Known
from marquee.features.track_records import first_names


def _build(films: pd.DataFrame, known: Known) -> pd.DataFrame:
    measures = ["stardom", "wide_surprise", "wide"]
    cast = known.track_record(
        films, by=first_names("cast", 5), measures=measures, half_life_years=4, prior_films=1
    )
    leads, lead = cast.groupby(level=0).head(3), cast.groupby(level=0).head(1)
    directors = known.track_record(
        films, by=first_names("director", 2), measures=["run", *measures], half_life_years=6, prior_films=0.7
    )
    director = directors.groupby(level=0).max()
    features = {
        "lead_stardom": lead["stardom"].fillna(0),
        "lead_best": lead["stardom_max"],
        "lead_surprise": lead["wide_surprise"],
        "cast_stardom": cast["stardom"].fillna(0).groupby(level=0).mean(),
        "cast_top_stardom": leads["stardom"].groupby(level=0).max(),
        "cast_surprise": leads["wide_surprise"].fillna(0).groupby(level=0).mean(),
        "cast_wide_share": cast["wide"].fillna(0).groupby(level=0).mean(),
        "cast_films": np.log1p(leads["weight"].groupby(level=0).sum()),
        "director_stardom": director["stardom"].fillna(0),
        "director_last": director["stardom_last"],
        "director_run": director["run_last"],
        "director_surprise": director["wide_surprise"],
    }
    # For the reason alone.
    sizes = {
        name: known.track_record(
            films, by=first_names(role, 1), measures=["wide_opening"], half_life_years=4, else_in_us=False
        )["wide_opening"]
        for name, role in [("lead_size", "cast"), ("director_size", "director")]
    }
    return pd.DataFrame(features | sizes)


def _reason(film: Film) -> str | None:
    records = [
        f"{first_of(film, role)}'s recent wide films opened to {about(film, size)}"
        for role, size in [("cast", "lead_size"), ("director", "director_size")]
        if has(film, size)
    ]
    names = [first_of(film, role) for role in ("cast", "director") if has(film, role)]
    return ", and ".join(records) or (
        f"No wide opening yet for {' or '.join(dict.fromkeys(names))}" if names else None
    )


GROUP = FeatureGroup(
    "people",
    columns={
        "lead_stardom": "The lead's mean stardom",
        "lead_best": "The lead's best stardom",
        "lead_surprise": "The lead's mean surprise",
        "cast_stardom": "Mean stardom of the first five actors",
        "cast_top_stardom": "Highest mean stardom among the first three",
        "cast_surprise": "Mean surprise of the first three",
        "cast_wide_share": "Share of the cast's films that opened wide",
        "cast_films": "Log count of the first three's recent films",
        "director_stardom": "The director's mean stardom",
        "director_last": "Stardom of the director's last film",
        "director_run": "Size of that film's first twelve weekends together",
        "director_surprise": "The director's mean surprise",
    },
    inputs=("cast", "director"),
    build=_build,
    reason=_reason,
)
