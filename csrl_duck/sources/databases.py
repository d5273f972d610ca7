"""Tables, views and queries in the user's DuckDB file, and frames."""

import re
import threading
from collections.abc import Iterator
from contextlib import ExitStack, chdir, contextmanager
from dataclasses import replace
from functools import partial

import duckdb
import pyarrow as pa

from csrl_duck.config import Config
from csrl_duck.config.section import fold
from csrl_duck.config.source import Source
from csrl_duck.engine.templates import identifier, text
from csrl_duck.engine.workspace import Workspace
from csrl_duck.errors import InputError, suggest
from csrl_duck.sources.table import Typed
from csrl_duck.store.warehouse import attached, detaching

# A process has one working folder, so calls that overlap take turns with it.
_WORKING_FOLDER = threading.RLock()
_TAKEN_NAMES = ("warehouse", "memory", "main", "temp", "system")


def describe(work: Workspace, place: str, select: str) -> Typed:
    try:
        rows = work.db.sql(select)
        return Typed(place, rows.columns, [str(kind) for kind in rows.types], select)
    except duckdb.Error as error:
        raise unreadable(place, error) from None


def unreadable(place: str, error: Exception) -> InputError:
    return InputError(f"{place} cannot be read: {str(error).split('LINE ')[0].strip()}")


@contextmanager
def frame_table(work: Workspace, place: str, frame: pa.Table) -> Iterator[Typed]:
    # DuckDB renames columns whose names differ only by case, which would hide that they clash.
    work.db.register("source_frame", frame)
    try:
        yield replace(describe(work, place, "from source_frame"), header=frame.column_names)
    finally:
        work.db.unregister("source_frame")


@contextmanager
def database_table(work: Workspace, config: Config, source: Source) -> Iterator[Typed]:
    """The rows of a table or query. The database is held until the block ends."""
    path = config.path(config.database)
    with ExitStack() as stack:
        if path.exists():
            stack.enter_context(attached(work, config, read_only=True))
        elif source.query:
            work.db.execute("attach ':memory:' as warehouse")
            stack.enter_context(detaching(work, "warehouse"))
        else:
            raise InputError(f"{source.source!r} is not a file, and the database {path} does not exist.")
        tables = work.rows("sources/user_tables")
        alias = identifier("warehouse")
        if path.stem.lower() not in (*_TAKEN_NAMES, *(schema.lower() for schema, _ in tables)):
            # Users know their database by its file's name, and their queries and views may spell that out.
            alias = identifier(path.stem)
            work.db.execute(f"alter database warehouse set alias to {alias}")
            stack.callback(work.db.execute, f"alter database {alias} set alias to warehouse")
        if source.query:
            select = _one_select(source.query)
        else:
            select = f"from {alias}.{_table_named(source.source or '', tables, config)}"
        scope = partial(_as_the_user, work, config, source, alias)
        with scope():
            rows = describe(work, "the query" if source.query else f"table {source.source}", select)
        yield replace(rows, scope=scope)


@contextmanager
def _as_the_user(work: Workspace, config: Config, source: Source, alias: str) -> Iterator[None]:
    """Names and paths resolve as in the user's own session. DuckDB looks in the working folder before any other."""
    work.db.execute(f"use {alias}; set TimeZone = {text(source.timezone)}")
    try:
        with _WORKING_FOLDER, chdir(config.folder):
            yield
    finally:
        work.db.execute("use memory; set TimeZone = 'UTC'")


def _one_select(query: str) -> str:
    try:
        statements = duckdb.extract_statements(query)
    except duckdb.Error as error:
        raise unreadable("the query", error) from None
    if [statement.type for statement in statements] != [duckdb.StatementType.SELECT]:
        raise InputError("`query` must be a single SELECT.")
    return without_semicolon(query)


def without_semicolon(query: str) -> str:
    return re.sub(r";(\s|;|--[^\n']*)*\Z", "", query)


def _table_named(written: str, tables: list[tuple[str, str]], config: Config) -> str:
    own_name = config.path(config.database).stem
    names = {name: (schema, name) for schema, name in tables if schema == "main"}
    names |= {f"{schema}.{name}": (schema, name) for schema, name in tables}
    for name, parts in names.items():
        if fold(written) == fold(name) or fold(written.replace('"', "")) in (fold(name), fold(f"{own_name}.{name}")):
            return ".".join(map(identifier, parts))
    hint = suggest(written, (name for name in names if not name.startswith("main."))) if names else ""
    raise InputError(f"{written!r} is neither a file nor a table in {config.database}. {hint}".strip())
