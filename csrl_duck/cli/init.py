"""`csrl init`."""

import os
import shlex
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from csrl_duck.cli.options import DEFAULT_CONFIG, Settings
from csrl_duck.errors import InputError


def init(
    data: Annotated[
        Path, typer.Argument(metavar="FILE_OR_DATABASE", help="Sales: a file, quoted glob or DuckDB file.")
    ],
    config_file: Annotated[Path, typer.Option("--config", metavar="FILE", help="The file to write.")] = DEFAULT_CONFIG,
    over: Annotated[float | None, typer.Option(help="The cost of one unit too many.")] = None,
    under: Annotated[float | None, typer.Option(help="The cost of one unit too few.")] = None,
    service_level: Annotated[float | None, typer.Option(help="Or the chance of not running out, such as 0.95.")] = None,
    horizon: Annotated[int | None, typer.Option(help="How many periods to forecast.")] = None,
    made_daily: Annotated[bool, typer.Option("--made-daily", help="The goods are made afresh each day.")] = False,
    settings: Settings = None,
) -> None:
    """Write a config for your sales, guessing its columns, and asking where it is unsure."""
    from csrl_duck.commands.init.drafting import draft_config
    from csrl_duck.commands.init.toml_text import config_text
    from csrl_duck.config import apply_setting

    if config_file.exists():
        raise InputError(f"{config_file} already exists. Edit it, or name another file with --config.")
    folder = config_file.resolve().parent
    if not folder.is_dir():
        raise InputError(f"The folder {folder} does not exist. Create it, or name another file with --config.")
    options = {
        "costs.over": over,
        "costs.under": under,
        "costs.service_level": service_level,
        "forecast.horizon": horizon or (7 if made_daily else None),
        "stock.made_daily": "true" if made_daily else None,
    }
    given: dict[str, Any] = {}
    for setting in [f"{key}={value}" for key, value in options.items() if value is not None] + (settings or []):
        apply_setting(setting, given)

    draft = draft_config(_from_folder(data, folder), folder, given, _choose if sys.stdin.isatty() else None)
    draft.drop_obstacles(partial(_obstacles, folder, given.get("costs")))
    print(draft.summary())
    values = draft.values() | {"costs": given.get("costs") or _ask_costs()}
    try:
        with config_file.open("x", encoding="utf-8") as file:
            file.write(config_text(values))
    except OSError as error:
        if not isinstance(error, FileExistsError):  # A full disk leaves an empty file, which would block a retry.
            with suppress(OSError):
                config_file.unlink()
        raise InputError(f"{config_file} cannot be written: {error.strerror}.") from None
    argument = "" if config_file == DEFAULT_CONFIG else f" {shlex.quote(str(config_file))}"
    print(f"\nWrote {config_file}. Correct any wrong guess there, then: csrl run{argument}")
    if made_daily:
        print(f"After that, `csrl orders{argument} --format xlsx` writes what to make on each day.")


def _from_folder(data: Path, folder: Path) -> str:
    """The path as the config must give it."""
    return (data if data.is_absolute() else Path(os.path.relpath(data, folder))).as_posix()


def _obstacles(folder: Path, costs: dict[str, Any] | None, values: dict[str, Any]) -> Sequence[str]:
    """What `csrl check` would refuse. Costs that have yet to be asked for are numbers, and play no part."""
    from csrl_duck.commands.check import check
    from csrl_duck.config import parse_config

    try:
        check(parse_config(values | {"costs": costs or {"service_level": 0.5}}, folder), force=True)
    except InputError as error:
        return error.problems
    return ()


def _choose(question: str, options: Sequence[str]) -> int:
    typer.echo("\n".join([question, *(f"  {number}. {option}" for number, option in enumerate(options, 1))]), err=True)
    while not 1 <= (answer := typer.prompt("Your choice", type=int, err=True)) <= len(options):
        typer.echo(f"It must be from 1 to {len(options)}.", err=True)
    return answer - 1


def _ask_costs() -> dict[str, float]:
    if not sys.stdin.isatty():
        raise InputError(
            "Costs are needed, and nothing was written. Add --over and --under, the costs of one unit too many "
            "and one too few, or --service-level 0.95."
        )
    if typer.confirm("\nDo you know what one unit too many, and one too few, cost you?", default=True, err=True):
        return {"over": _ask("Cost of one unit too many"), "under": _ask("Cost of one unit too few")}
    return {"service_level": _ask("Service level: the chance of not running out, such as 0.95", below=1)}


def _ask(question: str, below: float = float("inf")) -> float:
    while not 0 < (answer := typer.prompt(question, type=float, err=True)) < below:
        print(f"It must be above 0{' and below 1' if below == 1 else ''}.", file=sys.stderr)
    return answer
