"""What the services have answered, kept item by item, so that an interrupted run resumes where it stopped."""

import json
import sqlite3
import zlib
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import Any

from tqdm import tqdm

from marquee.errors import MarqueeError
from marquee.sources.services.gateway import ServiceError

ANY_AGE = date.min
ALWAYS_ASK = date.max


def progress[Step](steps: Collection[Step], label: str) -> Iterable[Step]:
    """With a bar on a terminal, once the wait is long enough to wonder."""
    return tqdm(steps, label, leave=False, delay=2, disable=None) if len(steps) > 10 else steps


class Replies:
    """`day` is the day of the run, under which new replies are filed."""

    def __init__(self, path: Path, day: date) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        self.day = day
        self._db = sqlite3.connect(path, isolation_level=None)
        try:
            self._db.executescript(
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON;"
                "CREATE TABLE IF NOT EXISTS replies (kind, key, day, body, PRIMARY KEY (kind, key))"
            )
        except sqlite3.DatabaseError as error:
            self.close()
            raise MarqueeError(f"{path} cannot be used ({error}). Delete it; no table is lost.") from error

    def recall(
        self,
        kind: str,
        keys: Iterable[str],
        ask: Callable[[list[str]], Mapping[str, Any]],
        since: date,
        batch: int = 1,
    ) -> dict[str, Any]:
        """Each key's reply, asking in order for those not answered on or after `since`.

        Where asking fails, an older reply stands in, or the key is left out. The gateway notes why.
        """
        kept = {key: self._row(kind, key) for key in keys}
        found = {key: json.loads(zlib.decompress(row[1])) for key, row in kept.items() if row}
        to_ask = [key for key, row in kept.items() if not row or row[0] < since.isoformat()]
        for start in progress(range(0, len(to_ask), batch), kind):
            with suppress(ServiceError):
                for key, reply in ask(to_ask[start : start + batch]).items():
                    self.keep(kind, key, reply)
                    found[key] = reply
        return found

    def has(self, kind: str, key: str) -> bool:
        return self._row(kind, key) is not None

    def keep(self, kind: str, key: str, reply: Any) -> None:
        body = zlib.compress(json.dumps(reply).encode())
        self._db.execute("REPLACE INTO replies VALUES (?, ?, ?, ?)", (kind, key, self.day.isoformat(), body))

    def all(self, kind: str) -> dict[str, Any]:
        rows = self._db.execute("SELECT key, body FROM replies WHERE kind = ? ORDER BY key", (kind,))
        return {key: json.loads(zlib.decompress(body)) for key, body in rows}

    def forget(self, kind: str, before: date) -> None:
        self._db.execute("DELETE FROM replies WHERE kind = ? AND day < ?", (kind, before.isoformat()))

    def close(self) -> None:
        self._db.close()

    def _row(self, kind: str, key: str) -> tuple[str, bytes] | None:
        found = self._db.execute("SELECT day, body FROM replies WHERE kind = ? AND key = ?", (kind, key))
        return found.fetchone()
