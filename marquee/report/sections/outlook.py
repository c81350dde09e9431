"""The forecasts that the page is made of, each made once."""

import re
from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd

from marquee.catalog.identity import same_releases
from marquee.catalog.run_segments import weekend_of
from marquee.forecasting.chart import WEEKENDS
from marquee.forecasting.engine import Engine
from marquee.forecasting.films import Forecasts, forecast_films
from marquee.forecasting.schedule import HORIZON_DAYS
from marquee.frames import DAY, WEEK, for_each_text, has_rows, look_up, rule_of
from marquee.models.quantiles import RANGE
from marquee.models.trained import WIDE_FROM
from marquee.sources.titles import title_key
from marquee.storage.digests import digest
from marquee.tables.forecasts import FORECASTS

FILM = ["market", "title", "release_date", "release_id"]
"""A film that comes back has the same date, and one to come may have no id."""
_OF_THE_WEEKEND_ITSELF = ["friday", "saturday", "estimate"]
_LAST_WEEKS_PAGE = range(7, 11)
"""The days back at which a page of the ledger stands for last week."""


@dataclass(frozen=True)
class Outlook:
    """The frames are indexed by film."""

    films: pd.DataFrame
    """Each has its view's `id`, and whether it is `on_calendar`."""
    made: Forecasts
    paths: pd.DataFrame
    """Earlier forecasts of the openings, and today's; `recorded` marks today's, and those written on their day."""


def coming_weekends(engine: Engine, day: date) -> pd.Series:
    """By market: the weekend that is under way, or else the next."""
    codes = engine.markets["market"]
    days = pd.Series(pd.Timestamp(day), codes.index, "datetime64[us]")
    return weekend_of(days, codes, engine.markets).set_axis(codes)


def outlook(engine: Engine, day: date, charted: pd.DataFrame) -> Outlook | None:
    """Of the films that open within the calendar's weekends, and the `charted` ones. None if there is none."""
    today, announced, listed = pd.Timestamp(day), engine.schedule.upcoming(day), engine.schedule.films
    end = look_up(announced["market"], coming_weekends(engine, day)) + WEEKENDS * WEEK
    due = announced[engine.schedule.weekends(announced) < end].reset_index(drop=True)
    out = listed[has_rows(listed[FILM], charted[FILM]) & ~has_rows(listed[FILM], due[FILM])]
    asked = pd.concat([due, out], ignore_index=True)
    if asked.empty:
        return None
    made = forecast_films(engine, asked, day, announced, weeks_beyond=WEEKENDS - 1)
    ledger = engine.store.read(FORECASTS, where={"as_of": list(_earlier_days(today).date)})
    pairs = same_releases(ledger, due)
    said = ledger.loc[pairs.index, ["as_of", *RANGE]].assign(film=pairs, recorded=~ledger["replay"])
    is_asked = made.weekends["weekend"].to_numpy() == made.rows["weekend"].loc[made.weekends.index].to_numpy()
    films = made.rows.assign(
        **asked[["distributor", "release_id"]],
        id=_view_ids(asked),
        on_calendar=asked.index < len(due),
        on_weekend_before=made.weekends.loc[is_asked, "change"],
        wide=made.rows["chance_wide"] >= WIDE_FROM,
        wide_from=rule_of(asked["market"], engine.markets, "wide_theaters"),
    )
    films["is_behind"] = are_behind(films, engine, day)
    films = films.join(_since_last_week(films, said, ledger, today))
    return Outlook(films, made, _paths(engine, due, films, said, announced, today))


def are_behind(rows: pd.DataFrame, engine: Engine, day: date) -> pd.Series:
    """Whether a film is out by its row's `weekend`, but the one before was not known on the day."""
    known = engine.history.runs_as_of(
        rows[["market", "release_id", "weekend"]].assign(as_of=pd.Timestamp(day))
    )
    return (
        ~(rows["week"] == 1) & np.isnan(known.weekend(-1).gross) & ~rows["stage"].isin(_OF_THE_WEEKEND_ITSELF)
    )


def _earlier_days(today: pd.Timestamp) -> pd.DatetimeIndex:
    return pd.date_range(end=today - DAY, periods=HORIZON_DAYS, unit="us")


def _view_ids(films: pd.DataFrame) -> pd.Series:
    """By market and title, so that a link outlives a refresh and a change of date. A namesake has its date too."""
    words = for_each_text(
        films["title"], lambda title: "-".join(re.findall(r"\w+", title_key(title))) or digest(title)
    )
    ids = ("film-" + films["market"].str.lower() + "-" + words)[
        films["release_date"].sort_values(kind="stable").index
    ]
    ids = ids.mask(ids.duplicated(), ids + films["release_date"].dt.strftime("-%F"))
    return ids.mask(ids.duplicated(), ids + "-" + ids.groupby(ids).cumcount().astype("str"))


def _since_last_week(
    films: pd.DataFrame, said: pd.DataFrame, ledger: pd.DataFrame, today: pd.Timestamp
) -> pd.DataFrame:
    """Only a live page tells what was said then. A film that its market's page of that day lacks `is_new`."""
    pages = ledger[~ledger["replay"] & ((today - ledger["as_of"]) / DAY).isin(_LAST_WEEKS_PAGE)]
    pages = pages[pages["as_of"] == pages["as_of"].max()]
    then = (
        said[said["recorded"] & said["as_of"].isin(pages["as_of"])]
        .groupby("film")["forecast"]
        .last()
        .reindex(films.index)
    )
    return pd.DataFrame(
        {
            "last_week": then,
            "change": (films["forecast"] / then.where(then > 0) - 1).round(4),
            "is_new": then.isna() & films["market"].isin(pages["market"]),
        }
    )


def _paths(
    engine: Engine,
    due: pd.DataFrame,
    now: pd.DataFrame,
    said: pd.DataFrame,
    rivals: pd.DataFrame,
    today: pd.Timestamp,
) -> pd.DataFrame:
    """What the ledger says of each film, and a forecast for each earlier week that it lacks."""
    days = _earlier_days(today)
    asked = due.reset_index(names="film").merge(
        pd.DataFrame({"as_of": days[(today - days).days % 7 == 0]}), how="cross"
    )
    in_reach = asked["release_date"] - asked["as_of"] <= HORIZON_DAYS * DAY
    asked = asked[in_reach & ~has_rows(asked[["film", "as_of"]], said[["film", "as_of"]])].reset_index(
        drop=True
    )
    parts = [said, now[now["on_calendar"]].reset_index(names="film").assign(recorded=True)]
    if len(asked):
        parts.append(engine.openings(asked, asked["as_of"], rivals).rows[said.columns.drop("recorded")])
        parts[-1]["recorded"] = False
    paths = pd.concat(parts, join="inner").dropna(subset="forecast").drop_duplicates(["film", "as_of"])
    paths = paths.sort_values("as_of").set_index("film").join(now[["release_date", "unit"]])
    return paths.assign(days_ahead=(paths["release_date"] - paths["as_of"]).dt.days)
