import duckdb
import numpy as np
import pytest

from csrl_duck.levels import LEVELS
from tests.shell.project import HORIZON, run, write_project
from tests.warehouse.conftest import old_duckdb  # noqa: F401

ORDER = "order by store, item, step"


@pytest.fixture
def db(finished):
    with duckdb.connect(finished / "warehouse.duckdb", read_only=True) as connection:
        yield connection


def column(db, sql):
    return np.array([value for (value,) in db.execute(sql).fetchall()])


def assert_agrees_with_the_run(db):
    for macro, table in (("what_if", "forecasts"), ("what_if_totals", "totals")):
        for arguments in ("", "over_cost := 1, under_cost := 3", "service_level := 0.75"):
            select = "select store, item, quantity, round(expected_cost, 6) from csrl.{} order by all"
            stored = db.execute(select.format(table)).fetchall()
            assert stored and db.execute(select.format(f"{macro}({arguments})")).fetchall() == stored
        ladder = column(
            db,
            f"select sum(quantity) from (values (0.1), (1), (9)) as tried(factor), "
            f"csrl.{macro}(under_factor := factor) group by factor order by factor",
        )
        assert ladder[0] < ladder[1] < ladder[2]


def test_unchanged_costs_reproduce_the_run(db):
    assert_agrees_with_the_run(db)


def test_the_macros_follow_the_loss_of_the_latest_run(tmp_path):
    run(write_project(tmp_path))
    run(tmp_path, "model.loss=power", "model.s=0.8", "model.t=1.5", "model.score=qqc")
    with duckdb.connect(tmp_path / "warehouse.duckdb") as db:
        assert_agrees_with_the_run(db)
        costs = "csrl.cost(1, 4, 1, 2), csrl.overstock_cost(4, 1, 5), csrl.shortage_cost(1, 5, 2, loss := 'power')"
        assert db.execute(f"select {costs}").fetchall() == [(2 * 3**2, 5 * 3**2, 2 * 4**1.5)]


def test_quantities_and_costs_match_a_search_over_outcomes(db):
    rows = db.execute(
        "select quantiles, whole, quantity, quantity_today, new.expected_cost, expected_cost_if_unchanged "
        "from csrl.what_if(over_factor := 2, under_cost := 11) as new "
        "join csrl.distributions using (store, item, step) join csrl.items using (store, item)"
    ).fetchall()
    assert len(rows) == 4 * HORIZON and {whole for _, whole, *_ in rows} == {True, False}
    for quantiles, whole, quantity, today, cost, cost_unchanged in rows:
        demand = np.interp((np.arange(4000) + 0.5) / 4000, LEVELS, quantiles)
        demand = np.floor(demand + 0.5) if whole else demand
        errors = np.array([quantity, today, *range(60)])[:, None] - demand
        costs = np.where(errors > 0, 2 * errors, -11 * errors).mean(axis=1)
        assert [cost, cost_unchanged] == pytest.approx(costs[:2], rel=2e-3)
        assert costs[0] <= costs.min() * 1.002


def test_a_dearer_shortage_never_lowers_a_quantity(db):
    ladders = db.execute(
        "select list(quantity order by factor) from (select pow(1.5, range) as factor from range(-15, 16)), "
        "csrl.what_if(under_factor := factor) group by store, item, step"
    ).fetchall()
    assert all(ladder == sorted(ladder) and ladder[0] < ladder[-1] for (ladder,) in ladders)


def test_a_service_level_is_a_quantile_priced_at_todays_costs(db):
    asked = f"from csrl.what_if(service_level := 0.95) {ORDER}"
    stored = column(db, f"select quantity from csrl.quantiles where level = 0.95 {ORDER}")
    assert column(db, f"select quantity {asked}") == pytest.approx(stored)
    assert column(db, f"select under_cost = 3 and expected_cost >= expected_cost_today {asked}").all()


def test_an_argument_may_differ_by_item(db):
    changed = "select distinct store, under_cost from csrl.what_if(under_cost := case when {} then under_cost + 5 end)"
    assert sorted(db.execute(changed.format("store = 'it''s'")).fetchall()) == [('a "b"', 3), ("it's", 8)]


def test_totals_cover_any_first_periods(db):
    first = column(db, f"select quantity from csrl.what_if(under_cost := 9) where step = 1 {ORDER}")
    totals = column(db, "select quantity from csrl.what_if_totals(under_cost := 9, periods := 1) order by store, item")
    assert totals == pytest.approx(first, abs=1)
    assert set(column(db, "select periods from csrl.what_if_totals(periods := 2)")) == {2}


def test_scalar_macros_agree_with_the_stored_rows(db):
    agreed = column(
        db,
        "select csrl.best_quantity(quantiles, whole, 1, 3) = quantity "
        "and abs(csrl.expected_cost(quantiles, whole, quantity, 1, 3) - expected_cost) < 1e-9 "
        "and csrl.demand_quantile(quantiles, 0.01) = quantiles[2] "
        "from csrl.forecasts join csrl.distributions using (store, item, step) join csrl.items using (store, item)",
    )
    assert len(agreed) and agreed.all()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("what_if(service_level := 95)", "service_level is 95.0, and must be between 0 and 1"),
        ("what_if(over_cost := 0)", "over_cost is 0.0, and must be a number above 0"),
        ("what_if(under_factor := 'nan')", "under_factor is nan"),
        ("what_if(under_cost := 2, under_factor := 2)", "under_cost or under_factor, not both"),
        ("what_if_totals(over_cost := 2, service_level := 0.9)", "costs or a service_level, not both"),
        ("what_if_totals(periods := 5)", "periods is 5.0, and must be a whole number from 1 to 4"),
        ("what_if_totals(periods := 1.5)", "periods is 1.5"),
    ],
)
def test_impossible_arguments_are_named(db, call, message):
    with pytest.raises(duckdb.Error, match=message):
        db.execute(f"select count(*) from csrl.{call}").fetchall()


def test_an_attached_snapshot_answers_and_never_reads_another_database(finished, tmp_path):
    with duckdb.connect(run(write_project(tmp_path, items=2)) / "warehouse.duckdb", read_only=True) as db:
        db.execute(f"""attach '{finished / "bi.duckdb"}' as "b.i" (read_only)""")
        count = 'select count(*) from "b.i".csrl.what_if({})'
        assert db.execute(count.format("database := 'b.i'")).fetchall() == [(4 * HORIZON,)]
        with pytest.raises(duckdb.Error, match="belongs to another database"):
            db.execute(count.format("")).fetchall()
        assert db.execute(f'use "b.i"; {count.format("")}').fetchall() == [(4 * HORIZON,)]


def test_duckdb_1_4_gives_the_same_answers(finished, db, old_duckdb):  # noqa: F811
    query = (
        "select sum(quantity)::decimal(9, 3), sum(expected_cost)::decimal(9, 3) from csrl.what_if(under_factor := 2) "
        "union all select sum(quantity)::decimal(9, 3), csrl.cost(1, 2, 3, 4)::decimal(9, 3) "
        "from csrl.what_if_totals(service_level := 0.9) order by all"
    )
    old = old_duckdb(f"print(duckdb.connect({str(finished / 'bi.duckdb')!r}, True).execute({query!r}).fetchall())")
    assert old == str(db.execute(query).fetchall())
