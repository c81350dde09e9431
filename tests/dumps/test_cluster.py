"""Scanning on a real `dask scheduler` and two `dask worker` processes."""

from contextlib import ExitStack
from datetime import date
from functools import partial

import pandas as pd
import pytest
from distributed import Client

from marquee.demo.dumps import write_day
from marquee.errors import MarqueeError
from marquee.sources.dumps import folder as module
from marquee.sources.dumps.folder import read_dumps
from marquee.sources.dumps.names import COMPLETE, HOURLY
from marquee.sources.dumps.scan import scan_file
from marquee.sources.dumps.workers import Workers
from tests.dumps.frames import views, wanted
from tests.helpers import read_whole
from tests.processes import free_port, running


def scan_or_die(last_words, path, *arguments, **options):
    """The first worker to take the noon file is killed while it holds it."""
    import os
    import signal

    if "-120000" in path.name and not last_words.exists():
        last_words.write_text(str(os.getpid()))
        os.kill(os.getpid(), signal.SIGKILL)
    return scan_file(path, *arguments, **options)


@pytest.mark.slow
def test_a_cluster_gives_the_local_tables_even_if_a_worker_is_killed(settings, folder, tmp_path, monkeypatch):
    write_day(folder, HOURLY, date(2016, 1, 1), views(Up=1000, Amélie=77))
    write_day(folder, COMPLETE, date(2016, 1, 2), views(Up=2000))
    titles, port = wanted("Up", "Amélie"), free_port()
    address = f"tcp://127.0.0.1:{port}"
    local = read_whole(read_dumps, settings.data, settings.cache, titles, Workers())
    assert len(local[0]) == 3

    def check_cluster(home):
        remote = read_whole(read_dumps, settings.data, tmp_path / home, titles, Workers(address))
        for ours, theirs in zip(local, remote, strict=True):
            pd.testing.assert_frame_equal(ours, theirs)

    with ExitStack() as stack:
        quiet = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        stack.enter_context(running(["dask", "scheduler", "--port", port, *quiet]))
        client = stack.enter_context(Client(address, timeout=120, set_as_default=False))
        with pytest.raises(MarqueeError, match="has no worker"):
            read_whole(read_dumps, settings.data, tmp_path / "idle", titles, Workers(address, timeout=3))

        worker = ["dask", "worker", address, "--nthreads", 1, "--no-nanny", *quiet]
        pids = {stack.enter_context(running(worker)).pid for _ in range(2)}
        client.wait_for_workers(2, 120)
        check_cluster("whole")

        monkeypatch.setattr(module, "scan_file", partial(scan_or_die, tmp_path / "killed"))
        check_cluster("wounded")
        assert int((tmp_path / "killed").read_text()) in pids
        assert len(client.nthreads()) == 1

        (folder / "pageviews-20160103-user.bz2").write_bytes(b"BZh9")
        with pytest.raises(MarqueeError, match=r"20160103-user\.bz2: it is damaged"):
            check_cluster("whole")


def test_a_scheduler_is_needed_only_when_there_is_work(settings, folder):
    absent = Workers(f"tcp://127.0.0.1:{free_port()}", timeout=0.2)
    assert read_whole(read_dumps, settings.data, settings.cache, wanted("Up"), absent)[0].empty
    write_day(folder, COMPLETE, date(2016, 1, 2), views(Up=1))
    with pytest.raises(MarqueeError, match="No Dask scheduler answers"):
        read_whole(read_dumps, settings.data, settings.cache, wanted("Up"), absent)
