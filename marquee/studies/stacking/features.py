"""What a producer knows before a film is made: Liao et al.'s 37 features, and Marquee's own."""

import holidays
import numpy as np
import pandas as pd

from marquee.features.genres import genre_flags
from marquee.sources.formats.values import parse_numbers
from marquee.studies.stacking import star_power
from marquee.studies.stacking.tables import AREAS, ROLES, STACKING_FEATURE_NAMES, STACKING_FILMS

SCHEDULES = {"ordinary": 1, "summer": 2, "national_day": 3, "spring_festival": 4}
_AREA_NAMES = dict(
    zip(
        AREAS,
        [
            r"mainland|大陆|内地|(?:^|\|)(?:china|cn|中国)(?:\||$)",
            r"hong ?kong|\bhk\b|香港",
            r"taiwan|\btw\b|台湾",
        ],
        strict=True,
    )
)
_GIVEN = ["followers_sum", *(f"{role}_awards" for role in ROLES)]


def films_with_totals(releases: pd.DataFrame, films: pd.DataFrame) -> pd.DataFrame:
    """Releases with a total gross, and their 37 features. The film's record fills in missing credits."""
    totals = releases[releases["total_gross"] > 0].sort_values(
        ["market", "year", "release_id"], ignore_index=True
    )
    records = films.set_index("film_id").reindex(totals["film_id"]).reset_index(drop=True)
    totals = totals.fillna({name: records[name] for name in ("director", "cast", "genres")})
    previous_part = totals.groupby([totals["market"], records["series"]])["title"].shift()
    totals["parent_film"] = totals["parent_film"].fillna(previous_part)
    markets = []
    for _, market in totals.groupby("market"):
        market = market[market["unit"] == market["unit"].mode()[0]]  # units never mix in one model
        if market["cast"].notna().any():
            markets.append(STACKING_FILMS.conform(market.assign(**paper_features(market, market))))
    return STACKING_FILMS.concat(markets)


def paper_features(films: pd.DataFrame, history: pd.DataFrame, with_own_year: bool = False) -> pd.DataFrame:
    """Table 5, in its order. What is not given, or has no history, is null."""
    stars = star_power.star_track_records(films, history, with_own_year)
    followers = _numbers(films["followers"], [f"{role}_followers" for role in ROLES[1:]])
    areas = films["release_areas"].str.lower()
    features = pd.concat(
        [
            stars,
            followers,
            _numbers(films["awards"], [f"{role}_awards" for role in ROLES]),
            star_power.parent_films(films, history),
        ],
        axis=1,
    ).assign(
        genre_gross=star_power.genre_gross(films, history),
        star_mean_sum=stars[[f"{role}_mean" for role in ROLES]].sum(axis=1, min_count=1),
        followers_sum=followers.sum(axis=1, min_count=1),
        year=films["year"],
        schedule=schedule(films["release_date"]),
        **{
            f"in_{area}": areas.str.contains(names).astype(float).where(areas.notna())
            for area, names in _AREA_NAMES.items()
        },
    )
    return features[list(STACKING_FEATURE_NAMES)].astype(float)


def filled_features(films: pd.DataFrame) -> pd.DataFrame:
    """The 37 as the paper has them: 0 for no record, and an ordinary day for no date.

    Dates are missing more often for flops, so no model is told that a date is missing.
    """
    return films[list(STACKING_FEATURE_NAMES)].fillna({"schedule": SCHEDULES["ordinary"]}).fillna(0)


def schedule(dates: pd.Series) -> pd.Series:
    """Spring Festival is the lunar New Year's Eve to the 7th day; National Day 28 September to 7 October."""
    calendar = holidays.country_holidays(
        "CN", years=dates.dropna().dt.year.unique().tolist(), language="en_US"
    )
    new_years: dict[int, pd.Timestamp] = {}
    for day, names in sorted(calendar.items()):
        if "Chinese New Year (Spring Festival)" in names.split("; "):
            new_years.setdefault(day.year, pd.Timestamp(day))
    since_new_year = (dates - dates.dt.year.map(new_years).astype(dates.dtype)).dt.days
    day = dates.dt.month * 100 + dates.dt.day
    seasons = {
        "spring_festival": since_new_year.between(-1, 6),
        "national_day": day.between(928, 1007),
        "summer": day.between(701, 831),
        "ordinary": dates.notna(),
    }
    return pd.Series(
        np.select(list(seasons.values()), [SCHEDULES[name] for name in seasons], np.nan), dates.index
    )


def producer_features(films: pd.DataFrame, history: pd.DataFrame) -> pd.DataFrame:
    """The title, and numbers of like size, for Marquee's own model. `films` has the paper's features."""
    form, people = star_power.star_form(films, history), star_power.leading_people(films)
    actors = form[[f"{role}_form" for role in ROLES[1:]]]
    experience = form[[f"{role}_experience" for role in ROLES]]
    paper = filled_features(films)
    foreign = people.apply(star_power.is_foreign)
    numbers = pd.concat(
        [form, genre_flags(films["genres"]).fillna(0), np.log1p(paper[_GIVEN]) / 4], axis=1
    ).assign(
        cast_form=actors.mean(axis=1),
        best_actor_form=actors.max(axis=1),
        worst_actor_form=actors.min(axis=1),
        known_share=(experience > 0).mean(axis=1),
        experience=np.log1p(np.expm1(experience).sum(axis=1)),
        foreign_cast=foreign[list(ROLES[1:])].mean(axis=1),
        foreign_director=foreign["director"],
        director_stars=people["director"] == people["actor_1"],
        genre_count=films["genres"].str.count(r"\|").fillna(0) / 2,
        title_length=np.log1p(films["title"].str.len()),
        subtitled=films["title"].str.contains("[:：之·]"),
        is_sequel=paper["is_sequel"],
        parent_gross=np.log1p(paper["parent_gross"]) / 10,
        **{name: paper["schedule"] == code for name, code in SCHEDULES.items() if name != "ordinary"},
        **{area: paper[f"in_{area}"] for area in AREAS},
    )
    return numbers.astype(float).assign(title=films["title"])


def _numbers(lists: pd.Series, names: list[str]) -> pd.DataFrame:
    items = star_power.list_items(lists, len(names))
    return pd.DataFrame({name: parse_numbers(items[at]).clip(lower=0) for at, name in enumerate(names)})
