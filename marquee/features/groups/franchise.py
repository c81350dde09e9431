"""How the film's earlier parts did."""

from functools import partial

import numpy as np
import pandas as pd

from marquee.amounts import say_amount
from marquee.features.decayed_means import DAYS_A_YEAR
from marquee.features.group import FeatureGroup, Film, has
from marquee.features.known import Known
from marquee.features.sequels import (
    LETTERS_OF_A_NAME,
    first_word_and_rest,
    has_part_number,
    series_keys,
    title_beginnings,
)
from marquee.features.track_records import Filing
from marquee.frames import DAY
from marquee.sources.files.calendar import NO_FRANCHISE
from marquee.sources.titles import names_in, title_keys

_MODEST_RUN_SIZE = -3.0
_FADING_YEARS = 10
_SERIES, _TITLE, _BY, _SUBTITLED = "series:", "title:", "with distributor:", "subtitled:"
_AFTER_FIRST_WORD = r"^(?:The )?\S+\s*[:–-]\s"
_MEASURES = ["notable", "notable_place", "run", "legs", "wide_surprise", "wide_width", "log_budget"]
_TENTPOLE_SIZE = -1.8
_LONG_GAP_YEARS = 8
_OF_THE_EARLIER_PART = {
    "title": "title",
    "opening": "opening_gross",
    "unit": "unit",
    "date": "release_date",
    "id": "release_id",
    "series": "series",
    "stem": "stem",
    "genres": "genres",
    "rating": "rating",
}


def earlier_parts(films: pd.DataFrame, known: Known) -> pd.DataFrame:
    """Of the ways to find earlier parts, the one that finds the latest. A film with none has no row."""
    look_for = partial(
        known.track_record, films, by=Filing("franchise", _franchises), measures=_MEASURES, half_life_years=3
    )
    # Avengers: Doomsday carries on its first word. Avatar: The Last Airbender carries on another film's title.
    words = first_word_and_rest(films["title"].where(films["stem"].notna() & ~_is_told(films)))
    is_its_own = known.track_record(
        films,
        by=Filing("title", lambda past: title_keys(past["title"])),
        claimed=lambda _: words["rest"],
        measures=[],
        half_life_years=3,
    )["weight"].notna()
    # Without a colon, only an unknown distributor leaves that open: Journey to Bethlehem is no further Journey.
    may_follow = films["title"].str.contains(_AFTER_FIRST_WORD) | films["distributor_key"].isna()
    by_word = _SUBTITLED + words["first"][may_follow].drop(is_its_own.index[is_its_own], errors="ignore")
    found = _latest(look_for(claimed=lambda asked: pd.concat([_claims(asked), by_word])))
    # That part's series may have gone on under other titles.
    series = known.openings_at(found["notable_place_last"], ["series"])["series"].astype("str")
    later = look_for(
        claimed=lambda asked: _SERIES + series_keys(series[_sequel_to(asked).loc[series.index].isna()])
    )
    return _latest(pd.concat([found, later]))


def _latest(parts: pd.DataFrame) -> pd.DataFrame:
    return (
        parts.dropna(subset="notable_last").sort_values("years_since", kind="stable").groupby(level=0).first()
    )


def _franchises(films: pd.DataFrame) -> pd.Series:
    """What an earlier film is known by: its series, its title's stem, and its first word with each leading name."""
    stems = films["stem"].str.replace(" ", "")
    names = [series_keys(films["series"]), stems]
    # Top Five is no fifth Top.
    is_plain = (
        has_part_number(films["title"])
        | films["title"].str.contains(":")
        | (stems == title_keys(films["title"]))
    )
    with_evidence = [_BY + each + films["distributor_key"] for each in (names[0], stems.where(is_plain))]
    is_subtitled_part = (films["last_part_on"].notna() | has_part_number(films["title"])) & films[
        "title"
    ].str.contains(":")
    with_evidence.append(
        _SUBTITLED + films["stem"].where(is_subtitled_part & (stems.str.len() >= LETTERS_OF_A_NAME))
    )
    titles = _TITLE + title_keys(films["title"])
    return pd.concat(
        [
            _SERIES + names[0],
            *names,
            *with_evidence,
            _with_people(films),
            titles,
            titles + films["release_date"].dt.strftime("(%Y)"),
        ]
    )


def _claims(films: pd.DataFrame) -> pd.Series:
    """The franchises that a film may be a part of.

    A title's beginning needs a number after it or the same distributor. A long one will do while none is known.
    """
    # A namesake of the last two years is no earlier part: it may be the film itself.
    beginnings = title_beginnings(films["title"].where(films["stem"].notna()))
    stems, distributors = (
        beginnings["stem"].str.replace(" ", ""),
        films["distributor_key"].loc[beginnings.index],
    )
    is_sure = (
        beginnings["is_numbered"].to_numpy()
        | beginnings["is_long"].to_numpy() & distributors.isna().to_numpy()
    )
    claimed = stems.where(is_sure, _BY + stems.array + distributors.array)
    series, sequel_to = series_keys(films["series"]), _sequel_to(films)
    guessed = pd.concat([_SERIES + series, series, claimed, _with_people(films)])
    # What a calendar says is the last word.
    year = sequel_to.str.extract(r"(\(\d{4}\))\s*$", expand=False).fillna("")
    told = _TITLE + title_keys(sequel_to.mask(sequel_to == NO_FRANCHISE)) + year
    return pd.concat([told, guessed[~_is_told(films).loc[guessed.index].to_numpy()]])


