"""Clusters on loopback: started as the manual says, or with workers that cannot work."""

import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, closing
from pathlib import Path
from unittest.mock import Mock

import dask
import psutil
import pytest
from distributed import Client

from csrl_duck.engine import dask_executor
from csrl_duck.engine.dask_executor import DaskExecutor
from csrl_duck.errors import CsrlError, InputError
from csrl_duck.progress import Progress
from tests.cluster import tasks
from tests.shell.project import COMMAND, write_project

ROOT = Path(__file__).parents[2]
ONE_MACHINE, KEYS, SETTINGS, SEVERAL = re.findall(r"```bash\n(.*?)```", (ROOT / "docs/dask.md").read_text(), re.DOTALL)


@pytest.fixture(autouse=True)
def patience(monkeypatch):
    monkeypatch.setattr(dask_executor, "_CONNECT_SECONDS", 120)
    monkeypatch.setenv("PYTHONPATH", str(ROOT), prepend=os.pathsep)


@pytest.fixture
def start(tmp_path):
    """Runs a line of the manual, with loopback for its hosts and free ports for its own."""

    def stop(process):
        for each in [process, *process.children(recursive=True)]:  # A nanny would restart its worker.
            each.kill()

    with ExitStack() as stack:

        def started(line, *more, settings=""):
            line = re.sub(r":878\d| tls://\S+| tcp://\S+", lambda found: ":0" * (found[0][0] == ":"), line)
            line = re.sub("HOST|OWN", "127.0.0.1", line).replace("8786", "0").replace("--nworkers auto", "--nthreads 1")
            command = f"{settings}exec {shlex.quote(sys.executable)} -m {line} --scheduler-file contact.json"
            process = stack.enter_context(psutil.Popen(["bash", "-c", " ".join([command, *more])], cwd=tmp_path))
            stack.callback(stop, process)
            return process

        yield started


def address_of(folder):
    while not ((contact := folder / "contact.json").exists() and contact.read_text().endswith("}")):
        time.sleep(0.1)
    return json.loads(contact.read_text())["address"]


def listening(*processes):
    family = [each for process in processes for each in (process, *process.children(recursive=True))]
    return [socket.laddr for each in family for socket in each.net_connections() if socket.status == "LISTEN"]


def test_the_manuals_cluster_on_one_machine_listens_only_on_loopback(start, tmp_path):
    processes = [start(line) for line in ONE_MACHINE.splitlines()[:2]]
    with closing(DaskExecutor(address_of(tmp_path), threading.Event())) as pool:
        assert pool.map(abs, [-1]) == [1]
    assert {socket.ip for socket in listening(*processes)} == {"127.0.0.1"}


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl")
def test_the_manuals_cluster_with_tls_serves_only_those_with_its_key(start, tmp_path):
    def csrl(folder):
        command = shlex.join([*COMMAND, "run", "--set=model.method=recent_quantile", "--scheduler", address])
        return subprocess.run(["bash", "-c", SETTINGS + command], cwd=folder, capture_output=True, text=True)

    (stranger := tmp_path / "stranger").mkdir()
    for folder in (tmp_path, stranger):
        subprocess.run(["bash", "-c", KEYS], cwd=write_project(folder), check=True, capture_output=True)
    processes = [start(line, settings=SETTINGS) for line in SEVERAL.splitlines()[:2]]
    address = address_of(tmp_path)
    assert address.startswith("tls://")
    assert (done := csrl(tmp_path)).returncode == 0, done.stderr
    assert {socket.ip for socket in listening(*processes)} == {"127.0.0.1"}
    assert (done := csrl(stranger)).returncode == 1 and re.fullmatch("error: .*certificate.*\n", done.stderr)
    with pytest.raises(InputError, match="needs certificates"):
        DaskExecutor(address, threading.Event())
    with dask.config.set({"distributed.comm.tls.ca-file": "none", "distributed.comm.tls.client.cert": "none"}):  # noqa: SIM117
        with pytest.raises(InputError, match="certificate cannot be read"):
            DaskExecutor(address, threading.Event())


def test_a_paused_worker_that_keeps_a_batch_is_named_although_another_is_free(start, tmp_path, monkeypatch):
    scheduler, line = ONE_MACHINE.splitlines()[:2]
    start(scheduler, settings="DASK_DISTRIBUTED__SCHEDULER__WORK_STEALING=False ")
    for _ in range(2):
        start(line, "--no-nanny --memory-limit 2GB")
    monkeypatch.setattr(dask_executor, "_SECONDS_WITHOUT_WORKERS", 1)
    with Client(address_of(tmp_path), set_as_default=False) as client:
        client.wait_for_workers(2, timeout=600)
        paused = min(client.nthreads())
        with (
            closing(DaskExecutor(address_of(tmp_path), threading.Event())) as pool,
            dask.annotate(workers=[paused]),
            pytest.raises(CsrlError, match=f"{paused} is paused"),
        ):
            list(pool.stream(tasks.pause_own_worker, range(4)))


def test_a_run_says_why_it_waits_for_a_worker_and_ends(start, tmp_path, monkeypatch):
    scheduler, line = ONE_MACHINE.splitlines()[:2]
    start(scheduler)
    worker, progress = start(line, "--no-nanny --nthreads 8 --memory-limit 2GB"), Mock(Progress)
    with (
        closing(DaskExecutor(address_of(tmp_path), threading.Event(), progress)) as pool,
        Client(address_of(tmp_path), set_as_default=False) as client,
    ):
        # Eight threads, and the memory for one batch.
        assert set(pool.map(tasks.room, range(8))) == {(1, 1, 2 * 10**9)}
        monkeypatch.setattr(dask_executor, "_SECONDS_WITHOUT_WORKERS", 1)
        client.run(tasks.pause_above, 0.001)
        with pytest.raises(CsrlError, match=r"worker tcp://\S+ is paused, as it is short of memory"):
            list(pool.stream(time.sleep, [0.1] * 100))
        assert "is paused" in progress.warn.call_args.args[0]

        monkeypatch.setattr(dask_executor, "_SECONDS_WITHOUT_WORKERS", 120)
        client.run(tasks.pause_above, 0.99)
        assert pool.map(abs, [-1]) == [1]

        monkeypatch.setattr(dask_executor, "_SECONDS_WITHOUT_WORKERS", 1)
        monkeypatch.setattr(dask_executor, "_SILENT_SECONDS", 3)
        worker.send_signal(signal.SIGSTOP)
        with pytest.raises(CsrlError, match="has gone silent"):
            pool.map(abs, [1])
        with pytest.raises(CsrlError, match="has gone silent"):
            DaskExecutor(address_of(tmp_path), threading.Event())
