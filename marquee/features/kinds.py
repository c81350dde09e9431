"""A film's kind and source: as a calendar gives them, or else as its title, makers and genres show them."""

import re

import pandas as pd

from marquee.frames import for_each_text

RERELEASE, FEATURE = "re-release", "feature"
_KINDS = {
    RERELEASE: r"re-?\s?(?:release|issue)|revival|anniversary",
    "concert": "concert",
    "anime": "anime",
    "faith": "faith|christian|religio",
    "event": "event|opera|ballet|stage",
    FEATURE: "feature|regular|standard|normal|film|movie",
}
SPECIAL_KINDS = ["concert", "anime", "faith", "event"]
_CONCERT_TITLES = r"\b(?:tour|in concert|concert film|live (?:at|in|from|viewing))\b|^bts\b"
_ANIME_NAMES = "crunchyroll|funimation|aniplex|toei animation|sentai|eleven arts"
_FAITH_NAMES = (
    r"angel studios|pure ?flix|affirm films|kingdom story|provident films|kendrick brothers|sherwood pictures"
    r"|pinnacle peak|faithstep|artaffects|fox faith|rocky mountain pictures|erwin brothers"
)
_EVENT_NAMES = (
    "fathom|trafalgar|iconic events|national theatre|royal opera|metropolitan opera|more2screen|by experience"
)
_SOURCES = {
    "comic": "comic|graphic novel|manga|superhero",
    "brand": r"game|\btoy|\bdoll|\btv\b|television|theme park|\bride\b",
    "remake": r"remake|reboot|^(?:based on |animated |feature )*(?:film|movie)\b",
    "book": "book|novel|literary|short story|memoir",
    "original": "original|real life|true|play|musical|human|spin-?off",
}
SOURCES = ["comic", "brand", "remake", "book"]
"""A brand is a game, a toy or a television series."""
_COMIC_NAMES = r"marvel|\bdc (?:comics|entertainment|films|studios)|dark horse"
_BRAND_NAMES = (
    r"nintendo|playstation|\bsega\b|ubisoft|blizzard|capcom|mojang|rovio|hasbro|mattel|\blego\b|pok[eé]mon"
)


def given_kinds(written: pd.Series) -> pd.Series:
    return _named(written, _KINDS)


def given_sources(written: pd.Series) -> pd.Series:
    return _named(written, _SOURCES)


def film_kinds(films: pd.DataFrame) -> pd.Series:
    makers, genres = _makers(films), films["genres"].str.lower()
    is_musical = genres.str.contains("concert") | genres.str.contains("music") & genres.str.contains(
        "documentary"
    )
    is_by_event_cinema = makers.str.contains(_EVENT_NAMES)
    is_a_show = films["title"].str.contains(_CONCERT_TITLES, case=False) & (
        is_by_event_cinema | ~genres.str.contains("drama|comedy|animation|thriller")
    )
    is_anime = genres.str.contains("anime") | genres.str.contains("animation") & (
        films["original_language"] == "ja"
    )
    shown = pd.Series(FEATURE, films.index, dtype="str").case_when(
        [
            (is_anime | makers.str.contains(_ANIME_NAMES), "anime"),
            (is_a_show | is_musical & (is_by_event_cinema | genres.str.contains("concert")), "concert"),
            (makers.str.contains(_FAITH_NAMES) | genres.str.contains("faith"), "faith"),
            (is_by_event_cinema, "event"),
        ]
    )
    return given_kinds(films["kind"]).fillna(shown) if "kind" in films else shown


def film_sources(films: pd.DataFrame) -> pd.Series:
    makers = films["companies"].str.lower()
    shown = pd.Series(index=films.index, dtype="str").case_when(
        [(makers.str.contains(_COMIC_NAMES), "comic"), (makers.str.contains(_BRAND_NAMES), "brand")]
    )
    return given_sources(films["based_on"]).fillna(shown)


def _makers(films: pd.DataFrame) -> pd.Series:
    return (films["distributor"].fillna("") + "|" + films["companies"].fillna("")).str.lower()


def _named(written: pd.Series, names: dict[str, str]) -> pd.Series:
    def name_of(text: str) -> str | None:
        return next((name for name, words in names.items() if re.search(words, text.lower())), None)

    return for_each_text(written, name_of)
