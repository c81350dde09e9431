"""Where the input folder and the home are, and what the home records about itself."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from marquee.errors import MarqueeError
from marquee.storage.atomic import replacing

FORMAT_VERSION = 2
DEFAULT_DATA = Path("marquee-data")
DEFAULT_HOME = Path("marquee-home")
DEMO_HOME = Path("marquee-demo")
GENERATED_MARKER = "GENERATED.txt"
GENERATED_NOTE = "Generated demo data: the films are fictional, and the figures say nothing about accuracy."
_MANIFEST = "marquee.json"


@dataclass(frozen=True)
class Settings:
    data: Path
    home: Path

    @classmethod
    def load(
        cls, data: str | Path | None = None, home: str | Path | None = None, *, or_demo: bool = False
    ) -> Settings:
        """Take the arguments, then the environment, then the defaults.

        With no input folder named, a home keeps the one it was built from, so that forgetting the setting
        cannot empty it. `or_demo` lets readers open the demo while there is no other home.
        """
        use_demo = or_demo and not DEFAULT_HOME.exists() and DEMO_HOME.exists()
        home = home or os.environ.get("MARQUEE_HOME") or (DEMO_HOME if use_demo else DEFAULT_HOME)
        home = Path(home).expanduser().resolve()
        manifest = home_manifest(home)
        data = data or os.environ.get("MARQUEE_DATA") or manifest.get("data") or DEFAULT_DATA
        return cls(Path(data).expanduser().resolve(), home)

    @property
    def cache(self) -> Path:
        return self.home / "cache"

    @property
    def benchmarks(self) -> Path:
        """Professional forecasts: `benchmarks/` in the input folder, or else beside it."""
        inside = self.data / "benchmarks"
        return inside if inside.is_dir() or self.input_is_generated else self.data.parent / "benchmarks"

    @property
    def input_is_generated(self) -> bool:
        return (self.data / GENERATED_MARKER).exists()

    @property
    def home_is_generated(self) -> bool:
        return bool(home_manifest(self.home).get("generated"))

    def check_folders(self) -> None:
        """Refuse an input folder that this home may not be written from."""
        if not self.data.is_dir():
            raise MarqueeError(
                f"There is no input folder at {self.data}. Name yours with --data or MARQUEE_DATA, "
                "download one with `marquee fetch`, or try `marquee demo`."
            )
        if home_manifest(self.home) and self.home_is_generated != self.input_is_generated:
            raise MarqueeError(
                f"{self.home} holds {'generated' if self.home_is_generated else 'real'} data, and real and "
                "generated data never mix. Name another home with --home or MARQUEE_HOME."
            )

    def remember_input(self) -> None:
        before = home_manifest(self.home)
        manifest = (
            {"format": FORMAT_VERSION}
            | before
            | {"data": str(self.data), "generated": self.input_is_generated}
        )
        if before != manifest:
            save_home_manifest(self.home, manifest)


def save_home_manifest(home: Path, manifest: dict[str, Any]) -> None:
    with replacing(home / _MANIFEST) as draft:
        draft.write_text(json.dumps(manifest, indent=2), encoding="utf-8")


def home_manifest(home: Path) -> dict[str, Any]:
    """What the home says about itself: nothing if it is new. A newer format is refused."""
    path = home / _MANIFEST
    if not path.exists():
        return {}
    try:
        manifest: dict[str, Any] = json.loads(path.read_bytes())
        version = manifest["format"] = int(manifest["format"])
    except (ValueError, KeyError, TypeError) as error:
        raise MarqueeError(f"{path} is damaged ({error}). Restore it, or name another home.") from error
    if version > FORMAT_VERSION:
        raise MarqueeError(
            f"{home} has format version {version}, and this Marquee reads up to {FORMAT_VERSION}. "
            "Upgrade Marquee; nothing was changed."
        )
    return manifest
