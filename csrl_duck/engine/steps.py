"""A step is one template of sql/, which writes the table that it is named for, and may call a Python function."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any, NamedTuple

from csrl_duck.engine.templates import identifier
from csrl_duck.engine.udfs import Function, partition_udf
from csrl_duck.engine.workspace import Workspace, table_of
from csrl_duck.models.faults import Fault


class Step(NamedTuple):
    template: str
    function: Function | None = None
    table: str = ""
    """The table that it writes, if that has another name."""


class Query(NamedTuple):
    """A step that is ready to run. It needs no templates or config, and so can go to any machine."""

    template: str
    table: str
    sql: str
    function: Function | None


Steps = Step | str | None
"""A step, or just its template. None stands for one that this config does not need."""


def run(work: Workspace, *steps: Steps, **values: Any) -> None:
    """Runs the steps in order. `values` are for their templates."""
    for step in steps:
        record(work, run_queries(work, rendered(work, [step], values)))


def rendered(work: Workspace, steps: Iterable[Steps], values: dict[str, Any]) -> list[Query]:
    due = [Step(step) if isinstance(step, str) else step for step in steps if step]
    return [
        Query(template, table or table_of(template), work.render(template, **values), function)
        for template, function, table in due
    ]


def run_queries(work: Workspace, queries: Sequence[Query]) -> list[Fault]:
    with registered(work, queries) as faults:
        write(work, queries)
    return faults


@contextmanager
def registered(work: Workspace, queries: Sequence[Query], spread: bool = True) -> Iterator[list[Fault]]:
    """While the block runs, SQL can call the functions. Unless `spread`, they work on the calling thread."""
    faults: list[Fault] = []
    with ExitStack() as stack:
        for function in filter(None, (query.function for query in queries)):
            stack.enter_context(partition_udf(work, function, faults, spread))
        yield faults


def write(work: Workspace, queries: Sequence[Query]) -> None:
    for template, table, sql, _ in queries:
        with work.running(template, sql):
            work.db.execute(f"create or replace table {identifier(table)} as\n{sql}")


def record(work: Workspace, faults: list[Fault]) -> None:
    """In an order that does not depend on the threads."""
    work.faults.extend(sorted(faults, key=lambda fault: (fault.part, fault.items or (), fault.reason)))


def tables_read(work: Workspace, sql: str) -> set[str]:
    """From DuckDB's own parse of a SELECT."""
    [(tree,)] = work.db.execute("select json_serialize_sql(?)", [sql]).fetchall()
    if tree.startswith('{"error":true'):
        raise ValueError(f"A step is not one SELECT: {tree}")
    return _tables_in(json.loads(tree))


def _tables_in(node: Any) -> set[str]:
    if not isinstance(node, dict):
        return set().union(*map(_tables_in, node)) if isinstance(node, list) else set()
    if node.get("type") == "BASE_TABLE":
        return {node["table_name"]}
    names = _tables_in([part for key, part in node.items() if key != "cte_map"]) - {node.get("cte_name")}
    # A CTE hides a table of its name from all that follows it.
    for cte in reversed(node.get("cte_map", {}).get("map", ())):
        names = names - {cte["key"]} | _tables_in(cte["value"])
    return names
