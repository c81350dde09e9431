"""Commands that forecast. They read the home and do not import Dagster."""

import atexit
import gc
import json
import sys
from collections.abc import Callable
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from marquee.storage.home import Settings
from pipelines.cli.common import Day, current_settings, format_option, level_option, note, print_rows

if TYPE_CHECKING:
    import pandas as pd

    from marquee.api import Marquee

_AT_A_GLANCE = [
    "scenario",
    "title",
    "market",
    "release_date",
    "days_ahead",
    "week",
    "theaters",
    "forecast",
    "low",
    "high",
    "chance_above",
    "chance_wide",
    "if_wide",
    "total",
    "used",
    "difference",
    "change",
    "matched",
]
_OTHER_FACTS = [
    *("scale", "distributor", "genres", "rating", "runtime", "director", "companies"),
    *("sequel-to", "franchise", "based-on", "kind", "previews", "tracking"),
]


def open_home(settings: Settings) -> Marquee:
    # The command is short, and looking for cycles among what it imports takes a tenth of its time.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    # LightGBM would spend a second importing scikit-learn for wrappers that forecasting never uses.
    if "sklearn" not in sys.modules:
        sys.modules["sklearn"] = None  # type: ignore[assignment]
        import lightgbm  # noqa: F401

        del sys.modules["sklearn"]
    from marquee.api import Marquee

    return Marquee(settings.home)


def _forecast_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in [
        format_option,
        click.option(
            "--above", metavar="AMOUNT", help="Add the chance of taking more than this, such as 50m."
        ),
        level_option,
        click.option(
            "--days-ahead", type=int, metavar="N", help="Use what was known N days before each release."
        ),
        click.option("--as-of", type=Day(), help="Use what was known on this day.  [default: today]"),
        click.option("--market", help="Only this market."),
        click.option(
            "--calendar",
            type=click.Path(exists=True, dir_okay=False, path_type=Path),
            help="A file of films: title, release_date and more.",
        ),
    ]:
        command = option(command)
    return command


@click.command()
@click.option("--wide", "wide_only", is_flag=True, help="Only films that are likely to open wide.")
@click.option(
    "--next",
    "--days",
    "within_days",
    type=int,
    metavar="DAYS",
    help="Only films that open within so many days.",
)
@_forecast_options
def forecast(output_format: str, **options: Any) -> None:
    """Forecast a calendar's films, or the catalog's next 90 days."""
    settings = current_settings(reading=True, tells_chart_age=True)

    print_forecasts(open_home(settings).forecast(**options), output_format, settings)


@click.command()
@click.argument("title")
@_forecast_options
def explain(title: str, output_format: str, **options: Any) -> None:
    """Show one film's forecast, drivers and comparable films."""
    settings = current_settings(reading=True, tells_chart_age=True)
    explanation = open_home(settings).explain(title, **options)
    from marquee.models.quantiles import as_share
    from marquee.report.rows import amounts_in_words, format_rows
    from marquee.report.sentences import base_in_words, forecast_in_words

    film, row = explanation.forecast, explanation.forecast.to_frame().T.infer_objects()
    if output_format == "csv":
        print_rows(row, output_format, settings)
    elif output_format == "json":
        parts = {
            name: json.loads(format_rows(rows, "json"))
            for name, rows in [
                ("row", row),
                ("drivers", explanation.drivers),
                ("comparables", explanation.comparables),
            ]
        }
        click.echo(
            json.dumps(
                parts.pop("row")[0] | parts | {"generated": settings.home_is_generated}, ensure_ascii=False
            )
        )
    else:
        click.echo("\n".join(forecast_in_words(film, as_share(options["level"]), options["above"])))
        if len(explanation.drivers):
            click.echo(f"\n{base_in_words(film)}")
        for driver, effect in explanation.drivers.to_numpy():
            click.echo(f"  {effect:+6.0%}  {driver}")
        comparables = amounts_in_words(explanation.comparables, ["opening_gross"]).drop(
            columns=["unit", "article", "release_id"]
        )
        click.echo(f"\nComparable films\n{format_rows(comparables, 'table')}")


def _fact_options(command: Callable[..., None]) -> Callable[..., None]:
    for name in reversed(_OTHER_FACTS):
        command = click.option(f"--{name}", metavar="VALUE", help="As in a calendar.")(command)
    return command


@click.command("what-if")
@click.argument("title")
@click.option("--date", "--release-date", "release_date", type=Day(), help="Open on this day instead.")
@click.option("--between", type=Day(), nargs=2, help="Rank every weekend from one day to another.")
@click.option("--theaters", metavar="N", help="Open in this many theaters.")
@_fact_options
@click.option("--budget", metavar="AMOUNT", help="In US dollars, such as 80m.")
@click.option("--cast", metavar="NAMES", help="In billing order, separated by commas.")
@_forecast_options
def what_if(title: str, output_format: str, release_date: date | None, **options: Any) -> None:
    """Change any fact of a film, and show the difference for it and its rivals."""
    settings = current_settings(reading=True, tells_chart_age=True)

    print_forecasts(
        open_home(settings).what_if(title, release_date=release_date, **options), output_format, settings
    )


def print_forecasts(rows: pd.DataFrame, output_format: str, settings: Settings) -> None:
    """Every column for programs; for people, the main ones with amounts in words."""
    if rows.empty:
        note(
            "No film is due. Pass --calendar FILE or --as-of DATE, or run `marquee refresh` for a live calendar."
        )
    if len(lacking := rows.loc[rows["forecast"].isna() & rows["stage"].notna(), "market"].unique()):
        note(f"Not enough data to forecast in {', '.join(lacking)} by the as-of date; those rows are empty.")
    for reason in rows["stale_because"].dropna().unique() if "stale_because" in rows else []:
        note(f"Forecasts are marked stale. {reason}")
    if output_format == "table":
        from marquee.report.rows import amounts_in_words

        needless = ["week"] * bool((rows["week"] == 1).all()) + ["used"] * bool(rows["used"].isna().all())
        is_open = rows["chance_wide"].between(0, 1, inclusive="neither")
        needless += ["chance_wide", "if_wide"] * (not is_open.any())
        rows = rows.assign(if_wide=rows["if_wide"].where(is_open))
        amounts = ["forecast", "low", "high", "if_wide", "total", "difference"]
        rows = amounts_in_words(rows, amounts).drop(columns=needless)
        for name in rows.columns.intersection(["chance_wide", "chance_above"]):
            rows[name] = rows[name].map("{:.0%}".format, na_action="ignore").astype("str")
        rows = rows.filter([*_AT_A_GLANCE, "stale", "replay"])
        if "change" in rows:
            rows["change"] = rows["change"].map("{:+.1%}".format)
    print_rows(rows, output_format, settings)
