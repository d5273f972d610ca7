"""`csrl demo`."""

import shlex
import shutil
import sys
from importlib.resources import as_file, files
from pathlib import Path
from typing import Annotated

import typer

from csrl_duck.cli.backtest import summary as backtest_summary
from csrl_duck.cli.options import Settings, Workers
from csrl_duck.cli.progress import show_progress
from csrl_duck.cli.run import summary as run_summary
from csrl_duck.errors import InputError

_PROJECT_FILES = (".toml", ".parquet", ".csv", ".md")
# Each origin takes as long as a run.
_SHORT_BACKTEST = "backtest.origins=2"
_QUERY = "select product, on_hand, order_quantity from csrl.orders order by order_quantity desc, product limit 10"


def demo(
    folder: Annotated[Path, typer.Argument(help="Where to write the project.")] = Path("csrl-demo"),
    settings: Settings = None,
    workers: Workers = None,
) -> None:
    """Write a project with sample grocery sales, then backtest it, forecast it and write a report."""
    from csrl_duck.commands.backtest import run_backtest
    from csrl_duck.commands.run import run as run_job
    from csrl_duck.config import load_config
    from csrl_duck.report import write_report

    _write_project(folder)
    config = load_config(folder / "csrl.toml", [_SHORT_BACKTEST, *(settings or ())])
    with show_progress() as progress:
        savings = run_backtest(config, workers=workers, progress=progress)
        outcome = run_job(config, workers=workers, progress=progress)
        report = write_report(config, progress=progress, currency="USD")
    print(backtest_summary(savings), run_summary(outcome, folder / config.database), sep="\n\n")
    print(f"\nOpen {report} in a browser.")
    # `make demo` runs a program that is not on the PATH.
    program = "csrl" if shutil.which("csrl") else shlex.quote(str(Path(sys.executable).with_name("csrl")))
    print(f'\nTry next:\n  cd {shlex.quote(str(folder))}\n  {program} sql "{_QUERY}"')


def _write_project(folder: Path) -> None:
    """A folder that already holds the demo is used as it is; any other must be empty."""
    with as_file(files("csrl_duck.demo_data")) as original:
        wanted = [file for file in original.iterdir() if file.suffix in _PROJECT_FILES]
        if folder.is_file() or (folder.exists() and any(folder.iterdir())):
            copies = [(file, folder / file.name) for file in wanted if file.suffix == ".parquet"]
            if all(copy.is_file() and copy.read_bytes() == file.read_bytes() for file, copy in copies):
                return
            raise InputError(f"{folder} is taken. Name a new folder: csrl demo FOLDER")
        folder.mkdir(parents=True, exist_ok=True)
        for file in wanted:
            shutil.copyfile(file, folder / file.name)
