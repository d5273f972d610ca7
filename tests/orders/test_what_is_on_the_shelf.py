"""The stock that an order starts from: counts, batches, sales since and open orders."""

from datetime import timedelta

import numpy as np
import pytest
from pytest import approx

from csrl_duck.commands.backtest import run_backtest
from csrl_duck.errors import InputError
from tests.orders.known_demand import TODAY, certain, orders_for
from tests.orders.project import day, project, query
from tests.orders.shop import DAYS, LAST, ordered, selling

BULK = [10] * (DAYS - 3) + [510, 10, 10]


@pytest.mark.parametrize("verdict", [None, "ignore"])
def test_a_bulk_sale_leaves_the_shelf_though_the_models_do_not_learn_it(tmp_path, verdict):
    files = {"stock": f"sku,on_hand,counted_on\na,550,{day(DAYS - 6)}"}
    files |= {"verdicts": f"sku,day,verdict\na,{day(DAYS - 3)},{verdict}"} if verdict else {}
    run = ordered(tmp_path, selling(BULK), files)
    assert (run.orders["a"].stock_on_arrival, run.quantities["a"]) == (0, 70)
    assert query(run.config, "select actual from csrl.anomalies") == [(510,)]


def test_a_bulk_sale_counts_towards_an_override(tmp_path):
    run = ordered(tmp_path, selling(BULK), {"overrides": f"sku,start,end,units\na,{day(DAYS - 3)},{day(DAYS + 3)},570"})
    assert query(run.config, "select sum(expected) from csrl.forecasts") == [(approx(40 + 30),)]


def test_daily_rows_say_which_of_a_weeks_sales_came_after_the_count(tmp_path):
    sales = selling([10] * (DAYS - 7) + [100, *[10] * 6], "ab")
    stock = f"sku,on_hand,counted_on\na,100,{day(DAYS - 7)}\nb,200,{day(DAYS - 8)}"
    run = ordered(tmp_path, sales, {"stock": stock}, forecast={"frequency": "week", "horizon": 1})
    assert [row.stock_on_arrival for row in run.orders.values()] == approx([40, 40])


def test_days_with_unknown_sales_take_the_usual_amount_off_an_earlier_count(tmp_path):
    sales = [row | {"units": None} if row["day"] == day(DAYS - 2) else row for row in selling(10)]
    run = ordered(tmp_path, sales, {"stock": f"sku,on_hand,counted_on\na,50,{day(DAYS - 4)}"})
    assert run.orders["a"].stock_on_arrival == approx(20)


def test_an_order_that_is_long_overdue_is_given_up(tmp_path):
    late = {"a": 425, "b": 3, "c": 40, "d": 40}
    files = {
        "stock": "sku,on_hand,lead_time\na,0,0\nb,0,0\nc,0,5\nd,0,30",
        "open_orders": "sku,quantity,due\n" + "\n".join(f"{sku},500,{day(DAYS - days)}" for sku, days in late.items()),
    }
    run = ordered(tmp_path, selling(10, "abcd"), files)
    assert run.quantities == {"a": 70, "b": 0, "c": 70, "d": 0}
    assert [(row.on_order, row.overdue) for row in run.orders.values()] == [(0, 0), (500, 500)] * 2
    assert run.orders["c"].early_stockout_chance == 1
    assert run.found("too long overdue") == [("warning", f"a (due {day(DAYS - 425)}), c (due {day(DAYS - 40)})")]


def test_doubtful_rows_of_stock_are_listed(tmp_path):
    run = ordered(tmp_path, selling(10, "ab"), {"stock": "sku,on_hand\na,20\na,\nb,20\nb,20"})
    assert run.quantities == {"a": 50, "b": 30}
    assert (run.found("has no figure"), run.found("are alike")) == ([("warning", "a")], [("warning", "b")])


def test_expired_stock_counts_as_none(tmp_path):
    run = ordered(tmp_path, selling(10, "abc"), {"stock": "sku,on_hand,life_left\na,50,0\nb,50,-3\nc,50,9"})
    assert run.quantities == {"a": 70, "b": 70, "c": 20}
    assert run.found("has expired") == [("info", "a, b")]


@pytest.mark.parametrize("column", ["life_left", "expires"])
def test_batches_add_up_and_each_has_its_own_life(tmp_path, column):
    rows = [("a", 20, 9), ("a", 30, 9), ("b", 40, 1), ("b", 15, 9), ("c", 40, 0), ("c", 15, None), ("d", 30, 9)]
    rows.append(("d", -10, 9))
    life = {"life_left": lambda days: days, "expires": lambda days: day(DAYS - 1 + days)}[column]
    text = "\n".join(f"{sku},{units},{'' if days is None else life(days)},x" for sku, units, days in rows)
    run = ordered(tmp_path, selling(10, "abcd"), {"stock": f"sku,on_hand,{column},delivery_date\n{text}"})
    assert run.quantities == {"a": 20, "b": 45, "c": 55, "d": 50}
    assert (run.orders["b"].on_hand, run.orders["b"].expected_waste) == (55, approx(30))


