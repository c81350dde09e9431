"""Where the services are and how they are called, from MARQUEE_* environment variables."""

import re
from importlib import metadata
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from marquee.errors import MarqueeError

_JEDI_FEED = "https://raw.githubusercontent.com/kmv2946/Box-Office-Jedi/main/data"
ANONYMOUS_PER_MINUTE, IDENTIFIED_PER_MINUTE = 10, 180  # Wikimedia allows 10 and 200
_SAMPLE_DOMAIN = re.compile(r"(?:@|//)(?:[\w-]+\.)*example\.(?:org|com|net)(?!\.?[\w-])", re.IGNORECASE)


def _address(url: str) -> str:
    if not re.fullmatch(r"https?://[^\s/]+\S*", url):
        raise ValueError("it must be an address that starts with http:// or https://")
    return url.rstrip("/")


Address = Annotated[str, AfterValidator(_address)]


class ServiceSettings(BaseSettings):
    """In an address, `{language}` stands for a Wikipedia's code. docs/operating.md describes each field."""

    model_config = SettingsConfigDict(
        env_prefix="MARQUEE_", env_ignore_empty=True, str_strip_whitespace=True, frozen=True
    )

    contact: str | None = None
    tmdb_token: SecretStr | None = None
    kobis_key: SecretStr | None = None

    wikipedia_url: Address = "https://{language}.wikipedia.org/w/api.php"
    pageviews_url: Address = "https://wikimedia.org/api/rest_v1/metrics/pageviews"
    wikidata_url: Address = "https://query.wikidata.org/sparql"
    dbpedia_en_url: Address = "https://dbpedia.org/sparql"
    dbpedia_de_url: Address = "http://de.dbpedia.org/sparql"
    dbpedia_ja_url: Address = "https://ja.dbpedia.org/sparql"
    tmdb_url: Address = "https://api.themoviedb.org/3"
    dumps_url: Address = "https://dumps.wikimedia.org/other"
    kobis_url: Address = (
        "https://kobis.or.kr/kobisopenapi/webservice/rest/boxoffice/searchDailyBoxOfficeList.json"
    )
    jedi_url: Address | None = None
    download_mirror: Address | None = None

    timeout_seconds: float = Field(65, gt=0, le=3600)  # Wikidata gives a query 60
    retries: int = Field(2, ge=0, le=10)
    backoff_seconds: float = Field(1, ge=0, le=3600)
    longest_wait_seconds: float = Field(120, ge=0, le=86400)
    wikimedia_per_minute: int | None = Field(None, gt=0)
    sparql_per_minute: int = Field(60, gt=0)
    tmdb_per_minute: int = Field(1200, gt=0)
    rate_limit_dir: Path | None = None

    refresh_cron: str = "0 9 * * *"  # UTC; yesterday's pageviews are usually out by then
    sensor_seconds: int = Field(30, gt=0)

    @classmethod
    def load(cls) -> ServiceSettings:
        try:
            return cls()  # type: ignore[call-arg]
        except ValidationError as error:
            faults = [
                f"MARQUEE_{str(fault['loc'][0]).upper()}: {fault['msg'].removeprefix('Value error, ')}."
                for fault in error.errors()
            ]
        # Raised out here, since pydantic's own error would carry the token along.
        raise MarqueeError(" ".join(faults))

    @field_validator("contact")
    @classmethod
    def _reachable(cls, contact: str | None) -> str | None:
        if contact and not (re.fullmatch(r"[ -~]+", contact) and re.search(r"\S@\S|https?://\S", contact)):
            raise ValueError("it must be your own e-mail address or web page, in ASCII on one line")
        if contact and _SAMPLE_DOMAIN.search(contact):
            raise ValueError(
                "it is a sample address, and all who use one share a single allowance. "
                "Give your own e-mail address or web page"
            )
        return contact

    @field_validator("tmdb_token")
    @classmethod
    def _one_word(cls, token: SecretStr | None) -> SecretStr | None:
        if token and not re.fullmatch(r"[!-~]+", token.get_secret_value()):
            raise ValueError("it must be the API Read Access Token alone, without spaces")
        return token

    @field_validator("kobis_key")
    @classmethod
    def _letters_and_digits(cls, key: SecretStr | None) -> SecretStr | None:
        """Then an address spells it as it is, and messages can be cleared of it."""
        if key and not re.fullmatch(r"[A-Za-z0-9_-]+", key.get_secret_value()):
            raise ValueError("it must be the key alone, in letters and digits")
        return key

    @property
    def jedi_address(self) -> str:
        return self.jedi_url or (f"{self.download_mirror}/feeds/jedi" if self.download_mirror else _JEDI_FEED)

    @property
    def user_agent(self) -> str:
        """No contact is built in: Wikimedia would count every user of Marquee as one client."""
        contact = f" ({self.contact})" if self.contact else ""
        return f"Marquee/{metadata.version('marquee-boxoffice')}{contact}"

    @property
    def timeouts(self) -> tuple[float, float]:
        """To connect, and to read. A blocked network should not take as long to notice as a slow query."""
        return min(self.timeout_seconds, 10), self.timeout_seconds

    @property
    def wikimedia_rate(self) -> int:
        return self.wikimedia_per_minute or (IDENTIFIED_PER_MINUTE if self.contact else ANONYMOUS_PER_MINUTE)
