"""What was found in Wikimedia's pageview dumps."""

from marquee.tables import columns as c
from marquee.tables.raw import PAGEVIEW_COLUMNS
from marquee.tables.schema import Column, Table

DUMP_PAGEVIEWS = Table(
    "dump_pageviews",
    "One film article's views on one whole day, from dumps.",
    PAGEVIEW_COLUMNS,
    key=("language", "article", "date", "method"),
    when_empty="Put Wikimedia's dumps in pageviews/dumps/, or run `marquee dumps`.",
)
DUMP_FILES = Table(
    "dump_files",
    "One dump, in the input folder or downloaded, and what became of it.",
    (
        c.SOURCE,
        Column("method", "text", "How the file's views were counted"),
        Column("date", "date", "The day counted, in UTC"),
        Column("hour", "number", "The start of the hour counted, for an hourly file"),
        Column("status", "text", "counted, partial day, duplicate, not a dump, or damaged", required=True),
        Column("lines", "number", "Lines in the file, of every wiki", minimum=0),
        Column("malformed_lines", "number", "Lines skipped for a wrong shape or count", minimum=0),
        Column("film_views", "number", "Views of the titles that were looked for", minimum=0),
        Column(
            "unscanned_titles", "number", "Titles of that time's films that became known after the download"
        ),
    ),
    key=("source",),
)
