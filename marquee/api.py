"""Marquee from Python: forecasts as the commands make them, the tables, and the backtest."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, date, datetime
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd
from rapidfuzz import process

from marquee.catalog.identity import already_open
from marquee.errors import MarqueeError, NotEnoughData
from marquee.features.chart_age import old_charts_in_words
from marquee.features.history import facts_as_of
from marquee.forecasting.chart import weekend_charts
from marquee.forecasting.engine import Engine
from marquee.forecasting.films import Forecasts, forecast_films
from marquee.forecasting.scenarios import effect_on_rivals, weekends_between, with_changes, with_difference
from marquee.forecasting.schedule import HORIZON_DAYS
from marquee.forecasting.understanding import NAMED_FACTS, matched_films, off_the_chart, unused_facts
from marquee.frames import DAY
from marquee.models.quantiles import Question, as_share
from marquee.models.trained import WIDE_FROM
from marquee.sources.files.calendar import DEFAULT_MARKET, read_calendar
from marquee.sources.files.code_pages import home_code_pages
from marquee.sources.files.markets import market_code
from marquee.sources.formats.dates import parse_day
from marquee.sources.formats.values import parse_numbers
from marquee.sources.titles import title_key, title_keys
from marquee.storage.home import Settings
from marquee.storage.migrations import migrate
from marquee.storage.store import Store
from marquee.tables import table_named
from marquee.tables.catalog import CHART_ENDS
from marquee.tables.forecasts import FORECASTER

if TYPE_CHECKING:
    from sklearn.base import BaseEstimator

Day = str | date
type Calendar = str | Path | pd.DataFrame
Amount = float | str
_MOST_DAYS = 3650
log = logging.getLogger("marquee")


@dataclass(frozen=True)
class Explanation:
    forecast: pd.Series
    """The film's row, as `Marquee.forecast` gives it."""
    drivers: pd.DataFrame
    """Each `driver` in words, and its `effect` on the forecast's `base`, as a fraction."""
    comparables: pd.DataFrame


