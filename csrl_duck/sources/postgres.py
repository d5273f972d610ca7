"""Tables and queries on a PostgreSQL server."""

from collections.abc import Sequence

import pyarrow as pa

from csrl_duck.config.section import fold
from csrl_duck.config.source import Source
from csrl_duck.engine.templates import identifier, render, text
from csrl_duck.errors import InputError
from csrl_duck.sources.column import Column
from csrl_duck.sources.databases import without_semicolon
from csrl_duck.store.postgres import connect, failure


def fetch(source: Source, place: str, columns: Sequence[Column] | None, wait_seconds: float) -> pa.Table:
    """The source's rows, in which columns that were not asked for are empty. With no `columns`, only its header."""
    with connect(source.postgres or "") as connection, connection.cursor() as cursor:
        try:
            cursor.execute("set transaction read only")
            cursor.execute(f"set local time zone {text(source.timezone)}")
            cursor.execute("select current_setting('lock_timeout')")
            if cursor.fetchall() == [("0",)]:  # The server's default is to wait for ever, which would hang the job.
                cursor.execute(f"set local lock_timeout = {max(1, round(1000 * wait_seconds))}")
            if source.query:
                select = without_semicolon(source.query)
            else:
                cursor.execute(render("sources/postgres_table", quoted=_quoted(source.source or "")))
                select = f"select * from {cursor.fetchall()[0][0]}"
            cursor.execute(f"select * from ({select}\n) as source limit 0")
            empty = cursor.fetch_arrow_table()
            if columns is None:
                return empty
            roles = {fold(column.name): column.role for column in reversed(columns)}
            roles |= dict.fromkeys(map(fold, [*source.date_parts.values(), *source.ignore]), "text")
            # The server sends only the columns that are named, and all the others of a wide table.
            others = None if source.layout == "long" else "number"
            casts = [(field.name, _casts(field, roles.get(fold(field.name), others))) for field in empty.schema]
            cursor.execute(render("sources/postgres_rows", select=select, casts=casts))
            return cursor.fetch_arrow_table()
        except connection.Error as error:
            raise failure(error, f"{place} cannot be read", InputError) from None


def _quoted(name: str) -> str:
    return ".".join(identifier(part.strip('"')) for part in name.split("."))


def _casts(field: pa.Field, role: str | None) -> list[str] | None:
    """The types through which the server sends a column, since the driver misreads or cannot read several."""
    if role is None:
        return None
    metadata = field.metadata or {}
    kind = metadata.get(b"POSTGRESQL:type") or metadata.get(b"ADBC:postgresql:typname")
    if kind in (b"numeric", b"money"):
        # Money would arrive in pence, and NUMERIC as text in which 1.234 could be a thousand.
        return ["numeric", "text" if role in ("key", "text") else "float8"]
    if kind != b"uuid" and not (pa.types.is_primitive(field.type) or pa.types.is_decimal(field.type)):
        return ["text"]
    return []
