"""The one way in for users' data."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Self

import duckdb
import pyarrow as pa

from csrl_duck.config import Config
from csrl_duck.config.source import Source
from csrl_duck.database.templates import identifier, text
from csrl_duck.database.workspace import Workspace
from csrl_duck.errors import InputError, suggest
from csrl_duck.panel import Field
from csrl_duck.sources.column import Column

_TYPES = {"date": "DATE", "number": "DOUBLE", "flag": "BOOLEAN", "text": "VARCHAR"}


class Reader:
    def __init__(self, work: Workspace, config: Config, frames: Mapping[str, pa.Table] | None = None) -> None:
        self.work, self.config, self.frames = work, config, frames or {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        pass

    def columns(self, source: Source) -> list[str]:
        with self._open(source) as rows:
            return rows.columns

    def read(self, source: Source, columns: Sequence[Column], table: str, section: str) -> list[Field]:
        with self._open(source) as rows:
            found = {n.strip().casefold(): (n, str(t)) for n, t in zip(rows.columns, rows.types, strict=True)}
            if missing := [c.name for c in columns if c.name.strip().casefold() not in found]:
                raise InputError(*(f"[{section}] has no column {n!r}. {suggest(n, rows.columns)}" for n in missing))
            fields, casts = [], []
            for column in columns:
                name, own = found[column.name.strip().casefold()]
                kind = _TYPES.get(column.role, own)
                if column.role == "covariate":
                    kind = "VARCHAR" if own == "VARCHAR" else "DOUBLE"
                fields.append(Field(column.name, column.alias, kind))
                value = f"{identifier(name)}::{kind}"
                value = f"nullif({value}, 'nan')" if kind == "DOUBLE" else value
                casts.append(f"{value} as {identifier(column.alias)}")
            data = rows.select(", ".join(casts)).to_arrow_table()
        self.work.load(table, data)
        return fields

    @contextmanager
    def _open(self, source: Source) -> Iterator[duckdb.DuckDBPyRelation]:
        db, name = self.work.db, source.source or ""
        if name in self.frames:
            yield db.from_arrow(self.frames[name])
        elif name.endswith((".parquet", ".csv")):
            yield db.sql(f"from {text(str(self.config.path(name)))}")
        else:
            from csrl_duck.database.warehouse import attached

            with attached(self.work, self.config, read_only=True), db.cursor() as cursor:
                cursor.execute(f"use warehouse; set file_search_path = {text(str(self.config.folder))}")
                yield cursor.sql(source.query or "from " + ".".join(map(identifier, name.split("."))))
