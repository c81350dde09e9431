"""The one graph that the commands, the UI, the schedule and the demo all materialize."""

import dagster as dg

import assets
from assets import outside
from marquee.storage.home import Settings
from pipelines import automation, jobs
from pipelines.catch_up import outdated_tables
from pipelines.driver import Driver
from pipelines.stages import STAGE_JOBS, recipes_by_stage
from resources.folders import Folders
from resources.parquet import ParquetIOManager
from resources.scanner import Scanner
from resources.services import services_resource


def table_assets() -> list[dg.AssetsDefinition]:
    return [
        each for each in dg.load_assets_from_package_module(assets) if isinstance(each, dg.AssetsDefinition)
    ]


def build_definitions(settings: Settings) -> dg.Definitions:
    folders, tables = Folders(data=str(settings.data), home=str(settings.home)), table_assets()
    # The driver runs stages of the very definitions that hold it.
    driver = Driver(settings, recipes_by_stage(tables), lambda name: built.resolve_job_def(name))
    built: dg.Definitions = dg.Definitions(
        assets=[*outside.SOURCES, *outside.INPUTS, *tables],
        asset_checks=dg.load_asset_checks_from_package_module(assets),
        jobs=[jobs.update, jobs.backfill, jobs.daily_refresh, *STAGE_JOBS],
        schedules=[automation.daily_schedule(settings)],
        sensors=[automation.input_sensor(settings, driver.recipes)],
        resources={
            "folders": folders,
            "io_manager": ParquetIOManager(home=folders.home),
            "services": services_resource(settings),
            "scanner": Scanner.from_environment(),
            "driver": dg.ResourceDefinition.hardcoded_resource(driver, "Runs the stages that are stale."),
            "outdated_tables": outdated_tables,
        },
        # Assets are short and share one lock; a process for each would cost more than it saves.
        executor=dg.in_process_executor,
    )
    return built


@dg.definitions
def definitions() -> dg.Definitions:
    return build_definitions(Settings.load())
