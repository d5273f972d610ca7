"""Against a real `dask scheduler` and two `dask worker` processes on loopback. The last tests kill them."""

import json
import os
import shutil
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, closing
from itertools import count
from pathlib import Path
from typing import NamedTuple

import duckdb
import grimp
import pytest
from distributed import Client

from csrl_duck.engine import dask_executor
from csrl_duck.engine.dask_executor import DaskExecutor
from csrl_duck.errors import CsrlError, InputError
from tests.cluster import tasks
from tests.shell.project import csrl, write_project
from warehouse.chain import generate

TABLES = ("forecasts", "distributions", "total_distributions", "selected_features", "items", "blend_weights")


class Cluster(NamedTuple):
    address: str
    scheduler: subprocess.Popen
    workers: list[subprocess.Popen]


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    paths = [str(Path(__file__).parents[2]), *filter(None, [os.environ.get("PYTHONPATH")])]
    quiet = {"DASK_DISTRIBUTED__WORKER__PROFILE__ENABLED": "False", "DASK_DISTRIBUTED__ADMIN__TICK__INTERVAL": "1s"}
    environment = os.environ | quiet | {"PYTHONPATH": os.pathsep.join(paths), "OPENBLAS_NUM_THREADS": "2"}
    with ExitStack() as stack:

        def start(*arguments):
            loopback = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
            command = [sys.executable, "-m", "dask", *arguments, *loopback]
            process = stack.enter_context(subprocess.Popen(command, cwd=folder, env=environment))
            stack.callback(process.kill)
            return process

        contact = folder / "scheduler.json"
        scheduler = start("scheduler", "--port", "0", "--scheduler-file", contact)
        workers = [start("worker", "--scheduler-file", contact, "--nthreads", "1", "--no-nanny") for _ in range(2)]
        with Client(scheduler_file=str(contact), timeout=600, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=600)
        yield Cluster(json.loads(contact.read_text())["address"], scheduler, workers)


@pytest.fixture(autouse=True)
def patience(monkeypatch):
    """A busy machine may keep the scheduler from answering for longer than a user should wait."""
    monkeypatch.setattr(dask_executor, "_CONNECT_SECONDS", 120)


@pytest.fixture
def pool(cluster):
    with closing(DaskExecutor(cluster.address, threading.Event())) as opened:
        yield opened


def results(folder, *options):
    done = csrl(write_project(folder, items=8), "run", *options)
    assert done.code == 0, done.err
    with duckdb.connect(folder / "warehouse.duckdb") as db:
        return {table: db.execute(f"from csrl.{table} order by all").fetchall() for table in TABLES}


@pytest.fixture(scope="module")
def local(tmp_path_factory):
    found = results(tmp_path_factory.mktemp("local"))
    assert all(found.values())
    return found


def test_results_keep_their_order_and_a_task_is_sent_once(pool):
    task, before = tasks.Heavy(), tasks.Heavy.sent
    assert pool.map(task, range(101)) + pool.map(task, [7]) + pool.map(task, []) == [*range(101), 7]
    assert tasks.Heavy.sent == before + 1


def test_few_batches_are_in_flight(pool, monkeypatch):
    monkeypatch.setattr(dask_executor, "_BATCH_BYTES", 1)
    submit, held = Client.submit, []

    def counting(client, *arguments, **options):
        held.append(len(client.futures))
        return submit(client, *arguments, **options)

    monkeypatch.setattr(Client, "submit", counting)
    assert pool.map(abs, range(40)) == list(range(40))
    assert len(held) == 41 and max(held) < 10


def test_workers_hold_blas_to_one_thread(pool):
    assert pool.map(tasks.blas_threads, range(8)) == [{1}] * 8


def test_a_tasks_error_comes_back_as_it_was(pool):
    with pytest.raises(InputError, match="a task's own words"):
        pool.map(tasks.fail, [1])


def test_a_cancelled_run_stops_waiting(cluster, tmp_path):
    cancelled, release = threading.Event(), tmp_path / "release"
    with closing(DaskExecutor(cluster.address, cancelled)) as pool, pytest.raises(KeyboardInterrupt):
        threading.Timer(0.1, cancelled.set).start()
        pool.map(tasks.wait_for, [release])
    release.touch()


@pytest.mark.parametrize("command", ["run", "backtest"])
def test_an_unreachable_scheduler_is_named_before_any_work(tmp_path, monkeypatch, command):
    monkeypatch.setattr(dask_executor, "_CONNECT_SECONDS", 0.3)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        done = csrl(write_project(tmp_path), command, "--scheduler", address)
    assert done.code == 1 and done.err.startswith(f"error: scheduler {address} does not answer.")
    assert not (tmp_path / "warehouse.duckdb").exists()


