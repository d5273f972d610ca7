"""The command as a process: what it loads, and what it says while it works."""

import subprocess
from importlib.metadata import version

from csrl_duck.cli import progress
from tests.shell.project import COMMAND


def test_it_prints_its_version():
    assert subprocess.check_output([*COMMAND, "--version"], text=True) == version("csrl-duck") + "\n"


def test_a_long_step_tells_the_time_that_is_left(monkeypatch, capsys):
    clock = [0.0]
    monkeypatch.setattr(progress.time, "monotonic", lambda: clock[0])
    with progress.show_progress(progress.LogStyle.plain) as log:
        log.step("Forecasting", 10_000)
        clock[0] = 40
        log.advance(2000)
    assert capsys.readouterr().err.endswith("Forecasting: 2,000 of 10,000, about 0:02:40 left\n")