def _is_told(films: pd.DataFrame) -> pd.Series:
    return _sequel_to(films).notna() | (films["series"] == NO_FRANCHISE)


def _sequel_to(films: pd.DataFrame) -> pd.Series:
    return films["sequel_to"] if "sequel_to" in films else pd.Series(index=films.index, dtype="str")


def _with_people(films: pd.DataFrame) -> pd.Series:
    first_word = films["stem"].str.replace(" .*", "", regex=True)
    people = pd.concat([names_in(films["cast"], 3), names_in(films["director"], 1)])
    return pd.Series(first_word.loc[people.index].array + ":" + people.array, people.index)


def _build(films: pd.DataFrame, known: Known) -> pd.DataFrame:
    parts = known.once(earlier_parts, films)
    pull = (parts["run_last"] - _MODEST_RUN_SIZE).clip(lower=0) * np.exp(
        -parts["years_since"] / _FADING_YEARS
    )
    tentpole = (
        (np.fmax(parts["notable_last"], parts["run_last"] - 1) - _TENTPOLE_SIZE)
        .clip(lower=0)
        .reindex(films.index)
        .fillna(0)
    )
    is_original = (_sequel_to(films) == NO_FRANCHISE) | (films["series"] == NO_FRANCHISE)
    # A record may know of a part that is older than the charts.
    by_record = ((films["as_of"] - films["last_part_on"]) / DAY / DAYS_A_YEAR).where(lambda years: years > 0)
    gap = parts["years_since"].reindex(films.index).fillna(by_record.mask(is_original))
    earlier = known.openings_at(
        parts["notable_place_last"], [*_OF_THE_EARLIER_PART.values(), "wide_gross", "wide_weekend"]
    )
    earlier["opening_gross"] = (
        earlier["wide_gross"]
        .where(earlier["wide_weekend"] + 4 * DAY <= films["as_of"].loc[earlier.index])
        .fillna(earlier["opening_gross"])
    )
    features = {
        "franchise_last": parts["notable_last"],
        "franchise_best": parts["notable_max"],
        "franchise_run": parts["run_last"],
        "franchise_legs": parts["legs_last"],
        "franchise_surprise": parts["wide_surprise_last"],
        "franchise_years": parts["years_since"],
        "franchise_parts": parts["weight"],
        # Zero rather than null: the ridge would take a film with no earlier part for an average sequel.
        "franchise_found": films.index.isin(parts.index).astype(float),
        "franchise_pull": pull.reindex(films.index).fillna(0),
        "numbered_title": (
            (has_part_number(films["title"]) | _sequel_to(films).notna()) & ~is_original
        ).astype(float),
        "franchise_tentpole": tentpole,
        "tentpole_in_weak_market": tentpole.clip(upper=1) * -films["market_this_year"].clip(-1, 0),
        "franchise_gap": np.log1p(gap),
        "franchise_revived": (gap > _LONG_GAP_YEARS).astype(float),
        # For the reason and the comparables.
        **{f"earlier_{name}": earlier[column] for name, column in _OF_THE_EARLIER_PART.items()},
    }
    return pd.DataFrame(features, films.index)


def _reason(film: Film) -> str | None:
    if has(film, "earlier_title"):
        opening = say_amount(film["earlier_opening"], film["earlier_unit"])
        return f"It follows {film['earlier_title']}, which opened to {opening} in {film['earlier_date']:%Y}"
    if has(film, "franchise_gap"):
        return f"It follows a film of {film['last_part_on']:%Y}, whose opening is not in the charts"
    return "A sequel, though no earlier part is in the charts" if film["numbered_title"] else None


GROUP = FeatureGroup(
    "franchise",
    columns={
        "franchise_last": "Size of the last earlier part",
        "franchise_best": "Size of the best earlier part",
        "franchise_run": "Size of the last part's first twelve weekends together",
        "franchise_legs": "Log of those over its opening",
        "franchise_surprise": "Surprise of the last part",
        "franchise_years": "Years since the last part",
        "franchise_parts": "Recent count of earlier parts",
        "franchise_found": "Whether there is an earlier part",
        "franchise_pull": "The last part's run beyond a modest one, fading with the years",
        "numbered_title": "Whether the title has a sequel's number, or a calendar calls it one",
        "franchise_tentpole": "How far the last part's size passes a sixth of the market's weekend",
        "tentpole_in_weak_market": "The same, times the market's weakness, which such films do not share",
        "franchise_gap": "Log of the years since the last part, also one that the charts lack",
        "franchise_revived": "Whether those are over eight",
    },
    inputs=("title", "series"),
    build=_build,
    reason=_reason,
)
