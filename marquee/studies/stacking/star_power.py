"""What a film's people, genres and parent film took in the years before its own.

`history` is one market's films with year, total_gross and credits. Nothing here reads a film's own year,
unless `with_own_year` asks for the leak on purpose.
"""

import numpy as np
import pandas as pd

from marquee.features.genres import genre_names
from marquee.features.sequels import split_closing_number
from marquee.sources.titles import title_keys
from marquee.studies.stacking.tables import ROLES, STAR_MEASURES

_YEARS_COUNTED = 10
_FORM_DECAY = 0.75


def leading_people(films: pd.DataFrame) -> pd.DataFrame:
    """The first director and the first three actors, a column a role."""
    people = pd.concat([list_items(films["director"], 1), list_items(films["cast"], 3)], axis=1)
    return people.set_axis(ROLES, axis=1)


def list_items(lists: pd.Series, count: int) -> pd.DataFrame:
    items = lists.astype("str").str.split("|", expand=True).reindex(columns=range(count))
    return items.astype("str").replace("", None)


def star_track_records(
    films: pd.DataFrame, history: pd.DataFrame, with_own_year: bool = False
) -> pd.DataFrame:
    """Each role's total, mean, best and worst gross and count of films: as director, or as actor."""
    credits = _credits(history)
    columns: dict[str, pd.Series] = {}
    for role, people in leading_people(films).items():
        same_job = credits[(credits["role"] == "director") == (role == "director")]
        earlier = _earlier(_person_keys(people), films["year"], same_job, with_own_year)
        so_far = earlier.groupby("row").agg(
            total=("total", "sum"), best=("best", "max"), worst=("worst", "min"), films=("films", "sum")
        )
        so_far = so_far.assign(mean=so_far["total"] / so_far["films"]).reindex(films.index)
        so_far["films"] = so_far["films"].fillna(0).where(people.notna())
        columns |= {f"{role}_{name}": so_far[name] for name in STAR_MEASURES}
    return pd.DataFrame(columns)


def is_foreign(people: pd.Series) -> pd.Series:
    """Chinese and Japanese lists write a foreign name with a raised dot between its parts."""
    return people.str.contains("[·•・]")


def star_form(films: pd.DataFrame, history: pd.DataFrame) -> pd.DataFrame:
    """Each role's mean log10 gross above the market's usual film, recent years weighing most.

    Work in either job counts. A short track record is shrunk toward 0, which is also a newcomer's form. A foreigner
    with no track record here may be a star elsewhere, so counts as having made one film, the mean of foreigners'.
    """
    credits, form = _credits(history), {}
    logs, years = _log_gross(history), films["year"].unique()
    usual = films["year"].map({year: logs[history["year"] < year].mean() for year in years})
    foreigners = leading_people(history).apply(is_foreign).sum(axis=1)
    by_foreigners = logs.repeat(foreigners).set_axis(history["year"].repeat(foreigners))
    abroad = films["year"].map({year: by_foreigners[by_foreigners.index < year].mean() for year in years})
    for role, people in leading_people(films).items():
        earlier = _earlier(_person_keys(people), films["year"], credits)
        weighted = earlier[["logs", "films"]].mul(_FORM_DECAY ** (earlier["age"] - 1), axis=0)
        so_far = weighted.groupby(earlier["row"]).sum().reindex(films.index)
        so_far["best"] = np.log10(earlier.groupby("row")["best"].max().clip(lower=1))
        so_far["count"] = earlier.groupby("row")["films"].sum()
        stand_in = pd.DataFrame({"logs": abroad, "films": 1, "best": abroad, "count": 1})
        so_far = so_far.fillna(stand_in[is_foreign(people) & abroad.notna()])
        form[f"{role}_form"] = (so_far["logs"] - usual * so_far["films"]) / (so_far["films"] + 0.5)
        form[f"{role}_peak"] = so_far["best"] - usual
        form[f"{role}_experience"] = np.log1p(so_far["count"])
    return pd.DataFrame(form, films.index).fillna(0)


