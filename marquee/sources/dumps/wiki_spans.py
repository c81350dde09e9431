"""Where some wikis' lines lie in a bzip2 dump. It is sorted by wiki, so a few blocks tell."""

import io
import re
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Sequence
from typing import IO

import indexed_bzip2

from marquee.sources.dumps.bzip2_blocks import Block, as_stream

FEWEST_BLOCKS = 48
"""A smaller file is read whole about as fast."""
_SAMPLES = 24
"""Blocks at even steps, which show whether the file is sorted at all."""
_LINES_WIKI = re.compile(rb"\n([\w.-]+) \S+ \S+ \S+ ")


def wiki_spans(file: IO[bytes], blocks: Sequence[Block], wikis: Collection[str]) -> list[range] | None:
    """Runs of blocks that hold all lines of those wikis whole. None if the file is not sorted, or lacks one."""
    texts: dict[int, bytes] = {}
    first_wikis: dict[int, bytes] = {}

    def text(at: int) -> bytes:
        if at not in texts:
            texts.clear()
            with indexed_bzip2.open(io.BytesIO(as_stream(file, blocks[at])), parallelization=1) as block:
                texts[at] = block.read()
        return texts[at]

    def first_wiki(at: int) -> bytes:
        if at not in first_wikis:
            found = _LINES_WIKI.search(text(at))
            first_wikis[at] = found[1] if found else b""
        return first_wikis[at]

    count = len(blocks)
    wanted: set[int] = set()
    samples = [*range(0, count - 1, max(count // _SAMPLES, 1)), count - 1]
    for at in samples:
        first_wiki(at)
    for wiki in (name.encode() for name in wikis):
        ends = []
        for find in (bisect_left, bisect_right):
            after = find(samples, wiki, key=first_wiki)
            low, high = samples[after - 1] if after else 0, samples[after] if after < len(samples) else count
            ends.append(find(range(count), wiki, low, high, key=first_wiki))
        # A block's first line may have begun in the block before.
        span = range(max(ends[0] - 1, 0), min(ends[1] + 1, count))
        if ends[0] == ends[1] and b"\n" + wiki + b" " not in text(span.start):
            return None
        wanted.update(span)
    seen = [first_wikis[at] for at in sorted(first_wikis)]
    if seen != sorted(seen) or not all(seen):
        return None
    starts, lasts = ([at for at in sorted(wanted) if at + step not in wanted] for step in (-1, 1))
    return [range(start, last + 1) for start, last in zip(starts, lasts, strict=True)]
