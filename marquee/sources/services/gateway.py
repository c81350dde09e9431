"""The manners of every outside call: a timeout, a rate limit, bounded retries, and knowing when to stop."""

import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import requests
from pyrate_limiter import Duration, Limiter
from pyrate_limiter.limiter_factory import create_sqlite_limiter
from tenacity import (
    RetryCallState,
    Retrying,
    retry_if_exception,
    stop_after_attempt,
    stop_any,
    wait_exponential,
)
from urllib3.exceptions import HTTPError, InvalidHeader
from urllib3.util import Retry

from marquee.errors import MarqueeError
from marquee.sources.services.settings import ServiceSettings

_STRIKES = 3
_THROTTLED_BACKOFFS = 5  # Wikimedia asks for 5 s when a 429 names no time


class ServiceError(MarqueeError):
    """A call gave no whole answer. If `passing`, it may work soon; if `general`, no other call will."""

    def __init__(
        self, problem: str, *, passing: bool = False, general: bool = False, retry_after: float | None = None
    ) -> None:
        super().__init__(problem)
        self.passing, self.general, self.retry_after = passing, general, retry_after


def shared_limiter(folder: Path, name: str, per_minute: int) -> Limiter:
    """One allowance for every process that uses the folder. Close it after use."""
    folder.mkdir(parents=True, exist_ok=True)
    path = str(folder / f"{name}.rate.sqlite")
    return create_sqlite_limiter(per_minute, Duration.MINUTE, path, use_file_lock=True)


class Gateway:
    """One service, for one run. `problem` keeps the first failure, and `answered` any success."""

    def __init__(
        self,
        name: str,
        settings: ServiceSettings,
        limiter: Limiter | None = None,
        bearer: str | None = None,
        when_refused: str = "",
    ) -> None:
        self.name, self.settings = name, settings
        self.problem: str | None = None
        self.answered = False
        self.session = requests.Session()
        self.session.headers["User-Agent"] = f"{settings.user_agent} {requests.utils.default_user_agent()}"
        if bearer:
            self.session.headers["Authorization"] = f"Bearer {bearer}"
        self._limiter, self._bearer, self._when_refused = limiter, bearer, when_refused
        self._strikes = 0

    def get_json[Reply](
        self,
        url: str,
        read: Callable[[Any], Reply],
        params: Mapping[str, Any] | None = None,
        absent: bool = False,
    ) -> Reply:
        """What `read` makes of the body. With `absent`, a 404 in JSON is an answer, read as None."""

        def attempt() -> Reply:
            response = self.session.get(url, params=params, timeout=self.settings.timeouts)
            if absent and response.status_code == 404 and "json" in response.headers.get("Content-Type", ""):
                return read(None)
            if response.status_code != 200:
                raise self.status_error(response.status_code, response.headers)
            return read_json(response, read)

        return self.call(attempt)

    def call[Reply](self, attempt: Callable[[], Reply]) -> Reply:
        """Only a `ServiceError` or a failed connection is the service's fault. Any other error is ours."""
        if self._strikes >= _STRIKES:
            raise ServiceError(self.problem or f"{self.name} is not asked.")
        retrying = Retrying(
            retry=retry_if_exception(lambda error: isinstance(error, ServiceError) and error.passing),
            wait=self._pause,
            stop=stop_any(stop_after_attempt(self.settings.retries + 1), self._pause_is_too_long),  # type: ignore[arg-type]
            sleep=time.sleep,
            reraise=True,
        )
        try:
            reply = retrying(self._try_once, attempt)
        except ServiceError as error:
            self._strikes = _STRIKES if error.general else self._strikes + 1
            problem = self.complain(str(error))
        else:
            self.answered, self._strikes = True, 0
            return reply
        raise ServiceError(problem)  # out here, since the first error could carry the token along

    def _try_once[Reply](self, attempt: Callable[[], Reply]) -> Reply:
        if self._limiter:
            self._limiter.try_acquire(self.name)
        try:
            return attempt()
        except (requests.RequestException, HTTPError) as error:  # not OSError, which a full disk is too
            raise _connection_error(error) from error

    def _pause(self, state: RetryCallState) -> float:
        asked_for = getattr(state.outcome and state.outcome.exception(), "retry_after", None)
        return (
            wait_exponential(self.settings.backoff_seconds)(state) if asked_for is None else float(asked_for)
        )

    def _pause_is_too_long(self, state: RetryCallState) -> bool:
        return state.upcoming_sleep > self.settings.longest_wait_seconds

    def complain(self, problem: str) -> str:
        """Note a failure, and return it in words that are safe to show."""
        key = self.settings.kobis_key
        for secret in filter(None, [self._bearer, key.get_secret_value() if key else None]):
            problem = problem.replace(secret, "***")
        problem = f"{self.name}: {problem}"
        self.problem = self.problem or problem
        return problem

    def shut(self) -> None:
        """Refuse every call from now on, without counting that as a failure."""
        self._strikes = _STRIKES

    def status_error(self, status: int, headers: Any) -> ServiceError:
        if status in (401, 403):
            return ServiceError(
                f"it refused the call (HTTP {status}). {self._when_refused}".strip(), general=True
            )
        wait = _THROTTLED_BACKOFFS * self.settings.backoff_seconds if status == 429 else None
        with suppress(InvalidHeader):
            wait = Retry().parse_retry_after(headers.get("Retry-After") or "")
        advice = f", and asked for a pause of {wait:.0f} s" if wait else ""
        return ServiceError(
            f"it answered HTTP {status}{advice}.",
            passing=status == 429 or status >= 500,
            general=status in (429, 503),
            retry_after=wait,
        )


def read_json[Reply](response: requests.Response, read: Callable[[Any], Reply]) -> Reply:
    """What `read` makes of a JSON object. A key or a value that it misses there is the service's fault."""
    try:
        body = response.json()
        if not isinstance(body, dict):
            raise ValueError("it is no JSON object")
        return read(body)
    except (ValueError, LookupError, TypeError) as error:
        problem = f"its reply is cut short or not in the documented form ({error!r})."
        raise ServiceError(problem, passing=True) from error


def _connection_error(error: BaseException) -> ServiceError:
    while deeper := error.__cause__ or error.__context__:
        error = deeper
    return ServiceError(f"the connection failed ({error}).", passing=True, general=True)
