"""Lets SQL call Python numerics on one partition at a time.

A UDF takes one struct a partition and returns one. In Python a struct is a dict, and a list of
structs is a dict of NumPy columns, so that tasks know nothing of DuckDB or Arrow.
"""

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from typing import Any, NamedTuple

import duckdb
import numpy as np
import pyarrow as pa

from csrl_duck.engine.executor import one_blas_thread
from csrl_duck.engine.workspace import Workspace
from csrl_duck.models.faults import FAULTS, Fault, contained
from csrl_duck.models.partition import Partition, Task, no_rows


class Fallback(NamedTuple):
    """For a part that a forecast can do without, on a partition where its task fails."""

    part: str
    """Its name in findings and notes."""
    items: Callable[[Partition], Iterable[int]] | None = None
    """Those whose forecasts then lack it, if not all."""
    result: Task = no_rows


class Function(NamedTuple):
    """`name(partition)` in SQL. `returns` lists the result's fields as SQL does."""

    name: str
    task: Task
    returns: str
    fallback: Fallback | None = None


@contextmanager
def partition_udf(work: Workspace, function: Function, faults: list[Fault], spread: bool = True) -> Iterator[None]:
    """Registers the function while the block runs. Unless `spread` over the workers, it works on the calling thread.

    `faults` gathers those of every result.
    """
    name, task, returns, fallback = function
    task = partial(_or_else, task, fallback) if fallback else task
    result_type = work.db.sqltype(f"struct({returns})")
    arrow_type = work.db.sql(f"select null::{result_type}").to_arrow_table().schema.types[0]
    failures: list[BaseException] = []
    one_caller = threading.Lock() if spread else nullcontext()

    def checked(partition: Partition) -> Partition:
        if work.cancelled.is_set():
            raise KeyboardInterrupt
        return task(partition)

    def call(partitions):  # type: ignore[no-untyped-def]  # DuckDB reads annotations as SQL types.
        with _noted(failures):
            given = _from_arrow(partitions.combine_chunks())
            with one_caller, _noted(failures):
                if failures:  # Another batch failed meanwhile.
                    raise failures[0]
                results = work.executor.map(task, given) if spread else [checked(each) for each in given]
            faults.extend(fault for result in results for fault in result.get(FAULTS, ()))
            return _to_arrow(results, arrow_type)

    options: dict[str, Any] = {"type": "arrow", "null_handling": "special", "side_effects": True}
    work.db.create_function(name, call, None, result_type, **options)
    try:
        with one_blas_thread():
            yield
    except duckdb.Error:
        # DuckDB keeps only the text of a UDF's exception.
        if failures:
            raise failures[0] from None
        raise
    finally:
        work.db.remove_function(name)


def _or_else(task: Task, fallback: Fallback, partition: Partition) -> Partition:
    faults: list[Fault] = []
    with contained(fallback.part, fallback.items(partition) if fallback.items else None, faults):
        return task(partition)
    return fallback.result(partition) | {FAULTS: faults}


@contextmanager
def _noted(failures: list[BaseException]) -> Iterator[None]:
    try:
        yield
    except BaseException as failure:
        failures.append(failure)
        raise


def columns_of(rows: pa.Table) -> Partition:
    """A table as a task would get it in a list of rows. For what many partitions share."""
    arrays = {name: _numpy(rows[name].combine_chunks()) for name in rows.column_names}
    return _in_order(arrays, 0, len(rows))


def _from_arrow(partitions: pa.StructArray) -> list[Partition]:
    fields = {field.name: _values(column) for field, column in zip(partitions.type, partitions.flatten(), strict=True)}
    return [dict(zip(fields, values, strict=True)) for values in zip(*fields.values(), strict=True)]


def _values(column: pa.Array) -> list[Any]:
    if not pa.types.is_list(column.type) or not pa.types.is_struct(column.type.value_type):
        return column.to_pylist()
    rows = column.flatten()
    arrays = {field.name: _numpy(values) for field, values in zip(rows.type, rows.flatten(), strict=True)}
    ends = np.cumsum(column.value_lengths().fill_null(0).to_numpy())
    return [_in_order(arrays, start, end) for start, end in zip([0, *ends[:-1]], ends, strict=True)]


def _numpy(column: pa.Array) -> np.ndarray:
    if pa.types.is_list(column.type):
        values = column.flatten().to_numpy(zero_copy_only=False)
        return values.reshape(len(column), len(values) // max(len(column), 1))
    return column.to_numpy(zero_copy_only=False)


def _in_order(arrays: dict[str, np.ndarray], start: int, end: int) -> dict[str, np.ndarray]:
    """`list()` has no stable order and is slow to give one, so rows are sorted here by their `key` field."""
    keys = arrays["key"][start:end]
    order = start + (np.lexsort(keys.T[::-1]) if len(keys) else np.arange(0))
    return {name: values[order] for name, values in arrays.items()}


def _to_arrow(results: list[Partition], result_type: pa.StructType) -> pa.StructArray:
    columns = [_column([result.get(field.name) for result in results], field.type) for field in result_type]
    return pa.StructArray.from_arrays(columns, fields=list(result_type))


def _column(values: list[Any], column_type: pa.DataType) -> pa.Array:
    if not pa.types.is_list(column_type) or not pa.types.is_struct(column_type.value_type):
        return pa.array(values, column_type)
    fields = list(column_type.value_type)
    ends = np.cumsum([len(rows[fields[0].name]) if rows else 0 for rows in values])
    if not (filled := [rows for rows in values if rows]):
        return pa.array([[]] * len(values), column_type)
    arrays = [_arrow(np.concatenate([rows[field.name] for rows in filled]), field.type) for field in fields]
    return pa.ListArray.from_arrays([0, *ends], pa.StructArray.from_arrays(arrays, fields=fields), column_type)


def _arrow(values: np.ndarray, value_type: pa.DataType) -> pa.Array:
    if values.ndim == 2:
        offsets = np.arange(len(values) + 1, dtype=np.int32) * values.shape[1]
        return pa.ListArray.from_arrays(offsets, _arrow(values.ravel(), value_type.value_type), value_type)
    return pa.array(values, value_type, from_pandas=True)
