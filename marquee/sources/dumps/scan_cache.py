"""Finished scans, kept in the home's cache so that a dump is read once.

A scan is one Parquet column of views, in the order of a list of titles that many scans share.
"""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property, lru_cache
from pathlib import Path, PurePosixPath
from types import EllipsisType

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from marquee.sources.dumps.lines import Title
from marquee.sources.dumps.names import Period, period_of
from marquee.sources.dumps.scan import Counts
from marquee.storage.atomic import replacing
from marquee.storage.digests import digest


@dataclass(frozen=True)
class Scan:
    source: str
    """The file's path in the input folder, or on the server."""
    state: str
    """Changes when a file in the input folder does. A download has none."""
    titles: str
    """The digest of the titles that were looked for."""
    lines: int
    malformed: int

    @cached_property
    def period(self) -> Period:
        period = period_of(PurePosixPath(self.source).name)
        assert period, "only dumps are scanned"
        return period


class ScanCache:
    """The scans in `cache`, as seen by someone who wants `titles`."""

    def __init__(self, cache: Path, titles: Sequence[Title]) -> None:
        self.titles = titles
        self._folder, self._digest = cache / "dumps", digest(titles)
        self._places = lru_cache(maxsize=16)(self._find_places)
        self._titles_written = False

    def find(self, source: str, state: str = "", needed: np.ndarray | EllipsisType = ...) -> Scan | None:
        """The scan of this very file, if it looked for every target title, or for the `needed` ones."""
        scan = self.last(source)
        return (
            scan if scan and scan.state == state and (self._places(scan.titles)[needed] >= 0).all() else None
        )

    def last(self, source: str) -> Scan | None:
        """The latest scan under this name, whatever has become of the file."""
        return self._read(self._scan_path(source))

    def downloads(self) -> list[Scan]:
        scans = map(self._read, self._folder.glob("scans/*.parquet"))
        return sorted((scan for scan in scans if scan and not scan.state), key=lambda scan: scan.source)

    def keep(self, source: str, counts: Counts, state: str = "") -> Scan:
        if not self._titles_written:
            with replacing(self._titles_path(self._digest)) as draft:
                pd.DataFrame(self.titles, columns=["language", "title"]).to_parquet(draft, compression="zstd")
            self._titles_written = True
        scan = Scan(source, state, self._digest, counts.lines, counts.malformed)
        with replacing(self._scan_path(source)) as draft:
            rows = pa.table({"views": counts.views}, metadata={"marquee": json.dumps(asdict(scan))})
            pq.write_table(rows, draft, compression="zstd")
        return scan

    def views(self, scan: Scan) -> np.ndarray:
        """A number for each target title; NaN where the scan did not look for it."""
        with pq.ParquetFile(self._scan_path(scan.source)) as file:
            views = file.read(use_threads=False)["views"].to_numpy()
        return np.append(views, np.nan)[self._places(scan.titles)]

    def _find_places(self, titles_digest: str) -> np.ndarray:
        scanned = pd.read_parquet(self._titles_path(titles_digest)).itertuples(index=False, name=None)
        places = {title: place for place, title in enumerate(scanned)}
        return np.array([places.get(title, -1) for title in self.titles], np.int64)

    def _read(self, path: Path) -> Scan | None:
        """A scan that is absent or damaged is made again."""
        try:
            scan = Scan(**json.loads(pq.read_metadata(path).metadata[b"marquee"]))
            self._places(scan.titles)
        except FileNotFoundError, pa.ArrowInvalid:
            return None
        return scan

    def _scan_path(self, source: str) -> Path:
        return self._folder / "scans" / f"{digest(source)}.parquet"

    def _titles_path(self, titles_digest: str) -> Path:
        return self._folder / "titles" / f"{titles_digest}.parquet"
