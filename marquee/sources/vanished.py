"""Telling an unmounted disk or a mistyped folder from a change to the input."""

from marquee.errors import MarqueeError
from marquee.sources import inputs
from marquee.storage.home import Settings, home_record
from marquee.storage.store import Store
from marquee.tables import raw, studies

_KINDS = [kind for kind in inputs.ALL if kind is not inputs.BENCHMARKS]  # those may lie beside the folder
_READ_FROM_FILES = (
    raw.LISTED_ARTICLES,
    raw.TMDB_FILMS,
    raw.PAGEVIEW_FILES,
    studies.JOSHI_FILMS,
    studies.TMDB_5000,
)


def refuse_vanished_input(settings: Settings) -> None:
    """A run would empty the home's tables and models, and would remember the wrong folder."""
    if inputs.CHARTS.files(settings):
        return
    store, has_files = Store(settings.home), any(kind.files(settings) for kind in _KINDS)
    if store.count(raw.CHART_ROWS) or store.damaged(raw.CHART_ROWS):
        same_folder = home_record(settings.home).get("data") == str(settings.data)
        has_market_folders = any(
            path.is_dir() and path.parent.name.lower() == "boxoffice" for path in settings.data.glob("*/*")
        )
        vanished = not (has_files and same_folder and has_market_folders)
    else:
        vanished = not has_files and any(map(store.count, _READ_FROM_FILES))
    if vanished:
        raise MarqueeError(
            f"{settings.data} has no {'box-office' if has_files else 'input'} files, though {settings.home} was "
            "built from some. Nothing was changed. Mount the disk or name the right folder with --data; "
            "to start afresh, name another --home."
        )
