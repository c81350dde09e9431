"""`marquee demo`: everything, offline, on generated films."""

import os
import shutil
import sys
from datetime import UTC, date, datetime
from pathlib import Path

import click

from marquee.errors import MarqueeError
from marquee.storage.home import DEMO_HOME, GENERATED_MARKER, GENERATED_NOTE, Settings, home_manifest
from pipelines.cli.common import Day, format_option, named_folder, note
from pipelines.cli.forecasting import print_forecasts

_FILMS_SHOWN = 8


@click.command()
@click.option("--date", "today", type=Day(), help="The demo's today.  [default: today]")
@format_option
def demo(today: date | None, output_format: str) -> None:
    """Run everything on a small generated market, offline, and print this weekend's chart.

    In csv and json it prints the coming openings.
    """
    settings = _demo_folders()
    today = today or datetime.now(UTC).date()
    from marquee.api import Marquee
    from marquee.demo.files import write_demo
    from marquee.report.chart_text import chart_as_text
    from marquee.tables.report import REPORT_FILE
    from pipelines.launch import run_job

    note(GENERATED_NOTE)
    write_demo(settings.data, today)
    run_job(
        settings,
        "daily_refresh",
        {"online": False, "demo_today": today.isoformat()},
        partition=today.isoformat(),
    )
    marquee = Marquee(settings.home)
    if output_format == "table":
        click.echo(f"\n{chart_as_text(marquee.weekend(as_of=today, market='US'), _FILMS_SHOWN)}")
        note(_next_steps(settings, today))
    else:
        print_forecasts(marquee.forecast(as_of=today), output_format, settings)
    note(f"Open the report: {settings.home / REPORT_FILE}")


def _next_steps(settings: Settings, today: date) -> str:
    program = Path(sys.argv[0]) if Path(sys.argv[0]).stem == "marquee" else Path("marquee")
    command = "marquee" if shutil.which("marquee") else str(program)
    home = "" if settings.home == Settings.load(or_demo=True).home else f' --home "{settings.home}"'
    day = "" if today == datetime.now(UTC).date() else f" --as-of {today}"
    tries = [
        (f"{command} forecast --wide{day}{home}", "the coming wide releases"),
        (f"{command} ui{home}", "the pipeline, in Dagster"),
        (f"{command} fetch", "real data; the README has the steps"),
    ]
    return "\n".join(
        ["\nThese films are generated. Try next:", *(f"  {line}    # {what}" for line, what in tries)]
    )


def _demo_folders() -> Settings:
    """The folders that the user named, as long as they hold nothing real."""
    home = Path(named_folder("home") or os.environ.get("MARQUEE_HOME") or DEMO_HOME).expanduser()
    if (manifest := home_manifest(home)) and not manifest.get("generated"):
        raise MarqueeError(f"{home} holds real data, and the demo never mixes with it. Name another --home.")
    data = Path(named_folder("data") or os.environ.get("MARQUEE_DATA") or home / "data").expanduser()
    for candidate in (data, home / "data"):
        if not candidate.exists() or (candidate / GENERATED_MARKER).exists() or not any(candidate.iterdir()):
            return Settings.load(candidate, home)
        note(f"{candidate} holds your own files; the demo leaves it alone.")
    raise MarqueeError("The demo needs an empty folder for its input. Name one with --data.")
