"""Publishes to PostgreSQL in one transaction. Tables are emptied and refilled, so users' views and grants last."""

from collections.abc import Callable
from typing import Any

from csrl_duck.config import Config
from csrl_duck.engine.templates import identifier, render, text
from csrl_duck.errors import CsrlError
from csrl_duck.publish.edition import Edition
from csrl_duck.publish.postgres_functions import define_functions
from csrl_duck.publish.postgres_indexes import index_changes
from csrl_duck.publish.postgres_owner import CONSTRAINT_PREFIX, Found, read_schema, refuse_another_project, stamp
from csrl_duck.publish.postgres_text import Alphabet
from csrl_duck.publish.postgres_what_if import define_what_ifs
from csrl_duck.store.catalog import Layout, Table, declared
from csrl_duck.store.postgres import POSTGRES_TYPES, connect, failure, run_script

_LONGEST_NAME_BYTES = 63
_RUN_LOGS = {"runs", "run_status"}
# Autovacuum gives up its lock on a table only once we have waited for the server's deadlock_timeout, by default 1 s.
_LEAST_WAIT_SECONDS = 10
_INTEGERS = ("TINYINT", "SMALLINT", "INTEGER", "BIGINT", "UTINYINT", "USMALLINT", "UINTEGER")


def write(edition: Edition, target: str) -> None:
    schema = edition.config.publish.postgres_schema
    with connect(target) as connection, connection.cursor() as cursor:
        try:
            alphabet = Alphabet(edition, cursor)
            published = _publish(edition, cursor, alphabet, schema)
            connection.commit()
        except connection.Error as error:
            raise failure(error, "PostgreSQL kept the earlier results, and said", CsrlError) from None
    if alphabet.warning:
        edition.work.progress.warn(alphabet.warning)
    if not edition.after_failure:
        install_functions(edition.config, target, lambda cursor: define_what_ifs(edition, cursor, schema, published))


def install_functions(config: Config, target: str, what_ifs: Callable[[Any], None] | None = None) -> None:
    """In a transaction of its own, so that results are published even where the functions cannot be."""
    with connect(target) as connection, connection.cursor() as cursor:
        try:
            _begin(cursor, config)
            if what_ifs:
                what_ifs(cursor)
                connection.commit()
                _begin(cursor, config)
            define_functions(cursor, config.publish)
            connection.commit()
        except connection.Error as error:
            raise failure(error, "The functions were not installed. PostgreSQL said", CsrlError) from None


def _begin(cursor: Any, config: Config) -> None:
    schema, wait = config.publish.postgres_schema, round(1000 * max(config.job.wait_seconds, _LEAST_WAIT_SECONDS))
    _execute(cursor, "postgres_begin", schema=schema, wait_milliseconds=wait)
    # `create schema if not exists` would need the right to create it even if it does.
    cursor.execute(f"select 1 from pg_namespace where nspname = {text(schema)}")
    if not cursor.fetchall():
        cursor.execute(f"create schema {identifier(schema)}")


def _publish(edition: Edition, cursor: Any, alphabet: Alphabet, schema: str) -> set[str]:
    _begin(cursor, edition.config)
    found = read_schema(cursor, schema)
    ours = {name: table for name, table in found.items() if table.is_csrls}
    tables = list(dict.fromkeys([*edition.tables(), *[declared()["model"]] * edition.config.publish.functions]))
    wanted = {table.name for table in tables}
    refuse_another_project(edition, cursor, schema, list(ours.values()))
    if clashes := sorted(wanted & (found.keys() - ours)):
        raise CsrlError(
            f"schema {schema} has {', '.join(clashes)}, which csrl did not make and will not replace. "
            "Rename what is yours, or set publish.postgres_schema to another schema."
        )
    # A table that is no longer published is emptied too, or it would show another run than the rest.
    changed = wanted | ours.keys()
    if edition.after_failure and wanted <= ours.keys() and {each.stamp for each in ours.values()} == {stamp(edition)}:
        changed = wanted & _RUN_LOGS
    for name in sorted(changed):
        mark = {"constraint": CONSTRAINT_PREFIX + name, "stamp": stamp(edition), "is_new": name not in found}
        _execute(cursor, "postgres_claim", schema=schema, table=ours.setdefault(name, Found(name)), **mark)
    for table in tables:
        if table.name in changed:
            _fill(edition, cursor, alphabet, schema, table, ours[table.name])
    return wanted


def _fill(edition: Edition, cursor: Any, alphabet: Alphabet, schema: str, table: Table, present: Found) -> None:
    layout = edition.layout(table)
    described = [column for column in edition.columns(table) if _keeps_its_name(edition, alphabet, layout, column[0])]
    types = {name: _sent_as(type_, present.types.get(name)) for name, type_, _ in described}
    types |= {name: column.type for name, column in layout.results.items() if column.type in POSTGRES_TYPES}
    columns = [
        (name, POSTGRES_TYPES[types[name]], comment and alphabet.spell(comment)) for name, _, comment in described
    ]
    dropped, added = index_changes(edition, cursor, schema, layout)
    if dropped:
        _execute(cursor, "postgres_reindex", schema=schema, table=table.name, dropped=dropped, added={})
    comment = alphabet.spell(table.comment)
    _execute(cursor, "postgres_table", schema=schema, table=present, columns=columns, comment=comment)
    rows = edition.work.db.sql(render("publish/typed_rows", table=table.name, types=types, ordered=False))
    batches = alphabet.spell_rows(table.name, rows.to_arrow_reader(100_000))
    cursor.adbc_ingest(table.name, batches, mode="append", db_schema_name=schema)
    if added:
        _execute(cursor, "postgres_reindex", schema=schema, table=table.name, dropped={}, added=added)


def _keeps_its_name(edition: Edition, alphabet: Alphabet, layout: Layout, name: str) -> bool:
    if len(name.encode()) > _LONGEST_NAME_BYTES:
        problem = f"PostgreSQL would cut short the column name {name!r}"
    elif alphabet.spell(name) != name:
        problem = f"PostgreSQL's encoding, {alphabet.encoding}, cannot spell the column name {name!r}"
    else:
        return True
    if name in (key.name for key in layout.keys):
        raise CsrlError(f"{problem}. Rename it in the sales.")
    edition.work.progress.warn(f"{problem}, so there that attribute is only in item_attributes.")
    return False


def _sent_as(type_: str, present: str | None) -> str:
    """The widest type for a key, and text where the column is text already: a user's view blocks a change of type."""
    type_ = "BIGINT" if type_ in _INTEGERS else type_
    return type_ if type_ in POSTGRES_TYPES and present != "text" else "VARCHAR"


def _execute(cursor: Any, template: str, **context: Any) -> None:
    run_script(cursor, render(f"publish/{template}", **context))
