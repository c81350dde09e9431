"""The table that describes the home's report."""

from marquee.tables import columns as c
from marquee.tables.schema import Column, Table

REPORT_FILE = "report.html"

REPORT = Table(
    "report",
    f"The forecast page, {REPORT_FILE} in the home, as it was last written.",
    (c.AS_OF, Column("films", "integer", "Films on its calendar"), Column("bytes", "integer", "Its size")),
)
