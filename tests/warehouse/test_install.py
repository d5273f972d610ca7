"""What a scheduled job needs of an install: a quick start, and compiled code that is kept."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import csrl_duck

HEAVY = {
    "duckdb",
    "jinja2",
    "lightgbm",
    "numba",
    "numpy",
    "onnxruntime",
    "pandas",
    "polars",
    "pyarrow",
    "pydantic",
    "scipy",
}
KERNEL = """
import numpy
from csrl_duck.models.learners.inputs import moments
moments(numpy.ones((2, 2), numpy.float32))
print(len(moments.stats.cache_misses), len(moments.stats.cache_hits), moments.stats.cache_path)
"""
COMMAND = "from csrl_duck.cli import program; program()"


def test_help_imports_nothing_heavy_and_cuts_no_summary_short():
    done = subprocess.run([sys.executable, "-X", "importtime", "-c", COMMAND, "--help"], capture_output=True, text=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported and not imported & HEAVY
    assert "backtest" in done.stdout and "..." not in done.stdout.partition("Commands:")[2]


@pytest.fixture
def read_only_python(tmp_path):
    """Runs code on a copy of the package whose `__pycache__` folders not even root can write: they are files."""
    copy = tmp_path / "csrl_duck"
    shutil.copytree(Path(csrl_duck.__file__).parent, copy, ignore=shutil.ignore_patterns("__pycache__"))
    for module in list(copy.rglob("__init__.py")):
        module.with_name("__pycache__").touch()

    def run(home, code, *arguments):
        settings = {name: value for name, value in os.environ.items() if not name.startswith(("NUMBA_", "XDG_"))}
        command = [sys.executable, "-c", code, *arguments]
        return subprocess.run(command, cwd=tmp_path, env=settings | {"HOME": str(home)}, capture_output=True, text=True)

    return run


def test_a_read_only_install_compiles_once(read_only_python, tmp_path):
    first, second = (read_only_python(tmp_path / "home", KERNEL).stdout.split(maxsplit=2) for _ in range(2))
    assert (first[:2], second[:2]) == (["1", "0"], ["0", "1"])
    assert second[2].startswith(str(tmp_path / "home"))


def test_with_no_home_either_the_error_names_the_cure(read_only_python):
    done = read_only_python(os.devnull, COMMAND, "run")
    assert done.returncode == 1
    assert done.stderr.startswith("error: ") and "NUMBA_CACHE_DIR" in done.stderr
