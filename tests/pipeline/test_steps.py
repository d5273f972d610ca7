"""What the engine promises about steps and schemas."""

import duckdb
import pytest

from csrl_duck.engine.steps import run, tables_read
from csrl_duck.engine.workspace import Workspace
from csrl_duck.progress import Progress
from tests.pipeline.panels import SHOP, configure, forecast, shop, staged


def test_a_schema_hides_tables_only_from_itself_and_those_made_from_it():
    with Workspace(1) as work:
        work.store("series", "select 1 as demand")
        with work.schema("scenario") as tried:
            tried.store("series", "select 2 * demand as demand from series")
            later, beside = tried.schema("later"), work.schema("beside")
            later.drop("series")
            assert [each.table("series").fetchall() for each in (work, tried, later, beside)] == [
                [(1,)], [(2,)], [(2,)], [(1,)]
            ]  # fmt: skip
        schemas = work.db.sql("select schema_name from duckdb_schemas() where not internal").fetchall()
        assert schemas == [(beside.name,)]


def test_a_call_cannot_read_what_another_left_beside_it():
    with Workspace(1) as work:
        work.schema("fit").store("item_models", "select 1 as item")
        with pytest.raises(duckdb.CatalogException, match="item_models") as failure:
            run(work.schema("forecast"), "predict/explain/decompositions")
    assert failure.value.__notes__ == ["in step predict/explain/decompositions"]


@pytest.mark.parametrize(
    ("sql", "tables"),
    [
        ("with a as (from b) from a join c using (x) where x in (from d)", "bcd"),
        ("with a as (from a) from a", "a"),
        ("with a as (from b), b as materialized (from c) from a, b", "bc"),
        ("from (with a as (from b) from a), a", "ab"),
        ("with recursive a as (from b union all from a join c using (x)) from a", "bc"),
        ("select 'from a' as b -- join c", ""),
    ],
)
def test_the_tables_that_a_query_reads_are_told_from_its_ctes(sql, tables):
    with Workspace(1) as work:
        assert tables_read(work, sql) == set(tables)


def test_progress_counts_each_item_once():
    left = []

    class Counting(Progress):
        def step(self, name, total=None):
            left.append(total or 0)

        def advance(self, count):
            left[-1] -= count

    with staged(shop(items=3), configure(SHOP)) as panel:
        panel.tables.progress = Counting()
        forecast(panel)
    assert len(left) > 5 and set(left) == {0}
