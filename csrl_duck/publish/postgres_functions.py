"""Installs the forecasting functions in PostgreSQL. csrl_duck/server/ has what they run."""

import json
import sys
from collections.abc import Iterator
from dataclasses import replace
from importlib.metadata import version
from importlib.resources import files
from typing import Any

from csrl_duck.config.operations import Publish
from csrl_duck.engine.templates import identifier, render
from csrl_duck.errors import CsrlError
from csrl_duck.publish.postgres_routines import Routine, column_list, define, drop_outdated, names_of_others
from csrl_duck.store.postgres import POSTGRES_TYPES, run_script

_FAMILY = "forecasting"


def define_functions(cursor: Any, publish: Publish) -> None:
    """Or drops them, if they are not wanted. The server's own csrl says what they are, which proves that it runs."""
    schema = publish.postgres_schema
    if not publish.functions:
        return drop_outdated(cursor, schema, [], _FAMILY)
    _add_python(cursor)
    others, callers = names_of_others(cursor, schema), _callers(python := publish.python or sys.executable, schema)
    _refuse_taken(others, callers, schema)
    define(cursor, schema, callers, _FAMILY)
    cursor.execute(f"select {identifier(schema)}.call_csrl('signatures', '{{}}', '{{}}')::text")
    theirs = json.loads(cursor.fetchall()[0][0])
    if theirs["version"] != (ours := version("csrl-duck")):
        raise CsrlError(f"{python} on the server has csrl {theirs['version']}, and this is {ours}. Install the same.")
    wrappers = [wrapper for function in theirs["functions"] for wrapper in _wrappers(function, schema)]
    _refuse_taken(others, wrappers, schema)
    drop_outdated(cursor, schema, [*callers, *wrappers], _FAMILY)
    define(cursor, schema, wrappers, _FAMILY)


def _add_python(cursor: Any) -> None:
    cursor.execute(render("publish/postgres_python"))
    [(is_superuser, is_available, major)] = cursor.fetchall()
    if not is_available:
        raise CsrlError(
            f"The functions need PL/Python on the server. Run `apt-get install postgresql-plpython3-{major}` there, "
            "or `dnf install postgresql-plpython3`. Managed services generally forbid it."
        )
    if not is_superuser:
        raise CsrlError("publish.functions: only a superuser can install them. Publish as one, or use `csrl serve`.")
    run_script(cursor, "create extension if not exists plpython3u")


def _callers(python: str, schema: str) -> list[Routine]:
    source = (files("csrl_duck.server") / "caller.py").read_text(encoding="utf-8")
    body = f"{source}\n\nreturn call(plpy, {python!a}, *args)"
    parameters = {"function": "text", "arguments": "jsonb", "tables": "jsonb"}
    comment = "Runs a forecasting function in a process of its own."
    inner = Routine("call_python", parameters, 3, "setof json", "language plpython3u strict", body, comment)
    outer = render("publish/routines/call_csrl", postgres_schema=schema)
    return [inner, replace(inner, name="call_csrl", traits="language plpgsql", body=outer)]


def _wrappers(function: dict[str, Any], schema: str) -> Iterator[Routine]:
    """One for a single key, and one for an array of them."""
    parameters = dict(function["parameters"])
    results = [(name, POSTGRES_TYPES[type_]) for name, type_ in function["columns"]]
    columns = column_list([("keys", "jsonb")] * function["has_keys"] + results)
    tables = [name for name, type_ in parameters.items() if type_ == "regclass"]
    context = {"tables": tables, "arguments": [name for name in parameters if name not in tables], "columns": columns}
    body = render("publish/routines/wrapper", postgres_schema=schema, name=function["name"], **context)
    several = Routine(function["name"], parameters, 2, f"table ({columns})", "language sql", body, function["comment"])
    yield several
    yield replace(several, parameters=parameters | {"item_col": "text"}, required=1)


def _refuse_taken(others: set[str], routines: list[Routine], schema: str) -> None:
    if taken := sorted(others & {routine.name for routine in routines}):
        raise CsrlError(f"schema {schema} has a function {taken[0]}, which csrl did not make and will not replace.")
