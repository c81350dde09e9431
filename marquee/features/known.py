"""What was known on a day: the one gate between the past and a feature."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from marquee.features import market_level, track_records
from marquee.features.daily_views import DailyViews
from marquee.features.decayed_means import decayed_mean_as_of
from marquee.features.timeline import Timeline
from marquee.frames import latest_by, look_up, places_in
from marquee.sources.titles import names_in


class Known:
    """Get one from `History.as_of`. Each answer about a film holds only what was known on that film's day.

    Films are told apart by their labels. What is not about a film is cut off at the last of the days.
    """

    def __init__(
        self,
        days: pd.Timestamp | pd.Series,
        timeline: Timeline,
        pageviews: pd.DataFrame,
        oscars: pd.DataFrame,
    ) -> None:
        self._days, self._timeline, self._pageviews, self._oscars = days, timeline, pageviews, oscars
        self._last_day = days.max() if isinstance(days, pd.Series) else days
        self._results: dict[Callable[..., object], object] = {}
        self.markets = timeline.markets
        self.units = timeline.market_units.set_index("market")["unit"]

    @property
    def pageviews(self) -> pd.DataFrame:
        return self._pageviews[self._pageviews["date"] <= self._last_day]

    def openings_as(self, name: str, describe: Callable[[pd.DataFrame], pd.DataFrame]) -> pd.DataFrame:
        """The openings, each measured against its market, as the function describes them one by one.

        It must keep `known_on`. The home keeps its result under the name.
        """
        rows = self._timeline.keep(name, lambda: describe(self._timeline.openings))
        return rows[rows["known_on"] <= self._last_day]

    def openings_at(self, places: pd.Series, columns: Sequence[str]) -> pd.DataFrame:
        """The openings that a track record's `place` points to."""
        return self._timeline.openings[list(columns)].reindex(places.astype(int)).set_axis(places.index)

    def once[Result](self, work: Callable[[pd.DataFrame, Known], Result], films: pd.DataFrame) -> Result:
        """For what several feature groups draw on."""
        if work not in self._results:
            self._results[work] = work(films, self)
        return self._results[work]  # type: ignore[return-value]

    def market_levels(self, films: pd.DataFrame) -> pd.DataFrame:
        return market_level.level_on(self._timeline.levels, self._dated(films[["market"]]), "as_of")

    def usual_at_width(self, films: pd.DataFrame) -> pd.Series:
        past = self._timeline.openings[["market", "known_on", "width", "size", "partial"]]
        return market_level.usual_at_width(past[~past["partial"]], self._dated(films[["market", "width"]]))

    def track_record(
        self,
        films: pd.DataFrame,
        *,
        by: track_records.Filing,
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
        names = (claimed or by.names)(films).dropna()
        asked = self._dated(
            pd.DataFrame(
                {"name": names.array, "market": look_up(names.index.to_series(), films["market"]).array},
                names.index,
            )
        )
        return track_records.track_record(
            self._timeline, by, asked, measures, half_life_years, prior_films, else_in_us
        )

    def same_film_elsewhere(self, films: pd.DataFrame, markets: Sequence[str]) -> pd.DataFrame:
        """`decayed_mean_as_of` of the `size` and `surprise` of each film's own openings in those markets."""

        def identity(rows: pd.DataFrame) -> pd.Series:
            return rows["film_id"].fillna(rows["title"].str.lower())

        def usual_ones() -> pd.DataFrame:
            openings = self._timeline.openings.query("not closed")
            return openings[["market", "known_on", "size", "surprise"]].assign(key=identity(openings))

        events, asked = self._timeline.keep("openings_by_film", usual_ones), identity(films)
        events = events[(places_in(events["key"], asked) >= 0) & events["market"].isin(markets)]
        return decayed_mean_as_of(events.drop(columns="market"), self._dated(asked.to_frame("key")), 1)

    def nominations(self, people: pd.Series, half_life_years: float) -> pd.DataFrame | None:
        """`decayed_mean_as_of` of `won`, for names under their films' labels. None without a list of nominees."""
        if self._oscars.empty:
            return None
        events = self._oscars[["known_on", "won"]].assign(key=names_in(self._oscars["person"], 1))
        return decayed_mean_as_of(events, self._dated(people.to_frame("key")), half_life_years)

    def chart_leaders(self, films: pd.DataFrame) -> pd.DataFrame:
        """Under each film's label, the top of its market's last chart: `title`, `gross`, `genres` and `known_on`."""
        leaders, asked = self._timeline.leaders, self._dated(films[["market"]])
        last = latest_by(asked["market"], asked["as_of"], leaders[["market", "known_on"]], "known_on")[
            "known_on"
        ]
        asked = asked[["market"]].assign(known_on=last).reset_index(names="film")
        leaders = leaders[leaders["known_on"].isin(last.unique())]
        return asked.merge(leaders, on=["market", "known_on"], validate="many_to_many").set_index("film")

    def daily_series(self, films: pd.DataFrame) -> pd.DataFrame:
        """Each film (`row`) beside each `series` of its article's daily counts, and the last day counted, `through`."""
        self._daily_views = DailyViews(self._views_of(films))
        rows = self._daily_views.candidates(self._dated(films)).drop(columns=["first", "last"])
        through = self._daily_views.last_day(rows["series"], rows["as_of"])
        return rows.assign(through=through).dropna(subset="through")

    def views_over(self, series: pd.DataFrame, last: pd.Series, days: int) -> pd.DataFrame:
        """For rows of the last `daily_series`: the `views`, and the days `counted`, in the `days` up to `last`."""
        views, counted = self._daily_views.over(series["series"], np.minimum(last, series["through"]), days)
        return pd.DataFrame({"views": views, "counted": counted}, series.index)

    def view_windows(self, films: pd.DataFrame) -> pd.DataFrame:
        """Each film (`row`) beside its article's window totals, oldest first."""
        views = self._views_of(films)
        windows = views[views["days"] > 1].sort_values(["date", "days"])
        asked = self._dated(films).reset_index(names="row")
        rows = asked.merge(windows, on=["language", "article"], validate="many_to_many")
        return rows[rows["date"] <= rows["as_of"]]

    def _views_of(self, films: pd.DataFrame) -> pd.DataFrame:
        return self._pageviews[places_in(self._pageviews["article"], films["article"]) >= 0]

    def _dated(self, rows: pd.DataFrame) -> pd.DataFrame:
        days = self._days
        return rows.assign(as_of=days.loc[rows.index].array if isinstance(days, pd.Series) else days)
