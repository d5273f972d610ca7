"""The `csrl` command. Each command imports its work when it runs, so that `--help` answers at once."""

import io
import os
import sys
from typing import Annotated

import typer

from csrl_duck.cli.backtest import backtest
from csrl_duck.cli.check import check
from csrl_duck.cli.compare import compare
from csrl_duck.cli.demo import demo
from csrl_duck.cli.explain import explain
from csrl_duck.cli.failures import system_faults
from csrl_duck.cli.init import init
from csrl_duck.cli.lean import make_lean
from csrl_duck.cli.orders import orders
from csrl_duck.cli.publish import publish
from csrl_duck.cli.report import report
from csrl_duck.cli.run import run
from csrl_duck.cli.serve import serve
from csrl_duck.cli.simulate import simulate
from csrl_duck.cli.sql import sql
from csrl_duck.errors import CsrlError

app = typer.Typer(
    help="Demand forecasts that minimise money lost, inside DuckDB.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

for command in (demo, init, check, run, orders, backtest, simulate, compare, report, publish, serve, sql, explain):
    # Left to itself, the list of commands cuts each summary off at the end of the line.
    app.command(short_help=str(command.__doc__).splitlines()[0])(command)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(version("csrl-duck"))
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    pass


def _run_and_flush() -> None:
    """Output that cannot be written fails here, and not while Python shuts down."""
    try:
        app()
    finally:
        try:
            if sys.stdout:
                sys.stdout.flush()
        except OSError as error:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            if not isinstance(error, BrokenPipeError):  # A reader such as `head` has had all that it wants.
                raise


def main() -> None:
    # Item names can be in any script, which the locale's encoding may lack.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        with system_faults():
            _run_and_flush()
    except CsrlError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(error.exit_code)
    except RuntimeError as error:
        if "no locator available" not in str(error):  # Numba's words, on import, when it can write its cache nowhere.
            raise
        sys.exit("error: there is nowhere to keep compiled code. Set NUMBA_CACHE_DIR to a folder that you can write.")


def program() -> None:
    """The command in a process of its own."""
    make_lean()
    main()
