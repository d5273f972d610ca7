"""With no flag, stock-outs are inferred from the counts and from csrl's own quantities."""

from datetime import timedelta

import numpy as np
import pytest

from tests.orders.nights import Shop
from tests.orders.project import day

AUTO, KEEPS = {"method": "auto"}, {"price": 5, "unit_cost": 1, "holding": 0.05}


def inferred(shop):
    return shop.rows("select sku, date, kind from csrl.stockouts order by all")


def silent_shop(folder, units, **sections):
    """`units` are one item's sales. It has an empty shelf, beside ten steady items."""
    steady = np.random.default_rng(0).poisson(30, (10, len(units)))
    sales = {"a": units} | {f"s{number}": row for number, row in enumerate(steady)}
    return Shop(folder, sales, {sku: {"on_hand": 50 * (sku != "a")} for sku in sales}, **sections)


def ran_out(days):
    return [*np.random.default_rng(1).poisson(50, 150), *[0] * days]


@pytest.mark.parametrize("days", [8, 40])
def test_an_empty_shelf_is_ordered_again(tmp_path, days):
    shop = silent_shop(tmp_path, ran_out(days), model=AUTO)
    shop.run()
    assert shop.proposed["a"] == pytest.approx(370, rel=0.1)
    assert inferred(shop) == [("a", day(149), "capped"), *(("a", day(150 + n), "unavailable") for n in range(days))]


def test_what_was_inferred_stays_once_the_shelf_is_full_unless_the_count_was_wrong(tmp_path):
    shop = silent_shop(tmp_path, ran_out(8))
    for on_hand, found in ((0, 9), (300, 0), (0, 9)):
        shop.stock["a"]["on_hand"] = on_hand
        shop.run()
        assert len(inferred(shop)) == found
    shop.stock["a"]["on_hand"] = 300
    for _ in range(2):
        shop.sell(70, a=50), shop.run()
    assert len(inferred(shop)) == 9 and shop.rows("select count_if(capped) from csrl.actuals") == [(9,)]


def test_a_flag_or_a_verdict_overrules_it(tmp_path):
    shop = silent_shop(tmp_path, ran_out(8))
    shop.write("flags.csv", [("sku", "day", "available"), ("a", day(3), False)])
    shop.write("verdicts.csv", [("sku", "day", "until", "verdict"), ("a", day(140), day(160), "real")])
    for setting in ("availability.source=flags.csv", "verdicts.source=verdicts.csv", "stock.backorders=true"):
        shop.run("--set", setting)
        assert not inferred(shop)


def test_slow_items_and_those_that_are_over_are_no_stockouts(tmp_path):
    random = np.random.default_rng(2)
    sales = {f"slow{n}": random.poisson(rate, 450) for n, rate in enumerate(np.geomspace(0.02, 0.5, 60))}
    t = np.arange(450)
    sales |= {
        "ran down": random.poisson(np.clip((425 - t) / 3, 0, 30)),
        "sold off": random.poisson(30 * (t < 440)),
        "dropped long ago": random.poisson(30 * (t < 300)),
        "seasonal": random.poisson(30 * (t % 364 < 70)),
        "untracked": random.poisson(30, 450),
    }
    shop = Shop(tmp_path, sales, {sku: {"on_hand": 0, "orderable": sku != "sold off"} for sku in sales}, costs=KEEPS)
    for _ in range(3):
        shop.run()
        assert not inferred(shop)
        shop.sell(untracked=30)


@pytest.mark.parametrize(("costs", "life", "capped"), [(KEEPS, None, True), ({"over": 1, "under": 4}, 2, False)])
def test_a_count_of_none_caps_the_day_unless_leftovers_were_thrown_away(tmp_path, costs, life, capped):
    terms = {"lead_time": 3, "review": 1} | ({"shelf_life": life} if life else {})
    shop = Shop(tmp_path, {"a": [10] * 40}, {"a": {"on_hand": 15}}, costs=costs, stock=terms)
    shop.run(), shop.sell(a=12)
    shop.stock["a"]["on_hand"] = 0
    shop.run()
    assert inferred(shop) == [("a", day(40), "capped")] * capped
    assert shop.rows("select date, on_hand from csrl.stock_history order by date") == [(day(39), 15), (day(40), 0)]


