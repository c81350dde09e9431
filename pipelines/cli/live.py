"""Commands that go online."""

from datetime import UTC, date, datetime

import click

from marquee.errors import MarqueeError
from marquee.storage.home import Settings
from pipelines.cli.common import Day, current_settings, format_option, note
from pipelines.cli.forecasting import print_forecasts


@click.command()
@click.argument("names", nargs=-1)
@click.option("--without", multiple=True, metavar="NAME", help="Leave this data set out. It may be repeated.")
def fetch(names: tuple[str, ...], without: tuple[str, ...]) -> None:
    """Download the public data sets, or those named, into the input folder."""
    from marquee.sources.services import downloads
    from marquee.sources.services.gateway import Gateway, ServiceError
    from marquee.sources.services.settings import ServiceSettings

    settings, config = current_settings(), ServiceSettings.load()
    if settings.input_is_generated:
        raise MarqueeError(
            f"{settings.data} holds generated data, and real and generated data never mix. "
            "Name another input folder with --data or MARQUEE_DATA."
        )
    known = {download.name: download for download in downloads.public_downloads()}
    if unknown := [name for name in (*names, *without) if name.lower() not in known]:
        raise MarqueeError(f"There is no data set {unknown[0]!r}. The data sets are: {', '.join(known)}.")

    failed = []
    chosen = [known[name.lower()] for name in names] or [each for each in known.values() if not each.optional]
    for download in (each for each in chosen if each.name not in map(str.lower, without)):
        target = settings.data / download.path
        note(f"{download.name}: {download.title}\n  Terms: {download.terms}")
        try:
            written = downloads.fetch(download, settings.data, Gateway(download.name, config))
        except ServiceError as error:
            failed.append(download.name)
            note(f"  Failed. {error}\n  Download {download.url}\n  by hand, and save it as {target}")
        else:
            note(f"  {'Saved as' if written else 'Already at'} {target}")
    for download in (each for each in known.values() if each.optional and not names):
        note(f"`marquee fetch {download.name}` adds {download.title}.")
    if failed:
        raise MarqueeError(f"Not downloaded: {', '.join(failed)}. Marquee works with the files that it has.")
    note("Next, `marquee refresh` forecasts the films that are about to open.")


@click.command()
@click.option("--date", "day", type=Day(), help="The day to forecast from.  [default: today in UTC]")
@click.option("--offline", is_flag=True, help="Ask no service; forecast from what is stored.")
@format_option
def refresh(day: date | None, offline: bool, output_format: str) -> None:
    """Ask the live services, then forecast what opens in the next 90 days."""
    from pipelines.jobs import REFRESH_DAYS
    from pipelines.launch import after_job

    settings, today = current_settings(reading=offline, tells_chart_age=True), datetime.now(UTC).date()
    day = day or today
    if not REFRESH_DAYS.start.date() <= day <= today:
        raise MarqueeError(
            f"--date must be from {REFRESH_DAYS.start:%Y-%m-%d} to today, which in UTC is {today}. "
            "For another day, use `marquee forecast --as-of`."
        )
    with after_job(settings, "daily_refresh", {"online": not offline}, day.isoformat()):
        _print_page(settings, day, output_format)


def _print_page(settings: Settings, day: date, output_format: str) -> None:
    from marquee.sources.services.updates.calendar import calendar_failures
    from marquee.storage.store import Store
    from marquee.tables.forecasts import FORECASTER, FORECASTS
    from marquee.tables.live import SERVICE_STATUS
    from marquee.tables.report import REPORT_FILE

    store = Store(settings.home)
    rows = store.read(FORECASTS, where={"as_of": [day]})
    if not store.count(FORECASTER):
        note(
            "No forecasts: there is too little box-office history to learn from. "
            "`marquee fetch` downloads some."
        )
    elif rows.empty and (failures := calendar_failures(store.read(SERVICE_STATUS), day)):
        raise MarqueeError(
            f"No forecasts: the calendar could not be read. {' '.join(failures)} "
            "Try again later, or list your films in calendar.csv in the input folder."
        )
    elif rows.empty:
        note(
            "No forecasts: no film is known to open in the next 90 days. "
            "List yours in calendar.csv in the input folder."
        )
    print_forecasts(rows, output_format, settings)
    if (report := settings.home / REPORT_FILE).exists():
        note(f"Open the report: {report}")
