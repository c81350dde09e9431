"""Three years of two of the demo's fictional markets, in memory: a History in a second, with no file or Dagster."""

from datetime import date
from functools import cache

import pandas as pd

from marquee.catalog.merging import usual_units
from marquee.catalog.openings import merge_charts
from marquee.demo.world import make_world
from marquee.features.build import past_features
from marquee.features.facts import with_film_facts
from marquee.features.history import History
from marquee.frames import DAY
from marquee.sources.files.markets import built_in_markets
from marquee.tables.catalog import CALENDAR, FILMS, PAGEVIEWS, RELEASES
from marquee.tables.raw import CHART_ROWS, OSCARS
from tests.helpers import rows_of

FIRST_YEAR, TODAY = 2021, date(2024, 1, 1)
WEEKS_IN_RELEASE, WEEKLY_HOLD = 4, 0.5
_UNITS = {"US": "USD", "GB": "GBP"}


@cache
def world():
    return make_world(TODAY, seed=7)


def weekend_charts():
    """Chart rows that a test may change and give to `history_of`."""
    releases = world().releases
    releases = releases[releases["market"].isin(_UNITS) & (releases["release_date"].dt.year >= FIRST_YEAR)]
    rows = releases.merge(pd.DataFrame({"age": range(1, WEEKS_IN_RELEASE + 1)}), how="cross")
    rows["date"] = rows["release_date"] + (rows["age"] - 1) * 7 * DAY
    rows["gross"] = (rows["gross"] * WEEKLY_HOLD ** (rows["age"] - 1)).round()
    rows = rows[rows["date"] + 3 * DAY <= pd.Timestamp(TODAY)]
    return rows_of(
        CHART_ROWS,
        rows[["market", "title", "date", "gross", "theaters", "age", "distributor"]],
        kind="weekend",
        source=rows["market"] + ".csv",
        year=rows["date"].dt.year,
        unit=rows["market"].map(_UNITS),
        to_date=rows.groupby(["market", "id"])["gross"].cumsum(),
    )


def history_of(charts):
    made, markets = world(), built_in_markets()
    merged = merge_charts(charts, markets)
    film_ids = made.films.set_index("en")["id"].astype("str")
    titles = merged.openings["title"]
    releases = rows_of(
        RELEASES,
        merged.openings,
        film_id=titles.map(film_ids),
        article=titles.str.replace(" ", "_") + "_(film)",
    )
    films = rows_of(
        FILMS,
        made.films[["budget", "director", "rating", "runtime", "series"]],
        film_id=film_ids.to_numpy(),
        title=made.films["en"],
        cast=made.films["cast"].str.join("|"),
        genres=made.films["genres"].str.join("|"),
    )
    views = rows_of(PAGEVIEWS, made.views.query("language == 'en'"), days=1, method="api")
    oscars = rows_of(OSCARS, person=["Actor 01", "Actor 02"], known_on="2021-04-30", won=[True, False])
    return History(
        markets, usual_units(releases), releases, merged.grosses, films, views, oscars, merged.other_runs
    )


@cache
def small_history():
    return history_of(weekend_charts())


@cache
def small_features():
    """Rows of the features table for the US. Copy them before changing any."""
    history = small_history()
    return past_features(history.releases.query("market == 'US'"), history)


def upcoming(day):
    """The next 90 days' films as a calendar lists them, ready for `build_features`."""
    history = small_history()
    soon = history.releases[(history.releases["release_date"] - day).dt.days.between(1, 90)]
    listed = rows_of(CALENDAR, soon[["market", "title", "release_date", "distributor", "article", "film_id"]])
    return with_film_facts(listed, history.films).assign(as_of=day, theaters=900.0)
