"""Why an order changed, the orders that will follow it, and goods that are made each day."""

from datetime import timedelta

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.orders.nights import Shop, lines_of, steady_shop
from tests.orders.project import day

KEEPS = {"price": 5, "unit_cost": 1, "holding": 0.05}


def causes(shop):
    found = {}
    for sku, cause, units in shop.rows("select sku, cause, units from csrl.order_changes"):
        found.setdefault(sku, {})[cause] = units
    return found


def test_each_change_is_laid_to_its_own_cause(tmp_path):
    skus = ["stock", "late", "lead", "pack", "demand", "same", "dropped", "uncounted"]
    stock = {sku: {"on_hand": 30, "lead_time": 2, "pack_size": 1, "orderable": True} for sku in skus}
    sections = {"open_orders": {"source": "open.csv"}, "overrides": {"source": "overrides.csv"}, "stock": {"review": 7}}
    shop = Shop(tmp_path, {sku: [10] * 40 for sku in skus}, stock, **sections)

    def run(due, factor):
        shop.write("open.csv", [("sku", "quantity", "due"), ("late", 40, due)])
        shop.write("overrides.csv", [("sku", "start", "end", "factor"), ("demand", day(40), day(60), factor)])
        shop.run()

    run(day(41), 1)
    changes = {"stock": {"on_hand": 45}, "lead": {"lead_time": 3}, "pack": {"pack_size": 16}}
    for sku, change in (changes | {"dropped": {"orderable": False}, "uncounted": {"on_hand": None}}).items():
        stock[sku] |= change
    for _ in range(2):  # A repeat compares with the same run.
        run(day(55), 2)
        assert causes(shop) == {
            "stock": {"stock": -15},
            "late": {"open orders": 40},
            "lead": {"terms": 10},
            "pack": {"rounding": 4},
            "demand": {"forecast": 80},
            "dropped": {"terms": -60},
            "uncounted": {"stock": -60},
        }
    found = shop.rows("select change, order_change, order_causes from csrl.changes where sku = 'late'")
    assert found == [(0, 40, "open orders +40.00")]


TERMS = st.fixed_dictionaries(
    {"on_hand": st.integers(0, 200), "on_order": st.integers(0, 80), "lead_time": st.integers(0, 9)}
    | {"pack_size": st.sampled_from([1, 6, 25]), "unit_cost": st.just(1)}
)
SHELVES = st.lists(TERMS, min_size=8, max_size=8)


