"""The input folder's files, read but not yet merged."""

from marquee.tables import columns as c
from marquee.tables.schema import Column, Table

MARKETS = Table(
    "markets",
    "One market, built in or from the user's markets.csv.",
    (
        c.MARKET,
        Column("name", "text", "The market's name"),
        c.LANGUAGE,
        Column("currency", "text", "The unit of amounts that name none", required=True),
        Column("weekend_start", "integer", "First day of the weekend; Monday is 0"),
        Column("weekend_days", "integer", "Length of the weekend in days", minimum=1),
        Column("wide_theaters", "integer", "Cinemas from which a release counts as wide"),
        Column("country", "text", "ISO code of the country whose holidays and release dates apply"),
        Column("wikidata_place", "text", "The country's Wikidata id"),
        Column("code_page", "text", "The encoding of its files that are not Unicode"),
        Column(
            "weekend_ceiling", "number", "Takings that no film reaches in a weekend: well above the record"
        ),
        Column(
            "theaters_counted", "text", "weekend; or first day, where later counts follow the film's success"
        ),
        c.SOURCE,
    ),
    key=("market",),
)

CHART_ROWS = Table(
    "chart_rows",
    "One row of a box-office file: a film's day, weekend or opening.",
    (
        c.MARKET,
        c.SOURCE,
        c.LINE,
        Column(
            "kind", "text", "daily, weekend, opening (a list of openings or totals) or yearly", required=True
        ),
        c.TITLE,
        Column("source_id", "text", "The file's own id for the release"),
        Column("date", "date", "The day, the weekend's first day, or the release date"),
        c.YEAR,
        c.GROSS,
        c.THEATERS,
        c.TO_DATE,
        Column(
            "age",
            "number",
            "Days (daily charts) or weeks (weekend charts) in release, from 1; previews have 0",
        ),
        Column("release_date", "date", "The film's first day, where a chart says it"),
        c.TOTAL_GROSS,
        c.UNIT,
        c.ESTIMATED,
        Column("known_on", "date", "The day on which the figure was published, where the file says"),
        c.DISTRIBUTOR,
        *c.LISTED_FACTS,
    ),
    when_empty="Put box-office charts in boxoffice/MARKET/, or run `marquee fetch`.",
)

ARCHIVE_ROWS = Table(
    "archive_rows",
    "One film's day or weekend in an archive under archives/.",
    CHART_ROWS.columns,
    when_empty="Run `marquee fetch`.",
)
FEED_ROWS = Table(
    "feed_rows",
    "One film's day or weekend from a feed, as `marquee refresh` saved it under feeds/.",
    CHART_ROWS.columns,
    when_empty="After `marquee fetch`, each `marquee refresh` brings the new charts.",
)

PROBLEM_COLUMNS = (
    c.MARKET,
    Column("kind", "text", "rejected, not an opening, or disagreement", required=True),
    c.SOURCE,
    c.LINE,
    c.TITLE.optional(),
    Column("reason", "text", "What is wrong, and what was done", required=True),
)
REJECTED_ROWS = Table(
    "rejected_rows", "One row of a box-office file that could not be read.", PROBLEM_COLUMNS
)

ARTICLE_COLUMNS = (
    c.LANGUAGE,
    c.ARTICLE,
    Column("year", "number", "The film's year, which may be off by one"),
    c.IMDB_ID,
    Column("known_as", "text", "Other titles that lead to the article, joined by |"),
    c.SOURCE,
)
LISTED_ARTICLES = Table(
    "listed_articles",
    "One film article in a list under articles/.",
    ARTICLE_COLUMNS,
    when_empty="Put lists (language, article, year) in articles/, or run `marquee backfill --online`.",
)

FILM_COLUMNS = (
    Column("film_id", "text", c.FILM_ID.description, required=True),
    c.IMDB_ID,
    c.TITLE,
    Column("original_title", "text", "The title in the film's own language"),
    Column("premiere", "date", "First showing anywhere"),
    Column("year", "number", "Year of the premiere"),
    Column("runtime", "number", "Minutes", minimum=0),
    *c.FILM_FACTS,
    Column("original_language", "text", "ISO code of the film's language"),
    Column("series", "text", "The franchise or collection"),
    Column("companies", "text", "Production companies, joined by |"),
    c.COUNTRIES,
    c.DISTRIBUTOR,
    Column("overview", "text", "The synopsis"),
    c.BASED_ON,
    c.SOURCE,
)
TMDB_FILMS = Table(
    "tmdb_films",
    "One TMDB details reply under tmdb/, cut to what can be known before release.",
    FILM_COLUMNS,
    key=("film_id",),
    when_empty="Put TMDB details replies, one a line, in tmdb/*.jsonl.",
)

ARCHIVE_FILMS = Table(
    "archive_films",
    "One film record in an archive under archives/, cut to what can be known before release.",
    FILM_COLUMNS,
    key=("film_id",),
    when_empty=ARCHIVE_ROWS.when_empty,
)
BUDGET_LIST = Table(
    "budget_list",
    "One film of The Numbers' budget list. Hits are listed more often, so forecasts take only its lineage.",
    (
        c.TITLE,
        Column("premiere", "date", "First release anywhere"),
        c.BUDGET,
        Column("series", "text", "The franchise, which a first film has only because sequels came"),
        Column("universe", "text", "The larger franchise that that one is part of"),
        c.BASED_ON,
        Column("companies", "text", "Production companies, joined by |"),
        c.SOURCE,
    ),
    when_empty=ARCHIVE_ROWS.when_empty,
)

