"""Commands that print stored tables. They do not import Dagster."""

from contextlib import AbstractContextManager, nullcontext

import click

from marquee.errors import MarqueeError
from marquee.storage.home import Settings
from pipelines.cli.common import current_settings, format_option, note, print_rows


@click.command()
@click.argument("table", required=False)
@click.option("--market", help="Only this market's rows.")
@format_option
def show(table: str | None, market: str | None, output_format: str) -> None:
    """Print a table; with no name, list them."""
    import pandas as pd

    from marquee.sources.files.markets import market_code
    from marquee.storage.store import Store, damage_notes
    from marquee.tables import all_tables, table_named
    from marquee.tables.raw import MARKETS

    settings, tables = current_settings(reading=True), all_tables()
    store = Store(settings.home)
    if table is None:
        listed = [(name, store.count(each), each.description) for name, each in tables.items()]
        print_rows(pd.DataFrame(listed, columns=["table", "rows", "description"]), output_format, settings)
        return
    chosen = table_named(table)
    store.require(MARKETS)
    if market and "market" not in chosen.names:
        raise MarqueeError(f"The table {chosen.name} is not kept by market; leave out --market.")
    where = {"market": [market_code(market, store.read(MARKETS))]} if market else None
    rows = store.read(chosen, [column.name for column in chosen.columns if column.kind != "bytes"], where)
    for damage in damage_notes(store, [chosen]):
        note(damage)
    if rows.empty:
        note(f"No rows. {chosen.when_empty or ''}")
    if chosen.partition_by:
        rows = rows.sort_values(list(chosen.partition_by), kind="stable")
    print_rows(rows, output_format, settings)


@click.command()
@click.argument("study", required=False)
@format_option
def reproduce(study: str | None, output_format: str) -> None:
    """Print each study's published figures beside ours."""
    import pandas as pd

    from marquee.storage.store import Store
    from marquee.tables import all_tables

    settings = current_settings(reading=True)
    store = Store(settings.home)
    studies = {
        name.removesuffix("_results"): each
        for name, each in all_tables().items()
        if name.endswith("_results")
    }
    if study and study.lower() not in studies:
        raise MarqueeError(f"There is no study {study!r}. The studies are: {', '.join(studies)}.")
    chosen = [studies[study.lower()]] if study else list(studies.values())
    with nullcontext() if all(map(store.has, chosen)) else _after_update(settings):
        results = [store.read(table) for table in chosen]
        for table, rows in zip(chosen, results, strict=True):
            if rows.empty:
                note(f"No {table.name.replace('_', ' ')}. {table.when_empty}")
        print_rows(pd.concat(results), output_format, settings)


def _after_update(settings: Settings) -> AbstractContextManager[None]:
    from pipelines.launch import after_job

    return after_job(settings, "update")
