"""Sources merged: one row a release, film, article or count."""

from marquee.tables import columns as c
from marquee.tables.raw import (
    ANALYSTS_COLUMNS,
    ARTICLE_COLUMNS,
    CALENDAR_COLUMNS,
    CHART_ROWS,
    FILM_COLUMNS,
    LISTED_ARTICLES,
    LISTED_SIGNALS,
    PAGEVIEW_COLUMNS,
    PAGEVIEW_FILES,
    PROBLEM_COLUMNS,
    SIGNAL_COLUMNS,
    TMDB_FILMS,
)
from marquee.tables.schema import Column, Table

_OPENING = (
    c.MARKET,
    c.TITLE,
    c.RELEASE_DATE.optional(),
    c.OPENING_GROSS,
    c.OPENING_THEATERS,
    c.UNIT,
    c.DISTRIBUTOR,
    c.YEAR,
    c.RELEASE_ID,
    c.WEEKEND,
    c.ESTIMATED,
    Column("wide_weekend", "date", "First day of a platform release's first wide weekend"),
    Column("wide_gross", "number", "Takings of that weekend", minimum=0),
    Column("wide_theaters", "number", "Cinemas on that weekend", minimum=0),
    c.TOTAL_GROSS,
    Column("gross_source", "text", "The file that gave the opening gross"),
    Column("theaters_source", "text", "The file that gave the theater count"),
    Column("date_source", "text", "The file that gave the release date"),
    Column("wide_source", "text", "The file that gave the wide weekend"),
    Column("mojo_id", "text", "Box Office Mojo's release id"),
    *c.LISTED_FACTS,
)
_WEEKEND = (
    c.MARKET,
    c.YEAR,
    c.RELEASE_ID,
    c.TITLE,
    c.WEEKEND,
    c.GROSS,
    c.THEATERS,
    c.UNIT,
    c.ESTIMATED,
    c.SOURCE,
)

_LINEAGE = (
    Column("universe", "text", "The shared universe that its franchise is part of"),
    Column("last_part_on", "date", "The premiere of the last earlier record of its series"),
)

