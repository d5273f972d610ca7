"""A step is one template of sql/, which writes the table that it is named for. A command is a list of steps."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import PurePosixPath
from typing import NamedTuple

from csrl_duck.engine.batches import plan_batches, run_batches
from csrl_duck.engine.chain import Chain, Faults, Link
from csrl_duck.engine.udfs import Function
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


class Udf(NamedTuple):
    """The function that a step's SQL calls. `task` makes it from the workspace, and `returns` lists its fields."""

    name: str
    task: Callable[[Workspace], Task]
    returns: str
    fallback: Fallback | None = None


@dataclass(frozen=True)
class Step:
    template: str
    title: str = ""
    """What the user is told meanwhile."""
    when: str = ""
    """The names of the template values that must all be true for it to run, or false if they begin with `!`."""
    udf: Udf | None = None
    kept: bool = False
    """Its table is stored for `--refresh`, which reads it as `stored_<table>`."""
    instead: Mapping[str, str] = field(default_factory=dict)
    """For a table that the template names, another to read."""

    @property
    def table(self) -> str:
        return PurePosixPath(self.template).name


@dataclass(frozen=True)
class Batched:
    """Steps that need nothing of other items, and so run on one batch of them at a time, on any core or machine.

    Of a table with the column `item`, a batch sees only its own rows.
    """

    steps: tuple[Step, ...]
    title: str = ""
    passing: tuple[str, ...] = ()
    """The tables that only these steps read. They are dropped with each batch."""
    sizes: str = "features/item_sizes"
    """The template that gives each item's size. It may have another key than `item`."""
    effort: float = 1
    """The work on a period, against that of features and fitting. Lighter steps take larger batches."""
    only: str = ""
    """A table of the items to work on, if not all."""
    adds: bool = False
    """The rows join those that the tables already have."""


def run(work: Workspace, steps: Iterable[Step | Batched]) -> None:
    """Runs the steps in order. One that is skipped leaves no table, so reading it by mistake is an error."""
    for step in steps:
        if isinstance(step, Batched):
            _in_batches(work, step)
        elif _is_due(work, step):
            if step.title:
                work.progress.step(step.title)
            _record(work, Chain((_link(work, step),)).run(work))
        elif step.kept and work.context["reusing"] and work.has(f"stored_{step.table}"):
            work.load(step.table, work.db.table(f"stored_{step.table}").to_arrow_table())
        else:
            work.drop(step.table)


def each_step(steps: Iterable[Step | Batched]) -> list[Step]:
    return [each for step in steps for each in (step.steps if isinstance(step, Batched) else [step])]


def changed(steps: Iterable[Step | Batched], change: Callable[[Step], Step]) -> list[Step | Batched]:
    """The same list, with a change made to every step."""
    return [
        replace(step, steps=tuple(map(change, step.steps))) if isinstance(step, Batched) else change(step)
        for step in steps
    ]


def tables_of(steps: Iterable[Step | Batched]) -> tuple[str, ...]:
    return tuple(step.table for step in each_step(steps))


def _in_batches(work: Workspace, batched: Batched) -> None:
    if not batched.adds:
        work.drop(*tables_of([batched]))
    if not (due := [step for step in batched.steps if _is_due(work, step)]):
        return
    batches = plan_batches(work, batched.sizes, batched.only, batched.effort)
    if batched.adds and not batches.size:
        return
    if batched.title and batches.size:
        work.progress.step(batched.title, batches.size)
        advance = work.progress.advance
    else:
        advance = _ignore
    chain = Chain(tuple(_link(work, step) for step in due), batched.passing, joins_as_written=True)
    if batches.are_one and not batched.adds:
        _record(work, chain.run(work))
        advance(batches.size)
    else:
        _record(work, run_batches(work, chain, batches, advance))


def _is_due(work: Workspace, step: Step) -> bool:
    return all(bool(work.context[name.lstrip("!")]) != name.startswith("!") for name in step.when.split())


def _link(work: Workspace, step: Step) -> Link:
    sql, udf = work.render(step.template, instead=step.instead), step.udf
    if not udf:
        return Link(step.template, sql)
    task = partial(_or_else, udf.task(work), udf.fallback) if udf.fallback else udf.task(work)
    return Link(step.template, sql, Function(udf.name, task, udf.returns))


def _or_else(task: Task, fallback: Fallback, partition: Partition) -> Partition:
    faults: list[Fault] = []
    with contained(fallback.part, fallback.items(partition) if fallback.items else None, faults):
        return task(partition)
    return fallback.result(partition) | {FAULTS: faults}


def _record(work: Workspace, faults: Faults) -> None:
    for found in faults.values():
        work.faults.extend(sorted(found, key=lambda fault: (fault.part, fault.items or (), fault.reason)))


def _ignore(count: int) -> None:
    """For batches that the user is not told of."""
