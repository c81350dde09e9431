"""`marquee report`: the page, from the stored tables and without Dagster."""

from datetime import UTC, date, datetime
from pathlib import Path

import click

from marquee.errors import MarqueeError
from pipelines.cli.common import Day, current_settings, note


@click.command()
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The file to write.  [default: report.html in the home, or report-DATE.html with --as-of]",
)
@click.option("--as-of", type=Day(), help="Show what was known on this day.  [default: today]")
def report(out: Path | None, as_of: date | None) -> None:
    """Write the forecast page, one HTML file that opens offline, and print its path."""
    settings = current_settings(reading=True)
    from marquee.storage.store import Store
    from marquee.tables.raw import MARKETS
    from marquee.tables.report import REPORT_FILE

    Store(settings.home).require(MARKETS)
    path = (out or settings.home / (f"report-{as_of}.html" if as_of else REPORT_FILE)).expanduser().resolve()
    if path.exists() and not path.is_file():
        raise MarqueeError(f"{path} is not an ordinary file. Name one with --out.")
    from marquee.report.page import write_report

    if not write_report(settings, as_of or datetime.now(UTC).date(), path):
        note("No film is due in the next eight weekends. Pass --as-of DATE, or run `marquee refresh`.")
    click.echo(path)
