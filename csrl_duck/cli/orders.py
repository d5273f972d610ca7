"""`csrl orders`."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from csrl_duck.cli.options import DEFAULT_CONFIG, ConfigFile, Settings
from csrl_duck.cli.progress import Log, LogStyle, show_progress

if TYPE_CHECKING:
    from csrl_duck.commands.orders import Outcome, Request


class Format(StrEnum):
    csv = "csv"
    xlsx = "xlsx"


Output = Annotated[
    Path | None,
    typer.Option(metavar="FOLDER", help="Gets a subfolder for the run.", show_default="orders beside the config"),
]
Edits = Annotated[
    Path | None, typer.Option("--from", metavar="FILE", help="Issue a list from the report, or an edited order file.")
]
Cancel = Annotated[list[int] | None, typer.Option(metavar="ID", help="Take an order back. Repeatable.")]


def orders(
    config_file: ConfigFile = DEFAULT_CONFIG,
    settings: Settings = None,
    output: Output = None,
    kind: Annotated[Format, typer.Option("--format", help="The kind of file.")] = Format.csv,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show the orders; write and record nothing.")] = False,
    edits: Edits = None,
    cancel: Cancel = None,
    copy: Annotated[bool, typer.Option("--copy", help="Write the files of the issued orders again.")] = False,
    force: Annotated[
        bool, typer.Option("--force", help="Issue although the orders are out of date, or exceed the stock.")
    ] = False,
    log: Log = LogStyle.auto,
) -> None:
    """Issue the last run's orders: write a file for each supplier, and record it in the log."""
    from csrl_duck.commands.orders import Request, issuing
    from csrl_duck.config import load_config

    config = load_config(config_file, settings or ())
    request = Request(output or config.path("orders"), kind.value, edits, cancel or (), copy, dry_run, force)
    with show_progress(log) as progress, issuing(config, request, progress) as outcome:
        print(*_summary(request, outcome), sep="\n")


def _summary(request: "Request", outcome: "Outcome") -> Iterator[str]:
    if request.cancel:
        done = "cancelled. Tell the supplier if it was sent, and run `csrl run` before you order again"
        yield f"{_named(request.cancel).capitalize()}: {'would be cancelled' if request.dry else done}."
        return
    for order, path in outcome.files:
        lines = len(order.rows) - 1
        worth = "" if order.value is None else f", worth {order.value:,.2f}"
        replaced = f", which replaces order {order.replaces}" if order.replaces else ""
        yield f"{path}: {lines:,} {'line' if lines == 1 else 'lines'}{worth} (order {order.order_id}{replaced})"
        if request.dry:
            yield from _aligned(order.rows)
    if outcome.struck_out:
        yield f"Proposed lines that the file leaves out or sets to 0, and so are not ordered: {outcome.struck_out:,}."
    if outcome.standing:
        yield f"Issued before, and unchanged: {_named(outcome.standing)}. `csrl orders --copy` writes the files again."
    elif not outcome.files:
        yield "No order has been issued for this run's dates." if request.copy else "There is nothing to order."
    if request.dry and outcome.files:
        yield "Nothing was written or recorded."


def _named(order_ids: Sequence[int]) -> str:
    return f"order{'s' * (len(order_ids) > 1)} {', '.join(map(str, order_ids))}"


def _aligned(rows: Sequence[Sequence[Any]]) -> Iterator[str]:
    """Without the columns that are empty."""
    columns = [
        [
            "" if cell is None else f"{cell:.15g}" if isinstance(cell, float) else " ".join(str(cell).split())
            for cell in column
        ]
        for column in zip(*rows, strict=True)
        if any(cell is not None for cell in column[1:])
    ]
    widths = [max(map(len, column)) for column in columns]
    for cells in zip(*columns, strict=True):
        yield "  " + "  ".join(cell.ljust(width) for cell, width in zip(cells, widths, strict=True)).rstrip()
