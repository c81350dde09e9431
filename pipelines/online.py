"""What an online refresh or backfill does around its stages."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date

from marquee.errors import MarqueeError
from marquee.sources.services import tmdb
from marquee.sources.services.clients import CONTACT_ADVICE, Services
from marquee.sources.services.settings import ServiceSettings
from marquee.storage.home import Settings
from resources.services import GENERATED_REASON

log = logging.getLogger("marquee")


def may_go_online(settings: Settings) -> bool:
    if settings.input_is_generated:
        log.info(GENERATED_REASON)
    return not settings.input_is_generated


def announce_refresh() -> None:
    if not _announced_settings().contact:
        log.warning(
            "Without a contact Wikimedia allows only 10 calls a minute, so a first refresh can take an hour. "
            "%s to get 200.",
            CONTACT_ADVICE,
        )


@contextmanager
def online_backfill(settings: Settings, day: date) -> Iterator[None]:
    """Unlike a refresh, it fails if a service did, though only after storing and using what it got."""
    config, started = _announced_settings(), time.time()
    if not config.contact:
        raise MarqueeError(
            f"An online backfill makes thousands of calls, and Wikimedia asks who makes them. "
            f"{CONTACT_ADVICE}."
        )
    yield
    with Services(settings, config, day) as services:
        if failures := services.failures_since(started):
            raise MarqueeError(
                f"The backfill is not complete. {' '.join(failures)} "
                "What was fetched is kept; run it again to resume."
            )


def _announced_settings() -> ServiceSettings:
    config = ServiceSettings.load()
    if config.tmdb_token:
        log.info(tmdb.TERMS)
    return config
