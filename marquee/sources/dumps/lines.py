"""Counting the target titles in a block of a dump's lines.

A day has tens of millions of lines, so a block is handled as arrays of offsets into its bytes. NumPy and
Arrow release the interpreter's lock meanwhile, which lets threads scan files side by side.
"""

import re
from collections.abc import Sequence
from itertools import groupby
from urllib.parse import unquote

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from marquee.sources.dumps.names import Kind

Title = tuple[str, str]
"""A language, and a page's title in it."""

_NEWLINE, _SPACE, _PERCENT, _QUOTE, _U, _UNDERSCORE = b'\n %"u_'
_MAX_DIGITS = 12
_HEX = np.full(256, -1, np.int16)
_HEX[list(b"0123456789abcdefABCDEF")] = [*range(16), *range(10, 16)]


class Tally:
    """Running totals for one file. `views` is in the order of the titles, which are sorted."""

    def __init__(self, kind: Kind, titles: Sequence[Title]) -> None:
        self.views = np.zeros(len(titles), np.int64)
        self.lines = self.malformed = 0
        self._kind = kind
        self._languages: list[tuple[int, pa.Array]] = []
        wikis, first = [], 0
        for language, group in groupby(titles, key=lambda title: title[0]):
            # Titles keep the space that ends them, so that no escape can run on into the next one.
            spelt = pa.array([f"{title} " for _, title in group], pa.binary())
            self._languages.append((first, spelt))
            wikis += [language + ending for ending in kind.wikis]
            first += len(spelt)
        self._wikis = pa.array(wikis, pa.string())

    def add(self, block: bytes | memoryview) -> None:
        """Count whole lines, the last of which ends with a newline."""
        text = np.frombuffer(block, np.uint8)
        gaps = np.flatnonzero((text == _SPACE) | (text == _NEWLINE))
        last = np.flatnonzero(text[gaps] == _NEWLINE)
        first = np.concatenate([[0], last[:-1] + 1])
        starts = np.concatenate([[0], gaps[last[:-1]] + 1])
        lines = int(np.count_nonzero(gaps[last] - starts > 1))  # not the blank ones

        fields = last - first + 1
        shaped = (fields >= min(self._kind.fields)) & (fields <= max(self._kind.fields))
        first, last, starts = first[shaped], last[shaped], starts[shaped]
        # Every set has the wiki first, the title second and the views second to last.
        views_start, views_end = gaps[last - 2] + 1, gaps[last - 1]
        views = _slices(text, views_start, views_end)
        sound = pc.ascii_is_decimal(views).to_numpy(zero_copy_only=False)
        sound &= views_end - views_start <= _MAX_DIGITS
        self.lines += lines
        self.malformed += lines - int(np.count_nonzero(sound))

        wiki = _places(_slices(text, starts, gaps[first]), self._wikis)
        language = np.where(sound, wiki // len(self._kind.wikis), -1)
        for number in np.flatnonzero(np.bincount(language + 1)[1:]):
            rows = np.flatnonzero(language == number)
            offset, targets = self._languages[number]
            places = _match(_slices(text, gaps[first[rows]] + 1, gaps[first[rows] + 1] + 1), targets)
            found = places >= 0
            np.add.at(self.views, offset + places[found], views.take(rows[found]).cast(pa.int64()).to_numpy())


def _slices(text: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> pa.Array:
    """The given stretches of the text. Arrow does not check them for UTF-8, which old dumps often break."""
    if not len(starts):
        return pa.array([], pa.string())
    bounds = np.empty(2 * len(starts), np.int32)
    bounds[0::2], bounds[1::2] = starts, ends
    return _strings(text, bounds).take(np.arange(0, len(bounds), 2, dtype=np.int32))


def _strings(text: np.ndarray, bounds: np.ndarray) -> pa.Array:
    return pa.StringArray.from_buffers(len(bounds) - 1, pa.py_buffer(bounds), pa.py_buffer(text))


def _places(values: pa.Array, targets: pa.Array) -> np.ndarray:
    """Each value's index among the targets, or -1."""
    return np.array(pc.index_in(values.view(targets.type), targets).fill_null(-1))


def _match(titles: pa.Array, targets: pa.Array) -> np.ndarray:
    """`_places` for titles, which may be raw, percent-encoded, written as %uXXXX, or quoted."""
    bounds = np.frombuffer(titles.buffers()[1], np.int32, len(titles) + 1)
    text = np.frombuffer(titles.buffers()[2], np.uint8, bounds[-1])
    percents = np.flatnonzero(text == _PERCENT)
    places = _places(_percent_decoded(text, bounds, percents) if len(percents) else titles, targets)

    with_code_units = np.searchsorted(bounds, percents[text[percents + 1] == _U], side="right") - 1
    rare = np.union1d(with_code_units, np.flatnonzero(text[bounds[:-1]] == _QUOTE))
    rare = rare[places[rare] < 0]
    if len(rare):
        respelt = [_respell(title) for title in titles.view(pa.binary()).take(rare).to_pylist()]
        places[rare] = _places(pa.array(respelt, pa.binary()), targets)
    return places


def _percent_decoded(text: np.ndarray, bounds: np.ndarray, percents: np.ndarray) -> pa.Array:
    """`unquote` for all titles at once: in pagecounts-raw, every title outside ASCII is encoded."""
    high, low = _HEX[text[percents + 1]], _HEX[text.take(percents + 2, mode="clip")]
    valid = (high >= 0) & (low >= 0)
    escapes, values = percents[valid], (high * 16 + low)[valid]
    decoded, kept = text.copy(), np.ones(len(text), bool)
    decoded[escapes] = np.where(values == _SPACE, _UNDERSCORE, values)
    kept[escapes + 1] = kept[escapes + 2] = False
    return _strings(decoded[kept], (bounds - 2 * np.searchsorted(escapes, bounds)).astype(np.int32))


def _respell(spelt: bytes) -> bytes:
    title = spelt[:-1].decode(errors="replace")
    if title.startswith('"') and title.endswith('"'):
        title = title[1:-1].replace('\\"', '"')
    title = re.sub(r"%u([0-9a-fA-F]{4})", lambda unit: chr(int(unit[1], 16)), title)
    title = title.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # joins surrogate pairs
    return unquote(title).replace(" ", "_").encode() + b" "
