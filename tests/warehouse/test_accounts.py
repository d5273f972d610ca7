"""Files that another account or group owns."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from csrl_duck.commands.job import republish
from csrl_duck.errors import BusyError
from csrl_duck.progress import Progress
from csrl_duck.report import write_report
from csrl_duck.store.lock import sole_job
from tests.warehouse.shop import WHOLE, whole_run

pytestmark = pytest.mark.skipif(os.geteuid() != 0, reason="only root can hand files to other accounts")

OTHER = 54321
TARGETS = {"publish__snapshot": "bi.duckdb", "publish__xlsx": "plan.xlsx", "publish__csv": "exports"}


def access(file):
    status = file.stat()
    return status.st_uid, status.st_gid, status.st_mode & 0o777


def test_a_file_that_is_replaced_keeps_its_owner_group_and_mode(shop):
    config = shop.config(**TARGETS)
    files = [shop.folder / name for name in ("bi.duckdb", "plan.xlsx", "exports/latest.txt", "report.html")]
    republish(config)
    write_report(config)
    for file in files:
        os.chown(file, OTHER, OTHER + 1)
        file.chmod(0o640)
        os.utime(file, (0, 0))
    shop.night(31, **TARGETS)
    write_report(config)
    assert [access(file) for file in files] == [(OTHER, OTHER + 1, 0o640)] * len(files)
    assert all(file.stat().st_mtime > 0 for file in files)
    assert whole_run(shop.rows(WHOLE, "bi.duckdb")) == 2


def as_a_plain_account(shop, *arguments, **settings):
    """Root without its privileges is an account like any other, but can still read wherever csrl is installed."""
    if not shutil.which("setpriv"):
        pytest.skip("needs setpriv, from util-linux")
    options = [f"--set={setting}" for setting in shop.written_settings(**settings)]
    csrl = [Path(sys.executable).with_name("csrl"), *arguments, shop.file, *options]
    return subprocess.run(["setpriv", "--bounding-set=-all", "--inh-caps=-all", *csrl], capture_output=True, text=True)


def test_a_second_account_runs_the_job_among_the_leftovers_of_the_first(shop):
    settings = TARGETS | {"publish__keep_exports": 2}
    republish(shop.config(**settings))
    shop.night(31, **settings)
    (shop.folder / "exports/.csrl.partial").mkdir()
    for name in (".bi.duckdb.partial", "exports/.csrl.partial/forecasts.csv"):
        (shop.folder / name).touch()
    for file in (*shop.folder.glob("*.lock"), *shop.folder.glob(".*.partial"), *shop.folder.glob("exports/**/*")):
        os.chown(file, OTHER, OTHER)
    shop.sell(32)
    done = as_a_plain_account(shop, "run", **settings)
    assert done.returncode == 0, done.stderr
    assert whole_run(shop.rows(WHOLE, "bi.duckdb")) == 3
    assert (shop.folder / "exports/latest.txt").read_text().endswith("run000003\n")
    assert "may not remove the old export" in done.stderr
    assert f"latest.txt loses its group, {OTHER}" in done.stderr


def test_the_lock_of_an_account_with_a_strict_umask_holds_another_back_only_while_it_is_held(shop):
    before = os.umask(0o077)
    try:
        with sole_job(shop.config(), Progress()):
            os.chown(shop.folder / "warehouse.duckdb.lock", OTHER, OTHER)
            assert as_a_plain_account(shop, "publish", **TARGETS).returncode == BusyError.exit_code
    finally:
        os.umask(before)
    assert as_a_plain_account(shop, "publish", **TARGETS).returncode == 0
