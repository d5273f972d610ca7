"""The scratch database in which a run works. All of the pipeline's SQL goes through here."""

import copy
import logging
import tempfile
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import PurePosixPath
from typing import Any, Self

import duckdb
import pyarrow as pa

from csrl_duck.engine.executor import open_executor
from csrl_duck.engine.machine import Machine, this_machine
from csrl_duck.engine.templates import Sql, identifier, render, text
from csrl_duck.models.faults import Fault
from csrl_duck.progress import Progress

log = logging.getLogger("csrl_duck.sql")

_SESSION = "set TimeZone = 'UTC'; set enable_progress_bar = false; set python_enable_replacements = false"


class Workspace:
    """One schema of a private in-memory database.

    Each call of the pipeline writes to a schema of its own, and reads those that it was made from. A table hides any
    of the same name further down that path, which is the one way to run a step on other rows.
    """

    def __init__(
        self,
        workers: int | None = None,
        progress: Progress | None = None,
        scheduler: str | None = None,
        machine: Machine | None = None,
    ) -> None:
        machine = machine or this_machine()
        self.workers = workers or machine.workers
        self.progress = progress or Progress()
        self.rendered: dict[str, str] = {}
        self.faults: list[Fault] = []
        """Those of every step run in the database, in the order in which they came."""
        self.cancelled = threading.Event()
        self.executor = open_executor(self.workers, scheduler, self.cancelled, self.progress)
        self.folder = tempfile.TemporaryDirectory(prefix="csrl-")
        self.db = duckdb.connect(
            config={
                "threads": self.workers,
                "memory_limit": f"{machine.memory_limit(self.workers)}B",
                "temp_directory": self.folder.name,
                "autoinstall_known_extensions": False,
            }
        )
        self.db.execute(_SESSION)
        self.root = self
        self.path: tuple[str, ...] = ("main",)
        self._children: list[Self] = []
        self._numbers = count(1)
        self._subjects: Mapping[str, object] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def name(self) -> str:
        return self.path[0]

    def schema(self, purpose: str, *also: "Workspace") -> Self:
        """A new schema, which reads its own tables, then all that `also` read, and then all that this one does."""
        child = copy.copy(self)
        names = [f"{purpose}_{next(self._numbers)}", *(name for other in also for name in other.path), *self.path]
        child.path = tuple(name for place, name in enumerate(names) if name not in names[place + 1 :])
        child.db, child._children = self.db.cursor(), []
        child.db.execute(f"create schema {child.name}; {_SESSION}")
        child.use_path()
        self._children.append(child)
        return child

    def about(self, *subjects: object) -> Self:
        """The same schema, whose templates know each of these by the name of its class: a Panel as `panel`."""
        other = copy.copy(self)
        other._subjects = {**self._subjects, **{type(each).__name__.lower(): each for each in subjects}}
        return other

    def quiet(self) -> Self:
        """The same schema, with no word of what is done in it."""
        other = copy.copy(self)
        other.progress = Progress()
        return other

    def use_path(self) -> None:
        self.db.execute(f"set search_path = '{','.join(f'memory.{name}' for name in self.path)}'")

    def close(self) -> None:
        """Drops the schema, and those that were made from it."""
        if self.name == self.root.name:
            self.cancelled.set()
            self.executor.close()
            self.db.close()
            self.folder.cleanup()
            return
        while self._children:
            self._children.pop().close()
        with suppress(duckdb.Error):  # It is closed already, or what ends the block has broken the database.
            self.db.execute(f"drop schema {self.name} cascade")
        self.db.close()

    def cancel(self) -> None:
        """Stops the work from another thread. UDFs poll the flag, since an interrupt does not reach them."""
        self.cancelled.set()
        with suppress(duckdb.ConnectionException):
            self.db.interrupt()
        for child in list(self._children):
            child.cancel()

    @contextmanager
    def setting(self, name: str, value: str | int) -> Iterator[None]:
        """One of DuckDB's settings, for all schemas, while the block runs."""
        [(before,)] = self.db.execute("select current_setting(?)", [name]).fetchall()
        self.db.execute(f"set {name} = {text(str(value))}")
        try:
            yield
        finally:
            with suppress(duckdb.FatalException):
                self.db.execute(f"set {name} = {text(str(before))}")

    def create(self, template: str, table: str | None = None, /, **values: Any) -> None:
        """Stores a template's SELECT as a table, by default the one that the file is named for."""
        self._run(template, values, f"create or replace table {self._own(table or table_of(template))} as\n")

    def append(self, template: str, table: str | None = None, /, into: Self | None = None, **values: Any) -> None:
        """Adds a template's rows to a table of this schema or another, creating it if need be."""
        target, name = into or self, table or table_of(template)
        statement = "insert into {} by name\n" if target.owns(name) else "create table {} as\n"
        self._run(template, values, statement.format(target._own(name)))

    def execute(self, template: str, /, **values: Any) -> None:
        self._run(template, values)

    def rows(self, template: str, /, **values: Any) -> list[tuple[Any, ...]]:
        return self._run(template, values).fetchall()

    def arrow(self, template: str, /, **values: Any) -> pa.Table:
        sql = self.render(template, **values)
        with self.running(template, sql):
            return self.db.sql(sql).to_arrow_table()

    def load(self, table: str, data: pa.Table) -> None:
        """Stores Arrow data as a table."""
        self.drop(table)
        self.db.from_arrow(data).create(table)

    def store(self, table: str, rows: str) -> None:
        """Stores a query that is too slight to need a template."""
        self.db.execute(f"create or replace table {self._own(table)} as {rows}")

    def drop(self, *tables: str) -> None:
        for table in tables:
            self.db.execute(f"drop table if exists {self._own(table)}")

    def table(self, name: str) -> duckdb.DuckDBPyRelation:
        """Not `db.table`, which in DuckDB 1.5 prefers the main schema to those before it on the path."""
        return self.db.sql(f"from {identifier(name)}").set_alias(name)

    def has(self, table: str) -> bool:
        return table in self.holders()

    def owns(self, table: str) -> bool:
        return self.holders().get(table) == self.name

    def holders(self) -> dict[str, str]:
        """Each table that can be read here, and the schema that has it."""
        every = "select schema_name, table_name from duckdb_tables() where database_name = 'memory'"
        found = self.db.execute(every).fetchall()
        return {table: name for name in reversed(self.path) for schema, table in found if schema == name}

    def is_empty(self, table: str) -> bool:
        return not self.db.execute(f"from {identifier(table)} limit 1").fetchall()

    def located(self, table: str) -> Sql:
        """The full name of the table that this schema reads under a name."""
        return Sql(f"memory.{self.holders()[table]}.{identifier(table)}")

    def render(self, template: str, /, **values: Any) -> str:
        sql = self.rendered[template] = render(template, **{**self._subjects, "located": self.located, **values})
        return sql

    @contextmanager
    def running(self, template: str, sql: str) -> Iterator[None]:
        """For a block that runs a template's SQL."""
        if self.cancelled.is_set():
            raise KeyboardInterrupt
        log.debug("%s\n%s", template, sql)
        try:
            yield
        except duckdb.Error as error:
            error.add_note(f"in step {template}")
            raise

    def _own(self, table: str) -> str:
        return f"memory.{self.name}.{identifier(table)}"

    def _run(self, template: str, values: dict[str, Any], prefix: str = "") -> duckdb.DuckDBPyConnection:
        sql = self.render(template, **values)
        with self.running(template, sql):
            return self.db.execute(prefix + sql)


def table_of(template: str) -> str:
    return PurePosixPath(template).name
