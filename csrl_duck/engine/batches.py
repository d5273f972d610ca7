"""Runs a chain of steps on batches of items: on threads here, or each in a DuckDB of its own on a cluster."""

import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from math import ceil
from typing import NamedTuple

import numpy as np

from csrl_duck.engine.chain import Chain, Faults
from csrl_duck.engine.executor import ThreadExecutor
from csrl_duck.engine.packing import as_bytes, as_table
from csrl_duck.engine.templates import identifier
from csrl_duck.engine.workspace import Workspace

PERIODS_PER_BATCH = 100_000
_ENOUGH, _GROWTH = 16, 3

Tables = Mapping[str, bytes]


class Batch(NamedTuple):
    rows: str
    """The condition that picks its rows."""
    size: int


class Batches(NamedTuple):
    key: str
    each: list[Batch]
    complete: bool
    """Between them they have every item."""

    @property
    def size(self) -> int:
        return sum(batch.size for batch in self.each)

    @property
    def are_one(self) -> bool:
        return self.complete and len(self.each) == 1


def plan_batches(work: Workspace, sizes: str, only: str = "", effort: float = 1) -> Batches:
    """Ranges of about equal size. They follow from the data alone, so that no result depends on the machine."""
    table = work.arrow(sizes)
    key, (keys, periods) = table.column_names[0], (column.to_numpy() for column in table.columns)
    chosen = np.isin(keys, work.db.table(only).fetchnumpy()[key]) if only else np.ones(len(keys), bool)
    keys, periods = keys[chosen], periods[chosen]
    if not len(keys):
        return Batches(key, [Batch("false", 0)], not len(chosen))
    # Each batch plans its queries afresh. So they are small only until there are enough to share out.
    wanted = effort * periods.sum() / PERIODS_PER_BATCH
    count = ceil(max(min(wanted, _ENOUGH), wanted / _GROWTH))
    count += count % 2 * (count > 1)  # An odd one out would leave a core idle.
    numbers = (periods.cumsum() - periods) * count // periods.sum()
    among = "" if chosen.all() else f" and {key} in (select {key} from memory.main.{only})"
    ranges = np.split(keys, np.flatnonzero(np.diff(numbers)) + 1)
    return Batches(key, [Batch(f"{key} between {own[0]} and {own[-1]}{among}", len(own)) for own in ranges], not among)


def run_batches(work: Workspace, chain: Chain, batches: Batches, advance: Callable[[int], None]) -> Faults:
    """Adds each batch's rows to the chain's output tables."""
    inputs = chain.inputs(work)
    split = [table for table, columns in inputs.items() if batches.key in columns]
    if not isinstance(cluster := work.executor, ThreadExecutor):
        whole = {table: as_bytes(work.db.table(table).to_arrow_table()) for table in inputs if table not in split}
        return _on_cluster(
            work, partial(cluster.stream, partial(_in_own_database, chain, whole)), split, batches, advance
        )
    return _on_threads(work, chain, split, batches, advance)


def _on_threads(
    work: Workspace, chain: Chain, split: list[str], batches: Batches, advance: Callable[[int], None]
) -> Faults:
    at_once, failed, gathering = min(work.workers, len(batches.each)), threading.Event(), threading.Lock()

    def run_one(batch: Batch) -> None:
        if failed.is_set():
            return
        try:
            # What is temporary belongs to one connection, and hides the tables of the same name.
            with work.connected() as own:
                for table in split:
                    own.db.execute(f"create temp view {identifier(table)} as {_rows(table, batch)}")
                chain.write(own, temporary=True)
                with gathering:
                    for table in chain.outputs:
                        _gather(own, table, f"temp.main.{identifier(table)}")
                    advance(batch.size)
        except BaseException:
            failed.set()
            raise

    with (
        chain.registered(work, spread=at_once < work.workers) as faults,
        # A thread that calls DuckDB works on its own query, so DuckDB's pool gets only the cores that are left.
        work.setting("threads", work.workers - at_once + 1),
        ThreadPoolExecutor(at_once, thread_name_prefix="csrl-batch") as threads,
    ):
        try:
            list(threads.map(run_one, batches.each))
        except KeyboardInterrupt:
            work.cancelled.set()
            raise
    return faults


def _on_cluster(
    work: Workspace,
    send: Callable[[Iterable[Tables]], Iterator[tuple[Tables, Faults]]],
    split: list[str],
    batches: Batches,
    advance: Callable[[int], None],
) -> Faults:
    given = (
        {table: as_bytes(work.db.sql(_rows(table, batch)).to_arrow_table()) for table in split}
        for batch in batches.each
    )
    faults: Faults = {}
    for batch, (tables, found) in zip(batches.each, send(given), strict=True):
        for table, rows in tables.items():
            work.db.register("arrived", as_table(rows))
            _gather(work, table, "arrived")
            work.db.unregister("arrived")
        faults = {template: faults.get(template, []) + more for template, more in found.items()}
        advance(batch.size)
    return faults


def _in_own_database(chain: Chain, whole: Tables, own: Tables) -> tuple[Tables, Faults]:
    from csrl_duck.engine.dask_executor import share_of_worker

    with Workspace(machine=share_of_worker()) as work:
        for table, rows in {**whole, **own}.items():
            work.load(table, as_table(rows))
        faults = chain.run(work)
        return {table: as_bytes(work.db.table(table).to_arrow_table()) for table in chain.outputs}, faults


def _rows(table: str, batch: Batch) -> str:
    return f"from memory.main.{identifier(table)} where {batch.rows}"


def _gather(work: Workspace, table: str, rows: str) -> None:
    name = f"memory.main.{identifier(table)}"
    work.db.execute(f"create table if not exists {name} as from {rows} limit 0; insert into {name} by name from {rows}")
