"""Reading one dump, in memory that does not grow with the file."""

import gzip
import os
import tempfile
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import indexed_bzip2
import numpy as np

from marquee.errors import InputError
from marquee.sources.dumps.bzip2_blocks import as_stream, whole_blocks
from marquee.sources.dumps.lines import Tally, Title
from marquee.sources.dumps.names import COMPLETE, Kind
from marquee.sources.dumps.wiki_spans import FEWEST_BLOCKS, wiki_spans

BLOCK_BYTES = 2**21
_EMPTY_STREAM_BITS = 112


@dataclass(frozen=True)
class Counts:
    views: np.ndarray
    """One number for each title that was looked for."""
    lines: int
    malformed: int


def scan_file(path: Path, kind: Kind, titles: Sequence[Title], threads: int = 1) -> Counts:
    """The views of the sorted titles."""
    try:
        with path.open("rb") as file:
            return scan_open_file(file, str(path), kind, titles, threads)
    except OSError as error:
        raise InputError(str(path), f"it cannot be opened: {error.strerror}.") from error


def scan_open_file(file: IO[bytes], source: str, kind: Kind, titles: Sequence[Title], threads: int) -> Counts:
    tally = Tally(kind, titles)
    try:
        for lines in _wanted_lines(
            file, {language + kind.wikis[0] for language, _ in titles}, kind, threads, source
        ):
            tally.add(lines)
    except (EOFError, ValueError, RuntimeError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(source, f"it is damaged or cut short ({error}). Download it again.") from error
    if tally.lines == tally.malformed:
        raise InputError(source, f"no line of it is a line of a {kind.folder} dump. Download it again.")
    return Counts(tally.views, tally.lines, tally.malformed)


def _wanted_lines(
    file: IO[bytes], wikis: set[str], kind: Kind, threads: int, source: str
) -> Iterator[memoryview]:
    """Of a large, whole and sorted bzip2 file, the parts with those wikis. Of any other, all of it."""
    file.seek(0)
    blocks = whole_blocks(file) if kind == COMPLETE and file.read(3) == b"BZh" else None
    spans = wiki_spans(file, blocks, wikis) if blocks and len(blocks) >= FEWEST_BLOCKS else None
    if not (blocks and spans):
        yield from _lines(file, threads, source)
        return
    for span in spans:
        with tempfile.TemporaryFile() as part:  # the decoder's threads need a real file
            part.writelines(as_stream(file, blocks[at]) for at in span)
            part.flush()
            yield from _lines(part, threads, source, span.start > 0, span.stop < len(blocks))


def _lines(
    file: IO[bytes], threads: int, source: str, starts_midway: bool = False, ends_midway: bool = False
) -> Iterator[memoryview]:
    """Runs of whole lines."""
    rest = b""
    with _unpacked(file, threads) as stream:
        while block := stream.read(BLOCK_BYTES):
            block = block.partition(b"\n")[2] if starts_midway else rest + block
            starts_midway, end = False, block.rfind(b"\n") + 1
            rest = block[end:]
            if len(rest) > BLOCK_BYTES:
                raise InputError(source, f"it has a line of over {BLOCK_BYTES >> 20} MB; it is no dump.")
            if end:
                yield memoryview(block)[:end]
        # Only gzip marks the file's end: bzip2 may be cut between two of its streams.
        if rest and not ends_midway and not isinstance(stream, gzip.GzipFile):
            raise EOFError("its last line is unfinished")
        # The decoder takes a broken start of a further stream, or a tail of zeros, for the end.
        if isinstance(stream, indexed_bzip2.IndexedBzip2File):
            unread_bits = 8 * os.fstat(file.fileno()).st_size - stream.tell_compressed()
            if unread_bits not in (0, _EMPTY_STREAM_BITS):
                raise EOFError(f"its last {unread_bits // 8:,} bytes are not bzip2")
    if rest and not ends_midway:
        yield memoryview(rest + b"\n")


def _unpacked(file: IO[bytes], threads: int) -> IO[bytes] | gzip.GzipFile:
    # By content, as browsers unpack a download and leave its name.
    file.seek(0)
    magic = file.read(3)
    file.seek(0)
    if magic == b"BZh":
        return indexed_bzip2.open(file.fileno(), parallelization=threads)
    return gzip.GzipFile(fileobj=file) if magic.startswith(b"\x1f\x8b") else file
