"""A full disk, or any other failure of the system, is one line under every command."""

import errno
import resource
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest

import csrl_duck
from csrl_duck.cli import main
from csrl_duck.commands import run as job
from csrl_duck.commands.check import check
from csrl_duck.engine.workspace import Workspace
from csrl_duck.errors import CsrlError
from csrl_duck.sources import files
from tests.orders.project import project, query, steady_sales


@pytest.fixture(scope="module")
def config(tmp_path_factory):
    """The second supplier's file is much the larger."""
    folder, long = tmp_path_factory.mktemp("shop"), " ".join(str(n**3) for n in range(2500))
    stock = [
        {"sku": "a", "supplier": "first", "description": ""},
        {"sku": "b", "supplier": "second", "description": long},
    ]
    settings = {"source": "stock.parquet", "on_hand": 0, "lead_time": 0}
    config = project(folder, {"sales": steady_sales(skus="ab"), "stock": stock}, stock=settings)
    job.run(config, workers=1)
    (folder / "csrl.toml").write_text("""
        sales = { source = "sales.parquet", item = "sku", date = "day", demand = "units" }
        costs = { over = 1, under = 4 }
        forecast.horizon = 3
    """)
    return config


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_orders_that_do_not_all_fit_leave_no_file(config, tmp_path, kind):
    def issue(folder, **options):
        return csrl_duck.orders(config.folder / "csrl.toml", output=tmp_path / folder, format=kind, **options)

    roomy = issue("roomy")
    first, second = (Path(file).stat().st_size for file in roomy["file"])
    issue("roomy", cancel=roomy["order_id"].to_list())
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, ((first + second) // 2, before[1]))
    try:
        with pytest.raises(CsrlError, match=r"^Cannot write in .*File too large\. Name another folder"):
            issue("full")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
    assert not list((tmp_path / "full").iterdir())
    assert query(config, "select distinct status from csrl.order_log") == [("cancelled",)]


def failing(arguments, error, config, monkeypatch, capsys):
    def fail(*_, **__):
        raise error

    monkeypatch.setattr(Workspace, "__init__", fail)
    monkeypatch.chdir(config.folder)
    monkeypatch.setattr(sys, "argv", ["csrl", *arguments])
    with pytest.raises(SystemExit) as stopped:
        main()
    assert stopped.value.code == 1
    return capsys.readouterr()


@pytest.mark.parametrize("command", ["check", "report", "sql from(range(1))", "init sales.parquet --config=b"])
@pytest.mark.parametrize(
    "error", [OSError(errno.ENOSPC, "No space left", "/scratch"), duckdb.IOException("/scratch:\nNo space left")]
)
def test_a_failure_of_the_system_is_one_line(config, monkeypatch, capsys, command, error):
    assert failing(command.split(), error, config, monkeypatch, capsys).err == "error: /scratch: No space left.\n"


def test_a_job_says_so_in_one_line_too(config, monkeypatch, capsys):
    [line] = failing(["orders"], OSError(errno.ENOSPC, "No space left"), config, monkeypatch, capsys).err.splitlines()
    assert line.startswith("error: A file could not be read or written: No space left.")


def test_a_full_temporary_folder_is_not_blamed_on_the_input(config, monkeypatch):
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left")

    monkeypatch.setattr(files, "describe", fail)
    with pytest.raises(CsrlError, match="temporary folder is full") as raised:
        check(config)
    assert raised.value.exit_code == 1


def test_a_bug_keeps_its_traceback(config, monkeypatch, capsys):
    with pytest.raises(duckdb.BinderException):
        failing(["check"], duckdb.BinderException("no such column"), config, monkeypatch, capsys)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_output_to_a_full_disk_is_one_line():
    with Path("/dev/full").open("w") as full:
        command = [Path(sys.executable).with_name("csrl"), "--version"]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (1, "error: No space left on device.\n")
