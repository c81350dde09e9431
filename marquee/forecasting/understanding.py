"""What a forecast made of the user's rows: the film that each title is, and the values that it could not use."""

from collections.abc import Callable, Iterator
from functools import partial

import pandas as pd
from rapidfuzz import fuzz, process

from marquee.features.facts import youngest_age
from marquee.features.genres import broad_genre_flags
from marquee.features.history import History
from marquee.features.kinds import RERELEASE, SOURCES, given_kinds, given_sources
from marquee.features.sequels import series_keys
from marquee.forecasting.engine import Engine
from marquee.frames import look_up
from marquee.sources.files.calendar import NO_FRANCHISE
from marquee.sources.shorthand import company_keys
from marquee.sources.titles import names_in, title_key
from marquee.tables.raw import LISTED_CALENDAR

_NEAR_NAME, _NEAR_TITLE = 82, 70
_MOST_NAMED, _MOST_TITLES = 50, 10
NAMED_FACTS = ["distributor", "director", "cast", "genres", "rating", "companies"]


def matched_films(rows: pd.DataFrame, films: pd.DataFrame) -> pd.Series:
    """The title and year of each row's record, or else its article; null for a film that is new to the catalog."""
    records = films[["title", "year"]].set_axis(films["film_id"])
    years = (
        look_up(rows["film_id"], records["year"]).map(" ({:.0f})".format, na_action="ignore").astype("str")
    )
    return (look_up(rows["film_id"], records["title"]) + years.fillna("")).fillna(
        rows["article"].str.replace("_", " ")
    )


def unused_facts(films: pd.DataFrame, as_of: pd.Series, engine: Engine) -> list[str]:
    """What the user said of these films, in a calendar of their own or in calendar.csv, and that is not used."""
    given = (
        films.reindex(columns=[f"given_{name}" for name in NAMED_FACTS])
        .astype("str")
        .set_axis(NAMED_FACTS, axis=1)
    )
    key = ["market", "title", "release_date"]
    if len(listed := engine.store.read(LISTED_CALENDAR).drop_duplicates(key)):
        in_catalog = films[key].merge(listed, how="left", validate="many_to_one").set_axis(films.index)
        given = given.fillna(in_catalog.loc[films["source"].isin(listed["source"]), NAMED_FACTS])
    notes = [
        f"{film.title} is taken for a new film, and not for the one that opened on {film.namesake_on:%F}. "
        "If it is that one, give its distributor or imdb_id."
        for film in films[["title", "namesake_on"]].dropna().itertuples()
    ]
    if given.notna().any(axis=None):
        notes += unused_values(given.assign(market=films["market"], as_of=as_of), engine.history)
    return list(dict.fromkeys(notes))


def off_the_chart(announced: pd.DataFrame, chart: pd.DataFrame) -> list[str]:
    is_on_it = announced["title"].isin(chart["title"]) | announced["release_id"].isin(
        chart["release_id"].dropna()
    )
    titles = announced.loc[~is_on_it, "title"].unique()[:_MOST_TITLES]
    return [f"The calendar's {', '.join(titles)} are not on this chart."] * bool(len(titles))


def unused_values(given: pd.DataFrame, history: History) -> list[str]:
    """A sentence for each distributor, person, genre and rating that no forecast can draw on. Rows have `as_of`."""
    past = history.described
    past = past[past["release_date"] < given["as_of"].max()]
    notes = [*_distributors(given, past), *_people(given, past)]
    genres = _listed(given["genres"])
    for genre in genres[broad_genre_flags(genres).sum(axis=1).to_numpy() == 0]:
        notes.append(f"The genre {genre} is not one that forecasts know, and is not used.")
    ratings = given["rating"].dropna().drop_duplicates()
    notes += [
        f"The rating {each} is not known, and is not used." for each in ratings[youngest_age(ratings).isna()]
    ]
    more = [f"{len(notes) - _MOST_NAMED:,} more values are not used."] * (len(notes) > _MOST_NAMED)
    return notes[:_MOST_NAMED] + more


def _distributors(given: pd.DataFrame, past: pd.DataFrame) -> Iterator[str]:
    for market, names in given.dropna(subset="distributor").groupby("market")["distributor"]:
        known = past.loc[past["market"] == market, "distributor"]
        for name, hint in _unknown(names.drop_duplicates(), known.dropna().drop_duplicates(), company_keys):
            yield f"The distributor {name} has no earlier release in {market} to go on.{hint}"


