"""`csrl orders`, as a Python function."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import polars as pl

from csrl_duck.api.messages import LoggedProgress
from csrl_duck.api.requests import read_request
from csrl_duck.commands.orders import Request, issuing
from csrl_duck.commands.orders.files import Kind
from csrl_duck.errors import InputError

FilePath = str | os.PathLike[str]


def orders(
    config: FilePath | Mapping[str, Any] = "csrl.toml",
    /,
    *,
    output: FilePath | None = None,
    format: Kind = "csv",
    dry_run: bool = False,
    from_file: FilePath | None = None,
    cancel: int | Sequence[int] = (),
    copy: bool = False,
    force: bool = False,
) -> pl.DataFrame:
    """Issues the stored orders, as the command does. Returns the lines of the files that it wrote, and their `file`."""
    given = read_request(config, {}, {})
    if not given.has_database:
        raise InputError("orders needs the config of a stored run: a .toml file, or a mapping with a `database`.")
    if format not in ("csv", "xlsx"):
        raise InputError(f"format is {format!r}, and must be 'csv' or 'xlsx'.")
    cancelled = [cancel] if isinstance(cancel, int) else list(cancel)
    if not all(isinstance(order_id, int) for order_id in cancelled):
        raise InputError(f"cancel is {cancel!r}, and must be an order's number, or a list of them.")
    if not isinstance(from_file, str | os.PathLike | None):
        raise InputError("from_file must be the path of a file. Write a data frame to one first.")
    folder, edits = Path(output or given.config.path("orders")), Path(from_file) if from_file else None
    request = Request(folder, format, edits, cancelled, copy, dry_run, force)
    with issuing(given.config, request, LoggedProgress()) as outcome:
        lines = [
            dict(zip(order.rows[0], row, strict=True)) | {"file": str(path)}
            for order, path in outcome.files
            for row in order.rows[1:]
        ]
    return pl.DataFrame(lines, infer_schema_length=None)
