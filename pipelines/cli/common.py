"""Options and helpers that commands share."""

from collections.abc import Callable
from datetime import UTC, date, datetime
from typing import TYPE_CHECKING, Any

import click

from marquee.errors import MarqueeError
from marquee.storage.home import GENERATED_NOTE, Settings

if TYPE_CHECKING:
    import pandas as pd


format_option = click.option(
    "--format",
    "output_format",
    type=click.Choice(["table", "csv", "json"]),
    default="table",
    show_default=True,
)


level_option = click.option(
    "--level",
    type=float,
    default=80,
    show_default=True,
    help="The per cent of outcomes that ranges should hold.",
)


class Day(click.ParamType):
    """A date in any spelling that input files may use."""

    name = "date"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> date:
        from marquee.sources.formats.dates import parse_day

        try:
            return parse_day(value)
        except MarqueeError as error:
            self.fail(str(error), param, ctx)


def folder_options[Decorated: Callable[..., Any]](command: Decorated) -> Decorated:
    """--data and --home, accepted before or after the command's name."""

    def remember(ctx: click.Context, option: click.Parameter, value: str | None) -> None:
        if value:
            ctx.meta[f"marquee.{option.name}"] = value

    for name, text in [
        ("--data", "Input folder [MARQUEE_DATA]."),
        ("--home", "Where results are kept [MARQUEE_HOME]."),
    ]:
        command = click.option(name, metavar="DIR", help=text, expose_value=False, callback=remember)(command)
    return command


def named_folder(name: str) -> str | None:
    return click.get_current_context().meta.get(f"marquee.{name}")


def current_settings(*, reading: bool = False, tells_chart_age: bool = False) -> Settings:
    """The command's folders. A reading command may open the demo, and says when data is generated or old.

    One that `tells_chart_age` does so itself, for its own markets and day.
    """
    settings = Settings.load(named_folder("data"), named_folder("home"), or_demo=reading)
    if reading:
        from marquee.storage.migrations import migrate

        migrate(settings.home)
        if not tells_chart_age:
            _say_old_charts(settings)
    if settings.home_is_generated:
        note(GENERATED_NOTE)
    return settings


def _say_old_charts(settings: Settings) -> None:
    from marquee.forecasting.shortfalls import old_charts
    from marquee.storage.store import Store

    for sentence in old_charts(Store(settings.home), datetime.now(UTC).date()):
        note(sentence)


def note(text: str) -> None:
    click.echo(text, err=True)


def print_rows(rows: pd.DataFrame, output_format: str, settings: Settings) -> None:
    """Rows to stdout. Generated rows carry a column that says so, which survives a pipe."""
    from marquee.report.rows import format_rows

    if settings.home_is_generated and output_format != "table":
        rows = rows.assign(generated=True)
    click.echo(format_rows(rows, output_format))