@settings(max_examples=4, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
@given(SHELVES, SHELVES, st.sampled_from([KEEPS, {"over": 1, "under": 4}, {"service_level": 0.9}]))
def test_the_parts_add_up_to_the_change(tmp_path_factory, before, after, costs):
    random, skus = np.random.default_rng(0), list("abcdefgh")
    sales = {sku: random.poisson(12, 40) + 0.5 * random.random(40) * (sku < "c") for sku in skus}
    shop = Shop(tmp_path_factory.mktemp("shop"), sales, dict(zip(skus, before, strict=True)), costs=costs)
    shop.run()
    old, shop.stock = shop.proposed, dict(zip(skus, after, strict=True))
    shop.sell(5, a=20, h=3), shop.run("--set", "stock.budget=300")
    for sku, units in shop.proposed.items():
        assert sum(causes(shop).get(sku, {}).values()) == pytest.approx(units - old[sku], abs=1e-6)


def test_a_price_that_did_not_change_is_not_blamed(tmp_path):
    random, price = np.random.default_rng(0), np.where(np.arange(140) % 10 < 3, 2, 3)
    units = random.poisson(900 / price**3 * np.where(np.arange(140) < 120, 1, 1.5))
    plans = {"plans": {"source": "prices.csv", "known": "price"}, "sales": {"price": "price"}}
    shop = Shop(tmp_path, {"a": units[:120]}, model={"method": "prior"}, forecast={"horizon": 20}, **plans)
    for days, cut, blamed in ((0, 1, None), (10, 1, False), (0, 0.7, True)):
        prices = [(day(n), price[n % 140] * (cut if n >= 130 else 1)) for n in range(160)]
        shop.write("prices.csv", [("day", "price"), *prices])
        shop.sell(days, a=units[120 : 120 + days]), shop.run()
        assert [("price" in drivers) for (drivers,) in shop.rows("select drivers from csrl.changes")] == [blamed] * (
            blamed is not None
        )


def plan(shop, sku="a"):
    rows = shop.rows(f"select order_date, arrival_date, order_quantity from csrl.planned_orders where sku = '{sku}'")
    return sorted(((placed - shop.today).days, (due - shop.today).days, units) for placed, due, units in rows)


@pytest.mark.parametrize("costs", [KEEPS, {"over": 1, "under": 4}, {"service_level": 0.9}])
def test_the_plan_goes_on_to_the_horizon_in_packs(tmp_path, costs):
    terms = {"stock": {"pack_size": 20, "unit_cost": 3}, "forecast": {"horizon": 28}}
    shop = steady_shop(tmp_path, lead_time=2, costs=costs, **terms)
    shop.stock["a"]["on_hand"] = 100
    shop.run()
    assert plan(shop) == [(7, 9, 60), (14, 16, 80), (21, 23, 60)]
    assert shop.rows("select sum(value) from csrl.planned_orders") == [(600,)]


@pytest.mark.parametrize(
    ("costs", "terms"),
    [(KEEPS, {}), (KEEPS, {"shelf_life": 9}), ({"price": 5, "unit_cost": 1}, {}), ({"service_level": 0.95}, {})],
)
def test_a_planned_order_is_close_to_the_real_one_if_demand_is_as_expected(tmp_path, costs, terms):
    week = np.array([12, 28, 20, 16, 24, 14, 26])
    sections = {"costs": costs, "stock": {"lead_time": 0, "review": 7} | terms, "forecast": {"horizon": 14}}
    shop = Shop(tmp_path, {"a": np.tile(week, 8)}, {"a": {"on_hand": 0}}, **sections)
    shop.run()
    (*_, first), (*_, planned) = plan(shop)
    shop.sell(7, a=week)
    shop.stock["a"]["on_hand"] = 0 if costs.keys() == {"price", "unit_cost"} else first - 140
    shop.run()
    assert planned == pytest.approx(shop.proposed["a"], rel=0.04)


def test_an_order_covers_the_time_for_which_its_supplier_is_shut(tmp_path):
    shop = steady_shop(tmp_path, "ab", 2, supplier_closures={"source": "shut.csv"}, forecast={"horizon": 28})
    shop.stock = {"a": {"on_hand": 20, "supplier": "Mill"}, "b": {"on_hand": 20, "supplier": "Dairy"}}
    shut = [shop.today + timedelta(days) for days in (5, 18)]
    shop.write("shut.csv", [("Supplier", "Start", "End"), ("mill ", *shut), ("Nobody", shut[0], "")])
    shop.run()
    assert plan(shop) == [(0, 2, 190), (19, 21, 70), (26, 28, 70)]
    assert plan(shop, "b") == [(placed, placed + 2, 70) for placed in (0, 7, 14, 21)]
    assert shop.rows("select examples from csrl.checks where finding like 'Closures%'") == [("Nobody",)]

    shop.write("shut.csv", [("start", "end"), (shop.today + timedelta(1), shop.today + timedelta(3))])
    shop.run()
    assert plan(shop)[0] == plan(shop, "b")[0] == (0, 4, 50)
    shop.write("shut.csv", [("start", "end"), shut[::-1]])
    assert "must last from 1 to 366 days" in shop.run(code=2)


def test_goods_made_each_day_get_a_list_by_day(tmp_path):
    random, shop = np.random.default_rng(0), Shop(tmp_path, {"bun": []})
    pattern = {"bun": [20, 20, 20, 20, 40, 80], "rye": [5, 5, 5, 5, 5, 9]}
    sales = [
        (sku, day(n), random.poisson(each[n % 7])) for sku, each in pattern.items() for n in range(139) if n % 7 < 6
    ]
    shop.write("till.csv", [("sku", "day", "units"), *sales])
    shop.csrl("init", "till.csv", "--over", 1, "--under", 2, "--made-daily")
    shop.csrl("run"), shop.orders()
    [file] = shop.files
    days = [f"{day(n):%a %Y-%m-%d}" for n in range(140, 146)]
    listed = lines_of(file)
    assert file.name == "to_make.csv" and list(listed[0]) == ["sku", *days, "order_id", "replaces"]
    best = shop.rows("select quantity from csrl.forecasts where expected > 0 order by sku, date")
    assert [float(line[each]) for line in listed for each in days] == pytest.approx(np.ravel(best), abs=1)

    listed[0][days[3]] = 99
    shop.write("edited.csv", [listed[0].keys(), *(line.values() for line in listed)])
    shop.orders("--from", "edited.csv")
    shop.write("till.csv", [("sku", "day", "units"), *sales, ("bun", day(140), 19), ("rye", day(140), 4)])
    shop.csrl("run")
    assert "(order 3, which replaces order 2)" in shop.orders()
    bun = lines_of(shop.files[-1])[0]
    assert days[0] not in bun and bun[days[3]] == "99" and 18 < float(bun[days[1]]) < 28
    standing = "select count(*), count(distinct arrival_date) from csrl.order_log where status <> 'replaced'"
    assert shop.rows(standing) == [(14, 7)]


def test_an_open_order_that_only_comes_nearer_is_not_blamed(tmp_path):
    shop = steady_shop(tmp_path, lead_time=2)
    shop.stock["a"]["on_hand"] = 20
    shop.run(), shop.orders()
    for on_hand in (10, 0, 60):
        shop.stock["a"]["on_hand"] = on_hand
        shop.sell(), shop.run()
        assert on_hand == 10 or causes(shop) == {"a": {"stock": 10}}


def test_no_order_is_planned_from_a_supplier_whose_minimum_would_go_to_waste(tmp_path):
    sections = {"stock": {"shelf_life": 8}, "suppliers": {"minimum_value": 1000}, "forecast": {"horizon": 28}}
    shop = steady_shop(tmp_path, lead_time=2, costs=KEEPS, **sections)
    shop.run()
    assert shop.proposed == {"a": 0} and not shop.rows("from csrl.planned_orders")
