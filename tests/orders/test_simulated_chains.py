"""A replay of a warehouse, its stores and a kit, against a simulator that follows every unit."""

from collections import defaultdict
from itertools import product

import numpy as np
import polars as pl
import pytest
from pytest import approx

import csrl_duck
from tests.orders.chains import table
from tests.orders.project import day

DAYS, REPLAYED, FIRST = 56, 14, 42
STORES, HOLDING, MARGIN = ("north", "south"), {"depot": 0.02, "north": 0.1, "south": 0.1}, 3
LEAD, REVIEW = {"depot": 3, "north": 1, "south": 0}, {"depot": 4, "north": 2, "south": 1}
RANDOM = np.random.default_rng(1)
# Demand doubles during the replay, so the depot runs short.
DEMAND = {
    store: RANDOM.poisson(mean * (1 + (np.arange(DAYS) > FIRST + 3))).tolist()
    for store, mean in zip(STORES, (12, 5), strict=True)
}


def config_for(demand, shelves, **more):
    sales = [
        {"sku": sku, "place": place, "day": day(n), "units": units}
        for (sku, place), each in demand.items()
        for n, units in enumerate(each)
    ]
    stock = [{"sku": sku, "place": place, "lead_time": LEAD[place], "review": REVIEW[place]} for sku, place in shelves]
    costs = table([{"place": place, "holding": cost} for place, cost in HOLDING.items()])
    return {
        "sales": {"source": table(sales), "item": ["sku", "place"], "date": "day", "demand": "units"},
        "costs": {"source": costs, "by": "place", "price": 7 + MARGIN, "unit_cost": 7, "holding": "holding"},
        "forecast": {"horizon": 3},
        "model": {"method": "recent_quantile"},
        "stock": {"source": table(stock), "on_hand": 0},
        "simulation": {"periods": REPLAYED},
    } | more


def chain(**more):
    places = table([{"place": "depot"}, *({"place": store, "supplied_by": "depot"} for store in STORES)])
    demand = {("tea", store): units for store, units in DEMAND.items()}
    return config_for(demand, [("tea", place) for place in HOLDING], network={"source": places}, **more)


def recent(place, now):
    return sum(np.mean(DEMAND[store][now - 28 : now]) for store in STORES if place in (store, "depot"))


def by_hand(order):
    """`order` gives each place's units from the day, the stock and all that is held or coming."""
    stock = {place: np.ceil(recent(place, FIRST) * (LEAD[place] + REVIEW[place]) - 1e-9) for place in HOLDING}
    coming, rows = defaultdict(float), {}
    for now in range(FIRST, DAYS):
        held = {place: stock[place] + sum(coming[place, later] for later in range(now, now + 9)) for place in stock}
        placed = order(now, stock, held)
        stock["depot"] -= sum(placed[store] for store in STORES)
        assert stock["depot"] >= 0
        for place in HOLDING:
            coming[place, now + LEAD[place]] += placed[place]
            stock[place] += coming[place, now]
            asked = DEMAND[place][now] if place in DEMAND else 0
            sold = min(asked, stock[place])
            stock[place] -= sold
            rows[place, day(now)] = (sold, stock[place], HOLDING[place] * stock[place] + MARGIN * (asked - sold))
    return rows


def cover_rule(in_stores, upstream):
    def order(now, stock, held):
        needs = {place: recent(place, now) * (LEAD[place] + REVIEW[place]) for place in held}
        lacks = {place: (upstream if place == "depot" else in_stores) * needs[place] - held[place] for place in held}
        lacks["depot"] = sum(lacks.values())
        units = {place: max(np.ceil(lacks[place] - 1e-7), 0) * ((now - FIRST) % REVIEW[place] == 0) for place in held}
        if (asked := sum(units[store] for store in STORES)) > stock["depot"]:
            sent = {store: np.floor(units[store] * stock["depot"] / asked + 1e-7) for store in STORES}
            neediest = min((store for store in STORES if units[store]), key=lambda store: held[store] / needs[store])
            sent[neediest] += stock["depot"] - sum(sent.values())
            units |= sent
        return units

    return order


@pytest.fixture(scope="module")
def results():
    return csrl_duck.simulate(chain(), workers=1)


