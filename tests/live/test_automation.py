"""The schedule and the sensor: their decisions, and the real daemon acting on them."""

from datetime import UTC, date, datetime, timedelta

import dagster as dg
import pytest

from assets.recipe import Recipe
from marquee.storage.home import GENERATED_MARKER
from marquee.storage.store import Store
from marquee.tables.catalog import CALENDAR, RELEASES
from pipelines import automation
from pipelines.definitions import build_definitions, table_assets
from pipelines.instance import home_instance
from pipelines.jobs import RAN_THROUGH_TAG
from tests.live.world import Film, daily_dump, weekly_films
from tests.processes import environment, running, wait_until


def add_dump(settings, year):
    path = settings.data / f"boxoffice/US/{year}.csv"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(daily_dump(weekly_films(date.fromisocalendar(year, 10, 5), 3, year * 10), date.max))
    return path


def input_sensor(settings):
    return automation.input_sensor(settings, list(map(Recipe.of, table_assets())))


def test_the_day_comes_from_the_tick_and_not_the_clock(settings):
    definitions = build_definitions(settings)
    tick = dg.build_schedule_context(
        scheduled_execution_time=datetime(2024, 3, 4, 9, tzinfo=UTC),
        repository_def=definitions.get_repository_def(),
    )
    (request,) = definitions.resolve_schedule_def("every_day").evaluate_tick(tick).run_requests
    assert request.partition_key == "2024-03-04"


def test_the_schedule_starts_by_itself_except_for_generated_data(settings):
    assert automation.daily_schedule(settings).default_status == dg.DefaultScheduleStatus.RUNNING
    (settings.data / GENERATED_MARKER).touch()
    assert automation.daily_schedule(settings).default_status == dg.DefaultScheduleStatus.STOPPED


def test_the_sensor_waits_for_a_file_to_rest_and_tries_each_state_once(settings, monkeypatch):
    sensor, context = input_sensor(settings), dg.build_sensor_context(dg.DagsterInstance.ephemeral())
    assert "no input files" in sensor(context).skip_message
    path = add_dump(settings, 2019)
    monkeypatch.setattr(automation, "AT_REST_SECONDS", 3600)
    assert "still being written" in sensor(context).skip_message
    monkeypatch.setattr(automation, "AT_REST_SECONDS", 0)
    assert isinstance(sensor(context), dg.RunRequest)
    assert "already started" in sensor(context).skip_message
    path.write_text("mended")
    assert isinstance(sensor(context), dg.RunRequest)


@pytest.mark.parametrize(("tags", "tries"), [({}, 3), ({RAN_THROUGH_TAG: "true"}, 1)])
def test_the_sensor_tries_again_only_after_a_run_that_was_cut_short(settings, monkeypatch, tags, tries):
    monkeypatch.setattr(automation, "AT_REST_SECONDS", 0)
    sensor, context = input_sensor(settings), dg.build_sensor_context(dg.DagsterInstance.ephemeral())
    add_dump(settings, 2019)
    tags = tags | {"dagster/sensor_name": sensor.name}
    while isinstance(sensor(context), dg.RunRequest) and context.instance.get_runs_count() < 9:
        context.instance.add_run(dg.DagsterRun("update", tags=tags, status=dg.DagsterRunStatus.FAILURE))
    assert context.instance.get_runs_count() == tries


@pytest.mark.slow
def test_the_real_daemon_picks_up_a_new_dump_and_refreshes_on_schedule(
    internet, settings, marquee, monkeypatch
):
    internet.films = [Film(1, "Tide", datetime.now(UTC).date() + timedelta(days=30))]
    add_dump(settings, 2015)
    marquee("run")
    monkeypatch.setattr(automation, "AT_REST_SECONDS", 0)
    with home_instance(settings) as instance:
        assert "already hold" in input_sensor(settings)(dg.build_sensor_context(instance)).skip_message
    untouched = settings.home / "tables/releases/market=US/year=2015/part.parquet"
    written = untouched.stat().st_mtime_ns
    add_dump(settings, 2019)

    # Each of the next minutes but the very next seconds, so that the sensor comes first.
    minutes = sorted((datetime.now(UTC) + timedelta(seconds=20, minutes=step)).minute for step in range(1, 6))
    variables = environment(
        **internet.environment,
        MARQUEE_DATA=settings.data,
        MARQUEE_HOME=settings.home,
        DAGSTER_HOME=settings.home / "dagster",
        MARQUEE_REFRESH_CRON=f"{','.join(map(str, minutes))} * * * *",
        MARQUEE_SENSOR_SECONDS=1,
    )
    daemon = ["dagster-daemon", "run", "-m", "pipelines.definitions"]
    with (
        running(daemon, variables) as process,
        home_instance(settings) as instance,
    ):

        def ended(tag, name):
            assert process.poll() is None, "the daemon has stopped"
            runs = instance.get_runs(dg.RunsFilter(tags={f"dagster/{tag}": name}))
            return next((run for run in reversed(runs) if run.is_finished), None)

        sensed = wait_until(lambda: ended("sensor_name", "input_changed"), "the sensor's run")
        scheduled = wait_until(lambda: ended("schedule_name", "every_day"), "the schedule's run")

    assert (sensed.job_name, sensed.is_success) == ("update", True)
    assert (scheduled.job_name, scheduled.is_success) == ("daily_refresh", True)
    assert scheduled.tags["dagster/partition"] == scheduled.tags[".dagster/scheduled_execution_time"][:10]
    assert set(Store(settings.home).read(RELEASES)["year"]) == {2015, 2019}
    assert untouched.stat().st_mtime_ns == written
    assert Store(settings.home).read(CALENDAR)["article"].tolist() == ["Tide"]
