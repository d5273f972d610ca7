"""Steps that are ready to run: SQL and functions, which need no templates or config, and so can go to any machine."""

import json
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import NamedTuple

from csrl_duck.engine.templates import identifier
from csrl_duck.engine.udfs import Function, partition_udf
from csrl_duck.engine.workspace import Workspace
from csrl_duck.models.faults import Fault

Faults = dict[str, list[Fault]]
"""Those of each step with a function."""


class Link(NamedTuple):
    template: str
    sql: str
    function: Function | None = None

    @property
    def table(self) -> str:
        return PurePosixPath(self.template).name


@dataclass(frozen=True)
class Chain:
    links: tuple[Link, ...]
    passing: tuple[str, ...] = ()
    joins_as_written: bool = False
    """Each join builds on its right side. DuckDB's own order hashes the wide rows and the lists of a batch."""

    @property
    def outputs(self) -> list[str]:
        return [link.table for link in self.links if link.table not in self.passing]

    def inputs(self, work: Workspace) -> dict[str, list[str]]:
        """The workspace's tables that are read before any step here writes them, with their columns."""
        read: set[str] = set()
        for link in reversed(self.links):
            [(tree,)] = work.db.execute("select json_serialize_sql(?)", [link.sql]).fetchall()
            read = read - {link.table} | _table_names(tree)
        return {table: columns for table, columns in sorted(work.columns().items()) if table in read}

    def run(self, work: Workspace) -> Faults:
        with self.registered(work) as faults:
            self.write(work)
        return faults

    @contextmanager
    def registered(self, work: Workspace, spread: bool = True) -> Iterator[Faults]:
        """While the block runs, SQL can call the functions. Unless `spread`, they work on the calling thread."""
        with ExitStack() as stack:
            if self.joins_as_written:
                stack.enter_context(work.setting("disabled_optimizers", "join_order,build_side_probe_side"))
            yield {
                link.template: stack.enter_context(partition_udf(work, link.function, spread))
                for link in self.links
                if link.function
            }

    def write(self, work: Workspace, temporary: bool = False) -> None:
        kind = "temp table" if temporary else "table"
        for link in self.links:
            with work.running(link.template, link.sql):
                work.db.execute(f"create or replace {kind} {identifier(link.table)} as\n{link.sql}")


def _table_names(tree: str) -> set[str]:
    """From DuckDB's own parse of a query. The names of its CTEs are among them."""
    if tree.startswith('{"error":true'):
        raise ValueError(f"A step is not one SELECT, so its tables cannot be split into batches: {tree}")
    names: set[str] = set()
    json.loads(tree, object_hook=lambda node: names.add(node.get("table_name", "")))
    return names