@pytest.mark.parametrize(("installed", "named"), [("csrl_duck", "csrl-duck"), ("xgboost_cpu", "xgboost")])
def test_another_version_is_refused_at_the_start_and_by_a_worker_that_joins_later(
    cluster, pool, tmp_path, monkeypatch, installed, named
):
    record = tmp_path / f"packages/{installed}-99.0.dist-info"
    record.mkdir(parents=True)
    (record / "METADATA").write_text(f"Name: {installed}\nVersion: 99.0\n")
    monkeypatch.syspath_prepend(record.parent)
    dask_executor.installed_versions.cache_clear()
    try:
        done = csrl(write_project(tmp_path), "run", "--scheduler", cluster.address)
        assert done.code == 1 and "worker tcp://127.0.0.1" in done.err and ", not 99.0" in done.err
        with pytest.raises(CsrlError, match=rf"a worker has {named} [\d.]+, not 99\.0"):
            pool.map(abs, [1])
    finally:
        dask_executor.installed_versions.cache_clear()


def test_every_package_that_the_numerics_import_is_compared():
    imports = grimp.build_graph("csrl_duck", include_external_packages=True, cache_dir=None)
    numerics = ("csrl_duck.models", "csrl_duck.selection", "csrl_duck.cost")
    imported = {
        name.partition(".")[0].replace("_", "-").replace("sklearn", "scikit-learn")
        for module in imports.modules
        if module.startswith(numerics)
        for name in imports.find_modules_directly_imported_by(module) - sys.stdlib_module_names
    }
    versions = dask_executor.installed_versions()
    assert "xgboost" in imported and imported <= versions.keys() and "missing" not in versions.values()


def test_a_cluster_gives_the_local_results(cluster, local, tmp_path):
    assert results(tmp_path, "--scheduler", cluster.address) == local


def test_whole_batches_run_on_the_workers_with_their_sql(cluster, local, tmp_path, monkeypatch, caplog):
    monkeypatch.setattr("csrl_duck.engine.batches.PERIODS_PER_BATCH", 40)
    with caplog.at_level("DEBUG", "csrl_duck.sql"):
        assert results(tmp_path, "--scheduler", cluster.address) == local
    here = {record.args[0] for record in caplog.records if record.name == "csrl_duck.sql"}
    assert "fit/selection/cluster_votes" in here
    assert here.isdisjoint(
        {"stage/series/periods", "features/examples", "blend/model_distributions", "predict/forecasts"}
    )


def test_a_cluster_gives_a_chain_its_local_orders(cluster, tmp_path, monkeypatch):
    monkeypatch.setattr("csrl_duck.engine.batches.PERIODS_PER_BATCH", 400)

    def orders(folder, *options):
        shutil.copytree(Path(generate.__file__).parent, folder, ignore=shutil.ignore_patterns("*.duckdb"))
        done = csrl(folder, "run", "--set", "model.method=recent_quantile", *options)
        assert done.code == 0, done.err
        tables = ("orders", "transfers", "planned_orders", "stock_projection", "lead_times")
        with duckdb.connect(folder / "warehouse.duckdb") as db:
            return {table: db.execute(f"from csrl.{table} order by all").fetchall() for table in tables}

    alone = orders(tmp_path / "local")
    assert all(alone.values())
    assert orders(tmp_path / "cluster", "--scheduler", cluster.address) == alone


def test_a_cluster_gives_the_local_comparison(cluster, tmp_path):
    grid = ("compare", "--set=compare.learners=linear", '--set=compare.methods=["all_features", "icpf"]')
    here = csrl(write_project(tmp_path, items=2), *grid)
    assert here.code == 0 and csrl(tmp_path, *grid, "--scheduler", cluster.address).out == here.out


def test_so_it_does_when_a_worker_is_killed_mid_run(cluster, local, tmp_path, monkeypatch):
    real_stream, streams = DaskExecutor.stream, count()

    def killing(pool, task, *partitions):
        return real_stream(pool, tasks.Fatal(task, tmp_path / "killed") if next(streams) > 5 else task, *partitions)

    monkeypatch.setattr("csrl_duck.engine.batches.PERIODS_PER_BATCH", 300)
    monkeypatch.setattr(DaskExecutor, "stream", killing)
    assert results(tmp_path, "--scheduler", cluster.address) == local
    assert {worker.poll() for worker in cluster.workers} == {-9, None}


def test_losing_every_worker_and_then_the_scheduler_is_an_error(cluster, pool, monkeypatch):
    monkeypatch.setattr(dask_executor, "_SECONDS_WITHOUT_WORKERS", 0.2)
    for worker in cluster.workers:
        worker.kill()
    with pytest.raises(CsrlError, match="has no workers"):
        pool.map(abs, [1])
    client = pool._client
    client._timeout = client.rpc.timeout = 0.2
    cluster.scheduler.kill()
    cluster.scheduler.wait()
    with pytest.raises(CsrlError, match="was lost"):
        pool.map(abs, [1])
    while client.status != "closed":  # As when the scheduler goes during a long step of SQL.
        time.sleep(0.05)
    with pytest.raises(CsrlError, match="was lost"):
        pool.map(abs, [1])
