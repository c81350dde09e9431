"""One spelling for a title, an article's name or a person's, so that sources can be compared."""

import html
import re
import unicodedata
from functools import lru_cache
from urllib.parse import unquote

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from marquee.frames import for_each_text

_NUMBERS = {
    word: str(number)
    for words in (
        "one two three four five six seven eight nine ten",
        "_ ii iii iv v vi vii viii ix _ xi xii xiii xiv",
    )
    for number, word in enumerate(words.split(), start=1)
} | {"vol": "volume", "pt": "part", "und": "and", "versus": "vs", "dr": "doctor"}
_ARTICLES = "the|a|an|der|die|das"
_ARTICLE = re.compile(rf"^(?:{_ARTICLES})\s+(?=\S)|,\s*(?:{_ARTICLES})(?=\s*$|\s*:)")
_MARKS = re.compile("[\u0300-\u036f'’‘`´]")
_WORD = re.compile(r"[^\W_]+")
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "o", "æ": "ae", "&": " and ", "+": " and "})
_BRACKETS = re.compile(r"(?<=.)\s*\([^()]*\)\s*$")


@lru_cache(maxsize=2**18)
def title_key(title: str) -> str:
    """The title's words without case, accents, punctuation, a leading article or a closing bracket."""
    text = unicodedata.normalize("NFKC", html.unescape(title)).casefold().replace("_", " ").strip()
    while (shorter := _BRACKETS.sub("", text)) != text:
        text = shorter
    text = _ARTICLE.sub("", text).translate(_UMLAUTS)
    # Only Latin accents go: the marks on kana tell words apart.
    text = unicodedata.normalize("NFC", _MARKS.sub("", unicodedata.normalize("NFD", text)))
    return " ".join(_NUMBERS.get(word, word) for word in _WORD.findall(text)) or text


def title_keys(titles: pd.Series) -> pd.Series:
    """`title_key` without spaces, which sources place differently (Spider-Man, Spiderman)."""
    return for_each_text(titles, lambda title: title_key(title).replace(" ", ""))


def article_name(name: str) -> str:
    """An article as Wikipedia spells it in addresses, from a name, a percent-encoded name or a link."""
    name = re.sub(r"^https?://[^/]+/(?:wiki|resource)/", "", name.strip())
    name = unicodedata.normalize("NFC", unquote(name)).replace(" ", "_")
    return name[:1].upper() + name[1:]


def article_names(names: pd.Series) -> pd.Series:
    return for_each_text(names, article_name)


def names_in(lists: pd.Series, first: int) -> pd.Series:
    """The first few names of each list, one a row under the list's label, without case or punctuation."""
    written = pa.table({"lists": lists.astype("str").array})["lists"].combine_chunks()
    split = pc.list_slice(pc.split_pattern(written, "|"), 0, first)
    names = pc.list_flatten(split).dictionary_encode()
    plain = pc.replace_substring_regex(
        pc.utf8_lower(pc.utf8_normalize(names.dictionary, "NFKD")), "[\u0300-\u036f .,'’-]", ""
    )
    return pd.Series(
        pd.array(plain.take(names.indices), "str"), lists.index[pc.list_parent_indices(split).to_numpy()]
    )
