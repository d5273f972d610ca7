"""The one way in for users' data."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Self

import duckdb
import pyarrow as pa

from csrl_duck.config import Config
from csrl_duck.config.section import fold
from csrl_duck.config.source import Source
from csrl_duck.engine.templates import identifier
from csrl_duck.engine.workspace import Workspace
from csrl_duck.errors import InputError
from csrl_duck.field import Field
from csrl_duck.sources import spellings
from csrl_duck.sources.casts import Caster
from csrl_duck.sources.column import Column
from csrl_duck.sources.databases import database_table, frame_table, unreadable, without_semicolon
from csrl_duck.sources.files import file_tables, names_files
from csrl_duck.sources.findings import Findings
from csrl_duck.sources.gather import cell_types, gather
from csrl_duck.sources.header import check_width, respelt, unique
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
        self.work.drop(*_SCRATCH, "source_table")

    def columns(self, source: Source) -> list[str]:
        """The names in the source's header; for a glob, in its first file's."""
        with self._open(source, None) as tables:
            table = next(iter(tables))
        header = respelt(table.header, self._mentioned(source)) if isinstance(table, Grid) else table.header
        return [name for name in header if name]

    def read(
        self, source: Source, columns: Sequence[Column], table: str, section: str, where: str | None = None
    ) -> list[Field]:
        """Creates `table` with the columns under their aliases, and notes what was assumed in `source_checks`.

        `where` is a condition on the `raw` columns. For parts of the day, the sales also get each row's `clock`.
        """
        findings = Findings(self.work, section)
        required = self._required(source, columns, section)
        timed = section == "sales" and bool(self.config.forecast.parts)
        self.work.drop(*_SCRATCH)
        try:
            dialects, wide_grids = self._gather(source, columns, required, findings)
            if self.work.has("source_cells"):
                self._keep(where, [column for column in columns if column.role == "raw"], findings)
                casts = Caster(self.work, source, dialects, findings).cast(columns, cell_types(self.work), required)
            findings.raise_any()
            for part, layout in wide_grids.items():
                drop_subtotals(self.work, part, layout, casts, findings)
            self.work.create("sources/cast_rows", table, casts=casts, words=spellings, timed=timed)
        finally:
            self.work.drop(*_SCRATCH, *(f"source_readings_{column.alias}" for column in columns))
        return [Field(cast.column.name, cast.column.alias, cast.type) for cast in casts]

    def _keep(self, where: str | None, named: Sequence[Column], findings: Findings) -> None:
        if not where:
            return
        try:
            self.work.create(
                "sources/kept_cells", "source_cells", where=where, named=named, types=cell_types(self.work)
            )
        except (duckdb.ProgrammingError, duckdb.DataError) as error:
            cure = "Put a column's name in double quotes, and a value in single ones. A file's cells are text."
            raise InputError(f"{unreadable('sales.where', error)} {cure}") from None
        left_out = "select is_sale, count(*) from source_cells where is_sale is not true group by is_sale"
        counts = dict(self.work.db.execute(left_out).fetchall())
        findings.note("rows that fail `where`", counts.get(False, 0), [where], "left out")
        action = "left out; to keep rows with an empty cell, write `is distinct from` in place of `<>`"
        findings.note("rows for which `where` is NULL", counts.get(None, 0), [where], action, "warning")
        self.work.db.execute("delete from source_cells where is_sale is not true")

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
        elif name and source.query:
            opened = database_table(self.work, self.config, self._over_table(source))
        elif name in self.frames:
            opened = frame_table(self.work, name, self.frames[name])
        elif name and names_files(name, self.config.folder):
            yield file_tables(self.work, source, self.config.folder, self._mentioned(source))
            return
        else:
            opened = database_table(self.work, self.config, source)
        with opened as table:
            yield [table]

    def _over_table(self, source: Source) -> Source:
        """Loads the `source` as it stands, and gives the query that reads it under that name."""
        plain = source.model_copy(update={"query": None, "layout": "long", "date_parts": {}, "count_rows": False})
        columns = [Column(name, f"column_{index}", "raw") for index, name in enumerate(unique(self.columns(plain)))]
        self.read(plain, columns, "source_table", "source")
        named = ", ".join(f"{column.alias} as {identifier(column.name)}" for column in columns)
        rows = f"select {named} from {self.work.located('source_table')}"
        return plain.model_copy(
            update={"query": f"with source as ({rows}) from (\n{without_semicolon(source.query or '')}\n)"}
        )

    def _mentioned(self, source: Source) -> frozenset[str]:
        """The names that the config gives this source's columns, by which its header row and sheet are known."""
        names = [*self.config.sales.item, *source.date_parts.values()]
        if hasattr(source, "date") and source.layout != "wide":
            names.append(self.config.sales.date)
        for value in source.model_dump(exclude=set(Source.model_fields)).values():
            names += value.values() if isinstance(value, dict) else value if isinstance(value, tuple) else [value]
        return frozenset(fold(name) for name in names if isinstance(name, str))
