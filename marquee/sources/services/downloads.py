"""Downloading the public data sets. A file appears in the input folder only when whole and checked."""

import hashlib
import json
import logging
import tempfile
import tomllib
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

import pooch
from tqdm import tqdm

from marquee.errors import InputError
from marquee.sources.formats.files import MAX_FILE_BYTES, archive_members, read_bytes
from marquee.sources.services.gateway import Gateway, ServiceError
from marquee.storage.atomic import replacing

_RECEIPTS = ".fetched.json"
_LEAST_SHARE = 0.9


@dataclass(frozen=True)
class Download:
    """downloads.toml explains the fields."""

    name: str
    title: str
    url: str
    path: str
    terms: str
    sha256: str | None = None
    git_blob: str | None = None
    header: str | None = None
    member: str | None = None
    grows: bool = False
    feed: bool = False
    optional: bool = False


def public_downloads() -> list[Download]:
    listed = tomllib.loads(Path(__file__).with_name("downloads.toml").read_text(encoding="utf-8"))
    return [Download(name, **fields) for name, fields in listed.items()]


def is_ours(download: Download, data: Path) -> bool:
    """Whether the file is as it was downloaded. Any other is the user's, and is never replaced."""
    target = data / download.path
    return target.is_file() and _receipts(data).get(download.path, {}).get("sha256") == pooch.file_hash(
        str(target)
    )


def fetch(download: Download, data: Path, gateway: Gateway) -> bool:
    """Download the file if it is absent, or is a growing one that has changed. True if it was written."""
    target = data / download.path
    if target.exists() and not (download.grows and is_ours(download, data)):
        return False
    before = _receipts(data)[download.path] if target.exists() else {}
    # Hidden, so nothing reads it; with the target's ending, which says how to check it.
    arrival = target.with_name(f".arriving-{target.name}")
    try:
        etag = None
        if download.sha256:
            _retrieve_pinned(download, arrival, gateway)
        else:
            etag = gateway.call(lambda: _receive(download, arrival, gateway, before.get("etag")))
        if not arrival.exists():
            return False
        if problem := _fault(download, arrival, target):
            raise ServiceError(gateway.complain(f"what it sent is not {download.title}: {problem}"))
        receipt = {"sha256": pooch.file_hash(str(arrival)), "etag": etag}
        if changed := receipt["sha256"] != before.get("sha256"):
            arrival.replace(target)
    finally:
        arrival.unlink(missing_ok=True)
    receipts = _receipts(data) | {download.path: receipt}
    with replacing(data / _RECEIPTS) as draft:
        draft.write_text(json.dumps(receipts, indent=2), encoding="utf-8")
    return changed


def _retrieve_pinned(download: Download, arrival: Path, gateway: Gateway) -> None:
    """pooch checks the sum, and the gateway keeps the manners of the call."""

    def downloader(_url: str, output_file: str, _pooch: object) -> None:
        gateway.call(lambda: _receive(download, Path(output_file), gateway, None))

    arrival.parent.mkdir(parents=True, exist_ok=True)
    pooch.get_logger().setLevel(logging.WARNING)
    with tempfile.TemporaryDirectory(prefix=".arriving-", dir=arrival.parent) as hidden:
        try:
            checked = pooch.retrieve(
                download.url, f"sha256:{download.sha256}", arrival.name, hidden, downloader=downloader
            )
        except ValueError as error:
            problem = f"what it sent is not {download.title}: its SHA-256 checksum differs."
            raise ServiceError(gateway.complain(problem)) from error
        Path(checked).replace(arrival)


def _receive(download: Download, arrival: Path, gateway: Gateway, etag: str | None) -> str | None:
    mirror = gateway.settings.download_mirror
    url = f"{mirror}/{quote(download.path)}" if mirror else download.url
    headers = {"If-None-Match": etag} if etag else {}
    arrival.unlink(missing_ok=True)
    with gateway.session.get(
        url, headers=headers, stream=True, timeout=gateway.settings.timeouts
    ) as response:
        if etag and response.status_code == 304:
            return etag
        if response.status_code != 200:
            raise gateway.status_error(response.status_code, response.headers)
        size = int(response.headers.get("Content-Length", 0))
        with (
            replacing(arrival) as draft,
            draft.open("wb") as file,
            tqdm(desc=download.name, total=size, unit="B", unit_scale=True, leave=False, disable=None) as bar,
        ):
            for block in response.iter_content(2**16):
                bar.update(file.write(block))
                if max(size, file.tell()) > MAX_FILE_BYTES:
                    raise ServiceError(f"the file is larger than {MAX_FILE_BYTES >> 20} MB, the limit.")
        return response.headers.get("ETag")


def _fault(download: Download, arrival: Path, target: Path) -> str | None:
    if download.git_blob and _git_blob(arrival.read_bytes()) != download.git_blob:
        return "its Git checksum differs."
    if target.exists() and arrival.stat().st_size < _LEAST_SHARE * target.stat().st_size:
        return "it is much shorter than the copy at hand, which is kept."
    try:
        if download.header and not read_bytes(arrival).startswith(download.header.encode()):
            return f"it does not start with {download.header}."
        if download.member and not [name for name, _ in archive_members(arrival) if download.member in name]:
            return f"it holds no {download.member}."
        if arrival.name.endswith(".tar.gz"):
            read_bytes(arrival)  # only gzip's own trailer shows that a tar file was not cut between members
    except InputError as error:
        return error.problem
    return None


def _receipts(data: Path) -> dict[str, dict[str, str]]:
    try:
        return json.loads((data / _RECEIPTS).read_bytes())
    except FileNotFoundError, ValueError:
        return {}


def _git_blob(content: bytes) -> str:
    return hashlib.sha1(b"blob %d\0" % len(content) + content, usedforsecurity=False).hexdigest()
