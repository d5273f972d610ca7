"""Runs steps on batches of items: on threads here, or each in a DuckDB of its own on a cluster."""

import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import partial
from math import ceil
from typing import Any, NamedTuple

import numpy as np

from csrl_duck.engine.executor import ThreadExecutor
from csrl_duck.engine.packing import as_bytes, as_table
from csrl_duck.engine.steps import Query, Steps, record, registered, rendered, run_queries, tables_read, write
from csrl_duck.engine.templates import identifier
from csrl_duck.engine.workspace import Workspace
from csrl_duck.models.faults import Fault
from csrl_duck.progress import Progress

PERIODS_PER_BATCH = 100_000
# Each batch plans its queries afresh. So batches are that small only until there are enough to share out.
_ENOUGH_BATCHES, _MOST_GROWTH = 16, 3

Tables = Mapping[str, bytes]


class Batch(NamedTuple):
    rows: str
    """The condition that picks its rows."""
    size: int


class Task(NamedTuple):
    queries: Sequence[Query]
    outputs: Sequence[str]


def run_in_batches(
    work: Workspace,
    *steps: Steps,
    keep: Sequence[str],
    title: str = "",
    only: str = "",
    sizes: str = "features/item_sizes",
    effort: float = 1,
    **values: Any,
) -> None:
    """Runs steps that need nothing of other items. Of a table with the column `item`, a batch sees only its own rows.

    Each batch's rows of the tables to `keep` are added to this schema's. `only` is a table of the items to work on.
    The template `sizes` gives each item's workload in periods, and may have another key. `effort` is the work on a
    period, against that of features and fitting: lighter steps take larger batches.
    """
    queries = rendered(work, steps, values)
    task = Task(queries, [query.table for query in queries if query.table in keep])
    key, batches = _plan(work, sizes, only, effort)
    size = sum(batch.size for batch in batches)
    written = {table for table, schema in work.holders().items() if schema == work.name}
    if not size and written.issuperset(task.outputs):
        return
    progress = work.progress if title and size else Progress()
    progress.step(title, size)
    if batches[0].rows == "true" and written.isdisjoint(query.table for query in queries):
        with _joins_as_written(work):
            record(work, run_queries(work, queries))
        progress.advance(size)
        return
    inputs = _inputs(work, queries)
    split = [table for table in inputs if key in work.db.sql(f"from {identifier(table)}").columns]
    if isinstance(work.executor, ThreadExecutor):
        record(work, _on_threads(work, task, split, batches, progress.advance))
    else:
        whole = {table: _packed(work, f"from {identifier(table)}") for table in inputs if table not in split}
        record(work, _on_cluster(work, partial(_in_own_database, task, whole), split, batches, progress.advance))


def _plan(work: Workspace, sizes: str, only: str, effort: float) -> tuple[str, list[Batch]]:
    """Ranges of about equal size. They follow from the data alone, so that no result depends on the machine."""
    table = work.arrow(sizes)
    key, (keys, periods) = table.column_names[0], (column.to_numpy() for column in table.columns)
    chosen = np.isin(keys, work.db.sql(f"select {key} from {only}").fetchnumpy()[key]) if only else keys == keys
    keys, periods = keys[chosen], periods[chosen]
    if not len(keys):
        return key, [Batch("false", 0)]
    wanted = effort * periods.sum() / PERIODS_PER_BATCH
    count = ceil(max(min(wanted, _ENOUGH_BATCHES), wanted / _MOST_GROWTH))
    count += count % 2 * (count > 1)  # An odd one out would leave a core idle.
    if count == 1 and chosen.all():
        return key, [Batch("true", len(keys))]
    numbers = (periods.cumsum() - periods) * count // periods.sum()
    among = "" if chosen.all() else f" and {key} in (select {key} from {work.located(only)})"
    ranges = np.split(keys, np.flatnonzero(np.diff(numbers)) + 1)
    return key, [Batch(f"{key} between {own[0]} and {own[-1]}{among}", len(own)) for own in ranges]


def _inputs(work: Workspace, queries: Sequence[Query]) -> list[str]:
    """The tables that are read before any of these queries writes them."""
    read: set[str] = set()
    for query in reversed(queries):
        read = read - {query.table} | tables_read(work, query.sql)
    return sorted(read)


def _joins_as_written(work: Workspace) -> AbstractContextManager[None]:
    """Each join builds on its right side. DuckDB's own order hashes the wide rows and the lists of a batch."""
    return work.setting("disabled_optimizers", "join_order,build_side_probe_side")


def _on_threads(
    work: Workspace, task: Task, split: list[str], batches: list[Batch], advance: Callable[[int], None]
) -> list[Fault]:
    at_once, failed, gathering = min(work.workers, len(batches)), threading.Event(), threading.Lock()
    holders = work.holders()

    def run_one(batch: Batch) -> None:
        if failed.is_set():
            return
        try:
            with gathering:
                own = work.schema("batch")
            with own:
                for table in split:
                    source = f"memory.{holders[table]}.{identifier(table)}"
                    own.db.execute(f"create view {identifier(table)} as from {source} where {batch.rows}")
                write(own, task.queries)
                with gathering:
                    for table in task.outputs:
                        _gather(work, table, f"{own.name}.{identifier(table)}")
                    advance(batch.size)
        except BaseException:
            failed.set()
            raise

    with (
        _joins_as_written(work),
        registered(work, task.queries, spread=at_once < work.workers) as faults,
        # A thread that calls DuckDB works on its own query, so DuckDB's pool gets only the cores that are left.
        work.setting("threads", work.workers - at_once + 1),
        ThreadPoolExecutor(at_once, thread_name_prefix="csrl-batch") as threads,
    ):
        try:
            list(threads.map(run_one, batches))
        except KeyboardInterrupt:
            work.cancelled.set()
            raise
    return faults


def _on_cluster(
    work: Workspace,
    task: Callable[[Tables], tuple[Tables, list[Fault]]],
    split: list[str],
    batches: list[Batch],
    advance: Callable[[int], None],
) -> list[Fault]:
    assert not isinstance(work.executor, ThreadExecutor)
    given: Iterable[Tables] = (
        {table: _packed(work, f"from {identifier(table)} where {batch.rows}") for table in split} for batch in batches
    )
    faults = []
    for batch, (tables, found) in zip(batches, work.executor.stream(task, given), strict=True):
        for table, rows in tables.items():
            work.db.register("arrived", as_table(rows))
            _gather(work, table, "arrived")
            work.db.unregister("arrived")
        faults += found
        advance(batch.size)
    return faults


def _in_own_database(task: Task, whole: Tables, own: Tables) -> tuple[Tables, list[Fault]]:
    from csrl_duck.engine.dask_executor import share_of_worker

    with Workspace(machine=share_of_worker()) as work, _joins_as_written(work):
        for table, rows in {**whole, **own}.items():
            work.load(table, as_table(rows))
        faults = run_queries(work, task.queries)
        return {table: _packed(work, f"from {identifier(table)}") for table in task.outputs}, faults


def _packed(work: Workspace, rows: str) -> bytes:
    return as_bytes(work.db.sql(rows).to_arrow_table())


def _gather(work: Workspace, table: str, rows: str) -> None:
    name = f"{work.name}.{identifier(table)}"
    work.db.execute(f"create table if not exists {name} as from {rows} limit 0; insert into {name} by name from {rows}")
