"""The stored format of the results. Each file of sql/store/migrations/ takes it one version further."""

from importlib.resources import files

from csrl_duck.engine.templates import identifier
from csrl_duck.engine.workspace import Workspace
from csrl_duck.errors import InputError
from csrl_duck.store.catalog import Column, Table, per_run_tables
from csrl_duck.store.warehouse import transaction

STORE = "csrl_store"


def migrations() -> list[str]:
    folder = files("csrl_duck.sql") / "store/migrations"
    return sorted(f"store/migrations/{file.name.removesuffix('.sql')}" for file in folder.iterdir())


def stored_columns(work: Workspace, alias: str) -> set[tuple[str, str]]:
    """The tables of an attached database's store, paired with each of their columns."""
    found = "select table_name, column_name from duckdb_columns() where database_name = ? and schema_name = ?"
    return set(work.db.execute(found, [alias, STORE]).fetchall())


def objects(work: Workspace, alias: str) -> dict[tuple[str, str], str]:
    """The schema and name of each table and view of an attached database, and which of the two it is."""
    return {(schema, name): kind for schema, name, kind in work.rows("store/landing/objects", alias=alias)}


def stored_format(work: Workspace, alias: str) -> tuple[int, str]:
    """The format's version, 0 if no results ever landed, and whether this is a 'warehouse' or a 'snapshot'."""
    found = objects(work, alias)
    if (STORE, "format") not in found:
        if any(schema == STORE for schema, _ in found):
            raise InputError(f"database: it has a schema {STORE} that csrl did not make. Rename that schema.")
        return 0, "warehouse"
    [(version, kind)] = work.db.execute(f"select version, kind from {identifier(alias)}.{STORE}.format").fetchall()
    if version > len(migrations()):
        raise InputError(
            f"database: its results are in format {version}, and this csrl-duck knows only up to "
            f"{len(migrations())}. Install a newer csrl-duck."
        )
    return version, kind


def migrate(work: Workspace, alias: str) -> None:
    """Brings the database in use up to date. The caller's transaction commits the steps with their record."""
    version, _ = stored_format(work, alias)
    for number, template in enumerate(migrations()[version:], version + 1):
        work.execute(template)
        work.db.execute(f"update {STORE}.format set version = ?", [number])
    present = stored_columns(work, alias)
    names = {name for name, _ in present}
    missing: list[tuple[Table, list[Column]]] = []
    for table in per_run_tables():
        if table.name not in names:
            missing.append((table, []))
        elif gained := [column for column in table.columns if (table.name, column.name) not in present]:
            missing.append((table, gained))
    if missing:
        work.execute("store/landing/declared_tables", missing=missing)


def view_in_current_format(work: Workspace) -> None:
    """Makes `csrl_store` mean the attached warehouse's store, with every table and column that it lacks."""
    work.db.execute("attach ':memory:' as blank")
    with transaction(work, "blank"):
        migrate(work, "blank")
    wanted, stored = ({table for table, _ in stored_columns(work, alias)} for alias in ("blank", "warehouse"))
    work.execute("store/landing/current_format", tables={table: table in stored for table in sorted(wanted)})