def newcomers(films: pd.DataFrame, history: pd.DataFrame) -> pd.Series:
    """The leading people who have no track record, joined by |: new, or spelled otherwise than in the history."""
    credits = _credits(history)
    unknown = [
        people.drop(_earlier(_person_keys(people), films["year"], credits)["row"].unique()).dropna()
        for _, people in leading_people(films).items()
    ]
    return pd.concat(unknown).groupby(level=0).agg("|".join).reindex(films.index).astype("str")


def genre_gross(films: pd.DataFrame, history: pd.DataFrame) -> pd.Series:
    """The mean, over the film's genres, of each genre's mean gross in the year before."""
    means = _by_genre(history).groupby(["genre", "year"])["total_gross"].mean()
    asked = _by_genre(films[["genres", "year"]].assign(year=films["year"] - 1))
    return asked.join(means, on=["genre", "year"])["total_gross"].groupby(level=0).mean().reindex(films.index)


def parent_films(films: pd.DataFrame, history: pd.DataFrame) -> pd.DataFrame:
    """is_sequel and parent_gross. A named parent_film wins; else a title's number points to the last part."""
    (stems, numbered), named = split_closing_number(films["title"]), films["parent_film"].notna()
    parents = history[["year", "total_gross"]]
    by_name = _latest(
        title_keys(films["parent_film"]), films, parents.assign(key=title_keys(history["title"]))
    )
    by_number = _latest(
        stems.where(numbered), films, parents.assign(key=split_closing_number(history["title"])[0])
    )
    gross = by_name.where(named, by_number)
    return pd.DataFrame({"is_sequel": (named | numbered).astype(float), "parent_gross": gross})


def _latest(keys: pd.Series, films: pd.DataFrame, parents: pd.DataFrame) -> pd.Series:
    asked = pd.DataFrame({"key": keys, "own_year": films["year"]}).dropna().reset_index(names="row")
    found = asked.merge(parents.drop_duplicates(["key", "year"]), on="key", validate="many_to_many")
    found = found[found["year"] < found["own_year"]].sort_values("year", kind="stable")
    return found.groupby("row")["total_gross"].last().reindex(films.index)


def _by_genre(films: pd.DataFrame) -> pd.DataFrame:
    listed = films.assign(genre=genre_names(films["genres"]).str.split("|")).explode("genre")
    return listed[listed["genre"] != ""]


def _log_gross(history: pd.DataFrame) -> pd.Series:
    return np.log10(history["total_gross"].clip(lower=1))


def _person_keys(people: pd.Series) -> pd.Series:
    return people.str.normalize("NFKC").str.casefold().str.replace(r"[\s.·•・'’-]", "", regex=True)


def _credits(history: pd.DataFrame) -> pd.DataFrame:
    """One row a person, role and year, so that a long career joins as a few rows."""
    people = leading_people(history).assign(
        year=history["year"], gross=history["total_gross"], logs=_log_gross(history)
    )
    credits = people.melt(["year", "gross", "logs"], var_name="role", value_name="person")
    return (
        credits.groupby([_person_keys(credits["person"]), "role", "year"])
        .agg(
            total=("gross", "sum"),
            best=("gross", "max"),
            worst=("gross", "min"),
            films=("gross", "size"),
            logs=("logs", "sum"),
        )
        .reset_index()
    )


def _earlier(
    people: pd.Series, years: pd.Series, credits: pd.DataFrame, with_own_year: bool = False
) -> pd.DataFrame:
    asked = pd.DataFrame({"person": people, "own_year": years}).dropna().reset_index(names="row")
    found = asked.merge(credits, on="person", validate="many_to_many")
    found["age"] = found["own_year"] - found["year"]
    return found[found["age"].between(0 if with_own_year else 1, _YEARS_COUNTED)]
