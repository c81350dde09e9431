"""SentiWordNet's scores for word senses, as one sentiment a word."""

from pathlib import Path

import pandas as pd

from marquee.errors import InputError
from marquee.sources.files.intake import Intake
from marquee.sources.formats.files import decode, read_bytes
from marquee.studies.competition.tables import WORD_SENTIMENTS


def read_sentiwordnet(intake: Intake) -> pd.DataFrame:
    """Of two files' scores for a word, the later file's is kept."""
    return intake.read_files([WORD_SENTIMENTS], _sentiments)[0].drop_duplicates("word", keep="last")


def _sentiments(path: Path, source: str) -> list[pd.DataFrame]:
    """A word's nth sense weighs 1 / n, as the lexicon's authors suggest. Neutral words are left out."""
    sums = pd.DataFrame(_senses(path), columns=["word", "weight", "weighted"]).groupby("word").sum()
    sentiment = (sums["weighted"] / sums["weight"]).round(9).rename("sentiment")
    return [sentiment[sentiment != 0].reset_index().assign(source=source)]


def _senses(path: Path) -> list[tuple[str, float, float]]:
    senses = []
    for number, line in enumerate(decode(read_bytes(path), str(path)).splitlines(), start=1):
        if line.strip()[:1] in ("", "#"):
            continue
        try:
            _, _, positive, negative, terms, *_ = line.split("\t")
            score = float(positive) - float(negative)
            for term in terms.split():
                word, rank = term.rsplit("#", 1)
                senses.append((word.lower(), 1 / int(rank), score / int(rank)))
        except (ValueError, ZeroDivisionError) as error:
            problem = (
                "it is not POS, ID, PosScore, NegScore and word#sense, separated by tabs. Download it again."
            )
            raise InputError(str(path), problem, number) from error
    if not senses:
        raise InputError(str(path), "it has no words. Download it again.")
    return senses
