"""Turns a Python call into a config, and the frames that it names."""

import os
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any, Protocol

import pyarrow as pa
import pyarrow.parquet as pq

from csrl_duck.api import arguments
from csrl_duck.config import Config, parse_config, read_config
from csrl_duck.errors import InputError
from csrl_duck.pipeline.model_table import ModelTable


class Frame(Protocol):
    """A polars, pandas or Arrow table, or anything else that speaks Arrow."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any: ...


Source = Frame | str | os.PathLike[str]


@dataclass(frozen=True)
class Request:
    config: Config
    frames: dict[str, pa.Table]
    has_database: bool
    """The caller has a project whose results belong in its database."""
    model: ModelTable | None = None


def read_request(
    source: Source | Mapping[str, Any], settings: Mapping[str, Any], named: Mapping[str, Any], as_of: date | None = None
) -> Request:
    """`source` is a config, as a file or a mapping, or else the sales."""
    own = ("as_of", "workers", "settings", "confidence_level", "scenarios", "model_table")
    arguments.refuse_unknown(named, [*arguments.CONFIG_KEYS.keys() - {"sales"}, *own])
    named = dict(named)
    model = None if (given := named.pop("model_table", None)) is None else ModelTable.read(_model_rows(given), as_of)
    file = Path(source) if isinstance(source, str | os.PathLike) and Path(source).suffix == ".toml" else None
    written = read_config(file) if file else source if isinstance(source, Mapping) else {"sales": {"source": source}}
    values = arguments.config_values(_merged(written, settings), named, model)
    if not file and not isinstance(source, Mapping):
        arguments.complete(values)
    frames = dict(model.frames) if model else {}
    for name, section in arguments.source_sections(values):
        match section.get("source"):
            case os.PathLike() as path:
                section["source"] = os.fspath(path)
            case str() | None:
                pass
            case frame:
                section["source"] = label = f"the {name} frame"
                frames[label] = _to_arrow(frame, name)
    config = parse_config(values, file and file.resolve().parent)
    return Request(config, frames, bool(file) or "database" in values, model)


def _model_rows(source: Source) -> pa.Table:
    if not isinstance(source, str | os.PathLike):
        return _to_arrow(source, "model_table")
    try:
        return pq.read_table(source)
    except (OSError, pa.ArrowException):
        raise InputError(f"model_table: {source} is not a Parquet file. Give one, or what `train` returned.") from None


def _merged(below: Any, above: Any) -> Any:
    """`above` laid over `below`, in a copy that leaves the caller's mappings alone."""
    if isinstance(above, Mapping):
        below = below if isinstance(below, Mapping) else {}
        return {key: _merged(below.get(key), above[key] if key in above else below[key]) for key in {**below, **above}}
    return [_merged(None, one) for one in above] if isinstance(above, list | tuple) else above


def _to_arrow(frame: Any, section: str) -> pa.Table:
    polars = sys.modules.get("polars")
    if polars and isinstance(frame, polars.LazyFrame):
        frame = frame.collect()
    try:
        if not hasattr(frame, "__arrow_c_stream__"):
            raise TypeError("give a polars, pandas or Arrow table, or a path")
        return pa.table(frame)
    except (TypeError, ValueError, pa.ArrowException) as error:
        cause = "; ".join(map(str, error.args))
        raise InputError(f"{section}: this {type(frame).__name__} cannot be read: {cause}.") from None
