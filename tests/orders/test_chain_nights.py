"""A warehouse, kits and late suppliers, run night after night with the order log."""

import pytest

from tests.orders.nights import Shop, steady_shop
from tests.orders.project import day

COSTS = {"price": 14, "unit_cost": 10, "holding": 0.1}


def small_chain(folder, at_depot):
    """Its one key is the place. Each store sells 10 a day."""
    stock = {
        "depot": {"on_hand": at_depot, "lead_time": 3},
        **{store: {"on_hand": 0, "lead_time": 0} for store in "12"},
    }
    sections = {"stock": {"review": 1}, "network": {"source": "places.csv"}, "costs": COSTS}
    shop = Shop(folder, {store: [10] * 40 for store in "12"}, stock, **sections)
    shop.write("places.csv", [("sku", "supplied_by"), ("depot", ""), ("1", "depot"), ("2", "depot")])
    return shop


def test_a_chain_that_follows_its_orders_settles_down(tmp_path):
    shop, bought = small_chain(tmp_path, at_depot=80), []
    for night in range(6):
        shop.run(), shop.orders()
        assert (shop.proposed["1"], shop.proposed["2"]) == (10, 10)
        bought.append(shop.proposed["depot"])
        shop.stock["depot"]["on_hand"] += (bought[night - 3] if night >= 3 else 0) - 20
        shop.sell()
    assert bought == [20] * 6


def test_a_shortage_explains_a_change_and_an_edit_cannot_overdraw(tmp_path):
    shop = small_chain(tmp_path, at_depot=200)
    shop.run()
    shop.stock["depot"]["on_hand"] = 12
    shop.run()
    assert shop.proposed["1"] + shop.proposed["2"] <= 12
    causes = shop.rows("select cause, sum(units) from csrl.order_changes where sku <> 'depot' group by all")
    assert causes == [("shortage", shop.proposed["1"] + shop.proposed["2"] - 20)]

    shop.write("list.csv", [("sku", "order_quantity"), ("1", 12)])
    assert "more than there is of depot" in shop.orders("--from", "list.csv", code=2) and not shop.log
    shop.write("list.csv", [("sku", "order_quantity"), ("1", 12), ("2", 0)])
    shop.orders("--from", "list.csv")
    assert [(sku, units) for _, sku, units, _ in shop.log] == [("1", 12), ("2", 0)]


@pytest.mark.parametrize(("came", "spread", "awaited"), [(0, 1, 1), (1, 1, 0), (0, 0, 0)])
def test_a_due_order_of_a_late_supplier_is_awaited_while_the_count_lacks_it(tmp_path, came, spread, awaited):
    shop = steady_shop(tmp_path, lead_time=2, stock={"lead_time_spread": spread})
    shop.stock["a"]["on_hand"] = 40
    shop.run(), shop.orders()
    ordered = shop.proposed["a"]
    shop.sell(3)
    shop.stock["a"]["on_hand"] = 10 + came * ordered
    shop.run()
    assert shop.rows("select on_order, overdue from csrl.orders") == [(awaited * ordered,) * 2] and ordered > 0


def test_a_kit_is_out_of_stock_when_a_component_is(tmp_path):
    stock = {"mug": {"on_hand": 30}, "box": {"on_hand": 50}}
    shop = Shop(tmp_path, {"set": [3] * 40}, stock, kits={"source": "kits.csv"}, stock={"review": 7}, costs=COSTS)
    shop.write("kits.csv", [("kit", "component", "quantity"), ("set", "mug", 2), ("set", "box", 1)])
    shop.run()
    shop.sell(5), shop.sell(4, set=0)
    shop.stock["mug"]["on_hand"] = 1
    shop.run()
    assert {(day(n),) for n in range(45, 49)} <= set(shop.rows("select date from csrl.stockouts where sku = 'set'"))
    assert shop.proposed["mug"] >= 2 * 3 * 7 - 1


def test_a_transfer_that_stands_for_a_store_with_no_count_is_not_sent_twice(tmp_path):
    shop = small_chain(tmp_path, at_depot=200)
    shop.run(), shop.orders()
    shop.stock["depot"]["on_hand"], shop.stock["1"]["on_hand"] = 15, None
    shop.run()
    assert "more than there is of depot" in shop.orders(code=2)
