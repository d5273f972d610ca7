"""`csrl run`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from csrl_duck.cli.options import (
    DEFAULT_CONFIG,
    AsOf,
    ConfigFile,
    Force,
    Scheduler,
    Settings,
    Strict,
    Workers,
    with_scheduler,
    with_strict,
)
from csrl_duck.cli.progress import Log, LogStyle, show_progress

if TYPE_CHECKING:
    from csrl_duck.commands.run import Outcome
    from csrl_duck.pipeline.decide import Orders


def run(
    config_file: ConfigFile = DEFAULT_CONFIG,
    settings: Settings = None,
    as_of: AsOf = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    refresh: Annotated[bool, typer.Option("--refresh", help="Reuse the stored models that are still good.")] = False,
    force: Force = False,
    strict: Strict = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Print the outcome; store and publish nothing.")] = False,
    keep_work: Annotated[Path | None, typer.Option(metavar="FILE", help="Copy the work tables to a new file.")] = None,
    log: Log = LogStyle.auto,
) -> None:
    """Forecast, store the results in the database, and publish them."""
    from csrl_duck.commands.run import run as run_job
    from csrl_duck.config import load_config

    with show_progress(log) as progress:
        config = load_config(config_file, with_scheduler(with_strict(settings, strict), scheduler))
        origin = as_of.date() if as_of else None
        outcome = run_job(config, origin, workers, progress, refresh, force, keep_work, dry=dry_run)
        done, ordered = outcome.run, outcome.orders
        counts = {name: getattr(outcome, name) for name in ("items", "units", "quantity", "expected_cost", "anomalies")}
        counts |= {"ordered_items": ordered.items, "ordered_units": ordered.units} if ordered else {}
        progress.recorded(done.run_id or None, status=done.status, origin=str(done.origin), **counts)
    print(summary(outcome, config.path(config.database)))


def summary(outcome: "Outcome", database: Path) -> str:
    from csrl_duck.store.catalog import schema_in

    done, schema = outcome.run, schema_in(database)
    dry = done.status == "dry"
    lines = [
        f"{'Dry run' if dry else f'Run {done.run_id}'}: {_count(outcome.items, 'item')} forecast for "
        f"{_count(done.horizon, str(outcome.done.panel.frequency))} after {done.origin}, "
        f"with an expected demand of {outcome.units:,.0f} units."
    ]
    if left_out := outcome.done.panel.timeline.left_out:
        lines.append(left_out)
    if dry:
        lines.append(
            f"The quantities add up to {outcome.quantity:,.0f}, at an expected cost of {outcome.expected_cost:,.2f}."
        )
        if ordered := outcome.orders:
            lines.append(f"It would order {ordered.units:,.0f} units of {_count(ordered.items, 'item')}.")
            if moves := _transfers(ordered):
                lines.append(f"It would transfer {moves}.")
        lines.append("Nothing was stored or published.")
    elif done.is_current:
        lines.append(f"The forecasts are in {schema}.forecasts of {database}.")
    elif done.status == "repeated":
        lines.append(f"An earlier run in csrl_history of {database} already holds these forecasts.")
    else:
        lines.append(f"The current origin is later, so these are only in csrl_history.forecasts of {database}.")
    if (ordered := outcome.orders) and done.is_current:
        lines.append(f"Order {ordered.units:,.0f} units of {_count(ordered.items, 'item')}: see {schema}.orders.")
        if moves := _transfers(ordered):
            lines.append(f"Transfer {moves}: see {schema}.transfers.")
        if ordered.without_stock:
            lines.append(f"No stock figure, and so no order, for {_count(ordered.without_stock, 'item')}.")
    if outcome.warnings and done.is_current:
        lines.append(f"{_count(outcome.warnings, 'warning')} about the input: see {schema}.checks.")
    return "\n".join(lines)


def _transfers(ordered: "Orders") -> str:
    fewer = f", which is {ordered.withheld:,.0f} fewer than the places want" if ordered.withheld else ""
    return f"{ordered.transferred:,.0f} units{fewer}" if ordered.transferred or fewer else ""


def _count(number: int, noun: str | None) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
