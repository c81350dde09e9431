"""`marquee greenlight`: the study's models applied to a user's projects."""

import json
import logging
from collections.abc import Iterable, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd

from marquee.amounts import say_amount
from marquee.errors import MarqueeError
from marquee.sources.files.markets import market_code
from marquee.sources.formats import values
from marquee.sources.formats.files import WESTERN
from marquee.sources.formats.sheet import Sheet
from marquee.storage.store import Store
from marquee.studies.own_films import (
    checked,
    film_sheets,
    joined,
    mention_unknown_genres,
    release_dates,
    trained_models,
)
from marquee.studies.stacking import features as stacking_features
from marquee.studies.stacking import star_power
from marquee.studies.stacking.experiment import CLASSES, Market
from marquee.studies.stacking.model import EarlyStacking
from marquee.studies.stacking.tables import STACKING_FILMS, STACKING_MODELS
from marquee.tables.columns import FIRST_YEAR, LAST_YEAR
from marquee.tables.raw import MARKETS

OF_THE_FORECASTER_ALONE = [
    *("budget", "distributor", "theaters", "scale", "rating", "runtime", "companies"),
    *("franchise", "based_on", "kind"),
]
"""Facts of a project that only the forecaster draws on. They are passed on as they were typed."""
log = logging.getLogger("marquee")


def read_projects(path: Path, code_pages: Sequence[str] = WESTERN) -> pd.DataFrame:
    """Films not yet made, for `greenlight`: a title and a cast, and whatever else has been settled."""
    frames = []
    for sheet in film_sheets(path, code_pages, "cast"):
        films = pd.DataFrame(
            {
                "title": sheet.verbatim("title"),
                "release_date": release_dates(sheet),
                "year": sheet.numbers("year"),
                **{name: sheet.text(name) for name in ("scenario", "market", "parent_film")},
                **{name: sheet.lists(name) for name in ("director", "cast", "genres", "release_areas")},
                **{name: sheet.verbatim(name) for name in OF_THE_FORECASTER_ALONE},
                **{name: _counts(sheet, name) for name in ("followers", "awards")},
            }
        )
        if sheet.ignored_headers:
            log.warning("%s: These columns are not used: %s.", path, ", ".join(sheet.ignored_headers))
        years = range(FIRST_YEAR, LAST_YEAR + 1)
        sheet.fault(films["year"].notna() & ~films["year"].isin(years), "year is not a year, such as 2027")
        frames.append(checked(sheet, films, "cast"))
    return joined(frames, path)


def _counts(sheet: Sheet, column: str) -> pd.Series:
    """A number a person. Commas cannot separate them, since they also group thousands."""
    cells = sheet.text(column).str.replace(r"\s*[|;]\s*", "|", regex=True)
    items = cells.dropna().str.split("|").explode().astype("str").replace("", None)
    numbers = values.parse_numbers(items).to_numpy()
    unreadable = ~values.is_unknown(items) & ~(numbers >= 0)
    sheet.fault(unreadable, f"{column} is a number for each person, separated by |")
    return cells


def greenlight(
    store: Store, projects: pd.DataFrame, market: str | None = None, model: str = "marquee"
) -> pd.DataFrame:
    """Each project's chance of each revenue class. `market` is for rows that name none.

    `model` is marquee, or stacking for the paper's.
    """
    plans = trained_models(store, STACKING_MODELS).set_index("market", drop=False)
    largest_first = plans["films"].sort_values(ascending=False).index
    films = store.read(STACKING_FILMS)
    names = projects["market"].fillna(market or _best_informed(largest_first, projects, films))
    codes = names.map({name: market_code(name, store.read(MARKETS)) for name in names.unique()})
    if lacking := sorted(set(codes) - set(plans.index)):
        raise MarqueeError(
            f"There is no model for {', '.join(lacking)}, only for {', '.join(plans.index)}. "
            f"{STACKING_MODELS.when_empty}"
        )
    mention_unknown_genres(projects, films)
    judged = [
        _greenlight(Market.of(films, plans.loc[code]), asked, model)
        for code, asked in projects.groupby(codes)
    ]
    return pd.concat(judged).sort_index()


def _greenlight(market: Market, projects: pd.DataFrame, model: str) -> pd.DataFrame:
    code, last_year, ranges = market.plan["market"], market.films["year"].max(), class_ranges(market.plan)
    log.info(
        "%s, from films up to %d: %s.",
        code,
        last_year,
        "; ".join(map(" ".join, ranges.items())),
    )

    # A film further ahead is judged as next year's, or the stars' records would fade for want of data.
    years = projects["release_date"].dt.year.fillna(projects["year"]).fillna(np.inf)
    asked = projects.assign(year=years.clip(upper=last_year + 1).astype(int))
    asked = asked.assign(**stacking_features.paper_features(asked, market.films))
    training = market.credited(market.plan["first_year"])
    if model == "stacking":
        known, features = (stacking_features.filled_features(each) for each in (training, asked))
        fitted = EarlyStacking().fit(known, market.ranks(training))
    else:
        fitted, features = (
            market.own_model(training),
            stacking_features.producer_features(asked, market.films),
        )
    chances = pd.DataFrame(fitted.predict_proba(features), asked.index, CLASSES[fitted.classes_])
    chances = chances.reindex(columns=CLASSES, fill_value=0.0)
    likeliest = chances.idxmax(axis=1)
    return projects[["title", "scenario", "release_date"]].assign(
        market=code,
        likeliest=likeliest,
        range=likeliest.map(ranges),
        **chances.add_prefix("p_"),
        without_record=star_power.newcomers(asked, market.films),
    )


def class_ranges(plan: pd.Series) -> dict[str, str]:
    bounds = [say_amount(bound, plan["unit"]) for bound in json.loads(plan["bounds"])]
    ranges = [f"under {bounds[0]}", *map(" to ".join, pairwise(bounds)), f"{bounds[-1]} or more"]
    return dict(zip(CLASSES, ranges, strict=True))


def _best_informed(markets: Iterable[str], projects: pd.DataFrame, films: pd.DataFrame) -> str:
    """The first market in which the fewest of the projects' people are unknown."""

    def unknown(market: str) -> float:
        history = films[films["market"] == market]
        names = star_power.newcomers(projects.assign(year=history["year"].max() + 1), history)
        return (names.str.count(r"\|") + 1).sum()

    return min(markets, key=unknown)
