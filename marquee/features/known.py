"""What was known on a day: the one gate between the past and a feature."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import pandas as pd

from marquee.catalog.grosses import usually_known_on
from marquee.features import market_level, track_records
from marquee.features.daily_views import DailyViews
from marquee.features.decayed_means import decayed_mean_as_of
from marquee.features.timeline import Timeline
from marquee.frames import latest_by, look_up
from marquee.sources.titles import names_in

Result = TypeVar("Result")


class Known:
    """Get one from `History.as_of`. Each answer about a film holds only what was known on that film's day.

    Films are told apart by their labels. What is not about a film is cut off at the last of the days.
    """

    def __init__(
        self,
        days: pd.Timestamp | pd.Series,
        timeline: Timeline,
        pageviews: pd.DataFrame,
        daily_views: Callable[[], DailyViews],
        oscars: pd.DataFrame,
    ) -> None:
        self._days, self._timeline = days, timeline
        self._pageviews, self._daily_views, self._oscars = pageviews, daily_views, oscars
        self._last_day = days.max() if isinstance(days, pd.Series) else days
        self._results: dict[Callable[..., object], object] = {}
        self.markets = timeline.markets
        self.units = timeline.market_units.set_index("market")["unit"]

    @property
    def openings(self) -> pd.DataFrame:
        """Each measured against its market, with its `known_on`."""
        return self._timeline.openings[self._timeline.openings["known_on"] <= self._last_day]

    @property
    def pageviews(self) -> pd.DataFrame:
        return self._pageviews[self._pageviews["date"] <= self._last_day]

    def openings_at(self, places: pd.Series) -> pd.DataFrame:
        """The openings that a track record's `place` points to."""
        return self._timeline.openings.reset_index(drop=True).reindex(places).set_axis(places.index)

    def once(self, work: Callable[[pd.DataFrame, "Known"], Result], films: pd.DataFrame) -> Result:
        """For what several feature groups draw on."""
        if work not in self._results:
            self._results[work] = work(films, self)
        return self._results[work]  # type: ignore[return-value]

    def market_levels(self, films: pd.DataFrame) -> pd.DataFrame:
        return market_level.level_on(self._timeline.levels, self._dated(films), "as_of")

    def usual_at_width(self, films: pd.DataFrame) -> pd.Series:
        return market_level.usual_at_width(self._timeline.openings.query("not partial"), self._dated(films))

    def track_record(
        self,
        films: pd.DataFrame,
        *,
        by: track_records.Names,
        measures: Sequence[str],
        half_life_years: float,
        prior_films: float = 0,
        else_in_us: bool = True,
        claimed: track_records.Names | None = None,
    ) -> pd.DataFrame:
        """A row for each name of each film, under the film's label: `decayed_mean_as_of` over that name's films.

        They are those of the film's own market or, if the name has none there, of the US. `claimed` gives the
        names of the films asked about, where they differ from those that the past is filed `by`.
        """
        events = self.once(Known._track_events, films)
        return track_records.track_record(
            events,
            self._dated(films),
            (by, claimed or by),
            measures,
            half_life_years,
            prior_films,
            else_in_us,
        )

    def same_film_elsewhere(self, films: pd.DataFrame, markets: Sequence[str]) -> pd.DataFrame:
        """`decayed_mean_as_of` of the `size` and `surprise` of each film's own openings in those markets."""

        def identity(rows: pd.DataFrame) -> pd.Series:
            return rows["film_id"].fillna(rows["title"].str.lower())

        openings = self._timeline.openings
        openings = openings[~openings["closed"] & openings["market"].isin(markets)]
        events = openings[["known_on", "size", "surprise"]].assign(key=identity(openings))
        asked = self._dated(films)[["as_of"]].assign(key=identity(films))
        return decayed_mean_as_of(events, asked, half_life_years=1)

    def nominations(self, people: pd.Series, half_life_years: float) -> pd.DataFrame | None:
        """`decayed_mean_as_of` of `won`, for names under their films' labels. None without a list of nominees."""
        if self._oscars.empty:
            return None
        events = self._oscars[["known_on", "won"]].assign(key=names_in(self._oscars["person"], 1))
        return decayed_mean_as_of(events, self._dated(people.to_frame("key")), half_life_years)

    def chart_leaders(self, films: pd.DataFrame, count: int) -> pd.DataFrame:
        """Under each film's label, the top of its market's last chart: `title`, `gross`, `genres` and `known_on`."""
        charts = self._timeline.charts
        charts = charts[charts["unit"] == look_up(charts["market"], self.units)]
        leaders = (
            charts.sort_values("gross", ascending=False, kind="stable")
            .groupby(["market", "weekend"])
            .head(count)
        )
        leaders = leaders[["market", "gross"]].assign(
            known_on=usually_known_on(leaders["weekend"], leaders["market"], self.markets),
            title=look_up(leaders["release_id"], self._timeline.releases.set_index("release_id")["title"]),
            genres=look_up(leaders["release_id"], self._timeline.releases.set_index("release_id")["genres"]),
        )
        days = leaders[["market", "known_on"]].drop_duplicates()
        last = latest_by(films["market"], self._dated(films)["as_of"], days, "known_on")
        asked = films[["market"]].assign(known_on=last["known_on"]).reset_index(names="film")
        return asked.merge(leaders, on=["market", "known_on"], validate="many_to_many").set_index("film")

    def daily_series(self, films: pd.DataFrame) -> pd.DataFrame:
        """Each film (`row`) beside each `series` of its article's daily counts, and the last day counted, `through`."""
        rows = self._daily_views().candidates(self._dated(films)).drop(columns=["first", "last"])
        return rows.assign(through=self._daily_views().last_day(rows["series"], rows["as_of"])).dropna(
            subset="through"
        )

    def views_over(self, series: pd.DataFrame, last: pd.Series, days: int) -> pd.DataFrame:
        """For rows of `daily_series`: the `views`, and the days `counted`, in the `days` that end on `last`."""
        views, counted = self._daily_views().over(series["series"], last.clip(upper=series["through"]), days)
        return pd.DataFrame({"views": views, "counted": counted}, series.index)

    def view_windows(self, films: pd.DataFrame) -> pd.DataFrame:
        """Each film (`row`) beside its article's window totals, oldest first."""
        windows = self._pageviews[self._pageviews["days"] > 1].sort_values(["date", "days"])
        asked = self._dated(films).reset_index(names="row")
        rows = asked.merge(windows, on=["language", "article"], validate="many_to_many")
        return rows[rows["date"] <= rows["as_of"]]

    def _dated(self, rows: pd.DataFrame) -> pd.DataFrame:
        days = self._days
        return rows.assign(as_of=days.loc[rows.index].array if isinstance(days, pd.Series) else days)

    @staticmethod
    def _track_events(films: pd.DataFrame, known: "Known") -> pd.DataFrame:
        return track_records.track_events(known._timeline, films["market"].unique())
