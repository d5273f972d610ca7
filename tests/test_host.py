"""What csrl takes of the machine and the process that it runs in, and what it tells of its own install."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import grimp
import numpy as np
import pytest
from packaging.requirements import Requirement
from threadpoolctl import threadpool_info, threadpool_limits

import csrl_duck
from csrl_duck.commands.check import check
from csrl_duck.compiled import modules_behind
from csrl_duck.engine.executor import one_blas_thread
from csrl_duck.engine.machine import Machine, this_machine
from csrl_duck.engine.workspace import Workspace
from csrl_duck.errors import InputError
from csrl_duck.installation import install_command
from csrl_duck.members import network
from csrl_duck.store.postgres import connect
from tests.orders.project import project, steady_sales

ROOT = Path(__file__).parents[1]
GB = 10**9


def blas_threads():
    return {library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas"}


def test_calls_that_overlap_hold_blas_until_the_last_ends_and_then_give_it_back():
    with ThreadPoolExecutor(1) as host, ThreadPoolExecutor(1) as one, ThreadPoolExecutor(1) as other:
        limits = host.submit(threadpool_limits, 3, "blas").result()
        host.shutdown()  # While its thread lives, threadpoolctl lets no other change the limit.
        first, second = ExitStack(), ExitStack()
        one.submit(first.enter_context, one_blas_thread()).result()
        other.submit(second.enter_context, one_blas_thread()).result()
        one.submit(first.close).result()
        meanwhile = blas_threads()
        other.submit(second.close).result()
        afterwards = blas_threads()
    limits.restore_original_limits()
    assert (meanwhile, afterwards) == ({1}, {3})


def test_training_leaves_the_filters_on_warnings_alone(monkeypatch):
    nanmean, seen = np.nanmean, []
    monkeypatch.setattr(np, "nanmean", lambda *x, **axis: seen.append(list(warnings.filters)) or nanmean(*x, **axis))
    with warnings.catch_warnings(action="error"):
        scaling = network._scaling(np.array([[np.nan, 1], [np.nan, -1]], np.float32))
        assert seen == [warnings.filters]
    assert scaling["centre"].tolist() == [0, 0] and scaling["spread"] == pytest.approx([np.inf, np.arcsinh(1)])


@pytest.mark.parametrize(
    ("cores", "memory", "workers", "limit"),
    [(2, 16, 2, 1.8), (96, 512, 96, 30), (96, 16, 22, 7.8), (96, 2, 1, 1)],
)
def test_workers_and_tables_stay_within_the_machine(cores, memory, workers, limit):
    with Workspace(machine=Machine(cores, memory * GB)) as work:
        found = "select current_setting('threads'), parse_formatted_bytes(current_setting('memory_limit'))"
        assert work.db.execute(found).fetchall() == [(workers, pytest.approx(limit * GB, abs=0.11 * GB))]
    assert Machine(cores, memory * GB).memory_limit(workers=500) <= memory * GB / 2


@pytest.mark.skipif(sys.platform != "linux", reason="quotas are Linux's")
def test_a_quota_is_the_machines_size(monkeypatch):
    """Slurm's is the one that a test can set. DuckDB reads a container's in the same place."""
    monkeypatch.setenv("SLURM_MEM_PER_NODE", "1000M")
    monkeypatch.setenv("SLURM_CPUS_ON_NODE", "3")
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(96))
    assert this_machine.__wrapped__() == (3, pytest.approx(GB, rel=0.01))
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(2))
    assert this_machine.__wrapped__().cores == 2


@pytest.fixture
def installed_from(tmp_path, monkeypatch):
    record = tmp_path / "csrl_duck-9.dist-info"
    record.mkdir()
    needs = ("numpy>=2", 'distributed>=2025.1; extra == "dask"', 'driver; extra == "postgres"')
    (record / "METADATA").write_text("Name: csrl-duck\n" + "".join(f"Requires-Dist: {each}\n" for each in needs))
    monkeypatch.syspath_prepend(tmp_path)
    return lambda origin: origin and (record / "direct_url.json").write_text(json.dumps(origin))


GIT = {"vcs_info": {"vcs": "git", "commit_id": "abc"}}


@pytest.mark.parametrize(
    ("origin", "wanted"),
    [
        ({"url": "https://example.org/a.git", **GIT}, "csrl-duck[dask] @ git+https://example.org/a.git@abc"),
        ({"url": "ssh://git@example.org/a.git", **GIT}, "csrl-duck[dask] @ git+ssh://git@example.org/a.git@abc"),
        ({"url": "https://example.org/a.whl"}, "csrl-duck[dask] @ https://example.org/a.whl"),
        ({"url": "https://me:secret@example.org/a.git", **GIT}, "distributed>=2025.1"),
        ({"url": "https://secret@example.org/a.git", **GIT}, "distributed>=2025.1"),
        ({"url": "https://example.org/a.whl?token=secret"}, "distributed>=2025.1"),
        ({"url": "file:///no/longer/there.whl"}, "distributed>=2025.1"),
        (None, "distributed>=2025.1"),
    ],
)
def test_an_extra_comes_from_where_csrl_came_or_else_by_its_own_packages(installed_from, origin, wanted):
    installed_from(origin)
    assert shlex.split(install_command("dask")) == ["pip", "install", wanted] and Requirement(wanted)


def test_the_messages_give_the_path_of_a_clone(installed_from, tmp_path, monkeypatch):
    (clone := tmp_path / "my clone").mkdir()
    installed_from({"url": clone.as_uri(), "dir_info": {"editable": True}})
    for missing in ("csrl_duck.engine.dask_executor", "adbc_driver_postgresql"):
        monkeypatch.setitem(sys.modules, missing, None)
    with pytest.raises(InputError, match=re.escape(f"pip install -e '{clone}[dask]'")):
        Workspace(scheduler="tcp://127.0.0.1:1")
    with pytest.raises(InputError, match=re.escape(f"pip install -e '{clone}[postgres]'")):
        connect("postgresql://127.0.0.1:1/none").__enter__()


def test_nothing_tells_the_user_to_install_the_bare_name():
    bare = re.compile(r"""(?:install|add) (?:-\S+ )*['"]?csrl[-_]duck(?:\[[^]]*\]|(?![-\[]))(?! @)""")
    assert bare.search("pip install -U 'csrl-duck[dask]'") and bare.search("pip install csrl-duck")
    folders = (ROOT / name for name in ("csrl_duck", "docs", "sql", "warehouse"))
    files = [*ROOT.glob("*.md"), *(file for folder in folders for file in folder.rglob("*"))]
    texts = (file for file in files if file.suffix in (".md", ".py", ".sql", ".toml", ".yml", ".sh", ".js"))
    assert [file.name for file in texts if bare.search(file.read_text("utf-8"))] == []


CALLER = """
from csrl_duck.between import (
    inner,
)
from csrl_duck.compiled import cached_njit

@cached_njit()
def outer():
    return inner()
"""
BETWEEN = "from numba import njit\nfrom csrl_duck import far\ninner = njit(lambda: far.VALUE)"
CALL = "from csrl_duck.caller import outer; print(outer(), len(outer.stats.cache_hits))"


def test_compiled_code_follows_a_change_in_any_file_behind_it_and_in_no_other(tmp_path):
    (package := tmp_path / "csrl_duck").mkdir()
    shutil.copy(Path(csrl_duck.__file__).with_name("compiled.py"), package)

    def call(**sources):
        for name, source in sources.items():
            (package / f"{name}.py").write_text(source)
        return subprocess.check_output([sys.executable, "-B", "-c", CALL], cwd=tmp_path, text=True).split()

    assert call(__init__="", caller=CALLER, between=BETWEEN, far="VALUE = 1") == ["1", "0"]
    assert call(unrelated="VALUE = 3") == ["1", "1"]
    assert call(far="VALUE = 2") == ["2", "0"]


def test_every_cached_function_watches_all_that_its_module_imports():
    imports = grimp.build_graph("csrl_duck", cache_dir=None)
    users = imports.find_modules_that_directly_import("csrl_duck.compiled")
    assert "csrl_duck.selection.boruta" in users
    for module in users:
        assert imports.find_upstream_modules(module) <= modules_behind(module), module
    caching = [file.name for file in (ROOT / "csrl_duck").rglob("*.py") if "cache=True" in file.read_text("utf-8")]
    assert caching == ["compiled.py"]


def test_queries_that_overlap_each_read_their_own_folder_and_leave_the_host_in_its_own(tmp_path):
    def rows_read(count):
        (folder := tmp_path / str(count)).mkdir()
        sales = {"source": None, "query": "from 'sales.parquet'"}
        return check(project(folder, {"sales": steady_sales(days=count, skus="a")}, sales=sales)).rows

    before, counts = Path.cwd(), range(20, 28)
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(rows_read, counts)) == list(counts)
    assert Path.cwd() == before