def test_batches_of_an_earlier_count_agree_with_a_shelf_that_is_followed_day_by_day(tmp_path):
    random = np.random.default_rng(0)
    sales, lines, expected = [], [], {}
    for sku in "abcdefghijklmnop":
        sold, ago = random.integers(5, 15, DAYS), int(random.integers(1, 6))
        batches = sorted([int(life), int(units)] for life, units in random.integers((-1, 0), (9, 40), (3, 2)))
        sales += selling(sold, [sku])
        lines += [f"{sku},{units},{life},{day(DAYS - 1 - ago)}" for life, units in batches]
        for passed, wanted in enumerate(sold[-ago:]):
            for batch in (batch for batch in batches if batch[0] > passed):
                taken = min(batch[1], wanted)
                batch[1], wanted = batch[1] - taken, wanted - taken
        expected[sku] = sum(units for life, units in batches if life > ago)
    run = ordered(tmp_path, sales, {"stock": "\n".join(["sku,on_hand,life_left,counted_on", *lines])})
    assert {sku: row.stock_on_arrival for sku, row in run.orders.items()} == approx(expected)
    assert 0 < sum(map(bool, expected.values())) < len(expected)


@pytest.mark.parametrize(
    ("stock", "message"),
    [
        (f"sku,on_hand,counted_on\na,5,{LAST}\na,9,{day(DAYS - 2)}", "disagree about counted_on for a"),
        (f"sku,on_hand,date\na,5,{LAST}\na,9,{day(DAYS - 2)}", "'date' may be its counted_on"),
        (f"sku,on_hand,Booked day\na,5,{LAST}\na,9,{day(DAYS - 2)}", "'Booked day' may date counts"),
        ("sku,on_hand\na,5\na,9\na,5\na,9", "every row is there twice"),
        ("sku,on_hand,shelf_life\na,5,0", "'shelf_life' was taken by its name"),
        ("sku,on_hand,pack_size\na,5,6\na,9,12", "disagree about pack_size for a"),
        ("sku,on_hand,on_order\na,5,24\na,9,24", "every row of a has the same units on order"),
    ],
)
def test_rows_that_may_not_be_batches_are_refused(tmp_path, stock, message):
    with pytest.raises(InputError, match=message):
        ordered(tmp_path, selling(10), {"stock": stock})


@pytest.mark.parametrize("costs", [{}, {"over": None, "under": None, "service_level": 0.95}])
def test_goods_sold_by_weight_are_not_ordered_in_whole_units(tmp_path, costs):
    sales = selling(0.04, "a") + selling(0.25, "b") + selling([0.5] + [2] * (DAYS - 1), "c")
    run = ordered(tmp_path, sales, {}, stock={"review": 5}, costs=costs)
    assert run.quantities == {"a": 0.2, "b": 1.25, "c": 10}
    lines = query(run.config, "select packs, pack_size from csrl.purchase_orders order by sku")
    assert lines == [(None, None), (None, None), (10, 1)]


def test_demand_of_exactly_one_pack_needs_one_pack():
    amounts = [362.15, 0.7, 1234.567, *np.random.default_rng(0).uniform(0.1, 5000, 20).round(2).tolist()]
    cases = [
        {"demand": certain(np.float32(units)), "whole": False, "review": 1, "pack_size": units, "on_hand": held * units}
        for units in amounts
        for held in (0, 1)
    ]
    rows = orders_for(cases, costs={"service_level": 0.95})
    assert [row.order_quantity for row in rows] == approx([each for units in amounts for each in (units, 0)])
    assert {row.stockout_chance for row in rows} == {0} and rows[0].arrival_date == day(TODAY)


def test_a_backtest_prices_what_was_sold_whatever_the_models_learn(tmp_path):
    tables = {"sales": selling(BULK), "verdicts": [{"sku": "a", "day": day(DAYS - 2), "verdict": "ignore"}]}
    config = project(tmp_path, tables, verdicts={"source": "verdicts.parquet"}, backtest={"origins": 1})
    run_backtest(config, workers=1)
    assert query(config, "select actual, cost from csrl.costs order by date") == [(510, 2000), (10, 0), (10, 0)]


def test_the_default_models_do_not_blur_a_standing_order_into_a_second_pack(tmp_path):
    random = np.random.default_rng(0)
    others = [row for sku in "wxyz" for row in selling(random.poisson(20, DAYS), [sku])]
    sales = selling(362.15, "a") + selling(2.5, "b") + selling(3620, "c") + others
    stock = "sku,on_hand,pack_size\na,0,362.15\nb,0,2.5\nc,0,3620"
    costs = {"over": None, "under": None, "service_level": 0.95}
    run = ordered(tmp_path, sales, {"stock": stock}, stock={"review": 1}, costs=costs, model={"method": "auto"})
    assert [run.quantities[sku] for sku in "abc"] == [362.15, 2.5, 3620]


@pytest.mark.parametrize(
    ("column", "lives"), [("life_left_days", (1, 6)), ("expires", (day(DAYS + 6), day(DAYS + 11)))]
)
def test_stock_that_expires_early_in_a_week_does_not_serve_that_week(tmp_path, column, lives):
    stock = f"sku,on_hand,{column}\na,70,{lives[0]}\nb,70,{lives[1]}"
    sales = [row | {"day": row["day"] + timedelta(6)} for row in selling(70, "ab", days=20, stride=7)]
    assert ordered(tmp_path, sales, {"stock": stock}, forecast={"horizon": 1}).quantities == {"a": 70, "b": 0}
