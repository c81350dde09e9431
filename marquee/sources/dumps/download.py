"""Downloading dumps. Each is scanned and dropped at once, so a year needs the disk of three files."""

import io
import logging
import re
import tempfile
from collections.abc import Sequence
from datetime import UTC, date, datetime, timedelta
from functools import partial
from pathlib import Path
from posixpath import dirname
from typing import IO

import pandas as pd

from marquee.errors import InputError, MarqueeError
from marquee.sources.dumps.lines import Title
from marquee.sources.dumps.names import (
    PAGECOUNTS,
    WIKIMEDIA_CONNECTIONS,
    Kind,
    Period,
    period_of,
    periods_between,
)
from marquee.sources.dumps.scan import Counts, scan_open_file
from marquee.sources.dumps.scan_cache import ScanCache
from marquee.sources.dumps.target_titles import near_release, titles_of
from marquee.sources.dumps.workers import Workers
from marquee.sources.services.gateway import Gateway
from marquee.sources.services.settings import ServiceSettings
from marquee.tables.catalog import ARTICLES

_MOST_NAMED = 10
log = logging.getLogger("marquee")


def published_periods(kind: Kind, first: date, last: date) -> list[Period]:
    newest = min(kind.last_day, datetime.now(UTC).date() - timedelta(days=1))
    if not kind.first_day <= first <= last <= newest:
        raise MarqueeError(
            f"The days must run forwards, and {kind.method} spans {kind.first_day} to {newest}."
        )
    return periods_between(kind, first, last)


def download_dumps(
    periods: Sequence[Period],
    target_titles: pd.DataFrame,
    cache: Path,
    services: ServiceSettings,
    workers: Workers,
    connections: int = WIKIMEDIA_CONNECTIONS,
) -> None:
    """Keep a scan of each period. One is fetched again only for new titles of that time's films."""
    if target_titles.empty:
        raise MarqueeError(f"There are no film articles to look for. {ARTICLES.when_empty}")
    scan_cache, years = ScanCache(cache, titles_of(target_titles)), target_titles["year"].to_numpy()
    lacking = [
        each for each in periods if not scan_cache.find(each.address, needed=near_release(years, each.day))
    ]
    log.info("Downloading %d of %d dumps, for %d titles.", len(lacking), len(periods), len(target_titles))
    cache.mkdir(parents=True, exist_ok=True)
    scratch = None if workers.scheduler else cache  # a cluster's machines need not see the home
    listed = _listed_addresses(lacking, services)
    tasks = {
        each.address: partial(
            _fetch_and_scan, listed.get(each, each.address), each.kind, scan_cache.titles, services, scratch
        )
        for each in lacking
    }
    faults = []
    for address, counts in workers.scan(tasks, connections):
        if isinstance(counts, InputError):
            faults.append(str(counts))
        else:
            scan_cache.keep(address, counts)
    if faults:
        more = [f"and {len(faults) - _MOST_NAMED} more"] if len(faults) > _MOST_NAMED else []
        raise MarqueeError("\n".join([*sorted(faults)[:_MOST_NAMED], *more]))


def _listed_addresses(periods: Sequence[Period], services: ServiceSettings) -> dict[Period, str]:
    """A pagecounts-raw name may be some seconds past the hour, which only the month's index tells."""
    listed = {}
    for month in sorted({dirname(each.address) for each in periods if each.kind == PAGECOUNTS}):
        index = io.BytesIO()
        _fetch(f"{month}/", index, services)
        for name in re.findall(r"pagecounts-\d{8}-\d{6}\.gz", index.getvalue().decode(errors="replace")):
            if period := period_of(name):
                listed[period] = f"{month}/{name}"
    return listed


def _fetch_and_scan(
    address: str,
    kind: Kind,
    titles: Sequence[Title],
    services: ServiceSettings,
    scratch: Path | None,
    threads: int,
) -> Counts:
    # The file has no name, so even a killed download leaves nothing behind.
    with tempfile.TemporaryFile(dir=scratch) as file:
        if not _fetch(address, file, services):
            raise InputError(address, "the server does not have it, so its day is left out.")
        return scan_open_file(file, address, kind, titles, threads)


def _fetch(address: str, file: IO[bytes], services: ServiceSettings) -> bool:
    """Whether the server has it."""
    gateway = Gateway(f"Wikimedia's dump {address}", services, when_refused="Set MARQUEE_CONTACT.")

    def attempt() -> bool:
        url = f"{services.dumps_url}/{address}"
        with gateway.session.get(url, stream=True, timeout=services.timeout_seconds) as response:
            if response.status_code == 404:
                return False
            if response.status_code != 200:
                raise gateway.status_error(response.status_code, response.headers)
            file.seek(0)
            file.truncate()
            file.writelines(response.iter_content(2**20))
            file.flush()
        return True

    with gateway.session:
        return gateway.call(attempt)
