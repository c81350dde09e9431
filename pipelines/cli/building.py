"""Commands that build tables."""

import re
from pathlib import Path

import click

from marquee.errors import MarqueeError
from pipelines.cli.common import current_settings, note


@click.command()
def run() -> None:
    """Bring every asset up to date from the input folder, offline."""
    settings = current_settings()
    from pipelines.launch import run_job

    run_job(settings, "update")


@click.command()
@click.option("--years", required=True, metavar="FIRST[-LAST]", help="Release years, such as 2010-2019.")
@click.option("--market", help="Only this market.")
@click.option("--online", is_flag=True, help="First fetch the wide releases' articles, facts and pageviews.")
@click.option("--all-releases", is_flag=True, help="With --online, fetch those of limited releases too.")
def backfill(years: str, market: str | None, online: bool, all_releases: bool) -> None:
    """Rebuild release years and what depends on them."""
    span = re.fullmatch(r"\s*(\d{4})(?:\s*(?:-|–|\.\.)\s*(\d{4}))?\s*", years)
    if not span:
        raise click.BadParameter("write a year or a range, such as 2010-2019.", param_hint="--years")
    if all_releases and not online:
        raise click.UsageError("--all-releases needs --online. Offline, every release is rebuilt anyway.")
    settings = current_settings()
    from pipelines.launch import run_job

    config = {
        "first_year": int(span[1]),
        "last_year": int(span[2] or span[1]),
        "market": market,
        "online": online,
        "all_releases": all_releases,
    }
    run_job(settings, "backfill", config)


@click.command()
@click.option("--port", default=3000, show_default=True)
def ui(port: int) -> None:
    """Start the Dagster UI and daemon on this home, on loopback."""
    settings = current_settings(reading=True)
    from pipelines.ui import serve

    serve(settings, port)


@click.command("refit-signals")
@click.argument("output", type=click.Path(dir_okay=False, path_type=Path))
def refit_signals(output: Path) -> None:
    """Write the home's US models of previews and tracking, as Marquee ships them."""
    settings = current_settings()
    from marquee.forecasting.signals import as_shipped
    from marquee.storage.store import Store
    from marquee.tables.forecasts import SIGNAL_MODELS
    from pipelines.launch import after_job

    if settings.home_is_generated or settings.input_is_generated:
        raise MarqueeError("Shipped models are never fitted on generated films.")
    with after_job(settings, "update"):
        output.write_text(as_shipped(Store(settings.home).read(SIGNAL_MODELS)), encoding="utf-8")
    note(f"Written to {output}.")
