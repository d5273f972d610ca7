"""The result tables, as sql/store/schema/ declares them, and their columns as the user sees them."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path

import pyarrow as pa

from csrl_duck.engine.workspace import Workspace
from csrl_duck.field import Field
from csrl_duck.panel import Panel
from csrl_duck.store.naming import Key, public_attributes, public_keys, result_name


@dataclass(frozen=True)
class Column:
    name: str
    type: str
    comment: str


ITEM_KEY = Column(
    "item_key", "VARCHAR", "The item's keys as one text, the same from run to run. It joins to csrl.items."
)


@dataclass(frozen=True)
class Table:
    """One file of sql/store/schema/. Besides its `columns`, a table has `run_id`, the item's keys and `item_key`."""

    name: str
    comment: str
    columns: tuple[Column, ...]
    command: str
    """The command that fills it."""
    work_table: str | None = None
    """Where that command leaves its rows. If it leaves no such table, this one is empty for the run."""
    per_item: bool = True
    view: bool = False
    """sql/store/views/<name>.sql works out its rows."""
    history: bool = True
    """Each run's rows are kept, and shown in schema csrl_history."""
    live: bool = False
    """It also has rows for live forecasts, which `run` makes."""
    spreadsheet: bool = False
    """CSV and xlsx exports hold it by default."""
    on_request: bool = False
    """It is not published by default."""
    attributes: bool = False
    """In schema csrl, it also has the item's attributes."""


@dataclass(frozen=True)
class Layout:
    """A table's public columns in order: the keys, `results`, then the attributes."""

    table: Table
    keys: tuple[Key, ...] = ()
    attributes: tuple[Key, ...] = ()
    last: tuple[Column, ...] = ()
    """Further results, which are not stored."""

    @property
    def results(self) -> dict[str, Column]:
        """The declared columns and `item_key`, by their public names."""
        columns = (*self.table.columns, ITEM_KEY) if self.table.per_item else self.table.columns
        return {result_name(column.name, self.keys): column for column in (*columns, *self.last)}


@cache
def declared() -> dict[str, Table]:
    tables = {}
    for file in sorted((files("csrl_duck.sql") / "store/schema").iterdir(), key=lambda file: file.name):
        values = tomllib.loads(file.read_text(encoding="utf-8"))
        columns = tuple(Column(name, *described) for name, described in values.pop("columns").items())
        name = file.name.removesuffix(".toml")
        tables[name] = Table(name, columns=columns, **values)
    return tables


def per_run_tables() -> list[Table]:
    """The tables to which each run adds rows."""
    return [table for table in declared().values() if table.work_table and table.history]


def layout_of(table: Table, keys: Sequence[Field], attributes: Sequence[Field] = ()) -> Layout:
    bare = Layout(table, tuple(public_keys(keys)) if table.per_item else ())
    if not table.attributes:
        return bare
    others = [each for each in attributes if each.name.lower() not in {key.stored_name for key in bare.keys}]
    beside = [*(key.name for key in bare.keys), *bare.results]
    return Layout(table, bare.keys, tuple(public_attributes(others, beside)))


def schema_in(database: Path) -> str:
    """How a client names the results' schema. DuckDB names a database after its file, and `csrl` cannot mean both."""
    return "csrl.csrl" if database.name.lower().partition(".")[0] == "csrl" else "csrl"


def named_rows(work: Workspace, panel: Panel, name: str) -> pa.Table:
    """A public table straight from the work tables: keys under their own names, no `run_id`, in key order."""
    layout = layout_of(declared()[name], panel.keys, panel.attributes)
    return work.about(panel).arrow("store/landing/named_rows", layout=layout, scope="work", declared=declared())