class Marquee:
    """Forecasts from a home that `marquee run` has built. Tables are read once; make a new one to see changes.

    The forecasting methods take `as_of` (a date; by default today) or `days_ahead` (counted from each film's release).
    """

    def __init__(self, home: str | Path | None = None) -> None:
        settings = Settings.load(home=home, or_demo=True)
        migrate(settings.home)
        self.generated = settings.home_is_generated
        """Whether the home holds the demo's fictional films."""
        self._store = Store(settings.home)
        self._engine = Engine(self._store)
        self._store.require(FORECASTER)

    def forecast(
        self,
        calendar: Calendar | None = None,
        *,
        as_of: Day | None = None,
        days_ahead: int | None = None,
        market: str | None = None,
        within_days: int | None = None,
        wide_only: bool = False,
        level: float = 0.8,
        above: Amount | None = None,
    ) -> pd.DataFrame:
        """One row a film of the calendar, in its order; with none, the catalog's films of the next 90 days.

        `wide_only` keeps those that are at least as likely to open wide as not. `above` adds `chance_above`.
        """
        if within_days is not None and not 1 <= within_days <= _MOST_DAYS:
            raise MarqueeError(f"Look from 1 to {_MOST_DAYS} days ahead.")
        films = (
            self._engine.schedule.upcoming(_day(as_of), within_days or HORIZON_DAYS)
            if calendar is None
            else self._identified(calendar, market)
        )
        if calendar is None:
            _say(already_open(self._engine.schedule.listed_again(_day(as_of))))
        if market:
            is_wanted = films["market"] == market_code(market, self._engine.markets)
            if calendar is not None and not is_wanted.all():
                others = ", ".join(films.loc[~is_wanted, "market"].unique())
                log.warning("The calendar's rows for %s are left out.", others)
            films = films[is_wanted]
        is_due = films["release_date"] <= pd.Timestamp(_day(as_of)) + (within_days or 0) * DAY
        rows = self._forecast(
            films[is_due] if within_days else films, as_of, days_ahead, films, _question(level, above)
        ).rows
        return rows[rows["chance_wide"] >= WIDE_FROM].reset_index(drop=True) if wide_only else rows

    def explain(
        self,
        title: str,
        *,
        calendar: Calendar | None = None,
        market: str | None = None,
        as_of: Day | None = None,
        days_ahead: int | None = None,
        level: float = 0.8,
        above: Amount | None = None,
    ) -> Explanation:
        film, others = self._find(title, calendar, market, as_of)
        made = self._forecast(film, as_of, days_ahead, others, _question(level, above))
        return Explanation(
            made.rows.iloc[0], made.drivers.reset_index(drop=True), made.comparables.reset_index(drop=True)
        )

    def what_if(
        self,
        title: str,
        *,
        between: tuple[Day, Day] | None = None,
        calendar: Calendar | None = None,
        market: str | None = None,
        as_of: Day | None = None,
        days_ahead: int | None = None,
        level: float = 0.8,
        above: Amount | None = None,
        **facts: object,
    ) -> pd.DataFrame:
        """The film as planned, then as changed, then each rival that the change moves; with `difference` and `change`.

        The `facts` are a calendar's columns, such as `release_date`, `theaters` or `sequel_to`. `between` tries every
        weekend of a span and ranks them, best first, without rivals. All rows share one as-of date, and the film
        keeps the pageviews that it has under its planned date.
        """
        film, others = self._find(title, calendar, market, as_of)
        changes, question = (
            {name: value for name, value in facts.items() if value is not None},
            _question(level, above),
        )
        if not (changes or between) or ("release_date" in changes and between):
            raise MarqueeError(
                "Give something to change: the date or a span of dates, or any other fact of a calendar."
            )
        changed = with_changes(film, changes, self._engine.markets)
        if between:
            weekday = self._engine.markets.set_index("market").loc[film["market"].iloc[0], "weekend_start"]
            weekends = weekends_between(parse_day(between[0]), parse_day(between[1]), weekday)
            changed = changed.loc[changed.index.repeat(len(weekends))].assign(release_date=weekends)
        films = pd.concat([film, changed], ignore_index=True).assign(views_due=film["release_date"].iloc[0])
        asked = min(_as_of(film, as_of, days_ahead).iloc[0], film["release_date"].iloc[0] - DAY)
        if (day := min(asked, films["release_date"].min() - DAY)) < asked:
            log.warning(
                "The new date is not after %s, so every row is as of its eve, %s.", asked.date(), day.date()
            )
        rows = self._forecast(films, day, None, others, question).rows
        rows = with_difference(rows, ["planned", *["changed"] * len(changed)], rows["forecast"].iloc[0])
        parts = [rows.iloc[:1], rows.iloc[1:].sort_values("forecast", ascending=False, kind="stable")]
        if not between:
            rivals = effect_on_rivals(self._engine, film, changed, others, day, question)
            parts += [rivals.assign(matched=matched_films(rivals, self._engine.history.films))] * bool(
                len(rivals)
            )
        return pd.concat(parts, ignore_index=True)

    def alternatives(self, calendar: Calendar, *, as_of: Day | None = None) -> pd.DataFrame:
        """As `forecast`, for rows that are not each other's rivals, such as the scenarios of one project."""
        films = self._identified(calendar, None)
        return self._forecast(films, as_of, None, films.iloc[:0]).rows

    def weekend(
        self,
        date: Day | None = None,
        *,
        as_of: Day | None = None,
        market: str | None = None,
        calendar: Calendar | None = None,
        level: float = 0.8,
    ) -> pd.DataFrame:
        """The chart of the weekend that the date is in or before; by default, the current or coming one.

        A weekend that is over is forecast from its eve. A `calendar` adds new films, and theater counts.
        """
        today, engine = _day(as_of), self._engine
        day = today if date is None else parse_day(date)
        markets = engine.history.market_units["market"]
        if market:
            markets = pd.Series([market_code(market, engine.markets)], dtype="str")
        announced = None if calendar is None else self._identified(calendar, market)
        charts = weekend_charts(
            engine, today, markets, day=day, announced=announced, question=_question(level, None)
        )
        rows, ends = charts.rows, self._store.read(CHART_ENDS)
        ends = ends[ends["market"].isin(rows["market"] if len(rows) else markets)]
        notes = [*old_charts_in_words(ends.assign(as_of=pd.Timestamp(min(today, day)))), *charts.notes]
        if announced is not None:
            notes += unused_facts(announced, pd.Series(pd.Timestamp(today), announced.index), engine)
            notes += off_the_chart(announced, rows)
        _say(notes)
        return rows

    def table(self, name: str, *, as_of: Day | None = None) -> pd.DataFrame:
        """A table of docs/tables.md, ready for the estimators.

        With `as_of`, one of dated facts as it stood on that day, each gross in the revision that held then.
        """
        table = table_named(name)
        rows = self._store.read(table)
        return rows if as_of is None else facts_as_of(table, rows, parse_day(as_of))

    def backtest(
        self,
        model: "BaseEstimator | None" = None,  # noqa: UP037 (unquoted, inspect.signature would fail)
        *,
        extra: pd.DataFrame | None = None,
        market: str = DEFAULT_MARKET,
        years: int | Iterable[int] | None = None,
        days_ahead: int | Iterable[int] = 1,
        level: float = 0.8,
    ) -> pd.DataFrame:
        """Rows like those of the backtest table, for any scikit-learn regressor or else Marquee's forecaster.

        `extra` holds `release_id` and your own numeric columns, and `days_ahead` too if they differ by horizon.
        """
        from marquee.evaluation.research import backtest_in_home  # scikit-learn is slow to import

        code = market_code(market, self._engine.markets)
        return backtest_in_home(self._store, model, extra, code, years, days_ahead, level)

    def _forecast(
        self,
        films: pd.DataFrame,
        as_of: Day | None,
        days_ahead: int | None,
        rivals: pd.DataFrame,
        question: Question | None = None,
    ) -> Forecasts:
        made = forecast_films(self._engine, films, _as_of(films, as_of, days_ahead), rivals, question)
        if not made.has_model and made.rows["forecast"].isna().all():
            markets = ", ".join(films["market"].unique())
            raise NotEnoughData(
                f"Not enough data: {markets} had no forecaster by the as-of date. {FORECASTER.when_empty}"
            )
        rows, films = made.rows, films.reset_index(drop=True)
        rows["matched"] = matched_films(rows, self._engine.history.films)
        _say([*old_charts_in_words(rows), *made.notes, *already_open(films.drop_duplicates("title"))])
        _say(unused_facts(films, rows["as_of"], self._engine))
        return made

    def _identified(self, calendar: Calendar, market: str | None) -> pd.DataFrame:
        markets = self._engine.markets
        code = market_code(market or DEFAULT_MARKET, markets)
        given = calendar if isinstance(calendar, pd.DataFrame) else Path(calendar)
        rows = read_calendar(given, markets, code, home_code_pages(self._store, code))
        return self._engine.schedule.identify(rows).join(
            rows[[*NAMED_FACTS, "series", "based_on"]].add_prefix("given_")
        )

    def _find(
        self, title: str, calendar: Calendar | None, market: str | None, as_of: Day | None
    ) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The film of that title that opens next, or else opened last, and the other films of the user's calendar.

        "Dune (2021)" picks among namesakes.
        """
        if calendar is None:
            films, found = self._engine.schedule.films, self._engine.schedule.titled(title)
        else:
            films = self._identified(calendar, market)
            found = films[title_keys(films["title"]) == title_key(title).replace(" ", "")]
        if market:
            found = found[found["market"] == market_code(market, self._engine.markets)]
        elif (found["market"] == DEFAULT_MARKET).any():
            found = found[found["market"] == DEFAULT_MARKET]
        if (year := title.strip()[-5:-1]).isdigit() and title.strip().endswith(")"):
            found = found[found["release_date"].dt.year == int(year)]
        if found.empty:
            near = process.extract(
                title, films["title"].unique().tolist(), processor=title_key, limit=3, score_cutoff=70
            )
            hint = f" Did you mean {' or '.join(repr(name) for name, *_ in near)}?" if near else ""
            raise MarqueeError(
                f"No film {title!r} was found{f' in {market}' if market else ''}.{hint} A calendar file can add one."
            )
        coming = found[found["release_date"] > pd.Timestamp(_day(as_of))]
        film = coming.nsmallest(1, "release_date") if len(coming) else found.nlargest(1, "release_date")
        return film, films.iloc[:0] if calendar is None else films.drop(film.index)


def _say(notes: Iterable[str]) -> None:
    for note in notes:
        log.warning("%s", note)


def _day(as_of: Day | None) -> date:
    return datetime.now(UTC).date() if as_of is None else parse_day(as_of)


def _question(level: float, above: Amount | None) -> Question:
    amount = None if above is None else parse_numbers(pd.Series([str(above)], dtype="str")).iloc[0]
    if amount is not None and not amount > 0:
        raise MarqueeError(f"{above!r} is no amount. Write it like 50m.")
    return Question(as_share(level), amount)


def _as_of(films: pd.DataFrame, as_of: Day | None, days_ahead: int | None) -> pd.Series:
    if days_ahead is None:
        return pd.Series(pd.Timestamp(_day(as_of)), films.index)
    if as_of is not None or not 1 <= days_ahead <= _MOST_DAYS:
        raise MarqueeError(f"Give either an as-of date, or from 1 to {_MOST_DAYS} days ahead.")
    return films["release_date"] - days_ahead * DAY
