import csv

import duckdb
import numpy as np
import pytest

from csrl_duck.cli.run import summary
from csrl_duck.commands import run as job
from csrl_duck.commands.check import check
from csrl_duck.errors import InputError
from tests.orders.project import day, project, query, steady_sales

STOCK = {"source": "stock.parquet", "on_hand": "held", "lead_time": "lead", "counted_on": day(29)}


def test_orders_look_past_the_horizon_and_flag_missing_stock(tmp_path):
    stock = [{"sku": "a", "held": 46, "lead": 4}, {"sku": "b", "held": 5, "lead": 0}]
    config = project(tmp_path, {"sales": steady_sales(), "stock": stock}, stock=STOCK, publish={"csv": "out"})
    outcome = job.run(config, workers=1)
    orders = query(config, "select sku, status, review, arrival_date, order_quantity from csrl.orders order by sku")
    assert orders == [("a", "ok", 3, day(34), 24), ("b", "ok", 3, day(30), 25), ("c", "no_stock", None, None, None)]
    assert query(config, "select max(step), (select max(periods) from csrl.totals) from csrl.forecasts") == [(3, 3)]
    assert query(config, "select examples from csrl.checks where severity = 'warning'") == [("c",)]
    assert "49 units of 2 items" in summary(outcome, tmp_path)
    [exported] = (tmp_path / "out").glob("*/orders.csv")
    assert len(list(csv.DictReader(exported.read_text("utf-8-sig").splitlines()))) == 3

    stock[0]["held"] = 50
    job.run(project(tmp_path, {"stock": stock}, stock=STOCK), workers=1)
    history = "select order_quantity from csrl_history.orders where sku = 'a' order by run_id"
    assert query(config, history) == [(24,), (20,)]


def test_plans_must_reach_the_end_of_the_review_period(tmp_path):
    sales = [row | {"price": 2.0 + row["day"].day % 2} for row in steady_sales()]
    sales += [{"sku": sku, "day": day(n), "units": None, "price": 2.0} for sku in "abc" for n in range(30, 34)]

    def checked(lead_time):
        stock = {"on_hand": 0, "lead_time": lead_time}
        return check(project(tmp_path, {"sales": sales}, sales={"known": "price"}, stock=stock))

    assert checked(1).last_forecast == day(33)
    with pytest.raises(InputError, match=f"5 periods .* needs plans up to {day(34)}, .* end on {day(33)}"):
        checked(2)


def test_check_names_every_fault_in_the_stock(tmp_path):
    stock = [{"sku": "a", "held": 1, "lead": 1.5}, *({"sku": "b", "held": 1, "lead": n} for n in (1, 2))]
    with pytest.raises(InputError) as refusal:
        check(project(tmp_path, {"sales": steady_sales(), "stock": stock}, stock=STOCK))
    lead, rows = refusal.value.problems
    assert "'lead' must be a whole number" in lead and lead.endswith("of a.")
    assert "disagree about lead_time for b." in rows


def test_stock_for_a_product_is_not_counted_in_every_store(tmp_path):
    sales = [row | {"store": store} for row in steady_sales() for store in (1, 2)]
    tables = {"sales": sales, "stock": [{"sku": "a", "held": 1, "lead": 1}]}
    with pytest.raises(InputError, match="no column 'store'"):
        check(project(tmp_path, tables, sales={"item": ["store", "sku"]}, stock=STOCK))


@pytest.mark.parametrize(
    ("terms", "message"),
    [
        ({"review": 0}, "review is 0"),
        ({"lead_time": 0.5}, "whole number"),
        ({"pack_size": 0}, "above 0"),
        ({"minimum": True}, "number or the name of a column"),
        ({"on_order": "coming"}, "give `source`"),
    ],
)
def test_impossible_terms_are_refused(tmp_path, terms, message):
    with pytest.raises(InputError, match=message):
        project(tmp_path, {}, stock={"on_hand": 0} | terms)


