"""Pageviews from Wikimedia's dumps."""

import pandas as pd

from assets.metadata import Display
from assets.outside import DOWNLOADED_DUMPS
from assets.table_asset import table_asset
from marquee.sources.dumps.folder import read_dumps
from marquee.sources.dumps.target_titles import target_titles_of
from marquee.sources.files import inputs
from marquee.sources.files.intake import Intake
from marquee.tables.dumps import DUMP_FILES, DUMP_PAGEVIEWS
from resources.folders import Folders
from resources.scanner import Scanner


def _coverage(files: pd.DataFrame) -> dict[str, float]:
    return {
        "files_counted": (files["status"] == "counted").sum(),
        "lines": files["lines"].sum(),
        "malformed_lines": files["malformed_lines"].sum(),
    }


@table_asset(
    DUMP_FILES,
    DUMP_PAGEVIEWS,
    group="catalog",
    layer="sources",
    reads=inputs.DUMPS,
    after=[DOWNLOADED_DUMPS],
    display=Display(_coverage),
)
def dumps(
    intake: Intake, folders: Folders, scanner: Scanner, articles: pd.DataFrame, former_titles: pd.DataFrame
) -> tuple[pd.DataFrame, pd.DataFrame]:
    views, files = read_dumps(
        intake, folders.settings.cache, target_titles_of(articles, former_titles), scanner.workers
    )
    return files, views
