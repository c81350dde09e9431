"""What a title says about being one part of several."""

import re

import pandas as pd

from marquee.frames import for_each_text
from marquee.sources.titles import title_key, title_keys

_PLAIN_PART_NUMBER = r"[2-9ⅡⅢⅣⅤ]|\b(?:II|III|IV)"
_PART_NUMBER = rf"(?:{_PLAIN_PART_NUMBER}|V|VI|XI|XII)"
# In Chinese the number is glued to the name, and 之 begins a subtitle.
_CLOSING_NUMBER = re.compile(rf"(?<![\d.])(?:{_PLAIN_PART_NUMBER})\s*(?:[:：之].*)?$")
_SUBTITLE = re.compile(r":| [-–] | and the ")
# Of a title key, in which Roman numerals have become digits.
_INSTALMENT = re.compile(
    r"( (part|volume|chapter|episode))? \d{1,2}( .*)?$| (3d|movie|returns|reloaded|rises|begins)$"
)
_JOINING_WORD = r"(?:to|of|in|on|at|for|from|with|through) "
_NUMBERED = re.compile(r" \d{1,2}( |$)")
_POSSESSIVE = re.compile(r"(?:The |An? )?\w+['’]s [^:]*$")
_WORDS_OF_A_SERIES, _WORDS_OF_A_REMAKE = 2, 3
LETTERS_OF_A_NAME = 4


def has_part_number(titles: pd.Series, *, anywhere: bool = False) -> pd.Series:
    """As a later word, or announced by Part, Vol or Chapter. With `anywhere`, the bare number in any place."""
    pattern = rf"\b{_PART_NUMBER}\b" if anywhere else rf"\s{_PART_NUMBER}\b|\b(?:Part|Vol|Chapter)\b"
    return titles.str.contains(pattern)


def split_closing_number(titles: pd.Series) -> tuple[pd.Series, pd.Series]:
    """The key of what stands before a number that closes the title or its main part, and whether there is one."""
    before = title_keys(titles.str.replace(_CLOSING_NUMBER, "", regex=True)).replace("", None)
    return before, titles.str.contains(_CLOSING_NUMBER)


def title_stems(titles: pd.Series) -> pd.Series:
    """The title without its subtitle or number, which the parts of a franchise tend to share."""
    return for_each_text(titles, lambda title: _unnumbered(title_key(_SUBTITLE.split(title)[0] or title)))


def title_beginnings(titles: pd.Series) -> pd.DataFrame:
    """Under each title's label, each `stem` that it may carry on, whatever its punctuation.

    One `is_numbered` if a part's number follows it, and `is_long` if it can hardly be chance: Michael begins many a
    title. A short word alone, such as It, is no stem.
    """
    found = []
    for title in titles.dropna().unique().tolist():
        key = title_key(title)
        words, unnumbered = key.split(), _unnumbered(key)
        for count in range(1, len(words) + 1):
            stem, is_whole = " ".join(words[:count]), count == len(words)
            is_numbered = stem == unnumbered and bool(_NUMBERED.search(key))
            is_an_owner = count == 1 and bool(
                _POSSESSIVE.match(title)
            )  # The Killer's Game follows no Killers
            if is_numbered or is_whole or (len(stem) >= LETTERS_OF_A_NAME and not is_an_owner):
                found.append(
                    (
                        title,
                        stem,
                        is_numbered,
                        count >= (_WORDS_OF_A_REMAKE if is_whole else _WORDS_OF_A_SERIES),
                    )
                )
    kinds = {"title": "str", "stem": "str", "is_numbered": "bool", "is_long": "bool"}
    beginnings = pd.DataFrame(found, columns=list(kinds)).astype(kinds)
    return titles.to_frame("title").join(beginnings.set_index("title"), on="title", how="inner")


def first_word_and_rest(titles: pd.Series) -> pd.DataFrame:
    """For titles of several words: the key of the `first`, and of the `rest` if that is several words too."""
    keys = for_each_text(titles, title_key)
    words = keys.str.extract(r"^(?P<first>\S+) (?P<rest>.+)$").dropna()
    words = words[titles[words.index].str.contains(":") | ~words["rest"].str.match(_JOINING_WORD)]
    has_words = words["rest"].str.removeprefix("the ").str.contains(" ")
    return words.assign(rest=title_keys(words["rest"].where(has_words)))


def _unnumbered(key: str) -> str:
    while (shorter := _INSTALMENT.sub("", key)) != key:
        key = shorter
    return key


def series_keys(series: pd.Series) -> pd.Series:
    """The same for TMDB's Toy Story Collection, Wikidata's Toy Story film series and The Numbers' Toy Story."""
    return title_keys(
        series.str.replace(r"(?i) (collection|(film )?series|franchise|trilogy|saga)$", "", regex=True)
    )
