"""The report's charts as metadata, so that the UI shows them on the model assets."""

import base64
import logging
from collections.abc import Mapping

import dagster as dg
import pandas as pd

from marquee.tables.schema import Table
from resources.folders import Folders

log = logging.getLogger("marquee")


def pictures_of(
    table: Table, built: Mapping[Table, pd.DataFrame], folders: Folders
) -> dict[str, dg.MetadataValue]:
    """`built` holds whole tables that are not stored yet. A chart is no reason for an asset to fail."""

    def read(needed: Table) -> pd.DataFrame:
        return built[needed] if needed in built else folders.store.read(needed)

    label = " (generated data)" if folders.settings.input_is_generated else ""
    try:
        from marquee.report.pictures import draw  # Altair is slow to import

        images = draw(table.name, read, label)
    except Exception as error:
        log.warning("The charts of %s could not be drawn: %s", table.name, error)
        return {"charts": dg.MetadataValue.text(f"They could not be drawn: {error}")}
    return {
        title: dg.MetadataValue.md(f"![{title}](data:image/png;base64,{base64.b64encode(image).decode()})")
        for title, image in images.items()
    }
