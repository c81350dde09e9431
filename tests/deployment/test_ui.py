from marquee.storage.lock import locked
from tests.deployment.backfills import BY_DAY, BY_YEAR, Backfills
from tests.deployment.webserver import Webserver
from tests.processes import CHECKOUT, environment, free_port, running, wait_until


def test_backfills_launched_in_marquee_ui_finish_even_if_it_is_stopped(home):
    port, backfills = free_port(), Backfills(home)
    with running(["marquee", "ui", "--home", home, "--port", port]) as ui:
        webserver = Webserver(port)
        backfills.launch(webserver, BY_YEAR, ["US"], backfills.years[:1])
        backfills.launch(webserver, BY_YEAR, ["US", "GB"], backfills.years[-3:])
        backfills.launch(webserver, BY_DAY, ["US"], [-30])
        backfills.launch(webserver, BY_DAY, ["US"], range(-12, -9))
        one_year, years, one_day, days = backfills.finish(webserver)

        with locked(home):  # so that the run is still going when the UI is told to stop
            backfills.launch(webserver, BY_YEAR, ["DE"], backfills.years[-2:-1])
            wait_until(webserver.started_runs, "the run")
            ui.terminate()
            wait_until(lambda: not webserver.is_up(), "the webserver's end")
        assert ui.wait(120) == 0
        backfills.assert_rows_are_back()
    assert one_year == one_day == days == ["SUCCESS"]
    assert years in (["SUCCESS"], ["SUCCESS"] * 2)  # at most a run for each market


def test_dagster_dev_loads_the_graph_from_the_checkout(home, tmp_path):
    port = free_port()
    settings = environment(MARQUEE_HOME=home, DAGSTER_HOME=home / "dagster")
    with running(["dagster", "dev", "--host", "127.0.0.1", "--port", port], settings, cwd=CHECKOUT):
        assets = Webserver(port).ask("{ assetNodes { assetKey { path } } }")
    assert {"releases", "daily_regressions", "dump_pageviews"} <= {
        node["assetKey"]["path"][0] for node in assets
    }
