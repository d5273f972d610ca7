"""The arguments and options that several commands share."""

import json
from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

DEFAULT_CONFIG = Path("csrl.toml")

ConfigFile = Annotated[Path, typer.Argument(metavar="[CONFIG]", help="The config file.")]
Settings = Annotated[
    list[str] | None, typer.Option("--set", metavar="SECTION.KEY=VALUE", help="Override a config value. Repeatable.")
]
AsOf = Annotated[
    datetime | None, typer.Option(formats=["%Y-%m-%d"], metavar="DATE", help="Use no sales after this date.")
]
Workers = Annotated[int | None, typer.Option(min=1, help="Cores to use.", show_default="all that the memory allows")]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Select and fit on this Dask cluster.")]
Force = Annotated[bool, typer.Option("--force", help="Go on although a guard has tripped.")]
Strict = Annotated[bool, typer.Option("--strict", help="Fail, and store nothing, on any warning about the input.")]


def with_strict(settings: list[str] | None, strict: bool) -> list[str]:
    return [*(settings or ()), *(["job.strict=true"] if strict else ())]


def with_scheduler(settings: list[str] | None, scheduler: str | None) -> list[str]:
    """`--scheduler` is short for a setting."""
    return [*(settings or ()), *([f"job.scheduler={json.dumps(scheduler)}"] if scheduler else ())]
