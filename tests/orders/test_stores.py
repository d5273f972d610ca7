"""Orders for a chain whose items are a store and a product."""

import numpy as np
import pytest
from pytest import approx

from tests.orders.project import day
from tests.orders.shop import DAYS, LAST, ordered, selling

KEYS = {"columns": {"item": ["store", "sku"]}}


def chain(days=DAYS):
    random = np.random.default_rng(0)
    return [
        row
        for store, mean in (("north", 30), ("south", 60), ("west", 30))
        for sku in "abc"
        for row in selling(random.poisson(mean, days), [sku], days, store=store)
    ]


def silent(rows, days, until=0):
    return [row for row in rows if row["store"] != "north" or not until <= (LAST - row["day"]).days < until + days]


def test_a_new_product_is_ordered_in_each_store_that_has_a_row_of_stock_for_it(tmp_path):
    files = {
        "items": f"sku,category,launch,like\na,x,,\nb,x,,\nc,y,,\nnew,y,{day(DAYS)},a\nnowhere,y,{day(DAYS)},a",
        "stock": "store,sku,on_hand\nnorth,new,0\nsouth,new,0\nnorth,a,0\nsouth,a,0\nsouth,typo,0",
    }
    run = ordered(tmp_path, chain(), files, items={"launch": "launch", "like": "like"}, **KEYS)
    assert {key: units for key, units in run.quantities.items() if "new" in key} == {
        "north / new": approx(run.quantities["north / a"], rel=0.05),
        "south / new": approx(run.quantities["south / a"], rel=0.05),
    }
    assert run.found("no table puts") == [("warning", "nowhere")]
    assert run.found("stock match no item") == [("info", "south / typo")]


@pytest.mark.parametrize("days", [14, 21, 45])
def test_the_orders_of_a_store_that_has_gone_silent_are_held_until_it_is_said_to_be_open(tmp_path, days):
    sales = silent(chain(140), days)
    run = ordered(tmp_path, sales, {}, **KEYS)
    assert {(key[:5], row.status, row.order_quantity > 0) for key, row in run.orders.items()} == {
        ("north", "held", False),
        ("south", "ok", True),
        ("west ", "ok", True),
    }
    assert run.found("Orders held") == [("warning", f"store north since {day(DAYS - days)}")]
    run = ordered(
        tmp_path, sales, {"verdicts": f"store,day,verdict\nnorth,{LAST},open"}, verdicts={"item": "store"}, **KEYS
    )
    assert run.quantities["north / a"] == approx(220, rel=0.15)


def test_a_new_product_is_held_with_its_store_but_an_item_with_an_empty_demand_is_not(tmp_path):
    sales = silent(chain(), 21)
    sales = [
        row | {"units": None} if (row["store"], row["sku"]) == ("west", "a") and row["day"] > day(50) else row
        for row in sales
    ]
    files = {"items": f"sku,launch\nnew,{day(DAYS)}", "stock": "store,sku,on_hand\nnorth,new,0\nwest,new,0\nwest,a,0"}
    run = ordered(tmp_path, sales, files, **KEYS)
    assert [run.orders[key].status for key in ("north / new", "west / new", "west / a")] == ["held", "ok", "ok"]


def test_rows_with_an_empty_demand_are_as_silent_as_none(tmp_path):
    kept = silent(sales := chain(), 21)
    run = ordered(tmp_path, [row if row in kept else row | {"units": None} for row in sales], {}, **KEYS)
    assert [key for key, row in run.orders.items() if row.status == "held"] == [f"north / {sku}" for sku in "abc"]


@pytest.mark.parametrize(("days", "until"), [(13, 0), (21, 1), (45, 2)])
def test_a_store_is_ordered_for_as_before_while_its_feed_is_only_late_and_once_it_is_back(tmp_path, days, until):
    run = ordered(tmp_path, silent(chain(140), days, until), {}, **KEYS)
    assert run.quantities["north / a"] == approx(220, rel=0.15) and not run.found("Orders held")
