"""The jobs that span the whole graph. The commands, the UI, the schedule and the sensor all run these."""

import logging
from contextlib import nullcontext
from datetime import date

import dagster as dg

from assets.ledger import largest_forecasts
from assets.metadata import as_table
from assets.partitions import BY_YEAR, filled_partitions
from assets.request import Request, utc_today
from marquee.amounts import say_amount
from marquee.errors import MarqueeError
from marquee.sources.files import inputs
from marquee.sources.files.intake import Intake
from marquee.sources.files.markets import input_code_pages, market_code, read_markets
from marquee.storage.store import Store
from marquee.tables.columns import FIRST_YEAR, LAST_YEAR
from marquee.tables.forecasts import FORECASTS
from pipelines.driver import Driver, Outcome
from pipelines.ending import conclude, say_why_not_live
from pipelines.online import announce_refresh, may_go_online, online_backfill
from resources.folders import Folders

# Starts with the Pageviews API, and includes today.
REFRESH_DAYS = dg.DailyPartitionsDefinition(start_date="2015-07-01", end_offset=1)
RAN_THROUGH_TAG = ".dagster/marquee_ran_through"
"""Tells a run that failed over its input from one that was cut short."""
_LARGEST_SHOWN = 20
log = logging.getLogger("marquee")


class BackfillConfig(dg.Config):
    first_year: int
    last_year: int
    market: str | None = None
    online: bool = False
    all_releases: bool = False
    """Online, ask about limited releases too."""


class RefreshConfig(dg.Config):
    online: bool = True
    demo_today: str | None = None
    """The day that the demo's report is for. Real data ignores it."""


@dg.op
def update_stages(context: dg.OpExecutionContext, folders: Folders, driver: dg.ResourceParam[Driver]) -> None:
    conclude(folders.store, _update(context, driver, Request()))


@dg.op
def backfill_stages(
    context: dg.OpExecutionContext, folders: Folders, driver: dg.ResourceParam[Driver], config: BackfillConfig
) -> None:
    if not FIRST_YEAR <= config.first_year <= config.last_year <= LAST_YEAR:
        raise MarqueeError(f"The years must run forwards, between {FIRST_YEAR} and {LAST_YEAR}.")
    settings = folders.settings
    markets = read_markets(
        Intake(inputs.MARKETS, settings.data, folders.store.read_if_whole, input_code_pages(settings.data))
    )
    request = Request(
        online=config.online and may_go_online(settings),
        years=range(config.first_year, config.last_year + 1),
        market=config.market and market_code(config.market, markets),
        all_releases=config.all_releases,
    )
    with online_backfill(settings, request.day) if request.online else nullcontext():
        outcome = _update(context, driver, request)
        _mention_empty_years(folders.store, request)
        conclude(folders.store, outcome)


@dg.op
def refresh_stages(
    context: dg.OpExecutionContext, folders: Folders, driver: dg.ResourceParam[Driver], config: RefreshConfig
) -> None:
    settings, today = folders.settings, utc_today()
    day = context.partition_time_window.start.date() if context.has_partition_key else today
    if day < today:
        log.warning("%s is past, so its new forecasts are replays: they are labelled, and never scored.", day)
    if config.demo_today and settings.input_is_generated:
        today = date.fromisoformat(config.demo_today)
    if online := config.online and may_go_online(settings):
        announce_refresh()
    outcome = _update(context, driver, Request(day, today, online, forecast=True))
    _show_largest(context, folders.store, day)
    conclude(folders.store, outcome)


@dg.job(description="Bring every asset up to date from the input folder, offline.")
def update() -> None:
    update_stages()


@dg.job(description="Rebuild a range of release years and what depends on them.")
def backfill() -> None:
    backfill_stages()


@dg.job(
    partitions_def=REFRESH_DAYS,
    description="Ask the live services, then forecast what is about to open. With no partition, it is today's.",
)
def daily_refresh() -> None:
    refresh_stages()


def _update(context: dg.OpExecutionContext, driver: Driver, request: Request) -> Outcome:
    outcome = driver.update(context.instance, context.run_id, request)
    context.instance.add_run_tags(context.run_id, {RAN_THROUGH_TAG: "true"})
    say_why_not_live(context.instance, driver, request)
    runs = {
        f"stage run {at}": dg.MetadataValue.dagster_run(each) for at, each in enumerate(outcome.run_ids, 1)
    }
    context.add_output_metadata(runs)
    return outcome


def _show_largest(context: dg.OpExecutionContext, store: Store, day: date) -> None:
    largest = largest_forecasts(store.read(FORECASTS, where={"as_of": [day]}), _LARGEST_SHOWN)
    lines = [
        f"{film.title} ({film.market}, {film.release_date:%F}): {say_amount(film.forecast, film.unit)}"
        for film in largest.itertuples()
    ]
    context.log.info(
        "\n".join([f"The largest forecasts of {day}:", *lines]) if lines else f"No forecasts on {day}."
    )
    context.add_output_metadata({"largest forecasts": as_table(largest)})


def _mention_empty_years(store: Store, request: Request) -> None:
    filled = {int(at[1]) for at in filled_partitions(store).get(BY_YEAR, []) if request.forces(at)}
    spans: list[list[int]] = []
    for year in sorted(set(request.years) - filled):
        if spans and spans[-1][-1] == year - 1:
            spans[-1][1:] = [year]
        else:
            spans.append([year])
    if spans:
        log.warning(
            "Empty years: there are no releases%s in %s. Put their charts in boxoffice/%s/.",
            f" of {request.market}" if request.market else "",
            ", ".join("-".join(map(str, span)) for span in spans),
            request.market or "MARKET",
        )
