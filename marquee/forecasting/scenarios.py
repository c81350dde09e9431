"""What-ifs: a film as planned and as changed, and what the change does to its rivals."""

from datetime import date

import pandas as pd

from marquee.errors import MarqueeError
from marquee.forecasting.engine import Engine
from marquee.forecasting.films import forecast_films
from marquee.frames import WEEK
from marquee.models.quantiles import Question
from marquee.sources.files.calendar import read_calendar
from marquee.sources.titles import title_keys

FACTS = (
    "release_date",
    "theaters",
    "scale",
    "budget",
    "distributor",
    "genres",
    "rating",
    "runtime",
    "director",
    "cast",
    "companies",
    "sequel_to",
    "franchise",
    "based_on",
    "kind",
    "previews",
    "tracking",
)
_MOST_WEEKENDS = 260
_LEAST_CHANGE, _LEAST_CHANCE_WIDE = 0.005, 0.2


def with_changes(film: pd.DataFrame, changes: dict[str, object], markets: pd.DataFrame) -> pd.DataFrame:
    """Each value is read as a calendar's would be."""
    if unknown := [name for name in changes if name not in FACTS]:
        raise MarqueeError(f"There is no fact {unknown[0]!r} to change. The facts are: {', '.join(FACTS)}.")
    row = film.iloc[0][["title", "market", "release_date"]].to_dict() | changes
    typed = read_calendar(pd.DataFrame([row]), markets).rename(columns={"series": "franchise"})
    if unread := [name for name in changes if typed.empty or typed[name].isna().any()]:
        raise MarqueeError(f"{changes[unread[0]]!r} is no value for {unread[0]}.")
    values = {name.replace("franchise", "series"): typed[name].array for name in changes}
    if "scale" in values and "theaters" not in values:  # or the planned count would overrule it
        film = film.assign(theaters=float("nan"))
    return film.assign(
        **values, **{f"given_{name}": each for name, each in values.items()}, is_asked_about=True
    )


def weekends_between(first: date, last: date, weekday: int) -> pd.DatetimeIndex:
    days = pd.date_range(first, last, unit="us")
    starts = days[days.day_of_week == weekday]
    if not 0 < len(starts) <= _MOST_WEEKENDS:
        raise MarqueeError(
            f"From 1 to {_MOST_WEEKENDS} weekends must start between the dates; {len(starts)} do."
        )
    return starts


def with_difference(
    rows: pd.DataFrame, scenarios: list[str] | str, before: pd.Series | float
) -> pd.DataFrame:
    difference, rows = rows["forecast"] - before, rows.copy()
    rows.insert(0, "scenario", scenarios)
    rows.insert(8, "change", difference / before)
    rows.insert(8, "difference", difference)
    return rows


def effect_on_rivals(
    engine: Engine,
    planned: pd.DataFrame,
    changed: pd.DataFrame,
    others: pd.DataFrame,
    day: pd.Timestamp,
    question: Question,
) -> pd.DataFrame:
    """The forecasts, after the change, of the films that open with it or a week after, if the change moves them."""
    schedule, film = engine.schedule, pd.concat([planned, changed], ignore_index=True)
    weekends = schedule.weekends(film)
    listed = schedule.with_own(others, weekends)
    is_near = listed["weekend"].isin([*weekends, *(weekends + WEEK)]) & listed["market"].isin(film["market"])
    is_itself = title_keys(listed["title"]).isin(title_keys(film["title"]))
    rivals = listed[is_near & ~is_itself & (listed["release_date"] > day)].drop(columns="weekend")
    # As a film to come, it may have any date.
    before, after = (
        forecast_films(
            engine,
            rivals,
            day,
            pd.concat(
                [others, each.assign(opened_on=each["opened_on"].where(each["opened_on"] <= day))],
                ignore_index=True,
            ),
            question,
        ).rows
        for each in (planned, changed)
    )
    rows = with_difference(after, "rival", before["forecast"])
    is_moved = (rows["change"].abs() >= _LEAST_CHANGE) & (rows["chance_wide"] >= _LEAST_CHANCE_WIDE)
    return rows[is_moved].sort_values("difference", key=abs, ascending=False)
