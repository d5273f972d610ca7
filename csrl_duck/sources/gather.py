"""Gathers the wanted columns of each file or table in `source_cells`, as they are written."""

from collections.abc import Sequence
from statistics import mode

import duckdb

from csrl_duck.config.source import Source
from csrl_duck.engine.workspace import Workspace
from csrl_duck.sources import spellings
from csrl_duck.sources.column import Column
from csrl_duck.sources.databases import unreadable
from csrl_duck.sources.findings import Findings
from csrl_duck.sources.layout import Layout
from csrl_duck.sources.pivots import labels_shown_once
from csrl_duck.sources.table import Grid, Table, Typed, is_numeric

_OWN_KEY_TYPES = ("UUID", "DATE", "BOOLEAN")


def gather(
    work: Workspace,
    table: Table,
    layout: Layout,
    columns: Sequence[Column],
    required: set[str],
    source: Source,
    findings: Findings,
) -> None:
    """Adds one table's rows. `required` are the aliases that every row of data has."""
    context = {"part": len(findings.places) - 1, "table": table, "layout": layout, "columns": columns, "source": source}
    if isinstance(table, Grid):
        table.load(work)
        _sort_rows(work, table, layout, [column for column in columns if column.role != "raw"], required, findings)
        _report_rows(work, table, findings)
        work.create("sources/grid_cells", "source_next", **context)
    else:
        types = {column.alias: _work_type(column, table, layout) for column in columns}
        try:
            with table.scope():
                work.execute("sources/typed_cells", **context, types=types)
        except (duckdb.InterruptException, duckdb.OutOfMemoryException):
            raise
        except duckdb.Error as error:
            raise unreadable(table.place, error) from None
        if not source.stated_zone:
            dates = {c.name: layout.positions[c.alias] for c in columns if (c.role, types[c.alias]) == ("date", "DATE")}
            instants = [name for name, position in dates.items() if table.types[position].endswith("TIME ZONE")]
            action = "counted in the days of UTC; set `timezone` to say whose days they are"
            findings.note("timestamps that keep no offset", len(instants), instants, action, "warning")
    _append(work)
    kind = "dates" if source.layout == "wide" else "items"
    findings.note(f"columns that are not {kind}", len(layout.ignored), layout.ignored, "left out")


def _sort_rows(
    work: Workspace, grid: Grid, layout: Layout, columns: Sequence[Column], required: set[str], findings: Findings
) -> None:
    """Creates `source_rows`, which tells data from titles, totals and notes."""
    placed = [(column, layout.positions[column.alias]) for column in columns if column.alias in layout.positions]
    keys = [position for column, position in placed if column.role == "key" and column.alias in required]
    dates = [position for column, position in placed if column.role == "date" and column.alias in required]
    dates += [position for part, position in layout.date_parts.items() if part == "year"]
    keys += [position for part, position in layout.date_parts.items() if part != "year"]
    values = [position for column, position in placed if column.role in ("number", "flag") or column.optional]
    if depth := labels_shown_once(grid, [*values, *layout.stacked]):
        work.create("sources/repeated_labels", "source_grid", table=grid, depth=depth)
        findings.note("columns that show a label once", depth, grid.header[:depth], "repeated down their groups")
    labels = keys + dates
    others = [position for _, position in placed if position not in labels]
    # Some exports end every row, but for the header, in a delimiter.
    widths = [len(row) for row in grid.head[grid.header_line :] if any(row)]
    work.create(
        "sources/grid_rows",
        "source_rows",
        table=grid,
        keys=keys,
        dates=dates,
        plain=[] if layout.stacked else (labels + others)[: max(3, len(labels))],
        wanted=len(columns),
        spare=max(0, mode(widths or [0]) - len(grid.header)),
        depth=depth,
        words=spellings,
    )


def _report_rows(work: Workspace, grid: Grid, findings: Findings) -> None:
    rows = work.rows("sources/other_rows", part=len(findings.places) - 1)
    by_kind = {kind: [row[1:] for row in rows if row[0] == kind] for kind in {row[0] for row in rows}}
    cure = f"Put quotes around values that hold a {grid.dialect!r}."
    findings.refuse(by_kind.pop("too long", []), None, "has more values than the header has names", cure)
    findings.note_rows("rows that end early", by_kind.pop("short rows", []), "the rest taken as empty", "warning")
    for kind, found in sorted(by_kind.items()):
        findings.note_rows(kind, found, "left out")
    if grid.guessed_encoding:
        action = f"read as {grid.guessed_encoding}; set `encoding` if that is wrong"
        findings.note("files that are not UTF-8", 1, [grid.place], action, "warning")


def _work_type(column: Column, table: Typed, layout: Layout) -> str:
    """The type that a column can be given at once. What remains VARCHAR is parsed like any text."""
    if column.alias in (layout.headings, layout.joined):
        return "VARCHAR"
    if column.alias == layout.counted:
        return "DOUBLE"
    if column.role == "raw":
        return table.types[layout.positions[column.alias]] if column.alias in layout.positions else "VARCHAR"
    positions = layout.stacked if column.alias == layout.cells else [layout.positions[column.alias]]
    kinds = {table.types[position] for position in positions}
    if all(map(is_numeric, kinds)) and column.role in ("number", "covariate"):
        return "DOUBLE"
    kind = kinds.pop() if len(kinds) == 1 else "VARCHAR"
    match column.role:
        case "key" if is_numeric(kind) or kind in _OWN_KEY_TYPES:
            return kind
        case "date" if kind == "DATE" or kind.startswith("TIMESTAMP"):
            return "DATE"
        case "flag" if kind == "BOOLEAN":
            return kind
        case "covariate" if kind == "BOOLEAN":
            return "DOUBLE"
    return "VARCHAR"


def cell_types(work: Workspace, table: str = "source_cells") -> dict[str, str]:
    rows = work.table(table)
    return dict(zip(rows.columns, map(str, rows.types), strict=True))


def _append(work: Workspace) -> None:
    if not work.has("source_cells"):
        work.db.execute("alter table source_next rename to source_cells")
        return
    before, added = cell_types(work), cell_types(work, "source_next")
    # Parquet files of one glob may store a column in different types.
    clashes = {alias: (before[alias], added[alias]) for alias in before if before[alias] != added[alias]}
    work.execute("sources/add_cells", clashes=clashes)
