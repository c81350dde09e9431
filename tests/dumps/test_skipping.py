"""Large bzip2 dumps, of which only the wanted wikis' blocks are unpacked."""

import bz2
import io
from functools import cache

import numpy as np
import pytest

from marquee.errors import InputError
from marquee.sources.dumps import bzip2_blocks
from marquee.sources.dumps.bzip2_blocks import as_stream, whole_blocks
from marquee.sources.dumps.names import COMPLETE
from marquee.sources.dumps.scan import scan_file

PAGES = {
    "aa": 9,
    "ar": 30_000,
    "de": 8000,
    "dv": 3,
    "en": 20_000,
    "fr": 50_000,
    "ja": 40,
    "ru": 30_000,
    "zh": 6000,
}


@cache
def lines_of(language):
    ids = np.random.default_rng(len(language) + PAGES[language]).integers(10**8, size=PAGES[language])
    return "".join(
        f"{language}.wikipedia Page_{page:06} {each} desktop {page % 7 + 1} A1\n"
        for page, each in enumerate(ids)
    ).encode()


@cache
def packed(order=tuple(PAGES)):
    return bz2.compress(b"".join(map(lines_of, order)), 1)  # blocks of 100 kB


def scanned(tmp_path, content, *languages):
    (tmp_path / "dump").write_bytes(content)
    titles = [
        (language, f"Page_{page:06}") for language in languages for page in range(PAGES.get(language, 1))
    ]
    return scan_file(tmp_path / "dump", COMPLETE, titles, threads=2)


def expected(*languages):
    return [page % 7 + 1 for language in languages for page in range(PAGES[language])]


@pytest.mark.parametrize("chunk_bytes", [2**22, 64])
def test_the_blocks_unpack_to_the_whole_text(monkeypatch, chunk_bytes):
    monkeypatch.setattr(bzip2_blocks, "_CHUNK_BYTES", chunk_bytes)
    pieces = [lines_of("de"), b"", *(b"x%d" % number * number for number in range(1, 200))]
    file = io.BytesIO(b"".join(bz2.compress(piece, 1) for piece in pieces))
    assert b"".join(bz2.decompress(as_stream(file, block)) for block in whole_blocks(file)) == b"".join(
        pieces
    )


@pytest.mark.parametrize("languages", [["en"], ["aa"], ["dv"], ["zh"], ["de", "en", "ja", "zh"]])
def test_every_line_of_the_wanted_wikis_counts_once_and_most_others_are_not_read(tmp_path, languages):
    counts = scanned(tmp_path, packed(), *languages)
    assert counts.views.tolist() == expected(*languages)
    assert counts.malformed == 0 and counts.lines < sum(PAGES.values()) / 2


@pytest.mark.parametrize("order", [tuple(reversed(PAGES)), ("ar", "en", "fr", "en", "ru")])
def test_a_file_that_is_not_sorted_is_read_whole(tmp_path, order):
    views = scanned(tmp_path, packed(order), "en").views
    assert views.tolist() == [order.count("en") * each for each in expected("en")]


def test_a_file_that_lacks_a_wanted_wiki_is_read_whole(tmp_path):
    assert scanned(tmp_path, packed(), "en", "it").lines == sum(PAGES.values())


@pytest.mark.parametrize(
    "damage",
    [
        lambda data, _: data[:-1],
        lambda data, _: data[: len(data) * 3 // 4],
        lambda data, _: data[:-40_000] + bytes(40_000),
        lambda data, _: data[:-90_000] + data[-50_000:],
        lambda data, _: data + b"BZh9 and rubbish",
        lambda data, at: data[:at] + bytes([data[at] ^ 4]) + data[at + 1 :],
    ],
    ids=["last byte", "cut", "zeros", "hole", "tail", "flipped bit"],
)
def test_damage_is_noticed(tmp_path, damage):
    within_english = len(packed()) * 48_000 // sum(PAGES.values())
    with pytest.raises(InputError, match="damaged or cut short"):
        scanned(tmp_path, damage(packed(), within_english), "en")