def bake(shop, demand, follows, made="select sku, quantity from csrl.forecasts order by sku, date"):
    """A week at a time. Returns each week's bake of each item, and the days on which one sold out."""
    bakes, sold_out = [], set()
    for week in np.split(demand, demand.shape[1] // 7, axis=1):
        shop.run("--refresh")
        baked = np.array([units for _, units in shop.rows(made)]).reshape(week.shape)
        first, skus = shop.today, sorted(shop.sales)
        sold_out |= {(skus[row], first + timedelta(int(n))) for row, n in np.argwhere(week >= baked)}
        shop.sell(7, **dict(zip(skus, np.minimum(week, baked) if follows else week, strict=True)))
        bakes.append(baked.sum(axis=1))
    return np.array(bakes), sold_out


def bakery(folder, items, weeks, **sections):
    demand = np.random.default_rng(3).negative_binomial(12, 12 / 62, (items, 120 + 7 * weeks))
    folder.mkdir()
    return Shop(folder, {f"i{n}": row[:120] for n, row in enumerate(demand)}, **sections), demand[:, 120:]


@pytest.mark.parametrize("items", [1, 6])
def test_a_baker_who_makes_each_days_quantity_keeps_making_enough(tmp_path, items):
    sections = {"model": AUTO, "costs": {"over": 1, "under": 1.5}}
    known, _ = bake(*bakery(tmp_path / "known", items, 10, **sections), follows=False)
    shop, demand = bakery(tmp_path / "follows", items, 10, **sections)
    baked, sold_out = bake(shop, demand, follows=True)
    assert baked[-1].sum() == pytest.approx(known[-1].sum(), rel=0.1)
    shop.run()
    assert {row[:2] for row in inferred(shop)} == sold_out


def test_a_shop_that_does_not_follow_has_none(tmp_path):
    random = np.random.default_rng(4)
    demand = random.poisson(np.geomspace(0.1, 50, 40)[:, None], (40, 60 + 70))
    shop = Shop(tmp_path, {f"i{n:02}": row[:60] for n, row in enumerate(demand)})
    bake(shop, demand[:, 60:], follows=False), shop.run()
    assert not inferred(shop)


def test_a_delivery_that_sells_out_between_counts_is_seen(tmp_path):
    """The stock is counted once a week, three days before each delivery."""
    demand, skus = np.random.default_rng(5).poisson(20, (12, 60 + 42)), [f"i{n:02}" for n in range(12)]
    stock = {sku: {"on_hand": 55} for sku in skus}
    terms = {"stock": {"lead_time": 3, "review": 7}, "costs": KEEPS | {"holding": 0.5}}
    shop = Shop(tmp_path, dict(zip(skus, demand[:, :60], strict=True)), stock, **terms)
    shelf, empty = np.full(12, 55), set()
    for week in np.split(demand[:, 60:], 6, axis=1):
        shop.run(), shop.orders()
        ordered = np.array([shop.proposed[sku] for sku in skus], int)
        for n, wanted in enumerate(week.T):
            shelf = shelf + ordered * (n == 3)
            sold = np.minimum(wanted, shelf)
            shelf = shelf - sold
            empty |= {(skus[row], shop.today) for row in np.flatnonzero(shelf == 0)}
            shop.sell(**dict(zip(skus, sold, strict=True)))
        shop.stock = {sku: {"on_hand": units} for sku, units in zip(skus, shelf, strict=True)}
    shop.run()
    found = {row[:2] for row in inferred(shop)}
    assert found <= empty and len(found) > 0.9 * len(empty) > 15


def test_a_quick_decline_or_a_season_that_ends_a_little_earlier_is_no_stockout(tmp_path):
    t = np.arange(450)
    sales = {
        "faded": np.clip(np.round((436 - t) * 10 / 14), 0, 10),
        "season": 10 * (t % 364 < np.where(t < 364, 73, 70)),
    }
    shop = Shop(tmp_path, sales | {"steady": 10 + t % 3}, {sku: {"on_hand": 0} for sku in sales}, costs=KEEPS)
    shop.run()
    assert not inferred(shop)


def test_sales_from_a_shelf_that_stays_empty_discredit_the_count(tmp_path):
    shop = Shop(tmp_path, {"a": [8] * 40}, {"a": {"on_hand": 3}}, costs=KEEPS, stock={"lead_time": 2})
    for _ in range(4):
        shop.run(), shop.sell()
        shop.stock["a"]["on_hand"] = 0
    assert inferred(shop) == [("a", day(40), "capped")]


@pytest.mark.parametrize("counted", [{}, {"counted_on": str(day(164))}])
def test_a_later_count_tells_an_earlier_origin_nothing(tmp_path, counted):
    shop = silent_shop(tmp_path, ran_out(15), stock=counted)
    shop.run("--as-of", day(157))
    assert not inferred(shop) and not shop.rows("from csrl.stock_history")