def _people(given: pd.DataFrame, past: pd.DataFrame) -> Iterator[str]:
    for column, role in [("director", "director"), ("cast", "actor"), ("companies", "company")]:
        if len(names := _listed(given[column])):
            for name, hint in _unknown(names, _listed(past[column]), partial(names_in, first=1)):
                yield f"The {role} {name} has no earlier film to go on.{hint}"


def _unknown(
    names: pd.Series, known: pd.Series, keys: Callable[[pd.Series], pd.Series]
) -> Iterator[tuple[str, str]]:
    """Each name that is not among the known, and a hint at the nearest."""
    ours, theirs = keys(names), keys(known)
    choices, is_new = theirs.tolist(), ~ours.isin(theirs.unique())
    for at, (name, key) in enumerate(zip(names[is_new], ours[is_new], strict=True)):
        near = at < _MOST_NAMED and process.extractOne(
            key, choices, scorer=fuzz.ratio, score_cutoff=_NEAR_NAME
        )
        yield name, f" Did you mean {known.iloc[near[2]]}?" if near else ""


def _listed(lists: pd.Series) -> pd.Series:
    return lists.dropna().str.split("|").explode().drop_duplicates().astype("str").reset_index(drop=True)


def unused_lineage(opening: pd.DataFrame, history: History) -> list[str]:
    """What a calendar said of a film's lineage, and that its features could not draw on."""

    def is_given(name: str) -> pd.Series:
        return opening.filter([f"given_{name}"]).notna().any(axis=1)

    if opening.filter(["sequel_to", "kind", "scale", "given_series", "given_based_on"]).isna().all(axis=None):
        return []
    is_new = opening["earlier_title"].isna()
    sources = history.described["film_source"]
    is_known_source = given_sources(opening["based_on"]).isin(sources[sources.isin(SOURCES)].unique())
    is_known_source |= opening["based_on"].str.contains("original", case=False)
    franchises = opening["series"].where(opening["universe_size"].isna() & is_given("series"))
    named = [
        series_keys(opening[name].astype("str")) for name in ("series", "earlier_series", "earlier_stem")
    ]
    is_known_series = (named[0] == named[1]) | (named[0] == named[2])
    missed = opening["sequel_to"].where(is_new & (opening["sequel_to"] != NO_FRANCHISE)).dropna()
    notes = [_no_earlier_part(opening.loc[label], history.releases) for label in missed.index[:_MOST_NAMED]]
    lost = [
        (
            franchises.where(opening["sequel_to"].isna() & (is_new | ~is_known_series)),
            "is of the franchise {}, but no chart has an earlier part of that",
        ),
        (
            franchises.where(opening["sequel_to"].notna() & is_new),
            "is of the franchise {}, which is not used beside sequel_to",
        ),
        (
            opening["scale"]
            .where((opening["scale"] == "wide") != opening["wide"])
            .where(opening["theaters"].notna()),
            "has the scale {}, but its theater count says otherwise, and wins",
        ),
        (
            opening["kind"].where(given_kinds(opening["kind"]).isna()),
            "has the kind {}, which is not used: give concert, anime, faith, event, re-release or feature",
        ),
        (
            opening["based_on"].where(is_given("based_on") & ~is_known_source),
            "is based on {}, which is not used: no earlier film is known to be",
        ),
        (
            opening["kind"].where((opening["film_kind"] == RERELEASE) & opening["as_rerelease"].isna()),
            "is a {}, but its market's charts have too few of those. It is forecast as a new film",
        ),
    ]
    return notes + [
        f"{opening.loc[label, 'title']} {words.format(value)}."
        for values, words in lost
        for label, value in values[values != NO_FRANCHISE].dropna().items()
    ]


def _no_earlier_part(film: pd.Series, releases: pd.DataFrame) -> str:
    is_earlier = (releases["market"] == film["market"]) & (releases["release_date"] < film["as_of"])
    titles = releases.loc[is_earlier, "title"].tolist()
    near = process.extractOne(
        film["sequel_to"], titles, scorer=fuzz.token_sort_ratio, processor=title_key, score_cutoff=_NEAR_TITLE
    )
    hint = f" Did you mean {near[0]}?" if near and near[0] != film["sequel_to"] else ""
    return (
        f"{film['title']} follows {film['sequel_to']}, but no sizeable opening of that title is known.{hint}"
    )
