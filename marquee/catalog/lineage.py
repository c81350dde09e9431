"""What a film follows: its franchise, its shared universe, its source and the part before it."""

import pandas as pd

from marquee.catalog.matching import match_films
from marquee.frames import DAY, look_up

_LISTED = ["series", "universe", "based_on"]
_SOONEST_SEQUEL = 120 * DAY


def with_lineage(films: pd.DataFrame, budget_list: pd.DataFrame) -> pd.DataFrame:
    """Hits are listed far more often than flops, so the list's budgets and companies would tell a model the outcome."""
    listed = budget_list.dropna(subset="premiere").dropna(subset=_LISTED, how="all")
    listed = listed.drop(columns="companies").rename(columns={"premiere": "release_date"})
    found = match_films(listed.assign(year=listed["release_date"].dt.year), films, one_each=True)
    facts = listed[_LISTED].groupby(found["film_id"]).first()
    films = films.assign(universe=pd.Series(dtype="str"))
    films = films.assign(
        **{name: films[name].fillna(look_up(films["film_id"], facts[name])) for name in _LISTED}
    )
    before = films.sort_values("premiere", kind="stable").groupby("series")["premiere"].shift()
    return films.assign(
        last_part_on=before.where(films["premiere"].loc[before.index] - before >= _SOONEST_SEQUEL)
    )
