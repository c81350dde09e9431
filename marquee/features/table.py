"""The features table, made up of the feature groups' columns.

A film's *size* is the log of its opening less the market's level; its *surprise* is its size less that of
recent openings of the same width; *stardom* is size beyond a weak wide opening. Means favour recent films.
"""

from marquee.features.groups import GROUPS
from marquee.tables import columns as c
from marquee.tables.columns import ACTUAL
from marquee.tables.schema import Column, Table

FEATURES = Table(
    "features",
    "One opened release as it was known 1, 7, 30, 60 or 90 days before, beside the opening that came.",
    (
        c.MARKET,
        c.YEAR,
        c.RELEASE_ID,
        c.TITLE,
        c.RELEASE_DATE,
        c.DAYS_AHEAD,
        c.AS_OF,
        ACTUAL,
        Column("known_on", "date", "The day on which the opening became known", required=True),
        c.UNIT,
        c.THEATERS,
        Column("wide", "number", "Whether the release is wide"),
        Column("level", "number", "Log of the market's usual weekend", required=True),
        *(Column(name, "number", text) for group in GROUPS.values() for name, text in group.columns.items()),
    ),
    key=("release_id", "days_ahead"),
    partition_by=("market", "year"),
    dated_by="year",
)
