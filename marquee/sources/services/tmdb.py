"""TMDB's API, used only with the user's own token: what opens in a country, and a film's details."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

from marquee.sources.files.tmdb import film_record
from marquee.sources.services.gateway import Gateway
from marquee.sources.services.replies import Replies

SOURCE = "tmdb"
KEPT_FOR = timedelta(days=180)
"""TMDB's terms allow six months."""
TERMS = (
    "This product uses TMDB and the TMDB APIs but is not endorsed, certified, or otherwise approved by TMDB. "
    "TMDB's terms restrict commercial and machine-learning use; see docs/sources.md."
)
_LAST_PAGE = 500
_LIMITED, _THEATRICAL = 2, 3

Details = dict[str, Any]


@dataclass(frozen=True)
class Tmdb:
    gateway: Gateway
    replies: Replies

    def dated_films(self, country: str, first: date, last: date) -> list[str]:
        """The ids of films with a cinema date in the country between the days. `opens` decides."""
        asked = {
            "region": country,
            "with_release_type": f"{_LIMITED}|{_THEATRICAL}",
            "release_date.gte": first.isoformat(),
            "release_date.lte": last.isoformat(),
            "sort_by": "primary_release_date.asc",  # popularity shifts between pages
        }

        def page(number: int) -> tuple[int, list[str]]:
            return self.gateway.get_json(
                f"{self.gateway.settings.tmdb_url}/discover/movie",
                lambda body: (int(body["total_pages"]), [str(int(film["id"])) for film in body["results"]]),
                asked | {"page": number},
            )

        pages, ids = page(1)
        if pages > _LAST_PAGE and first < last:
            middle = first + (last - first) // 2
            ids = self.dated_films(country, first, middle)
            ids += self.dated_films(country, middle + timedelta(days=1), last)
        else:
            ids += [film for number in range(2, pages + 1) for film in page(number)[1]]
        return list(dict.fromkeys(ids))

    def details(self, ids: Iterable[str], since: date) -> dict[str, Details]:
        def ask(batch: list[str]) -> dict[str, Details | None]:
            url = f"{self.gateway.settings.tmdb_url}/movie/{batch[0]}"
            extras = {"append_to_response": "release_dates,credits,external_ids"}
            return {batch[0]: self.gateway.get_json(url, _checked, extras, absent=True)}

        return {film: reply for film, reply in self.replies.recall(SOURCE, ids, ask, since).items() if reply}

    def cached_replies(self) -> list[Details]:
        """Every details reply that may still be held; older ones are deleted."""
        self.replies.forget(SOURCE, before=self.replies.day - KEPT_FOR)
        return [reply for reply in self.replies.all(SOURCE).values() if reply]


def opens(details: Details, country: str) -> date | None:
    """The earliest day in the country's cinemas. Dates come in any order, re-releases among them."""
    days = [day for place, day in _cinema_days(details) if place == country]
    return None if details.get("status") == "Canceled" else min(days, default=None)


def _cinema_days(details: Details) -> list[tuple[str, date]]:
    return [
        (place["iso_3166_1"], date.fromisoformat(release["release_date"][:10]))
        for place in (details.get("release_dates") or {}).get("results", [])
        for release in place["release_dates"]
        if release["type"] in (_LIMITED, _THEATRICAL) and release.get("release_date")
    ]


def _checked(body: Details | None) -> Details | None:
    """The raw reply, once it is known to be readable; a bad one must not be kept."""
    if body is not None:
        film_record(body)
        _cinema_days(body)
    return body