@pytest.mark.parametrize("policy", ["csrl", "cover"])
def test_every_place_agrees_with_an_independent_simulator(results, policy):
    rows = {(row["place"], row["date"]): row for row in results.simulation.filter(policy=policy).iter_rows(named=True)}
    [summary] = results.simulation_summary.filter(policy=policy).iter_rows(named=True)

    def as_placed(now, *_):
        return {place: rows[place, day(now)]["order_quantity"] for place in HOLDING}

    expected = by_hand(as_placed if policy == "csrl" else cover_rule(summary["setting"], summary["upstream_setting"]))
    assert {key: approx((row["sales"], row["stock"], row["cost"])) for key, row in rows.items()} == expected
    assert summary["cost"] == approx(sum(cost for *_, cost in expected.values()))
    sent = sum(row["order_quantity"] for row in rows.values() if row["place"] != "depot")
    assert sum(row["passed_on"] for row in rows.values()) == sent > 0


def test_the_rival_has_the_best_pair_of_covers(results):
    grid = np.geomspace(0.5, 4, 20)
    best = min(sum(cost for *_, cost in by_hand(cover_rule(*pair)).values()) for pair in product(grid, grid))
    assert results.simulation_summary.filter(policy="cover")["cost"].item() <= 1.02 * best


def test_a_late_supplier_is_as_late_for_every_policy_as_its_record_says():
    late = [{"sku": "tea", "ordered": day(n), "received": day(n + LEAD["depot"] + 2)} for n in range(-300, 30)]
    rows = csrl_duck.simulate(chain(receipts={"source": table(late)}), workers=1).simulation.sort("date")
    for (_, place), own in rows.group_by("policy", "place"):
        wait = LEAD[place] + 2 * (place == "depot")
        assert own["arrivals"].to_list() == own["order_quantity"].shift(wait, fill_value=0).to_list()
        assert own["arrivals"].sum() > 0


@pytest.mark.parametrize("backorders", [False, True])
def test_a_kit_is_sold_only_with_all_its_components(backorders):
    parts = table(
        [{"kit": "set", "component": "mug", "quantity": 2}, {"kit": "set", "component": "box", "quantity": 1}]
    )
    demand = {("mug", "north"): DEMAND["north"], ("set", "north"): DEMAND["south"]}
    config = config_for(demand, [("mug", "north"), ("box", "north")], kits={"source": parts})
    config["stock"]["backorders"] = backorders
    config["simulation"]["cover"] = 2
    for (policy,), rows in csrl_duck.simulate(config, workers=1).simulation.sort("date").group_by("policy"):
        box, mug, kit = (rows.filter(sku=sku) for sku in ("box", "mug", "set"))
        assert (box["passed_on"] == kit["sales"]).all() and (mug["passed_on"] == 2 * kit["sales"]).all()
        for part in (box, mug):
            change = part.select(pl.col("arrivals") - pl.col("sales") - pl.col("passed_on")).to_series()
            assert (part["stock"].diff()[1:] == change[1:]).all()
        short = kit["short"] > 0
        assert ((box["stock"] < 1) | (mug["stock"] < 2)).filter(short).all()
        unmet = kit["owed"][-1] if backorders else kit["short"].sum()
        assert kit["sales"].sum() + unmet == sum(DEMAND["south"][FIRST:])
        assert box["shortage_cost"].sum() == 0
        assert policy != "own" or (short.any() and kit["shortage_cost"].sum() > 0)


def test_goods_that_perish_with_their_review_can_still_leave_the_warehouse():
    places = table([{"place": "depot"}, {"place": "south", "supplied_by": "depot"}])
    config = config_for({("tea", "south"): [10] * DAYS}, [], network={"source": places})
    shelves = [{"sku": "tea", "place": place, "lead_time": 0, "review": 1} for place in ("depot", "south")]
    config |= {"costs": {"price": 10, "unit_cost": 5}, "stock": {"source": table(shelves), "on_hand": 0}}
    ours = csrl_duck.simulate(config).simulation.filter(pl.col("policy") == "csrl", pl.col("date") < day(DAYS - 1))
    assert (ours["sales"].sum(), ours["cost"].sum()) == (10 * (REPLAYED - 1), 0)
