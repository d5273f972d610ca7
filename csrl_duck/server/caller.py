"""The body of the PL/Python function `call_python`. It runs in the server's own Python, so it imports nothing of csrl.

It reads tables with the caller's rights, and hands them to worker.py in a process of its own, where a crash cannot
restart the server. Anyone who may use the functions can call it directly, so it trusts none of its arguments.
"""

import fcntl
import json
import os
import select
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any

CALLS_AT_ONCE = max(2, (os.cpu_count() or 1) // 2)
MOST_WAIT_SECONDS = 120
MOST_BYTES = 2 * 10**9
_CURE = "Install csrl where that account can read it, and name that Python in publish.python."
_POLL_SECONDS = 0.1
_SECONDS_TO_END = 5
_BATCH_ROWS = 20_000
_COLUMNS = """
    select $1::text as relation, attname::text as name, has_column_privilege($1, attnum, 'select') as is_permitted,
        case
            when base.typname = 'numeric' and (atttypmod - 4) & 65535 = 0 then 'whole'
            when base.typname ~ '^(bool|int[248]|float[48]|numeric|date|timestamp(tz)?|bytea)$' then base.typname
            else 'text'
        end as type
    from pg_attribute
    join pg_type as own on own.oid = atttypid
    join pg_type as base on base.oid = coalesce(nullif(own.typbasetype, 0), own.oid)
    where attrelid = $1 and attnum > 0 and not attisdropped
    order by attnum
"""


def call(plpy: Any, python: str, function: str, arguments: str, tables: str) -> list[str]:
    """The result's rows, each as JSON. `arguments` and `tables` are JSON objects."""
    with _turn(plpy), _worker(plpy, python) as (to_worker, from_worker):
        named, sent = json.loads(tables), 0
        with suppress(BrokenPipeError):  # Its last words say why.
            _send(to_worker, json.dumps({"function": function, "arguments": json.loads(arguments), "tables": named}))
            for table in dict.fromkeys(named.values()):
                for lines in _lines_of(plpy, table):
                    if (sent := sent + _send(to_worker, lines)) > MOST_BYTES:
                        plpy.error(f"The tables are past the limit of {MOST_BYTES:,} bytes as JSON.", sqlstate="54000")
        while not select.select([from_worker], [], [], _POLL_SECONDS)[0]:
            _let_cancel(plpy)
        said = from_worker.readline()
        outcome = json.loads(said) if said else {"problem": "csrl failed. The server's log says why.", "state": "38000"}
        for warning in outcome.get("warnings", ()):
            plpy.warning(warning)
        if "problem" in outcome:
            plpy.error(outcome["problem"], sqlstate=outcome["state"])
        return [from_worker.readline().decode() for _ in range(outcome["rows"])]


def _lines_of(plpy: Any, table: str) -> Iterator[str]:
    """A header, the rows, and an empty line. Columns that the caller may not read are left out."""
    found = list(plpy.execute(plpy.prepare(_COLUMNS, ["regclass"]), [table]))
    if not found:
        plpy.error(f"{table} is not a table or view with columns.", sqlstate="42809")
    # With no rights at all, the query is tried, so that PostgreSQL refuses it in its own words.
    columns = [column for column in found if column["is_permitted"]] or found
    cells = ", ".join(plpy.quote_ident(each["name"]) + "::text" * (each["type"] == "text") for each in columns)
    cursor = plpy.cursor(f"select to_json(row({cells}))::text as line from {found[0]['relation']}")
    yield json.dumps([[column["name"], column["type"]] for column in columns])
    while rows := cursor.fetch(_BATCH_ROWS):
        yield "\n".join(row["line"] for row in rows)
    yield ""


def _send(pipe: IO[bytes], lines: str) -> int:
    size = pipe.write(f"{lines}\n".encode())
    pipe.flush()
    return size


def _let_cancel(plpy: Any) -> None:
    """PostgreSQL acts on a cancel or a timeout only while it runs a query."""
    plpy.execute("select 1")


@contextmanager
def _turn(plpy: Any) -> Iterator[None]:
    """Files are locked, since a caller could release an advisory lock. The server works in its data folder."""
    deadline = time.monotonic() + MOST_WAIT_SECONDS
    while time.monotonic() < deadline:
        for number in range(CALLS_AT_ONCE):
            with open(f"pg_stat_tmp/csrl_call_{number}", "w") as slot:  # noqa: PTH123
                try:
                    fcntl.flock(slot, fcntl.LOCK_EX | fcntl.LOCK_NB)
                except BlockingIOError:
                    continue
                yield
                return
        time.sleep(_POLL_SECONDS)
        _let_cancel(plpy)
    plpy.error(f"{CALLS_AT_ONCE} calls of csrl are running, which is the limit. Try again later.", sqlstate="53400")


@contextmanager
def _worker(plpy: Any, python: str) -> Iterator[tuple[Any, Any]]:
    """It ends when its input does, and so even if this process is killed."""
    try:
        command = [python, "-I", "-m", "csrl_duck.server.worker"]
        worker = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd="/")
    except OSError as error:
        plpy.error(f"The server's account cannot run {python}: {error.strerror}. {_CURE}", sqlstate="38000")
    pipes: tuple[Any, Any] = worker.stdin, worker.stdout
    try:
        yield pipes
    finally:
        for pipe in pipes:
            with suppress(BrokenPipeError):
                pipe.close()
        with suppress(subprocess.TimeoutExpired):
            worker.wait(_SECONDS_TO_END)
        worker.kill()
        worker.wait()
