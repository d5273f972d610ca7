"""Database files that csrl makes whole and swaps in: the published snapshot, and a copy of the work tables."""

import shutil
from contextlib import suppress
from pathlib import Path

import duckdb

from csrl_duck.config import Config
from csrl_duck.engine.templates import identifier, text
from csrl_duck.engine.workspace import Workspace
from csrl_duck.errors import InputError
from csrl_duck.store.catalog import per_run_tables
from csrl_duck.store.migrations import STORE, migrate, objects, stored_columns, stored_format
from csrl_duck.store.runs import Run, read_runs
from csrl_duck.store.views import define_views, own_views
from csrl_duck.store.warehouse import attached, detaching, new_database, transaction


def write_snapshot(work: Workspace, config: Config, path: Path) -> None:
    """Writes a new database whose schema `csrl` reads like the warehouse's."""
    with new_database(work, path, "snapshot"), attached(work, config, read_only=True), transaction(work, "snapshot"):
        migrate(work, "snapshot")
        present = stored_columns(work, "warehouse")
        names = {name for name, _ in present}
        tables = [table for table in per_run_tables() if table.name in names]
        work.execute("store/landing/snapshot", tables=tables, present=present, with_model=config.publish.has_model)
        define_views(work, "snapshot", with_history=False)


def snapshot_runs(work: Workspace, path: Path) -> list[Run]:
    """A snapshot's runs, the newest first. Empty if csrl did not make the file, or someone added a table or view."""
    try:
        return _runs_if_only_results(work, path)
    except duckdb.Error:
        # A reader that opened the file for writing locks it, but does not stop it from being copied.
        copy = Path(work.folder.name) / "locked.duckdb"
        shutil.copyfile(path, copy)
        if (log := path.with_name(f"{path.name}.wal")).exists():
            shutil.copyfile(log, copy.with_name(f"{copy.name}.wal"))
        try:
            return _runs_if_only_results(work, copy)
        except duckdb.Error:
            return []


def _runs_if_only_results(work: Workspace, path: Path) -> list[Run]:
    work.db.execute(f"attach {text(str(path))} as existing (type duckdb, read_only)")
    with detaching(work, "existing"), suppress(InputError):
        others = objects(work, "existing").keys() - own_views(work, "existing")
        if stored_format(work, "existing")[1] == "snapshot" and all(schema == STORE for schema, _ in others):
            return read_runs(work, "existing")
    return []


def keep_work_tables(work: Workspace, path: Path) -> None:
    """Of tables with one name, the first with rows keeps it. Others are like `forecast_examples`."""
    found = """
        select schema_name, table_name from duckdb_tables() where database_name = 'memory'
        order by estimated_size = 0, table_oid
    """
    names: set[str] = set()
    with new_database(work, path, "kept"):
        for schema, table in work.db.execute(found).fetchall():
            name = f"{schema.rpartition('_')[0]}_{table}" if table in names else table
            work.db.execute(f"create or replace table kept.{identifier(name)} as from {schema}.{identifier(table)}")
            names.add(name)
