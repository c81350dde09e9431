"""Bringing downloaded dumps into the graph."""

from collections.abc import Sequence
from contextlib import suppress

from marquee.errors import Incomplete, MarqueeError
from marquee.sources.dumps.download import download_dumps
from marquee.sources.dumps.names import Period
from marquee.sources.dumps.target_titles import stored_target_titles
from marquee.sources.services.settings import ServiceSettings
from marquee.storage.home import Settings
from marquee.storage.store import Store
from pipelines.launch import after_job, run_job
from resources.scanner import Scanner


def add_dumps(settings: Settings, periods: Sequence[Period], connections: int) -> None:
    """The download may take days, so it runs outside the home's lock and the daily refresh goes on."""
    if settings.input_is_generated or settings.home_is_generated:
        raise MarqueeError(
            "Real dumps never mix with the demo's generated data. Name another --home and --data."
        )
    services, workers = ServiceSettings.load(), Scanner.from_environment().workers
    with suppress(Incomplete):  # the second update names what was refused
        run_job(settings, "update")
    target_titles = stored_target_titles(Store(settings.home))
    try:
        download_dumps(periods, target_titles, settings.cache, services, workers, connections)
    except MarqueeError:
        with after_job(settings, "update"):  # one missing hour must not hold back the rest of the year
            raise
    run_job(settings, "update")