OPENINGS = Table(
    "openings",
    "One release, merged from every dump, before it is matched to an article.",
    _OPENING,
    key=("release_id",),
    dated_by="year",
)
RUNS = Table(
    "runs",
    "One weekend of one release, merged from every dump.",
    _WEEKEND,
    key=("release_id", "weekend"),
    dated_by="year",
)
OTHER_RUNS = Table(
    "other_runs",
    "One run in `grosses` that is no opening: a re-release, or a film whose first weekend no file has.",
    (
        c.MARKET,
        c.YEAR,
        c.RELEASE_ID,
        c.TITLE,
        Column("release_date", "date", "Its first day, or else the first that a chart shows", required=True),
        Column("weekend", "date", "Its first weekend, where a chart tells it"),
        c.DISTRIBUTOR,
        Column("rerelease", "flag", "Whether the film has played before"),
    ),
    key=("release_id",),
    dated_by="year",
)
GROSSES = Table(
    "grosses",
    "One run's takings on one day or weekend, as they became known. A revised figure has a row for each revision.",
    (
        c.MARKET,
        c.YEAR,
        c.RELEASE_ID,
        c.TITLE,
        Column("period", "text", "day or weekend", required=True),
        Column("date", "date", "The day, or the weekend's first day", required=True),
        c.GROSS,
        c.THEATERS,
        c.TO_DATE,
        c.UNIT,
        c.ESTIMATED,
        c.KNOWN_ON,
        c.SOURCE,
        Column(
            "partial",
            "flag",
            "Whether only a partial list covers the weekend, so that its sum is not the market's",
            default=False,
        ),
    ),
    key=("release_id", "period", "date", "known_on", "estimated"),
    dated_by="year",
    when_empty=CHART_ROWS.when_empty,
)
SIGNALS = Table(
    "signals",
    "One measurement of one film, as it became known. It has no release_id if no opened film matches.",
    (*SIGNAL_COLUMNS[:3], c.RELEASE_ID.optional(), c.FILM_ID, *SIGNAL_COLUMNS[3:]),
    dated_by="known_on",
    when_empty=LISTED_SIGNALS.when_empty,
)
MARKET_UNITS = Table(
    "market_units",
    "One market's commonest unit, which is the only one that its models use.",
    (c.MARKET, c.UNIT),
    key=("market",),
)
PROBLEMS = Table(
    "problems",
    "One rejected row, run that is not an opening, or disagreement between dumps, with the reason.",
    PROBLEM_COLUMNS,
)
CHART_ENDS = Table(
    "chart_ends",
    "One market, with the last weekend that its charts cover whole.",
    (c.MARKET, Column("charts_date", "date", "The day on which that weekend became known", required=True)),
    key=("market",),
)
CHART_YIELDS = Table(
    "chart_yields",
    "One box-office file, with what came of its rows.",
    (
        c.SOURCE,
        Column("openings", "integer", "Releases whose opening it shows"),
        Column("releases", "integer", "Releases that it tells of, and that were kept"),
        Column("doubt", "text", "Why its figures were left out"),
    ),
    key=("source",),
)
ARTICLES = Table(
    "articles",
    "One Wikipedia article about a film.",
    ARTICLE_COLUMNS,
    key=("language", "article"),
    when_empty=LISTED_ARTICLES.when_empty,
)
FILMS = Table(
    "films",
    "One film, with its credits and the facts that can be known before release.",
    (*FILM_COLUMNS, *_LINEAGE),
    key=("film_id",),
    when_empty=TMDB_FILMS.when_empty,
)
MATCHES = Table(
    "matches",
    "One release, with its article and film record where they are beyond doubt.",
    (
        c.MARKET,
        c.YEAR,
        c.RELEASE_ID,
        c.TITLE,
        c.ARTICLE.optional(),
        c.FILM_ID,
        Column("article_match", "text", "override, id, exact, fuzzy, doubtful or none", required=True),
        Column("film_match", "text", "The same, for the film record", required=True),
        Column("candidates", "text", "The articles that a doubtful match lay between, joined by |"),
    ),
    key=("release_id",),
    dated_by="year",
)
RELEASED_FILMS = Table(
    "released_films",
    "One film that has opened somewhere, filed under the year in which it first did.",
    (
        *(column for column in FILM_COLUMNS if column.name != "overview"),
        *_LINEAGE,
        Column("first_release_year", "integer", "Year of its earliest release in any market"),
    ),
    key=("film_id",),
    dated_by="first_release_year",
)
UNMATCHED = Table(
    "unmatched",
    "One release without an article, the largest first.",
    (
        c.MARKET,
        c.TITLE,
        c.YEAR,
        c.OPENING_GROSS,
        c.UNIT,
        Column("reason", "text", "doubtful or none", required=True),
        Column("candidates", "text", "Articles that came close, joined by |"),
        Column("override", "text", "The line to complete and add to overrides.csv", required=True),
    ),
)
PAGEVIEWS = Table(
    "pageviews",
    "One article's views on one day or over one window. A day with no row is unknown, not zero.",
    PAGEVIEW_COLUMNS,
    key=("language", "article", "date", "days", "method"),
    dated_by="date",
    when_empty=PAGEVIEW_FILES.when_empty,
)
CALENDAR = Table(
    "calendar",
    "One announced release, with its article and film record. The user's calendar wins over the services.",
    (*CALENDAR_COLUMNS, *ANALYSTS_COLUMNS),
    when_empty="Put calendar.csv (title, release_date) in the input folder, or run `marquee refresh`.",
)
RELEASES = Table(
    "releases",
    "One film's release in one market, with its opening weekend.",
    (*_OPENING[:6], c.ARTICLE.optional(), *_OPENING[6:], c.FILM_ID),
    key=("release_id",),
    partition_by=("market", "year"),
    dated_by="year",
    when_empty=CHART_ROWS.when_empty,
)
WEEKENDS = Table(
    "weekends",
    "One weekend of one release, filed under the year of release.",
    _WEEKEND,
    key=("release_id", "weekend"),
    partition_by=("market", "year"),
    dated_by="year",
)
