"""A version for each layer of the library, so that an upgrade rebuilds only what it can have changed."""

from collections.abc import Iterable
from functools import cache
from importlib import metadata, resources
from pathlib import Path
from types import ModuleType

from marquee.storage.digests import digest

LAYERS: dict[str, tuple[str, ...]] = {
    "tables": ("numpy", "pandas"),
    "storage": (),
    "sources": ("chardet", "python-calamine"),
    "catalog": ("rapidfuzz",),
    "features": ("holidays",),
    "models": ("scikit-learn", "scipy", "lightgbm"),
    "forecasting": (),
    "studies": ("xgboost-cpu", "xgboost"),
    "evaluation": (),
    "report": ("altair",),
}
"""Lowest first, each with the libraries that can change its results. A layer imports only those before it."""
LIBRARY = Path(str(resources.files("marquee")))


@cache
def layer_version(layer: str) -> str:
    """Covers the layer and all below it."""
    below = list(LAYERS)[: list(LAYERS).index(layer)]
    foundation = (
        layer_version(below[-1]) if below else _files_digest(LIBRARY.glob("*.py"), leave_out="api.py")
    )
    libraries = [found.version for name in LAYERS[layer] for found in metadata.distributions(name=name)]
    return digest(foundation, _files_digest((LIBRARY / layer).rglob("*.*")), libraries)


def training_version(*modules: ModuleType) -> str:
    """Of a stored model: the layers up to `models`, and the modules that train it, but not those that use it."""
    return digest(layer_version("models"), _files_digest(Path(str(each.__file__)) for each in modules))


def _files_digest(paths: Iterable[Path], leave_out: str = "") -> str:
    return digest(
        [path.read_bytes() for path in sorted(paths) if path.suffix != ".pyc" and path.name != leave_out]
    )
