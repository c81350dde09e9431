"""The live services as one resource. Its settings stay out of the run config, so no token is stored."""

from collections.abc import Iterator
from contextlib import ExitStack
from datetime import date

import dagster as dg

from marquee.sources.services.clients import CONTACT_ADVICE, Services
from marquee.sources.services.settings import ServiceSettings
from marquee.storage.home import Settings

GENERATED_REASON = "The films are generated, so no service is asked about them."


class LiveServices(ExitStack):
    """A run's steps share one set of clients, so that a dead service is waited for only once."""

    def __init__(self, settings: Settings, config: ServiceSettings) -> None:
        super().__init__()
        self.config, self._settings = config, settings
        self._opened: dict[date, Services] = {}

    def why_not_asked(self, by_hand: bool) -> str:
        """Empty if they may be asked."""
        if self._settings.input_is_generated:
            return GENERATED_REASON
        if by_hand and not self.config.contact:
            return f"Without a contact the services could take an hour. {CONTACT_ADVICE}, or run `marquee refresh`."
        return ""

    def on(self, day: date) -> Services:
        if day not in self._opened:
            self._opened[day] = self.enter_context(Services(self._settings, self.config, day))
        return self._opened[day]


def services_resource(settings: Settings) -> dg.ResourceDefinition:
    config = ServiceSettings.load()

    @dg.resource(description="DBpedia, Wikidata, Wikipedia, the Pageviews API and, with a token, TMDB.")
    def services() -> Iterator[LiveServices]:
        with LiveServices(settings, config) as opened:
            yield opened

    return services
