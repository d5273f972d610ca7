"""Keeps a set of shelves for each of several policies, period by period, and prices what happens on them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import pyarrow as pa

from csrl_duck.decisions.replay import end_period
from csrl_duck.engine import steps
from csrl_duck.engine.udfs import Function
from csrl_duck.engine.workspace import Workspace

_END = Function(
    "end_period",
    end_period,
    """lots struct(item integer, placed integer, promised integer, arrives integer, expires integer, units double)[],
    shelves struct(item integer, stock double, waste double, passed_on double)[],
    sellers struct(item integer, sales double, owed double)[]""",
)


class Policy(NamedTuple):
    name: str
    setting: float | None = None
    """A service level, or a cover: the multiple of recent demand over lead time and review that is ordered up to."""
    upstream_setting: float | None = None
    """The cover of a place that supplies others."""


@contextmanager
def trying(work: Workspace, policies: Sequence[Policy], periods: int, title: str) -> Iterator[Workspace]:
    """The block adds orders to `placed_lots`, and passes every period. The results are then added to `policy_totals`.

    `policy_periods` gets those of the cheapest policy of each name that is compared.
    """
    work.progress.step(title, periods)
    with work.schema("trial") as trial:
        names, *settings = zip(*policies, strict=True)
        columns = [pa.array(range(len(names)), pa.int32()), names, *(pa.array(each, pa.float64()) for each in settings)]
        trial.load("policies", pa.table(columns, names=["policy", *Policy._fields]))
        trial.store("policies", "select *, setting as promise, false as explains, false as waits from policies")
        trial.create("commands/simulate/opening_lots", "held_lots")
        trial.store("placed_lots", "select *, 0::double as fee from held_lots limit 0")
        trial.store("backlog", "select policy, item, units as owed from held_lots limit 0")
        yield trial
        steps.run(trial, "commands/simulate/priced_periods", "commands/simulate/trial_totals")
        trial.append("commands/simulate/policy_periods", into=work)
        trial.append("commands/simulate/policy_totals", into=work)


def pass_period(trial: Workspace, period: int) -> None:
    """Transfers leave, deliveries arrive, customers buy, and what has expired is thrown away."""
    queries = steps.rendered(trial, [steps.Step("commands/simulate/period_ends", _END)], {"period": period})
    with steps.registered(trial, queries, spread=False):
        steps.write(trial, queries)
    trial.store("held_lots", "select policy, unnest(lots, recursive := true) from period_ends")
    trial.store("backlog", "from (select policy, unnest(sellers, recursive := true) from period_ends) where owed > 0")
    trial.append("commands/simulate/shelf_periods", period=period)
    trial.progress.advance(1)
