"""Answers one call of caller.py. Lines of JSON come on standard input, and go on standard output."""

import json
import os
import shutil
import signal
import sys
import tempfile
import threading
import traceback
from collections.abc import Iterator
from importlib.metadata import version
from itertools import islice, takewhile
from typing import IO, Any

import duckdb
import pyarrow as pa

from csrl_duck.api.arguments import refuse_unknown
from csrl_duck.engine.templates import render
from csrl_duck.errors import CsrlError, InputError
from csrl_duck.progress import Progress
from csrl_duck.server.signatures import COLUMN_SUFFIX, FORECASTING, parameters_of, signatures

_CORES_PER_CALL = 2
_BATCH_ROWS = 100_000
_INVALID_PARAMETER = "22023"
_TYPES = {
    **dict.fromkeys(("int2", "int4", "int8"), "BIGINT"),
    **dict.fromkeys(("float4", "float8", "numeric"), "DOUBLE"),
    "whole": "DECIMAL(38, 0)",
    "bool": "BOOLEAN",
    "date": "DATE",
    "timestamp": "TIMESTAMP",
    "timestamptz": "TIMESTAMPTZ",
    "bytea": "BLOB",
}


class _Warnings(Progress):
    def __init__(self) -> None:
        self.said: list[str] = []

    def warn(self, message: str) -> None:
        self.said.append(message)


def answer(request: dict[str, Any], frames: dict[str, pa.Table], progress: Progress) -> list[str]:
    if request["function"] == "signatures":
        return [json.dumps({"version": version("csrl-duck"), "functions": signatures()})]
    if not (function := FORECASTING.get(request["function"])):
        raise InputError(f"There is no function {request['function']!r}.")
    given = _checked(request["arguments"], request["tables"], parameters_of(function))
    rows = function.rows(given, frames, progress, workers=_CORES_PER_CALL, confined=True)
    with duckdb.connect() as db:
        db.register("answer", rows)
        return [line for (line,) in db.sql(render("server/json_lines", layout=function.layout())).fetchall()]


def _checked(arguments: dict[str, Any], tables: dict[str, str], types: dict[str, str]) -> dict[str, Any]:
    """Only a table that the caller has read can be a source."""
    refuse_unknown(arguments, (name for name, type_ in types.items() if type_ != "regclass"))
    refuse_unknown(tables, (name for name, type_ in types.items() if type_ == "regclass"))
    given = dict(tables)
    for name, value in arguments.items():
        plain = name.removesuffix(COLUMN_SUFFIX) if name.removesuffix(COLUMN_SUFFIX) in types else name
        if plain in given:
            raise InputError(f"Give {plain} or {plain}{COLUMN_SUFFIX}, not both.")
        given[plain] = value
    return given


def _read_table(lines: Iterator[bytes]) -> pa.Table:
    names, types = zip(*json.loads(next(lines)), strict=True)
    cast = render("server/typed_cells", types=[_TYPES.get(type_, "VARCHAR") for type_ in types])
    rows = takewhile(bytes.strip, lines)
    parts: list[pa.Table] = []
    with duckdb.connect() as db:
        db.execute("set TimeZone = 'UTC'")
        while (batch := list(islice(rows, _BATCH_ROWS))) or not parts:
            db.register("lines", pa.table({"line": pa.array(batch, pa.large_string())}))
            parts.append(db.sql(cast).to_arrow_table())
    return pa.concat_tables(parts).rename_columns(names)


def _serve(lines: IO[bytes], replies: IO[bytes], folder: str) -> None:
    progress, rows = _Warnings(), []
    try:
        request = json.loads(next(lines))
        frames = {table: _read_table(lines) for table in dict.fromkeys(request["tables"].values())}
        threading.Thread(target=_leave_with_caller, args=(lines, folder), daemon=True).start()
        rows = answer(request, frames, progress)
        outcome: dict[str, Any] = {"rows": len(rows)}
    except CsrlError as error:
        outcome = {"problem": str(error), "state": _INVALID_PARAMETER}
    replies.writelines(f"{line}\n".encode() for line in (json.dumps(outcome | {"warnings": progress.said}), *rows))
    replies.flush()


def _leave_with_caller(lines: IO[bytes], folder: str) -> None:
    lines.read()
    _leave(folder)


def _leave(folder: str) -> None:
    """At once, whatever the other threads are doing."""
    shutil.rmtree(folder, ignore_errors=True)
    os._exit(0)


def main() -> None:
    # PostgreSQL signals a backend's whole process group. The caller decides what that means, and closes our input.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What a library prints goes to the server's log.
    tempfile.tempdir = folder = tempfile.mkdtemp(prefix="csrl-call-")
    os.chdir(folder)
    try:
        _serve(sys.stdin.buffer, replies, folder)
    except (StopIteration, BrokenPipeError):
        pass  # The caller has gone.
    except Exception:
        traceback.print_exc()
    _leave(folder)


if __name__ == "__main__":
    main()
