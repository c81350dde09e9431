"""Commands that apply the studies' models to a user's own films. They do not import Dagster."""

from pathlib import Path

import click

from pipelines.cli.common import current_settings, format_option, print_rows

_file_argument = click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))


@click.command()
@_file_argument
@click.option(
    "--market", help="For rows that name no market. By default, the one that knows the people best."
)
@click.option(
    "--model",
    type=click.Choice(["marquee", "stacking"]),
    default="marquee",
    show_default=True,
    help="Marquee's own, or Liao et al.'s.",
)
@format_option
def greenlight(file: Path, market: str | None, model: str, output_format: str) -> None:
    """For films not yet made: the chance of each revenue class, and in the US the opening and the total.

    FILE has title and cast, and may have director, genres, release_date or year, market, parent_film,
    followers, awards and release_areas; for the US, also budget and a calendar's other columns.
    Give a row to each cast, genre or date that you want to compare.
    The title is an input too, so tell the rows apart in a scenario column.
    """
    from marquee.report import greenlight as projects
    from marquee.report.rows import amounts_in_words
    from marquee.storage.store import Store

    settings = current_settings(reading=True)
    rows = projects.greenlight(Store(settings.home), file, market, model)
    if output_format == "table" and "forecast" in rows:
        amounts = ["forecast", "low", "high", "if_wide", "total", "total_low", "total_high"]
        rows = amounts_in_words(rows, amounts).drop(columns=["if_wide_low", "if_wide_high", "unit"])
    print_rows(rows, output_format, settings)


@click.command()
@_file_argument
@format_option
def competition(file: Path, output_format: str) -> None:
    """US openings, adjusted for the films that open beside them.

    FILE has title, release_date and theaters, and may have genres, rating, runtime, distributor, countries,
    reviews, oscar_actors, oscar_directors and top_actors. List last week's films too, with their gross.
    """
    from marquee.sources.files.code_pages import home_code_pages
    from marquee.storage.store import Store
    from marquee.studies.competition import predictions

    settings = current_settings(reading=True)
    store = Store(settings.home)
    openers = predictions.read_openers(file, home_code_pages(store))
    print_rows(predictions.competition(store, openers), output_format, settings)


@click.command()
@_file_argument
@format_option
def grnn(file: Path, output_format: str) -> None:
    """Chances that films take more than the median worldwide.

    FILE has title, budget and runtime, and may have genres, companies, countries, homepage and popularity.
    """
    from marquee.sources.files.code_pages import home_code_pages
    from marquee.storage.store import Store
    from marquee.studies.grnn import predictions

    settings = current_settings(reading=True)
    store = Store(settings.home)
    budgeted = predictions.read_budgeted(file, home_code_pages(store))
    print_rows(predictions.grnn(store, budgeted), output_format, settings)
