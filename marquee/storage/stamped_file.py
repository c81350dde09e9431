"""One Parquet file of a table. Its footer holds a stamp, and a checksum of every other byte.

Rows and stamp are replaced in one rename, so a crash can never leave one describing the other wrongly.
"""

import json
import zlib
from dataclasses import asdict, dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from marquee.storage.atomic import replacing

_STAMP_KEY, _CHECKSUM_KEY = "marquee", "marquee_checksum"
_CHECKSUM_MARK, _CHECKSUM_DIGITS = b"crc32=", 8


@dataclass(frozen=True)
class Stamp:
    built_from: str
    """The fingerprint of the files, tables and code that gave the rows."""
    digests: dict[str, str]
    """Of the rows, by year."""
    input_problems: list[dict[str, Any]] = field(default_factory=list)
    """What the reader of an input file could not use, as rows of that table."""
    files: list[dict[str, Any]] = field(default_factory=list)
    """What it understood, likewise."""


def write_stamped(path: Path, rows: pa.Table, stamp: Stamp, row_group_size: int | None = None) -> None:
    blank, buffer = _CHECKSUM_MARK + b"0" * _CHECKSUM_DIGITS, pa.BufferOutputStream()
    with pq.ParquetWriter(buffer, rows.schema.remove_metadata(), compression="zstd") as writer:
        writer.write_table(rows, row_group_size)
        writer.add_key_value_metadata({_STAMP_KEY: json.dumps(asdict(stamp)), _CHECKSUM_KEY: blank})
    content = bytearray(buffer.getvalue())
    digits, checksum = _checksum(content)
    content[digits] = checksum
    with replacing(path) as draft:
        draft.write_bytes(content)


def stamp_if_whole(path: Path) -> Stamp | None:
    """None if any byte of the file is damaged. A file is checked once for each state that it is in."""
    return _checked_stamp(path, disk_state(path))


def disk_state(path: Path) -> tuple[int, ...]:
    """It changes whenever the file does."""
    state = path.stat()
    return state.st_ino, state.st_size, state.st_mtime_ns, state.st_ctime_ns


@lru_cache(maxsize=2**15)
def _checked_stamp(path: Path, _state: tuple[int, ...]) -> Stamp | None:
    return stamp_in(path.read_bytes())


def stamp_in(content: bytes) -> Stamp | None:
    try:
        file = pq.ParquetFile(pa.BufferReader(content))
        footer = file.metadata.metadata
        if _CHECKSUM_KEY.encode() in footer:
            digits, checksum = _checksum(content)
            if content[digits] != checksum:
                return None
        else:  # a file of format 1 has no checksum, so decoding all of it must do
            file.read().validate(full=True)
        return Stamp(**json.loads(footer[_STAMP_KEY.encode()]))
    except pa.ArrowException, OSError, ValueError, KeyError, TypeError:
        return None


def _checksum(content: bytes | bytearray) -> tuple[slice, bytes]:
    """Where the checksum's digits are, and what they should be."""
    start = content.rindex(_CHECKSUM_MARK) + len(_CHECKSUM_MARK)
    end, view = start + _CHECKSUM_DIGITS, memoryview(content)
    return slice(start, end), b"%08x" % zlib.crc32(view[end:], zlib.crc32(view[:start]))
