"""Forecasts under other plans, with the models that are already fitted. The plan's own tables stay as they are."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from csrl_duck.config import Config
from csrl_duck.config.section import fold
from csrl_duck.engine.steps import Batched, Step, run, tables_of
from csrl_duck.engine.templates import identifier
from csrl_duck.engine.workspace import Workspace
from csrl_duck.errors import InputError, suggest
from csrl_duck.panel import Field, Panel
from csrl_duck.pipeline import blending, features, results, seasons, state
from csrl_duck.pipeline.custom_features import Custom, checked
from csrl_duck.pipeline.findings import note, record

# Each of these stands in for the table after it.
_CHANGING = {"scenario_series": "series", "scenario_items": "items", "scenario_unplanned": "unplanned_periods"}
STEPS = (*(Step(f"planning/{name}") for name in _CHANGING), Step("planning/scenarios"))

_PLANS = Batched(features.PLANS, passing=tables_of(seasons.OF_ITEMS), only="recomputed_items")
_PREDICTING = Batched(
    (*features.EXAMPLES, *blending.BLENDING),
    passing=(*tables_of(features.EXAMPLES), "member_distributions"),
    only="recomputed_items",
)


class Scenario(NamedTuple):
    name: str
    changed: list[Field]
    custom: Custom
    """An expression for each changed column, and then the condition."""


def read_scenarios(work: Workspace, config: Config, panel: Panel) -> list[Scenario]:
    known, scenarios = {fold(field.name): field for field in panel.known}, []
    for name, given in config.scenarios.items():
        for column in given.set:
            if fold(column) not in known:
                cure = suggest(column, [field.name for field in panel.known]) if known else "Add it to sales.known."
                raise InputError(f"scenarios.{name}: {column!r} is not a known column. {cure}")
        expressions = {f"set.{column}": str(value) for column, value in given.set.items()} | {"where": given.where}
        custom = checked(work, config, panel, expressions, f"scenarios.{name}")
        if late := [each.name for each in custom.features if each.at_origin]:
            raise InputError(f"scenarios.{name}: {late[0]!r} reads a column that is not known for the future.")
        scenarios.append(Scenario(name, [known[fold(column)] for column in given.set], custom))
    return scenarios


def try_scenarios(work: Workspace, scenarios: Iterable[Scenario]) -> None:
    """Leaves `scenarios`, if there are any. Needs all that a forecast leaves."""
    work.drop("scenarios")
    for name, changed, custom in scenarios:
        work.progress.step(f"Trying the scenario {name}")
        run(work.given(changed=changed, custom=custom), STEPS[:-1])
        if not work.db.execute("from scenario_items limit 1").fetchall():
            record(work, "warning", "A scenario matches nothing", 1, name, "Check its `where`.")
            continue
        with _aside(
            work, [*_CHANGING.values(), *tables_of([_PLANS, *features.GROUP_WINDOWS, _PREDICTING, results.MIXING])]
        ):
            if work.context["learning"]:
                _predict(work.given(training=False, validation_origins=[]))
            work.append(STEPS[-1].template, scenario=name, changed=changed)
    if work.has("scenarios"):
        action = "The models have nothing to go by there: see `unseen` in csrl.scenarios."
        note(work, "unseen_values", "warning", "Scenario values that an item's history has not seen", action)


def _predict(work: Workspace) -> None:
    for changed, table in _CHANGING.items():
        work.db.table(changed).create(table)
    run(work, [_PLANS])
    state.rolled(work, _PLANS)
    # What a group plans depends on all of its items.
    work.db.execute("insert into item_plans from aside_item_plans anti join items using (item)")
    run(work, [*features.GROUP_WINDOWS, _PREDICTING])
    state.rolled(work, _PREDICTING)
    run(work, [results.MIXING])


@contextmanager
def _aside(work: Workspace, tables: list[str]) -> Iterator[None]:
    kept = [table for table in tables if work.has(table)]
    for table in kept:
        work.db.execute(f"alter table {identifier(table)} rename to {identifier('aside_' + table)}")
    yield
    work.drop(*tables)
    for table in kept:
        work.db.execute(f"alter table {identifier('aside_' + table)} rename to {identifier(table)}")
