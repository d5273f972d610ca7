"""The lists of steps, and what the engine promises about them."""

import re

import duckdb
import pytest

from csrl_duck.engine.steps import Step, run
from csrl_duck.engine.workspace import Workspace
from csrl_duck.pipeline.forecasting import forecast
from csrl_duck.progress import Progress
from docs.write_steps import SQL, STAGES, in_order, reads
from tests.pipeline.panels import SHOP, configure, shop, staged

STEPS = [step for title, steps in STAGES.items() if title != "The simulation" for step, _ in in_order(steps)]


def test_every_step_reads_only_what_an_earlier_one_wrote():
    written = set()
    for step in STEPS:
        assert set(reads(step)) <= written, step.template
        written.add(step.table)


def test_only_the_models_read_what_was_cleaned_for_them():
    """So no stock figure, amount of money or score can rest on a freak's replacement or on borrowed history."""
    cleaned = re.compile(r"\b(?:from|join)\s+\(*(?:series|item_levels|examples|split_examples)\b")
    readers = {file.relative_to(SQL).as_posix() for file in SQL.rglob("*.sql") if cleaned.search(file.read_text())}
    of_models = ("features/", "seasons/", "selection/", "fit/", "members/", "blend/", "state/", "planning/scenario_")
    assert {name for name in readers if not name.startswith(of_models)} == {
        "compare/cell_costs.sql",  # It trains on the examples, and prices against item_sales.
        "compare/compared_items.sql",
        "compare/shared_attributes.sql",
        "compare/split_examples.sql",
        "compare/voters.sql",
        "planning/group_correlations.sql",
        "planning/lent_series.sql",
        "results/correlations.sql",
        "results/promotions.sql",
        "staging/input_summary.sql",
    }


def test_every_step_begins_by_saying_what_its_rows_are():
    firsts = {step.template: (SQL / f"{step.template}.sql").read_text().partition("\n")[0] for step in STEPS}
    assert [template for template, line in firsts.items() if not line.startswith(("-- One ", "-- The "))] == []


def test_a_step_that_is_skipped_leaves_no_table_to_read():
    with Workspace(1) as work:
        work.db.execute("create table own_fits as select 1 as item")
        with pytest.raises(duckdb.CatalogException, match="own_fits") as failure:
            run(
                work.given(own_models=False, reusing=False),
                [Step("fit/own_fits", when="own_models"), Step("results/decompositions")],
            )
    assert failure.value.__notes__ == ["in step results/decompositions"]


def test_progress_counts_each_item_once():
    left = []

    class Counting(Progress):
        def step(self, name, total=None):
            left.append(total or 0)

        def advance(self, count):
            left[-1] -= count

    config = configure(SHOP)
    with staged(shop(items=3), config) as (work, panel):
        work.progress = Counting()
        forecast(work, config, panel)
    assert set(left) == {0}