OSCARS = Table(
    "oscars",
    "One person's Oscar nomination for acting or directing.",
    (
        Column("person", "text", "The nominee", required=True),
        Column("known_on", "date", "A day by which the ceremony had been held", required=True),
        Column("won", "flag", "Whether the nominee won"),
        c.SOURCE,
    ),
    when_empty="Put oscars.csv in awards/, or run `marquee fetch`.",
)

PAGEVIEW_COLUMNS = (
    c.LANGUAGE,
    c.ARTICLE,
    Column("date", "date", "The day counted, or the last day of a window", required=True),
    Column("days", "integer", "Days counted: 1, or the window's length", minimum=1),
    c.VIEWS,
    Column("method", "text", "How the views were counted; methods are never spliced", required=True),
    c.SOURCE,
)
PAGEVIEW_FILES = Table(
    "pageview_files",
    "One daily count or window total from a file under pageviews/.",
    PAGEVIEW_COLUMNS,
    when_empty="Put counts (language, article, date, views) in pageviews/, or run `marquee fetch`.",
)

WIKIPREDICT_FILMS = Table(
    "wikipredict_films",
    "One film of the wikipredict pack's main sample, with the pack's own figures.",
    (c.TITLE, c.ARTICLE, c.RELEASE_DATE, c.OPENING_GROSS, c.OPENING_THEATERS, c.SOURCE),
    when_empty="Put wikipredict_data_pack.zip in pageviews/, or run `marquee fetch`.",
)

OVERRIDES = Table(
    "overrides",
    "One line of overrides.csv: the user's word on a title's article and film.",
    (
        c.MARKET.optional(),
        c.TITLE,
        Column("year", "number", "Year of release; empty for every year"),
        Column("article", "text", "The article, or none"),
        Column("film_id", "text", "The film's record, or none"),
        c.SOURCE,
    ),
)

CALENDAR_COLUMNS = (
    c.MARKET,
    c.TITLE,
    c.RELEASE_DATE,
    c.THEATERS,
    Column("scale", "text", "wide or limited, where it has been announced"),
    c.DISTRIBUTOR,
    *c.FILM_FACTS,
    c.ARTICLE.optional(),
    c.IMDB_ID,
    c.FILM_ID,
    c.SOURCE,
)
ANALYSTS_COLUMNS = (
    Column("previews", "number", "Takings of the previews", minimum=0),
    Column("tracking", "number", "Someone else's forecast of the opening", minimum=0),
    Column("sequel_to", "text", "The title of the film that it follows, or none"),
    Column("series", "text", "Its franchise, or none"),
    c.BASED_ON,
    Column("kind", "text", "concert, anime, faith, event, re-release or feature"),
    Column("runtime", "number", "Minutes", minimum=0),
    Column("companies", "text", "Production companies, joined by |"),
)
"""What only a user's calendar tells."""
LISTED_CALENDAR = Table(
    "listed_calendar", "One row of the user's calendar.csv.", (*CALENDAR_COLUMNS, *ANALYSTS_COLUMNS)
)

PROFESSIONAL_FORECASTS = Table(
    "professional_forecasts",
    "One published forecast of a US weekend, from benchmarks/.",
    (
        Column("forecaster", "text", "Who published it", required=True),
        c.TITLE,
        Column("mojo_id", "text", "Box Office Mojo's release id"),
        c.WEEKEND,
        c.DAYS_AHEAD,
        Column("forecast", "number", "The forecast, in US dollars", required=True),
        Column("holiday_weekend", "flag", "Whether the forecast may cover more than three days"),
        c.SOURCE,
    ),
)

SIGNAL_COLUMNS = (
    c.MARKET,
    c.TITLE,
    c.RELEASE_DATE.optional(),
    c.IMDB_ID,
    Column("signal", "text", "What was measured, such as previews or tracking", required=True),
    Column("value", "number", "The measurement", required=True),
    c.KNOWN_ON,
    c.SOURCE,
)
LISTED_SIGNALS = Table(
    "listed_signals",
    "One row of a file under signals/.",
    SIGNAL_COLUMNS,
    when_empty="Put files (title, date, signal, value) in signals/.",
)

INPUT_PROBLEMS = Table(
    "input_problems",
    "One file of the input folder, or one line of a list, that could not be used as it is.",
    (
        Column("file", "text", "The file", required=True),
        c.LINE,
        Column("problem", "text", "What is wrong, and how to fix it", required=True),
        Column("outcome", "text", "set aside, last good rows kept, skipped or not read", required=True),
        Column("refused", "flag", "Whether data was refused, so that a run ends in an error"),
        Column("input", "text", "The kind of input that the file is, by its name and folder"),
        Column("market", "text", "The market that it concerns; null for all"),
        Column("title", "text", "The film that it concerns; null for all"),
    ),
    when_empty="Every file of the input folder was read.",
)

FILES = Table(
    "files",
    "One file of the input folder, as it was understood. A zip's members count as one.",
    (
        Column("file", "text", "The file", required=True),
        Column("kind", "text", "What it was read as"),
        Column("status", "text", "read, warning, set aside, last good rows kept or not read", required=True),
        Column("rows", "number", "Rows that it gave"),
        Column("openings", "number", "Releases whose opening it shows"),
        Column("period", "text", "What its takings cover, and what shows that"),
        Column("unit", "text", "What its amounts count"),
        Column("scale", "text", "What its amounts were multiplied by"),
        Column("columns_used", "text", "Its headers, each with the column that it was read as"),
        Column("columns_ignored", "text", "Its other headers"),
        Column("warnings", "text", "What was not used, though you may have meant it to be"),
    ),
    when_empty="`marquee run` lists the input folder's files here.",
)
