"""The other titles under which an article has been read."""

import pandas as pd

from marquee.sources.services.clients import Services
from marquee.sources.services.replies import progress
from marquee.sources.services.updates.scope import Scope
from marquee.tables.live import FORMER_TITLES


def update_former_titles(
    services: Services, scope: Scope, releases: pd.DataFrame, stored: pd.DataFrame
) -> pd.DataFrame:
    """Rows are filed under the catalog's name. If that is out of date, today's name is among them."""
    rows, superseded = [], set()
    for language, articles in releases.dropna(subset="article").groupby("language", sort=False)["article"]:
        pages = services.wikipedia.pages(language, articles, scope.since)
        for article, page in progress(pages.items(), "former titles"):
            former = services.wikipedia.former_titles(language, page)
            if former is not None:
                titles = {article, page.article, *former}
                superseded |= {(language, title) for title in titles}
                rows += [(language, article, title) for title in titles - {article}]
    kept = stored[~pd.MultiIndex.from_frame(stored[["language", "article"]]).isin(superseded)]
    found = pd.DataFrame(rows, columns=FORMER_TITLES.names)
    return FORMER_TITLES.concat([kept, found]).sort_values(FORMER_TITLES.names)
