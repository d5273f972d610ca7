"""`csrl check` goes on past a side table that it cannot read, whichever it is."""

import pytest

from csrl_duck.commands.check import check
from csrl_duck.errors import InputError
from tests.orders.project import day, project, steady_sales

STOCK = {"on_hand": "on_hand", "lead_time": 1}
# Each section's settings, and a good row.
SECTIONS = {
    "items": ({"attributes": "kind", "launch": "launch", "like": "like"}, {"kind": "x", "launch": day(0), "like": "b"}),
    "costs": ({"over": "over", "under": 4}, {"over": 1.0}),
    "plans": ({"known": "promo"}, {"day": day(3), "promo": 1.0}),
    "availability": ({"available": "open"}, {"day": day(3), "open": True}),
    "verdicts": ({}, {"day": day(3), "verdict": "real"}),
    "overrides": ({}, {"start": day(31), "units": 5.0}),
    "stock": (STOCK | {"supplier": "supplier"}, {"on_hand": 5.0, "supplier": "s"}),
    "open_orders": ({"quantity": "quantity", "due": "due"}, {"quantity": 5.0, "due": day(31)}),
    "suppliers": ({"lead_time": "lead_time"}, {"supplier": "s", "lead_time": 1.0}),
    "incumbent": ({"quantity": "quantity"}, {"quantity": 5.0}),
}


def problems(folder, broken, rows, **more):
    tables = {name: [{"sku": sku} | row for sku in "abc"] for name, (_, row) in SECTIONS.items()}
    tables["suppliers"] = [SECTIONS["suppliers"][1]]
    tables = {name: given for name, given in (tables | {broken: rows}).items() if given}
    sections = {name: {"source": f"{name}.parquet", **settings} for name, (settings, _) in SECTIONS.items()}
    config = project(folder, tables | {"sales": steady_sales()}, **sections | more)
    with pytest.raises(InputError) as raised:
        check(config)
    return raised.value.problems


@pytest.mark.parametrize("section", SECTIONS)
def test_a_missing_side_table_is_the_only_problem(tmp_path, section):
    [problem] = problems(tmp_path, section, None)
    assert f"{section}.parquet" in problem


def test_an_unknown_column_of_the_overrides_is_named_beside_other_faults(tmp_path):
    rows = [{"shop": "north", "start": day(31), "units": 5.0}]
    column, funnel = problems(tmp_path, "overrides", rows, features={"funnel": ["visits", "units"]})
    assert "'shop' is not a key" in column and "'visits' is not the demand" in funnel
