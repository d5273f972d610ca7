"""The views and macros that users read, written over the stored rows."""

import hashlib
import re
from dataclasses import replace
from functools import cache
from importlib.resources import files
from typing import Any

from csrl_duck.engine.templates import identifier, render
from csrl_duck.engine.workspace import Workspace
from csrl_duck.errors import InputError
from csrl_duck.field import Field
from csrl_duck.store.catalog import Layout, Table, declared, layout_of
from csrl_duck.store.migrations import STORE, objects
from csrl_duck.store.naming import public_keys, result_name
from csrl_duck.store.runs import Run, current, read_runs

_LATEST, _HISTORY = "csrl", "csrl_history"


def own_views(work: Workspace, alias: str) -> set[tuple[str, str]]:
    """The views that csrl made and that still stand."""
    found = objects(work, alias)
    if (STORE, "views") not in found:
        return set()
    recorded = work.db.execute(f"from {identifier(alias)}.{STORE}.views").fetchall()
    return {name for name in recorded if found.get(name) == "view"}


def refuse_clashes(work: Workspace, alias: str, has_results: bool) -> None:
    """The user may keep tables and macros in csrl's schemas, but not under the names that the results need."""
    clashes = _wanted(with_history=True) & (objects(work, alias).keys() - own_views(work, alias))
    needed = {name for names in _stored_macros().values() for name in names}
    # Each of csrl's macros has a comment, which goes when someone replaces the macro.
    for name, has_comment in work.rows("store/landing/macros", alias=alias):
        if name in needed and not (has_results and has_comment):
            clashes.add((_LATEST, name))
    if clashes:
        names = ", ".join(".".join(name) for name in sorted(clashes))
        raise InputError(
            f"database: it has {names}, which csrl did not make and will not replace. "
            "Rename or move what is yours, or set `database` to another file."
        )


def define_views(work: Workspace, alias: str, with_history: bool) -> None:
    """Writes the views, their comments and the stored macros in the database in use, unless they are up to date."""
    runs = [run for run in read_runs(work, alias) if run.grain]
    statements = [_latest_views(work, runs)]
    if with_history:
        keys = _keys(work, runs)
        layouts = tuple(layout_of(table, keys) for table in declared().values() if table.history)
        statements.append(_render(_HISTORY, "history", layouts))
    macros = [render(template, **macro_context(runs)) for template in _stored_macros()]

    digest = hashlib.sha256("".join(statements).encode()).hexdigest()
    wanted = _wanted(with_history)
    [(written,)] = work.db.execute(f"select views_digest from {STORE}.format").fetchall()
    if digest != written or own_views(work, alias) != wanted:
        for schema, name in own_views(work, alias) - wanted:
            work.db.execute(f"drop view {identifier(schema)}.{identifier(name)}")
        for statement in statements:
            work.db.execute(statement)
        work.db.execute(f"delete from {STORE}.views")
        work.db.execute(f"insert into {STORE}.views select unnest(?), unnest(?)", list(zip(*wanted, strict=True)))
        work.db.execute(f"update {STORE}.format set views_digest = ?", [digest])
    for macro in macros:
        work.db.execute(macro)


def macro_context(runs: list[Run]) -> dict[str, Any]:
    """What the templates of the macros need to know of the current run."""
    shown = current(runs, "run") or next(run for run in runs if run.grain)
    return {"keys": public_keys(shown.keys), "shape": shown, "result_name": result_name}


def shown_runs(table: Table, runs: list[Run]) -> list[Run]:
    """The runs whose keys a table has in schema csrl."""
    commands = {table.command, "run"} if table.live else {table.command}
    staged = [run for run in runs if run.grain]
    return [run for run in staged if run.is_current and run.command in commands] or staged[:1]


def newest_keys(runs: list[Run]) -> list[Field]:
    """Every key column of these runs, as the first of them to have it names and types it."""
    newest: dict[str, Field] = {}
    for run in runs:
        for key in run.keys:
            newest.setdefault(key.name.lower(), replace(key, column=f"key_{len(newest)}"))
    return list(newest.values())


def _wanted(with_history: bool) -> set[tuple[str, str]]:
    history = {(_HISTORY, table.name) for table in declared().values() if table.history and with_history}
    return {(_LATEST, name) for name in declared()} | history


def _latest_views(work: Workspace, runs: list[Run]) -> str:
    attributes = [Field(*row) for row in work.rows("store/landing/attributes")]
    layouts = [layout_of(table, _keys(work, shown_runs(table, runs)), attributes) for table in declared().values()]
    return _render(_LATEST, "current", tuple(layouts))


@cache  # The snapshot gets the same views as the warehouse.
def _render(schema: str, scope: str, layouts: tuple[Layout, ...]) -> str:
    return render("store/landing/public_views", schema=schema, scope=scope, layouts=layouts)


def _keys(work: Workspace, runs: list[Run]) -> list[Field]:
    """Every key column of these runs, in its newest type; or as text if that type cannot hold an older value."""

    def is_lossy(key: Field) -> bool:
        types = {each.type for run in runs for each in run.keys if each.name.lower() == key.name.lower()}
        return len(types) > 1 and work.rows("store/landing/lossy_keys", key=key) != [(0,)]

    return [replace(key, type="VARCHAR") if is_lossy(key) else key for key in newest_keys(runs)]


@cache
def _stored_macros() -> dict[str, list[str]]:
    """The templates of sql/store/macros/ that define macros, each with their names."""
    return {
        f"store/macros/{file.name.removesuffix('.sql')}": names
        for file in sorted((files("csrl_duck.sql") / "store/macros").iterdir(), key=lambda file: file.name)
        if (names := re.findall(r"comment on macro (?:table )?csrl\.(\w+)", file.read_text(encoding="utf-8")))
    }
