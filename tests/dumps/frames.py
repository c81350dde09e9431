"""Short ways to write the tests' input and to read their results."""

import pandas as pd

from marquee.sources.dumps.target_titles import target_titles_of
from marquee.tables.catalog import ARTICLES
from marquee.tables.live import FORMER_TITLES
from tests.helpers import rows_of


def wanted(*articles, former=(), year=2016):
    """English articles, and pairs of article and former title."""
    listed = pd.DataFrame({"article": articles, "language": "en", "year": year})
    renames = pd.DataFrame(former, columns=["article", "former_title"]).assign(language="en")
    return target_titles_of(rows_of(ARTICLES, listed), rows_of(FORMER_TITLES, renames))


def views(**counts):
    return pd.DataFrame({"article": list(counts), "views": list(counts.values()), "language": "en"})


def rows(table):
    return [(row.article, str(row.date.date()), row.method, row.views) for row in table.itertuples()]
