"""`csrl orders`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from csrl_duck.cli.options import DEFAULT_CONFIG, ConfigFile, Settings


class Format(StrEnum):
    csv = "csv"
    xlsx = "xlsx"


Output = Annotated[
    Path | None,
    typer.Option(metavar="FOLDER", help="Gets a subfolder for the run.", show_default="orders beside the config"),
]


def orders(
    config_file: ConfigFile = DEFAULT_CONFIG,
    settings: Settings = None,
    output: Output = None,
    kind: Annotated[Format, typer.Option("--format", help="The kind of file.")] = Format.csv,
) -> None:
    """Write the last run's orders as one file for each supplier."""
    from csrl_duck.commands.order_files import write_order_files
    from csrl_duck.config import load_config

    config = load_config(config_file, settings or ())
    files = write_order_files(config, output or config.path("orders"), kind.value)
    for file in files:
        worth = "" if file.value is None else f", worth {file.value:,.2f}"
        kept = "" if file.is_new else " (written before, and left as it is)"
        print(f"{file.path}: {file.lines:,} {'line' if file.lines == 1 else 'lines'}{worth}{kept}")
    if not files:
        print("There is nothing to order.")
