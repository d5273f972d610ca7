"""`csrl explain`."""

from typing import Annotated

import typer

from csrl_duck.cli.options import DEFAULT_CONFIG, AsOf, ConfigFile, Settings


def explain(
    config_file: ConfigFile = DEFAULT_CONFIG,
    step: Annotated[str | None, typer.Option("--step", metavar="STEP", help="Such as features/examples.")] = None,
    settings: Settings = None,
    as_of: AsOf = None,
) -> None:
    """List the steps of a run, or print one step's SQL for your data. Nothing is written."""
    from csrl_duck.commands import explain as explaining
    from csrl_duck.config import load_config

    config, origin = load_config(config_file, settings or ()), as_of.date() if as_of else None
    if step:
        print(explaining.step_sql(config, step, origin))
    else:
        steps = explaining.steps(config, origin)
        width = max(map(len, steps))
        print("\n".join(f"{name:{width}}  {summary}".rstrip() for name, summary in steps.items()))
