"""One spelling for a distributor or a genre, whatever the trade calls it."""

import re
import tomllib
from functools import cache
from pathlib import Path

import pandas as pd

from marquee.frames import for_each_text
from marquee.sources.titles import title_key

_COMPANY_WORDS = re.compile(
    r"\b(pictures?|studios?|films?|filmverleih|entertainment|releasing|distribution|motion|walt|the|company|group|media"
    r"|international|intl|int|l|inc|ltd|llc|gmbh|uk|germany|bros|brothers|features|corporation)\b"
)


def company_keys(names: pd.Series) -> pd.Series:
    """The same for BV, Disney/20th and Walt Disney Studios Motion Pictures. Of several, the first counts."""
    return for_each_text(names, _company_key)


def spelt_out(genre: str) -> list[str]:
    """Romance and Comedy for Rom-com."""
    return _genres().get(_letters(genre), [genre])


@cache
def _company_key(name: str) -> str:
    key = _plain_company(name.partition("/")[0].strip() or name)
    return _distributors().get(key, key)


def _plain_company(name: str) -> str:
    return _COMPANY_WORDS.sub("", title_key(name)).replace(" ", "") or title_key(name)


def _letters(genre: str) -> str:
    return re.sub(r"[\W_]", "", genre.casefold())


@cache
def _shorthand() -> dict[str, dict[str, list[str]]]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


@cache
def _distributors() -> dict[str, str]:
    named = _shorthand()["distributors"].items()
    return {_plain_company(other): _plain_company(name) for name, others in named for other in others}


@cache
def _genres() -> dict[str, list[str]]:
    return {_letters(name): genres for name, genres in _shorthand()["genres"].items()}
