"""Whether a row of a calendar, the ledger or a signal is a known release, or a namesake of it."""

import pandas as pd

from marquee.catalog.evidence import CREDITS, share_distributor, share_people
from marquee.frames import DAY, look_up
from marquee.sources.titles import title_keys

_SAME_DATE, _SAME_RUN, _LONGEST_MOVE, _SOONEST_REMAKE = (days * DAY for days in (14, 90, 365, 730))
_STILL_PLAYING = 14 * DAY
_DATES = ["release_date", "opened_on", "charted_until"]
_TEXTS = ["market", "film_id", "imdb_id", "article", *CREDITS]


def as_opened(releases: pd.DataFrame) -> pd.DataFrame:
    """With `opened_on`, by which `same_releases` knows them to have opened."""
    return releases.assign(opened_on=releases["release_date"])


def within_reach(rows: pd.DataFrame, others: pd.DataFrame) -> pd.DataFrame:
    """The others that `same_releases` can find."""
    dates = rows["release_date"]
    return others[others["release_date"].between(dates.min() - _SOONEST_REMAKE, dates.max() + _LONGEST_MOVE)]


def same_releases(rows: pd.DataFrame, others: pd.DataFrame) -> pd.Series:
    """For each row that is among the others, the label of the nearest: in one market, and one film.

    A title is enough within a year, unless something tells the two apart. But months after a film has
    opened, its title is free again, unless it is still on the charts.
    """
    others = within_reach(rows, others)
    if rows.empty or others.empty:
        return pd.Series(others.index[:0], rows.index[:0])
    pairs = _names(rows, "row").merge(_names(others, "other"), on=["market", "name"], validate="many_to_many")
    if pairs.empty:
        return pd.Series(others.index[:0], rows.index[:0])
    pairs = pairs.drop_duplicates(["row", "other"], ignore_index=True)
    ours, theirs = _facts(rows, pairs["row"]), _facts(others, pairs["other"])
    later = ours["release_date"] - theirs["release_date"]

    def differ(column: str) -> pd.Series:
        return ours[column].notna() & theirs[column].notna() & (ours[column] != theirs[column])

    people, distributor = (
        share_people(ours, theirs),
        share_distributor(ours["distributor"], theirs["distributor"]),
    )
    by_id = ours["imdb_id"].notna() & (
        (ours["imdb_id"] == theirs["imdb_id"]) | (ours["film_id"] == theirs["film_id"])
    )
    is_sure = by_id | (people > 0)
    has_doubts = (people < 0) | (distributor < 0) | differ("article")
    is_namesake = differ("film_id") | differ("imdb_id") | has_doubts & ~is_sure & (later.abs() > _SAME_DATE)
    comes_back = is_sure | (distributor > 0)
    reach = pd.Series(_LONGEST_MOVE, pairs.index).mask(theirs["opened_on"].notna(), _SAME_RUN)
    reach = reach.mask(theirs["opened_on"].notna() & comes_back, _SOONEST_REMAKE)
    reach = reach.mask(ours["release_date"] <= theirs["charted_until"] + _STILL_PLAYING, _SOONEST_REMAKE)
    pairs = pairs.assign(apart=later.abs())[~is_namesake & (later >= -_LONGEST_MOVE) & (later <= reach)]
    return pairs.sort_values("apart", kind="stable").drop_duplicates("row").set_index("row")["other"]


def without_earlier_namesakes(
    matched: pd.DataFrame, opened: pd.DataFrame, films: pd.DataFrame
) -> pd.DataFrame:
    """A film to come does not take the article or record of another that has opened there, unless the user says so."""
    # A record that dates from after an opening was taken by it in error.
    premieres = look_up(opened["film_id"], films.set_index("film_id")["premiere"])
    opened = opened[~(premieres > opened["release_date"] + _SAME_RUN)]
    taken = pd.Series(False, matched.index)
    for name in ("article", "film_id"):
        if opened[name].notna().any() and matched[name].notna().any():
            first = opened.groupby(["market", name])["release_date"].min()
            since = first.reindex(pd.MultiIndex.from_frame(matched[["market", name]])).to_numpy()
            taken |= matched["release_date"] - since > _SAME_DATE
    guessed = taken & matched["by_title"]
    guessed &= ~guessed.index.isin(same_releases(matched[guessed], opened).index)
    return matched.assign(article=matched["article"].mask(guessed), film_id=matched["film_id"].mask(guessed))


def opening_dates(rows: pd.DataFrame, opened: pd.DataFrame) -> pd.Series:
    """The day on which each row's film opened; null if it has not."""
    pairs = same_releases(rows, opened)
    return opened.loc[pairs, "release_date"].set_axis(pairs.index).reindex(rows.index)


def namesake_dates(rows: pd.DataFrame, opened: pd.DataFrame) -> pd.Series:
    """For films that have not opened: when another of that title did, if too lately to be an earlier part."""
    new = rows[rows["opened_on"].isna()]
    opened = opened[opened["release_date"] >= new["release_date"].min() - _SOONEST_REMAKE]
    sides = [each[["market", "release_date"]].assign(key=title_keys(each["title"])) for each in (new, opened)]
    pairs = sides[0].reset_index(names="row").merge(sides[1], on=["market", "key"], suffixes=("", "_other"))
    pairs = pairs[(pairs["release_date"] - pairs["release_date_other"]).between(DAY, _SOONEST_REMAKE)]
    return pairs.groupby("row")["release_date_other"].max().reindex(rows.index)


def already_open(rows: pd.DataFrame) -> list[str]:
    """A sentence for each row whose `release_date` is in a later week than it `opened_on`."""
    return [
        f"{film.title} is taken for the film that opened in {film.market} on {film.opened_on:%F}, and not for a new "
        "one. If it is another film, give its distributor or imdb_id."
        for film in rows[rows["release_date"] - rows["opened_on"] >= 7 * DAY].itertuples()
    ]


def _names(frame: pd.DataFrame, label: str) -> pd.DataFrame:
    names = (
        pd.concat(
            [title_keys(frame["title"]), *(ids for _, ids in frame.filter(["article", "film_id"]).items())]
        )
        .dropna()
        .rename("name")
    )
    return frame[["market"]].join(names, how="inner").rename_axis(label).reset_index()


def _facts(frame: pd.DataFrame, labels: pd.Series) -> pd.DataFrame:
    facts = frame.loc[labels].reindex(columns=[*_TEXTS, *_DATES]).set_axis(labels.index)
    return facts.astype(dict.fromkeys(_TEXTS, "str") | dict.fromkeys(_DATES, "datetime64[us]"))
