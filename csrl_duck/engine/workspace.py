"""The scratch database in which a run works. All of the pipeline's SQL goes through here."""

import copy
import logging
import tempfile
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import PurePosixPath
from types import MappingProxyType
from typing import Any, Self

import duckdb
import pyarrow as pa

from csrl_duck.engine.executor import open_executor
from csrl_duck.engine.machine import Machine, this_machine
from csrl_duck.engine.templates import identifier, render, text
from csrl_duck.models.faults import Fault
from csrl_duck.progress import Progress

log = logging.getLogger("csrl_duck.sql")

_SESSION = "set TimeZone = 'UTC'; set enable_progress_bar = false; set python_enable_replacements = false"


class Workspace:
    """A private in-memory database, and the context that every template may use."""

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
        self.context: Mapping[str, Any] = MappingProxyType({})
        self.rendered: dict[str, str] = {}
        self.faults: list[Fault] = []
        """Those of every forecast made here, in the order in which they came."""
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

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.cancelled.set()
        self.executor.close()
        self.db.close()
        self.folder.cleanup()

    def given(self, **values: Any) -> Self:
        """The same workspace, with more values for its templates."""
        other = copy.copy(self)
        other.context = MappingProxyType({**self.context, **values})
        return other

    @contextmanager
    def connected(self) -> Iterator[Self]:
        """The same workspace through a connection of its own, on which another thread can run a step."""
        other = copy.copy(self)
        with self.db.cursor() as other.db:
            other.db.execute(_SESSION)
            yield other

    @contextmanager
    def setting(self, name: str, value: str | int) -> Iterator[None]:
        """One of DuckDB's settings, for all connections, while the block runs."""
        [(before,)] = self.db.execute("select current_setting(?)", [name]).fetchall()
        self.db.execute(f"set {name} = {text(str(value))}")
        try:
            yield
        finally:
            with suppress(duckdb.FatalException):
                self.db.execute(f"set {name} = {text(str(before))}")

    def create(self, template: str, table: str | None = None, /, **context: Any) -> None:
        """Stores a template's SELECT as a table, by default the one that the file is named for."""
        name = identifier(table or PurePosixPath(template).name)
        self._run(template, context, f"create or replace table {name} as\n")

    def append(self, template: str, table: str | None = None, /, **context: Any) -> None:
        """Adds a template's rows to a table, creating it if need be."""
        name = table or PurePosixPath(template).name
        if self.has(name):
            self._run(template, context, f"insert into {identifier(name)} by name\n")
        else:
            self.create(template, name, **context)

    def execute(self, template: str, /, **context: Any) -> None:
        self._run(template, context)

    def rows(self, template: str, /, **context: Any) -> list[tuple[Any, ...]]:
        return self._run(template, context).fetchall()

    def arrow(self, template: str, /, **context: Any) -> pa.Table:
        sql = self.render(template, **context)
        with self.running(template, sql):
            return self.db.sql(sql).to_arrow_table()

    def load(self, table: str, data: pa.Table) -> None:
        """Stores Arrow data as a table."""
        self.drop(table)
        self.db.from_arrow(data).create(table)

    def has(self, table: str) -> bool:
        found = "from duckdb_tables() where database_name = current_database() and table_name = ?"
        return bool(self.db.execute(found, [table]).fetchall())

    def columns(self) -> dict[str, list[str]]:
        """The names of each work table's columns."""
        found = "select table_name, list(column_name) from duckdb_columns() where database_name = 'memory' group by all"
        return dict(self.db.execute(found).fetchall())

    def drop(self, *tables: str) -> None:
        for table in tables:
            self.db.execute(f"drop table if exists {identifier(table)}")

    def cancel(self) -> None:
        """Stops the work from another thread. UDFs poll the flag, since an interrupt does not reach them."""
        self.cancelled.set()
        self.db.interrupt()

    def render(self, template: str, /, **context: Any) -> str:
        sql = self.rendered[template] = render(template, **{**self.context, **context})
        # A step may be told to read one table where it names another.
        if instead := context.get("instead"):
            tables = ", ".join(f"{name} as not materialized (from {other})" for name, other in instead.items())
            sql = f"with {tables} from (\n{sql}\n)"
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

    def _run(self, template: str, context: dict[str, Any], prefix: str = "") -> duckdb.DuckDBPyConnection:
        sql = self.render(template, **context)
        with self.running(template, sql):
            return self.db.execute(prefix + sql)
