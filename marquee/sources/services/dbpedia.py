"""DBpedia: the articles in a year's film categories, under the names they had when its snapshot was made."""

from dataclasses import dataclass

import pandas as pd

from marquee.sources.services.gateway import Gateway
from marquee.sources.services.replies import ANY_AGE, Replies
from marquee.sources.services.sparql import select_films
from marquee.sources.titles import article_name
from marquee.tables.live import LIVE_ARTICLES

SOURCE = "dbpedia"
CATEGORIES = {
    "en": [
        f"http://dbpedia.org/resource/Category:{{year}}_{kind}films"
        for kind in ("", "animated_", "computer-animated_", "anime_")
    ],
    "de": ["http://de.dbpedia.org/resource/Kategorie:Filmtitel_{year}"],  # animated films are in it too
    "ja": [f"http://ja.dbpedia.org/resource/Category:{{year}}年の{kind}映画" for kind in ("", "アニメ")],
}


@dataclass(frozen=True)
class DBpedia:
    gateways: dict[str, Gateway]
    """By language: each endpoint has its own operator, and fails alone."""
    replies: Replies

    def films(self, language: str, year: int) -> pd.DataFrame:
        """The year's whole list, or no rows if the endpoint fails or the language has none."""
        if language not in CATEGORIES:
            return LIVE_ARTICLES.empty()
        gateway = self.gateways[language]
        url = getattr(gateway.settings, f"dbpedia_{language}_url")
        categories = ", ".join(f"<{category.format(year=year)}>" for category in CATEGORIES[language])
        pattern = f"?film dct:subject ?category FILTER(?category IN ({categories}))"
        prefixes = "PREFIX dct: <http://purl.org/dc/terms/>\n"
        key = f"{language} {year}"
        found = self.replies.recall(
            SOURCE, [key], lambda _: {key: select_films(gateway, url, prefixes, pattern)}, ANY_AGE
        )
        names = sorted({article_name(film) for film in found.get(key, [])})
        articles = [name for name in names if not name.startswith(("List_of_", "Lists_of_", "Liste_"))]
        rows = pd.DataFrame({"article": articles}).assign(language=language, year=year, source=SOURCE)
        return LIVE_ARTICLES.pad(rows)

    def has_listed(self, language: str, year: int) -> bool:
        return self.replies.has(SOURCE, f"{language} {year}")
