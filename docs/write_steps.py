"""The text of sql/README.md: every step in the order in which it runs, from the lists of steps and their templates."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from csrl_duck.engine.steps import Batched, Step, each_step
from csrl_duck.pipeline import forecasting, orders, scenarios, simulating, stock, stock_tables
from csrl_duck.pipeline.staging import calendar, overrides, series

SQL = Path(__file__).parents[1] / "sql"

_INTRO = """\
# The steps

Each template is one SELECT, and writes the table that it is named for. `csrl explain --step NAME` prints one as it
runs on your data, and `csrl run --keep-work FILE` keeps the tables. `python -m docs.write_reference` writes this page.

An item is the integer `item`, and a period is `t`, which is 0 at the origin. A `slot` is a period of the sales' own
frequency. A step in *italics* runs on one batch of items at a time, and one with a function calls Python.
"""
# Staging asks the data questions between its steps, so these are run one by one and not from a list.
_READING = (
    "item_keys",
    "raw_sales",
    "raw_item_facts",
    "raw_item_costs",
    "sales_dates",
    "sold_items",
    "closed_weekdays",
)
STAGES: dict[str, Iterable[Step | Batched]] = {
    "Reading": [Step(f"staging/{name}") for name in _READING],
    "The calendar": [*calendar.STEPS, Step("planning/lenders"), Step("staging/item_spans")],
    "The series": [*series.STEPS, Step("planning/lent_series", when="like"), *overrides.STEPS],
    "The stock": [*stock_tables.STEPS, *stock.STEPS],
    "The forecast": forecasting.STEPS,
    "Scenarios": scenarios.STEPS,
    "Orders": orders.STEPS,
    "The simulation": [step for step in each_step(simulating.STEPS) if step.template.startswith("simulation/")],
}


def in_order(steps: Iterable[Step | Batched]) -> Iterator[tuple[Step, bool]]:
    return ((each, isinstance(step, Batched)) for step in steps for each in each_step([step]))


def reads(step: Step) -> list[str]:
    """The tables of other steps that a step names, under any config."""
    written = {each.table for steps in STAGES.values() for each, _ in in_order(steps)}
    source = re.sub(r"--.*|\{#(?s:.*?)#}", "", _with_includes(step.template + ".sql"))
    named = re.findall(r"\b(?:from|join)\s+\(*(\w+)|[\"'](\w+)[\"']\)? \| (?:sql|identifier)", source)
    own = re.findall(r"(\w+) as (?:not )?(?:materialized )?\(", source)
    return sorted({first or second for first, second in named} & written - {step.table, *own})


def steps_page() -> Iterator[str]:
    yield _INTRO
    for title, steps in STAGES.items():
        yield f"## {title}\n\n| Step | Its rows | Reads | Only if |\n|---|---|---|---|"
        listed = set()
        for step, batched in in_order(steps):
            if step.template not in listed:
                listed.add(step.template)
                link = f"[{step.table}]({step.template}.sql)"
                name = (f"*{link}*" if batched else link) + (f", `{step.udf.name}()`" if step.udf else "")
                summary = (
                    (SQL / f"{step.template}.sql").read_text(encoding="utf-8").partition("\n")[0].removeprefix("-- ")
                )
                yield f"| {name} | {summary} | {', '.join(reads(step))} | {', '.join(step.when.split())} |"
        yield ""


def _with_includes(template: str) -> str:
    source = (SQL / template).read_text(encoding="utf-8")
    return re.sub(r'\{% (?:include|import) "([^"]+)".*?%}', lambda found: _with_includes(found[1]), source)
