"""The Dagster UI and daemon on one home."""

import os
import runpy
import signal
import sys
import tempfile
from contextlib import chdir

from assets.partitions import filled_partitions
from assets.request import Request
from marquee.storage.home import Settings
from marquee.storage.store import Store
from pipelines.instance import home_instance, instance_folder
from pipelines.state import register_partitions
from resources.folders import check_folders


def serve(settings: Settings, port: int) -> None:
    if not settings.home.exists():
        settings.data.mkdir(parents=True, exist_ok=True)
    check_folders(settings)
    settings.remember_input()
    with home_instance(settings) as instance:
        register_partitions(instance, filled_partitions(Store(settings.home)), Request(by_hand=True))
    # Dagster imports modules and reads .env from where it stands, so it stands in an empty folder.
    with instance_folder(settings) as folder, tempfile.TemporaryDirectory() as empty, chdir(empty):
        os.environ.update(
            MARQUEE_DATA=str(settings.data), MARQUEE_HOME=str(settings.home), DAGSTER_HOME=str(folder)
        )
        sys.argv = ["dagster", "dev", "-m", "pipelines.definitions", "-h", "127.0.0.1", "-p", str(port)]
        # Dagster handles SIGTERM as it finds SIGINT handled, and a shell's background jobs ignore that.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        runpy.run_module("dagster", run_name="__main__")
