import json
import os
import pty
import re
import shlex
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from unittest.mock import Mock

import pytest
from typer.testing import CliRunner

from csrl_duck.cli import app
from csrl_duck.commands import run as job


def csrl(command, shop, *options):
    return CliRunner().invoke(app, [command, str(shop.file), *map(str, options)])


def test_run_prints_a_summary_logs_lines_and_keeps_its_work(new_shop):
    new_shop.sell(31)
    done = csrl(
        "run",
        new_shop,
        "--as-of",
        "2024-01-31",
        "--log",
        "plain",
        "--workers",
        1,
        "--keep-work",
        new_shop.folder / "work.duckdb",
    )
    [units] = new_shop.column("select sum(expected) from csrl.forecasts")
    said = f"Run 1: 3 items forecast for 3 days after 2024-01-31, with an expected demand of {units:.0f} units."
    assert done.stdout.startswith(said)
    assert all(re.match(r"\S+Z (info|warning): ", line) for line in done.stderr.splitlines())
    assert "Storing results" in done.stderr
    assert new_shop.column("select max(t) from series", "work.duckdb") == [3]

    assert "is taken" in str(csrl("run", new_shop, "--keep-work", new_shop.database).exception)
    assert "no target" in str(csrl("publish", new_shop).exception)
    assert "Published snapshot: bi.duckdb" in csrl("publish", new_shop, "--set", "publish.snapshot=bi.duckdb").stderr


def test_json_logs_include_the_error_and_its_exit_code(new_shop, holder):
    holder(new_shop.database, read_only=False)
    new_shop.sell(30)
    done = csrl("run", new_shop, "--log", "json")
    assert (done.exit_code, done.stdout) == (75, "")
    assert [json.loads(line)["level"] for line in done.stderr.splitlines()] == ["warning", "error", "result"]


@pytest.mark.parametrize(("failure", "code"), [(KeyboardInterrupt, 130), (ZeroDivisionError, 1)])
def test_json_logs_stay_json_when_a_run_is_stopped_or_crashes(new_shop, monkeypatch, failure, code):
    monkeypatch.setattr(job, "run", Mock(side_effect=failure))
    done = csrl("run", new_shop, "--log", "json")
    assert (done.exit_code, json.loads(done.stderr.splitlines()[-1])["exit_code"]) == (code, code)


def test_a_terminal_gets_bars_and_users_text_is_not_markup():
    code = """
from csrl_duck.cli.progress import show_progress
with show_progress() as progress:
    progress.step("Fitting", 4)
    progress.advance(1)
    progress.warn("[/bold] item")
"""
    screen, terminal = pty.openpty()
    subprocess.run([sys.executable, "-c", code], stderr=terminal, check=True, env=os.environ | {"TERM": "xterm"})
    os.close(terminal)
    shown = b""
    with suppress(OSError):
        while chunk := os.read(screen, 4096):
            shown += chunk
    os.close(screen)
    assert b"warning: [/bold] item" in shown
    assert b"0%" in shown


def test_the_cron_recipe_runs_silently(new_shop):
    (new_shop.folder / ".venv").symlink_to(sys.prefix)
    line = (Path(__file__).parents[2] / "warehouse/scheduling/crontab").read_text().splitlines()[-1]
    command = line.split(maxsplit=5)[-1].replace("/srv/forecasts", shlex.quote(str(new_shop.folder)))
    new_shop.sell(30)
    assert subprocess.check_output(command, shell=True, text=True) == ""
    assert new_shop.column("select refreshed from csrl.runs") == [True]