def test_a_run_on_simulated_sales_reaches_the_intended_service_level(tmp_path):
    random = np.random.default_rng(0)
    sales = [
        {"sku": sku, "day": day(n), "units": units}
        for sku, history in enumerate(random.poisson(100, (60, 365)).tolist())
        for n, units in enumerate(history)
    ]
    stock = [{"sku": sku, "held": (40, 200)[sku % 2], "lead": 2 * (sku % 2)} for sku in range(60)]
    config = project(
        tmp_path, {"sales": sales, "stock": stock}, stock=STOCK | {"counted_on": None}, model={"method": "pooled"}
    )
    job.run(config, workers=1)
    for lead in (0, 2):
        rows = query(config, f"select on_hand, order_quantity from csrl.orders where lead_time = {lead}")
        held, ordered = np.array(rows).T
        shelf = np.maximum(held - random.poisson(100 * lead, (2000, 30)), 0) + ordered
        assert (random.poisson(300, (2000, 30)) <= shelf).mean() == pytest.approx(0.8, abs=0.03)


def test_a_what_if_past_the_horizon_is_refused_and_does_not_leave_items_out(tmp_path):
    stock = [{"sku": "quick", "on_hand": 4, "lead_time": 1}, {"sku": "slow", "on_hand": 4, "lead_time": 30}]
    sales = [{"sku": row["sku"], "day": day(n), "units": 5.0} for row in stock for n in range(40)]
    config = project(
        tmp_path, {"sales": sales, "stock": stock}, stock={"source": "stock.parquet", "on_hand": "on_hand"}
    )
    job.run(config, workers=1)
    with pytest.raises(duckdb.Error, match="periods is 20"):
        query(config, "from csrl.what_if_totals(periods := 20)")


def test_one_item_with_no_key_pays_holding_for_each_period_of_its_order_and_total(tmp_path):
    tables = {
        "sales": [{"day": day(n), "units": float(5 + n * 7 % 11)} for n in range(40)],
        "stock": [{"held": 4}],
    }

    def decisions(**costs):
        config = project(
            tmp_path, tables, sales={"item": []}, costs=costs, stock={"source": "stock.parquet", "on_hand": "held"}
        )
        job.run(config, workers=1)
        assert query(config, "select quantity from csrl.what_if_totals()") == query(
            config, "select quantity from csrl.totals"
        )
        figures = "item, on_hand, order_quantity, expected_overstock_cost, quantity, expected_cost"
        return query(config, f"select {figures} from csrl.orders join csrl.totals using (item)")

    held = decisions(over=None, under=None, price=6, unit_cost=2, holding=1)
    once = decisions(over=3, under=4)
    assert held[0][:2] == ("units", 4) and held[0][4:] == once[0][4:]
    # A leftover pays for at least its three days, and perhaps more.
    assert 0.8 * once[0][2] < held[0][2] <= once[0][2]


def test_check_reads_the_incumbent_too(tmp_path):
    tables = {"sales": steady_sales(skus="a"), "own": [{"plan": -1}]}
    config = project(tmp_path, tables, sales={"item": []}, incumbent={"source": "own.parquet", "quantity": "plan"})
    with pytest.raises(InputError, match="incumbent: quantities are below 0 for units"):
        check(config)


def test_a_few_items_priced_below_cost_do_not_stop_the_others(tmp_path):
    def priced(below):
        prices = [{"sku": sku, "price": 1.0 if sku < below else 5.0} for sku in range(50)]
        costs = {"over": None, "under": None, "source": "prices.parquet", "price": "price", "unit_cost": 2}
        tables = {"sales": steady_sales(skus=range(50)), "prices": prices}
        return project(tmp_path, tables, costs=costs, stock={"on_hand": 0})

    job.run(config := priced(5), workers=1)
    orders = "select status, count(*), max(sku), sum(order_quantity) from csrl.orders group by all order by all"
    assert query(config, orders) == [("no_cost", 5, 4, None), ("ok", 45, 49, 45 * 30)]
    assert query(config, "select count(*) from csrl.forecasts where quantity is null") == [(5 * 3,)]
    assert query(config, "select severity, count from csrl.checks where finding like '%below%'") == [("warning", 5)]
    with pytest.raises(InputError, match="both costs must be above 0"):
        check(priced(26))
