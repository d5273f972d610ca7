"""Which of a table's columns holds each column that was asked for."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import pyarrow as pa

from csrl_duck.config.inputs import Sales
from csrl_duck.config.section import fold
from csrl_duck.config.source import Source
from csrl_duck.engine.workspace import Workspace
from csrl_duck.errors import InputError, suggest
from csrl_duck.sources import spellings
from csrl_duck.sources.column import Column
from csrl_duck.sources.conventions import QUARTERS, YEARS, parse_values
from csrl_duck.sources.header import respelt
from csrl_duck.sources.table import Grid, Table

_NAMES_SHOWN = 30


@dataclass(frozen=True)
class Layout:
    positions: dict[str, int]
    """By alias, where each column stands in the header."""
    date_parts: Mapping[str, int] = field(default_factory=dict)
    """Where the year, month and so on stand, if the date is put together from them."""
    joined: str | None = None
    """The alias that gets that date."""
    counted: str | None = None
    """The alias that gets 1 for each row."""
    stacked: Sequence[int] = ()
    """The columns that are each a date or an item."""
    headings: str | None = None
    """The alias that gets their names."""
    cells: str | None = None
    """The alias that gets the cells under them."""
    ignored: Sequence[str] = ()
    """Names among them that are no date or item, such as a quarter's total."""
    keeps_blank_rows: bool = False
    """A row with only empty cells still names an item, so it is kept, with no date."""


def locate(work: Workspace, table: Table, source: Source, columns: Sequence[Column]) -> Layout:
    parts = [Column(name, part, "text") for part, name in source.date_parts.items()]
    names = [fold(name) for name in table.header]
    if isinstance(table, Grid):
        names = [fold(name) for name in respelt(table.header, [*(c.name for c in (*columns, *parts)), *source.ignore])]
    counts = Counter(names)
    date = next((column for column in columns if column.role == "date"), None)
    joined = date if parts else None
    counted = next((c for c in columns if isinstance(source, Sales) and source.count_rows and c.role == "number"), None)
    columns = [column for column in columns if column.role != "raw" or counts[fold(column.name)] == 1]
    absent = [column for column in columns if not counts[fold(column.name)]]
    headings = cells = None
    if source.layout != "long":
        headings = date if source.layout == "wide" else next((c for c in absent if c.role == "key"), None)
        cells = next((column for column in absent if column.role in ("number", "flag", "covariate")), None)
    labels = (joined, counted, *((headings, cells) if headings and cells else ()))
    named = [column for column in (*columns, *parts) if column not in labels]
    _require(work, table, source, named, counts)
    found = {column: names.index(fold(column.name)) for column in named}
    layout = Layout(
        {column.alias: position for column, position in found.items() if column not in parts},
        {column.alias: found[column] for column in parts},
        joined.alias if joined else None,
        counted.alias if counted else None,
    )
    if source.layout == "long":
        return layout
    if not headings or not cells:
        raise InputError(f'{table.place} already has every column by name. Remove layout = "{source.layout}".')
    taken = {*found.values(), *(index for index, name in enumerate(names) if name in map(fold, source.ignore))}
    stacked = _stacked(work, table, source, taken)
    if repeated := sorted({table.header[index] for index in stacked if counts[names[index]] > 1}):
        raise InputError(f"{table.place} has several columns for {', '.join(map(repr, repeated[:5]))}. Keep one each.")
    others = sorted(set(range(stacked[0], len(names))) - {*stacked, *taken})
    return replace(
        layout,
        stacked=stacked,
        headings=headings.alias,
        cells=cells.alias,
        ignored=[table.header[index] for index in others if names[index]],
        keeps_blank_rows=isinstance(source, Sales) and source.layout == "wide",
    )


def dated_headers(work: Workspace, header: Sequence[str], source: Source) -> list[int]:
    """The names that are dates, or mistyped ones: those must be reported, not left out."""
    work.load("source_header", pa.table({"_name": pa.array(header, pa.string())}))
    parse_values(work, "source_header", "name", "date", source)
    readings = dict(work.rows("sources/readable_values", alias="name"))
    work.drop("source_header", "source_readings_name")
    # Among months, a quarter or a year is a subtotal.
    coarseness = {
        index: readings[name] if readings.get(name) in (QUARTERS, YEARS) else 0
        for index, name in enumerate(header)
        if name in readings or re.fullmatch(r"\d+([-/.]W?\d+)+|\d{6,8}", name)
    }
    finest = min(coarseness.values(), default=0)
    return [index for index, own in coarseness.items() if own == finest]


def _stacked(work: Workspace, table: Table, source: Source, taken: set[int]) -> list[int]:
    if source.layout == "wide":
        kind, found = "date", dated_headers(work, table.header, source)
    else:
        kind, found = "item", [i for i, name in enumerate(table.header) if name and not spellings.is_total(name)]
    if stacked := [index for index in found if index not in taken]:
        return stacked
    raise InputError(f'{table.place} has no {kind} among its column names, which layout = "{source.layout}" needs.')


def _require(work: Workspace, table: Table, source: Source, columns: Sequence[Column], counts: Counter[str]) -> None:
    absent = [_absent(table, column.name) for column in columns if not counts[fold(column.name)]]
    problems = absent + [
        f"{table.place} has {counts[fold(column.name)]} columns named {column.name!r}. Rename all but one."
        for column in columns
        if counts[fold(column.name)] > 1
    ]
    if source.layout == "long" and absent and len(dated_headers(work, table.header, source)) > 2:
        problems.append(f'{table.place} seems to have a column for each date. If so, set layout = "wide".')
    if problems:
        raise InputError(*problems)


def _absent(table: Table, name: str) -> str:
    hint = suggest(name, [name for name in table.header if name])
    if hint.startswith("Choose"):
        shown = ", ".join(map(repr, table.header[:_NAMES_SHOWN]))
        hint = f"Its columns are {shown}{', ...' if len(table.header) > _NAMES_SHOWN else '.'}"
        if table.dialect != "typed":
            hint += " If it has no header row, name its columns with header = [...]."
    return f"{table.place} has no column {name!r}. {hint}"
