"""The command for a weekend's chart. It does not import Dagster."""

from datetime import date
from pathlib import Path
from typing import Any

import click

from pipelines.cli.common import Day, current_settings, format_option, level_option, note, print_rows
from pipelines.cli.forecasting import open_home

_ROWS_SHOWN = 20


@click.command()
@click.option("--date", "day", type=Day(), help="A day of the weekend, or of the week before it.")
@click.option("--as-of", type=Day(), help="Use what was known on this day.  [default: today]")
@click.option("--market", help="Only this market.")
@click.option(
    "--calendar",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A file of new films, and of holdovers' theater counts.",
)
@click.option(
    "--top",
    type=click.IntRange(1),
    help=f"Films of each market.  [default: {_ROWS_SHOWN} in a table, else all]",
)
@level_option
@format_option
def weekend(day: date | None, top: int | None, output_format: str, **options: Any) -> None:
    """Forecast a weekend's chart, new films and holdovers together."""
    settings = current_settings(reading=True, tells_chart_age=True)
    rows = open_home(settings).weekend(day, **options)
    from marquee.report.chart_text import chart_as_text

    if rows.empty:
        note(
            "No film is known to play then. `marquee refresh` brings new charts and a calendar; or pass --as-of DATE."
        )
    if output_format == "table":
        click.echo(
            "\n\n".join(chart_as_text(chart, top or _ROWS_SHOWN) for _, chart in rows.groupby("market"))
        )
    else:
        print_rows(rows[rows["rank"] <= top] if top else rows, output_format, settings)
