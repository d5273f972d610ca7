"""The one way in for users' data."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Self

import pyarrow as pa

from csrl_duck.config import Config
from csrl_duck.config.section import fold
from csrl_duck.config.source import Source
from csrl_duck.engine.workspace import Workspace
from csrl_duck.errors import InputError
from csrl_duck.field import Field
from csrl_duck.sources import spellings
from csrl_duck.sources.casts import Caster
from csrl_duck.sources.column import Column
from csrl_duck.sources.databases import database_table, frame_table
from csrl_duck.sources.files import file_tables, names_files
from csrl_duck.sources.findings import Findings
from csrl_duck.sources.gather import cell_types, gather
from csrl_duck.sources.header import check_width, respelt
from csrl_duck.sources.layout import Layout, locate
from csrl_duck.sources.pivots import drop_subtotals
from csrl_duck.sources.postgres import fetch
from csrl_duck.sources.table import Grid, Table

_SCRATCH = ("source_grid", "source_rows", "source_next", "source_cells")


class Reader:
    """Reads sources into work tables. A `source` that names one of `frames` reads that frame."""

    def __init__(self, work: Workspace, config: Config, frames: Mapping[str, pa.Table] | None = None) -> None:
        self.work, self.config, self.frames = work, config, frames or {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.work.drop(*_SCRATCH)

    def columns(self, source: Source) -> list[str]:
        """The names in the source's header; for a glob, in its first file's."""
        with self._open(source, None) as tables:
            table = next(iter(tables))
        header = respelt(table.header, self._mentioned(source)) if isinstance(table, Grid) else table.header
        return [name for name in header if name]

    def read(self, source: Source, columns: Sequence[Column], table: str, section: str) -> list[Field]:
        """Creates `table` with the columns under their aliases, and notes what was assumed in `source_checks`."""
        findings = Findings(self.work, section)
        required = self._required(source, columns, section)
        self.work.drop(*_SCRATCH)
        try:
            dialects, wide_grids = self._gather(source, columns, required, findings)
            if self.work.has("source_cells"):
                casts = Caster(self.work, source, dialects, findings).cast(columns, cell_types(self.work), required)
            findings.raise_any()
            for part, layout in wide_grids.items():
                drop_subtotals(self.work, part, layout, casts, findings)
            self.work.create("sources/cast_rows", table, casts=casts, words=spellings)
        finally:
            self.work.drop(*_SCRATCH, *(f"source_readings_{column.alias}" for column in columns))
        return [Field(cast.column.name, cast.column.alias, cast.type) for cast in casts]

    def _required(self, source: Source, columns: Sequence[Column], section: str) -> set[str]:
        """Every row needs its keys and date, but an item may lack a cost group."""
        optional = self.config.costs.by if section == "items" else ()
        roles = ("key", "date") if source.layout != "wide" else ("key",)
        return {
            column.alias
            for column in columns
            if column.role in roles and not column.optional and column.name not in optional
        }

    def _gather(
        self, source: Source, columns: Sequence[Column], required: set[str], findings: Findings
    ) -> tuple[list[str], dict[int, Layout]]:
        """Fills `source_cells`, going on past a file at fault. Returns the dialects, and any wide sheets of sales."""
        dialects: list[str] = []
        wide_grids = {}
        try:
            with self._open(source, columns) as tables:
                for part, table in enumerate(tables):
                    findings.places.append(table.place)
                    dialects.append(table.dialect)
                    try:
                        check_width(table.place, len(table.header))
                        if not table.header:
                            raise InputError(f"{table.place} is empty.")
                        layout = locate(self.work, table, source, columns)
                        gather(self.work, table, layout, columns, required, source, findings)
                        if layout.keeps_blank_rows and isinstance(table, Grid):
                            wide_grids[part] = layout
                    except InputError as error:
                        findings.add(error)
        except InputError as error:
            findings.add(error)
        return dialects, wide_grids

    @contextmanager
    def _open(self, source: Source, columns: Sequence[Column] | None) -> Iterator[Iterable[Table]]:
        name = source.source or ""
        if not name and not source.query:
            raise InputError("give `source`, a file or table, or `query`.")
        if source.postgres:
            place = f"PostgreSQL table {name}" if name else "the PostgreSQL query"
            opened = frame_table(self.work, place, fetch(source, place, columns, self.config.job.wait_seconds))
        elif name in self.frames:
            opened = frame_table(self.work, name, self.frames[name])
        elif name and names_files(name, self.config.folder):
            yield file_tables(self.work, source, self.config.folder, self._mentioned(source))
            return
        else:
            opened = database_table(self.work, self.config, source)
        with opened as table:
            yield [table]

    def _mentioned(self, source: Source) -> frozenset[str]:
        """The names that the config gives this source's columns, by which its header row and sheet are known."""
        names = [*self.config.sales.item, *source.date_parts.values()]
        if hasattr(source, "date") and source.layout != "wide":
            names.append(self.config.sales.date)
        for value in source.model_dump(exclude=set(Source.model_fields)).values():
            names += value.values() if isinstance(value, dict) else value if isinstance(value, tuple) else [value]
        return frozenset(fold(name) for name in names if isinstance(name, str))
