"""What an update was asked to do, and how that reaches its stages' runs: as tags."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, date, datetime

from marquee.storage.store import Partition

PARENT_TAG = "marquee/parent_run_id"


def utc_today() -> date:
    return datetime.now(UTC).date()


@dataclass(frozen=True)
class Request:
    """What to do beyond rebuilding whatever is stale."""

    day: date = field(default_factory=utc_today)
    """The day that the live services are asked for, and the ledger's page."""
    today: date = field(default_factory=utc_today)
    """The report's day. Only the demo sets it."""
    online: bool = False
    forecast: bool = False
    """Add the day's forecasts to the ledger."""
    years: range = range(0)
    """Release years to rebuild even if they are fresh."""
    market: str | None = None
    """Limits `years` to one market."""
    all_releases: bool = False
    """Ask the services about every release of `years`, and not only the wide ones."""
    by_hand: bool = False
    """No update launched the run: someone materializes assets, in the UI or with Dagster's commands."""

    def forces(self, release_year: Partition) -> bool:
        market, year = release_year
        return int(year) in self.years and self.market in (None, market)

    def tags(self, parent_run_id: str) -> dict[str, str]:
        tags = {
            PARENT_TAG: parent_run_id,
            "marquee/date": self.day.isoformat(),
            "marquee/today": self.today.isoformat(),
            "marquee/online": self.online and "true",
            "marquee/forecast": self.forecast and "true",
            "marquee/years": self.years and f"{self.years[0]}-{self.years[-1]}",
            "marquee/market": self.market,
            "marquee/all_releases": self.all_releases and "true",
        }
        return {name: str(value) for name, value in tags.items() if value}

    @classmethod
    def from_tags(cls, tags: Mapping[str, str]) -> Request:
        # The UI copies tags when it re-executes a run, and no update stands behind that one.
        if PARENT_TAG not in tags or "dagster/parent_run_id" in tags:
            return cls(online=True, forecast=True, by_hand=True)
        first, _, last = tags.get("marquee/years", "").partition("-")
        return cls(
            day=date.fromisoformat(tags["marquee/date"]),
            today=date.fromisoformat(tags["marquee/today"]),
            online="marquee/online" in tags,
            forecast="marquee/forecast" in tags,
            years=range(int(first), int(last) + 1) if first else range(0),
            market=tags.get("marquee/market"),
            all_releases="marquee/all_releases" in tags,
        )
