"""The blocks of a bzip2 file, found without unpacking it. Each can be unpacked alone.

A block starts at any bit with a 48-bit mark and its CRC. A stream ends with another mark and all its CRCs folded.
"""

from collections.abc import Iterator
from typing import IO, NamedTuple

import numpy as np

_BLOCK_MARK, _END_MARK = 0x314159265359, 0x177245385090
_MARK_BITS, _CRC_BITS, _WORD_BITS = 48, 32, 16
_HEADER = b"BZh9"
_CHUNK_BYTES, _OVERLAP = 2**22, 8
_WORDS = {
    mark >> (_MARK_BITS - _WORD_BITS - into) & 0xFFFF: (mark, into)
    for mark in (_BLOCK_MARK, _END_MARK)
    for into in range(32)
}
"""Every mark covers the first two of some four bytes. By those two: the mark, and how many bits into it they lie."""


class Block(NamedTuple):
    start: int
    """In bits, as is `end`."""
    end: int
    crc: int


def whole_blocks(file: IO[bytes]) -> list[Block] | None:
    """None unless the file is nothing but streams, each with every block that its closing CRC was made of."""
    marks, blocks, folded, stream_start = sorted(set(_marks(file))), [], 0, 0
    for at, (start, mark) in enumerate(marks):
        if at == 0 or marks[at - 1][1] == _END_MARK:
            file.seek(stream_start // 8)
            if start != stream_start + 8 * len(_HEADER) or not file.read(4).startswith(_HEADER[:-1]):
                return None
        crc = _bits(file, start + _MARK_BITS, _CRC_BITS)
        if mark == _BLOCK_MARK and at + 1 < len(marks):
            blocks.append(Block(start, marks[at + 1][0], crc))
            folded = (folded << 1 | folded >> 31) & 0xFFFFFFFF ^ crc
        elif mark == _END_MARK and crc == folded:
            folded, stream_start = 0, (start + _MARK_BITS + _CRC_BITS + 7) // 8 * 8
        else:
            return None
    return blocks if stream_start == 8 * file.seek(0, 2) else None


def as_stream(file: IO[bytes], block: Block) -> bytes:
    """A bzip2 file of that block alone."""
    size = block.end - block.start + _MARK_BITS + _CRC_BITS
    bits = _bits(file, block.start, block.end - block.start) << (_MARK_BITS + _CRC_BITS)
    bits |= _END_MARK << _CRC_BITS | block.crc
    return _HEADER + (bits << -size % 8).to_bytes((size + 7) // 8)


def _bits(file: IO[bytes], start: int, count: int) -> int:
    file.seek(start // 8)
    length = (start % 8 + count + 7) // 8
    return int.from_bytes(file.read(length).ljust(length, b"\0")) >> (-(start + count) % 8) & (1 << count) - 1


def _marks(file: IO[bytes]) -> Iterator[tuple[int, int]]:
    """Each one's first bit, and which it is."""
    marks, intos = np.zeros(2**_WORD_BITS, np.uint64), np.zeros(2**_WORD_BITS, np.int64)
    marks[list(_WORDS)], intos[list(_WORDS)] = zip(*_WORDS.values(), strict=True)
    is_telling = (marks > 0)[np.arange(2**_WORD_BITS, dtype=np.uint16).view(">u2")]
    for first in range(0, file.seek(0, 2), _CHUNK_BYTES):
        file.seek(first)
        chunk = file.read(_CHUNK_BYTES + 2 * _OVERLAP)
        data = np.frombuffer(chunk + bytes(_OVERLAP + -len(chunk) % 4), np.uint8)
        found = 2 * np.flatnonzero(is_telling.take(data.view(np.uint16)[: -_OVERLAP // 2 : 2]))
        words = data.view(">u2")[found]
        starts = _WORD_BITS * found - intos[words]
        starts, words = starts[starts >= 0], words[starts >= 0]
        spans = data[(starts // 8)[:, None] + np.arange(8)].view(">u8")[:, 0]
        is_mark = spans << (starts % 8).astype(np.uint64) >> np.uint64(64 - _MARK_BITS) == marks[words]
        yield from zip((8 * first + starts[is_mark]).tolist(), marks[words[is_mark]].tolist(), strict=True)
