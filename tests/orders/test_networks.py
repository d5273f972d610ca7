"""A warehouse and its stores, against arithmetic, brute force, and the optimum of Clark and Scarf."""

from itertools import product

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from csrl_duck.errors import InputError
from csrl_duck.levels import LEVELS
from tests.orders.chains import planned
from tests.orders.known_demand import TODAY, certain, uniform
from tests.orders.project import day

TWO = {"depot": None, "north": "depot", "south": "depot"}
DEPOT = {"place": "depot", "holding": 0.05}


def stores(north=10, south=20, **terms):
    return [{"place": name, "demand": certain(units)} | terms for name, units in (("north", north), ("south", south))]


def test_a_warehouse_buys_what_its_stores_will_order():
    # It sends 30 today and on each of the next three mornings. What comes in two days can be sent on the last of them.
    found = planned([DEPOT | {"on_hand": 100, "lead_time": 2, "supplier": "Mill"}, *stores()], TWO)
    assert found.units == {"depot": 20, "north": 10, "south": 20}
    assert [(row.place, row.value) for row in found.purchase_orders] == [("depot", 200)]
    assert [(row.place, row.supplied_by, row.withheld) for row in found.transfers] == [
        ("north", "depot", 0),
        ("south", "depot", 0),
    ]
    assert [row.expected_stock for row in found.stock_projection if row.place == "depot"] == approx([40, 10, 0])


def test_a_tree_has_any_depth_and_a_place_may_both_sell_and_supply():
    places = {"factory": None, "depot": "factory", "north": "depot", "south": "north"}
    north, south = stores()
    shelves = [
        {"place": "factory", "on_hand": 45, "holding": 0.01},
        DEPOT | {"on_hand": 30},
        north | {"on_hand": 20},
        south,
    ]
    assert planned(shelves, places).units == {"factory": 15, "depot": 30, "north": 30, "south": 20}


def test_a_product_skips_a_place_that_does_not_stock_it():
    found = planned([{"place": "factory", "on_hand": 60}, *stores()], TWO | {"depot": "factory", "factory": None})
    assert {row.supplied_by for row in found.transfers} == {"factory"}
    alone = planned([DEPOT | {"sku": "b", "demand": certain(1)}, *stores()], TWO)
    assert alone.found["Items that no place further up has in stock"] == "a / north, a / south"
    assert alone.units["north"] == 10 and alone.orders["north"].supplied_by is None


@pytest.mark.parametrize("seed", range(6))
def test_a_shortage_is_shared_as_by_brute_force(seed):
    random = np.random.default_rng(seed)
    cases = [
        {"place": name, "pack_size": int(random.choice([1, 2, 3, 5])), "on_hand": int(random.integers(4))}
        | {"over": random.uniform(0.5, 2), "under": random.uniform(2, 9), "demand": uniform(0, random.uniform(8, 14))}
        for name in "xyz"
    ]
    there = int(random.integers(4, 18))
    shelves = [{"place": "depot", "on_hand": there, "over": 0.1, "under": 1.0}, *cases]
    costs = {"source": "stock", "over": "over", "under": "under"}
    found = planned(shelves, {"depot": None} | dict.fromkeys("xyz", "depot"), costs=costs).units

    def cost(case, units):
        spare = case["on_hand"] + units - np.round(np.interp((np.arange(2000) + 0.5) / 2000, LEVELS, case["demand"]))
        return np.maximum(case["over"] * spare, -case["under"] * spare).mean()

    curves = [{units: cost(case, units) for units in range(0, there + 1, case["pack_size"])} for case in cases]
    best = min(sum(map(dict.get, curves, sent)) for sent in product(*curves) if sum(sent) <= there)
    sent = [found[name] for name in "xyz"]
    assert sum(sent) <= there and sum(map(dict.get, curves, sent)) == approx(best, rel=0.005)


def test_stores_that_are_alike_share_a_shortage_evenly():
    found = planned([DEPOT | {"on_hand": 40}, *stores(40, 40)], TWO)
    assert (found.units["north"], found.units["south"]) == (20, 20)
    assert {(row.withheld, row.changed_by) for row in found.orders.values() if row.supplied_by} == {(20, "shortage")}


def test_stock_is_held_back_for_sales_that_earn_more():
    north, south = stores(10, 10)
    scarce = DEPOT | {"on_hand": 30, "lead_time": 2}
    assert planned([scarce, north | {"price": 30.0}, south], TWO).units | {"depot": 0} == {
        "depot": 0,
        "north": 10,
        "south": 0,
    }
    assert planned([scarce, north, south], TWO).units["south"] == 10
    selling = planned([scarce | {"on_hand": 20, "demand": certain(10), "price": 30.0}, north], TWO)
    assert selling.units["north"] == 0


def test_stores_never_get_what_has_not_come_or_was_not_counted():
    coming = {"open_orders": [{"sku": "a", "place": "depot", "quantity": 500, "due": day(TODAY)}]}
    found = planned([DEPOT | {"on_hand": 7}, *stores(pack_size=3)], TWO, coming).units
    assert found["north"] + found["south"] == 6
    unknown = planned([DEPOT | {"on_hand": None}, *stores()], TWO)
    assert unknown.units == {"depot": None, "north": 0, "south": 0} and unknown.orders["depot"].status == "no_stock"


def test_a_route_has_its_own_days_and_a_later_transfer_counts_on_what_is_due():
    routes = [{"place": place, "supplied_by": source} for place, source in TWO.items()]
    routes[2] |= {"order_days": "Wed", "lead_time": 1}
    coming = [{"sku": "a", "place": "depot", "quantity": 100, "due": day(TODAY + 1)}]
    found = planned([DEPOT | {"on_hand": 10}, *stores()], tables={"network": routes, "open_orders": coming})
    south = found.orders["south"]
    assert (south.order_date, south.arrival_date, south.review) == (day(TODAY + 2), day(TODAY + 3), 7)
    assert (found.units["north"], south.order_quantity, south.withheld) == (10, 100, 40)


def test_the_suppliers_terms_hold_for_the_warehouse_alone():
    shelves = [DEPOT | {"on_hand": 30, "pack_size": 12}, *stores()]
    assert planned(shelves, TWO, suppliers={"minimum_value": 700}).units == {"depot": 72, "north": 10, "south": 20}
    assert planned(shelves, TWO, stock={"budget": 250}).units == {"depot": 24, "north": 10, "south": 20}
    fresh = planned([shelves[0] | {"shelf_life": 2, "pack_size": 70}, *stores()], TWO)
    assert fresh.orders["depot"].expected_waste == approx(10) and fresh.units["depot"] == 70


def clark_scarf(mean, spread, store_lead, depot_lead, in_store, in_depot, penalty):
    """The echelon levels of a serial chain with backorders, and the cost of any two, on a grid."""
    chances = (np.arange(4000) + 0.5) / 4000
    near = stats.norm(mean * (store_lead + 1), spread * (store_lead + 1) ** 0.5).ppf(chances)
    far = stats.norm(mean * depot_lead, spread * depot_lead**0.5).ppf(chances)
    levels = np.arange(-200.0, 1500)
    at_store = (in_store - in_depot) * (levels - near.mean()) + (penalty + in_store) * np.maximum(
        near - levels[:, None], 0
    ).mean(axis=1)

    def cost(store, chain):
        return (
            in_depot * (chain - far.mean() - near.mean())
            + np.interp(np.minimum(store, chain - far), levels, at_store).mean()
        )

    store = levels[at_store.argmin()]
    return store, min(levels, key=lambda chain: cost(store, chain)), cost


@pytest.mark.parametrize(
    ("store_lead", "lead", "in_depot", "penalty"), [(0, 2, 0.3, 9), (1, 3, 0.5, 4), (2, 0, 0.1, 19)]
)
def test_a_serial_chain_orders_up_to_the_levels_of_clark_and_scarf(store_lead, lead, in_depot, penalty):
    # What reaches the warehouse is sent on the next morning, which is one more period of lead time.
    store, chain, cost = clark_scarf(100, 20, store_lead, lead + 1, 1.0, in_depot, penalty)
    held = round(chain) - 100 - 100 * store_lead
    shelves = [
        {"place": "depot", "on_hand": held, "lead_time": lead, "holding": in_depot},
        {
            "demand": stats.norm(100, 20).ppf(LEVELS),
            "on_hand": 100.0 * store_lead,
            "lead_time": store_lead,
            "holding": 1.0,
        },
    ]
    shelves = [shelf | {"price": 10.0 + penalty} for shelf in shelves]
    found = planned(shelves, {"depot": None, "shop": "depot"}, stock={"backorders": True}).units
    ours = (100 * store_lead + found["shop"], 100 * store_lead + held + found["depot"])
    assert ours == approx((store, chain), abs=8)
    assert cost(*ours) <= 1.01 * cost(store, chain)


def test_stores_whose_errors_go_together_need_more_in_the_warehouse():
    shelves = [
        DEPOT | {"on_hand": 400, "lead_time": 3},
        *({"place": str(n), "demand": uniform(0, 20)} for n in range(8)),
    ]
    places = {"depot": None} | {str(n): "depot" for n in range(8)}
    apart, together = (planned(shelves, places, common_share=share).units["depot"] for share in (0.01, 0.9))
    assert together > apart + 40


@pytest.mark.parametrize(
    ("places", "message"),
    [
        ({"depot": "south", "north": "depot", "south": "north"}, "in a circle: depot, north, south"),
        (TWO | {"depot": "Depot"}, "in a circle: depot"),
        (TWO | {"south": "dpot"}, "dpot supplies others, but has no row"),
        (TWO | {"North ": None}, "several rows for North"),
    ],
)
def test_a_network_that_cannot_be_followed_is_refused(places, message):
    with pytest.raises(InputError, match=message):
        planned([DEPOT, *stores()], places)


def test_places_that_the_network_and_the_data_do_not_share_are_listed():
    found = planned([DEPOT, *stores()], {"North": "DEPOT", "west": "depot"}).found
    assert found["Places that are not in the network"] == "south"
    assert found["Places in the network with no sales or stock"] == "west"


def kits(*rows):
    return {"kits": [dict(zip(("kit", "component", "quantity"), row, strict=True)) for row in rows]}


def test_four_mugs_and_three_sets_of_two_need_ten_mugs():
    shelves = [
        {"sku": "mug", "demand": certain(4), "review": 7, "on_hand": 5},
        {"sku": "set", "demand": certain(3), "on_hand": 2},
    ]
    found = planned(shelves, tables=kits(("set", "mug", 2)))
    assert found.units == {"mug": 65, "set": None} and found.orders["set"].status == "kit"
    assert (found.orders["mug"].review_demand, found.orders["mug"].supplies) == (approx(70), "kits")
    assert found.found["Kits with stock of their own"] == "set / shop"


def test_a_kit_may_hold_kits_and_parts_that_are_never_sold():
    shelves = [{"sku": "hamper", "demand": certain(2), "price": 40.0}, {"sku": "mug"}, {"sku": "tea", "price": None}]
    parts = kits(("hamper", "set", 2), ("set", "mug", 2), ("hamper", "mug", 1), ("hamper", "tea", 0.25))
    found = planned(shelves, tables=parts)
    assert found.units == {"hamper": None, "mug": 10, "tea": approx(0.5)}
    assert found.orders["tea"].under_cost == approx(30 / 0.25)
    with pytest.raises(InputError, match="contain themselves: hamper, set"):
        planned(shelves, tables=kits(("hamper", "set", 1), ("set", "hamper", 1)))


def test_a_kits_demand_reaches_the_warehouse():
    shelves = [DEPOT | {"sku": "mug", "on_hand": 10}, {"sku": "mug", "place": "north", "demand": certain(4)}]
    found = planned([*shelves, {"sku": "set", "place": "north", "demand": certain(3)}], TWO, kits(("set", "mug", 2)))
    assert [(row.sku, row.order_quantity) for row in (*found.transfers, *found.purchase_orders)] == [
        ("mug", 10),
        ("mug", 10),
    ]


def test_goods_reach_a_store_with_the_life_that_the_warehouse_and_the_way_leave():
    def ordered(life):
        depot = {"place": "depot", "on_hand": 500.0, "review": 4, "shelf_life": life}
        store = {"demand": certain(10), "lead_time": 1, "review": 7, "shelf_life": life}
        return planned([depot, store], {"depot": None, "shop": "depot"}).units["shop"]

    assert [ordered(life) for life in (6, 8, 20)] == [30, 50, 70]


def test_goods_that_would_expire_on_the_way_are_neither_sent_nor_bought():
    north, south = stores(shelf_life=3)
    found = planned([DEPOT | {"shelf_life": 3, "on_hand": 20}, north | {"lead_time": 2}, south], TWO)
    assert found.units == {"depot": 20, "north": 0, "south": 20}
    assert found.found["Items that would expire before a transfer arrives"] == "a / north"


@pytest.mark.parametrize("seed", range(8))
def test_any_chain_of_slow_items_in_packs_gets_orders_that_can_be_sent(seed):
    random = np.random.default_rng(seed)
    pack, held = int(random.choice([6, 24, 48])), int(random.choice([0, 0, 30, 100]))
    terms = {"pack_size": pack, "holding": 0.02, "lead_time": 1, "review": 3, "minimum": int(random.choice([0, 50]))}
    depot = DEPOT | {"on_hand": held, "pack_size": pack, "holding": 0.02, "lead_time": 5, "review": 7}
    units = planned([depot, *stores(1, int(random.integers(1, 3)), **terms)], TWO).units
    assert units["north"] + units["south"] <= held and all(each % pack == 0 for each in units.values())
    assert units["depot"] + held >= 2 * max(pack, terms["minimum"])


def test_a_warehouse_buys_enough_for_its_stores_minimums():
    depot = DEPOT | {"on_hand": 100, "holding": 0.02, "lead_time": 5, "review": 7}
    shelves = stores(10, 5, holding=0.02, lead_time=1, review=3, minimum=120)
    assert planned([depot, *shelves], TWO).units["depot"] >= 2 * 120 - 100


def routes(**rows):
    return {"network": [{"place": place} | terms for place, terms in rows.items()]}


def lead_times(found):
    return {place: row.lead_time for place, row in found.orders.items()}


def test_a_transfer_takes_the_time_of_every_leg_and_never_that_of_a_supplier():
    shelves = [DEPOT | {"lead_time": 9}, *stores(lead_time=None)]
    legs = routes(
        depot={},
        hub={"supplied_by": "depot", "lead_time": 3},
        north={"supplied_by": "hub", "lead_time": 1},
        south={"supplied_by": "depot", "lead_time": 2},
    )
    assert lead_times(planned(shelves, tables=legs)) == {"depot": 9, "north": 4, "south": 2}
    assert lead_times(planned(shelves, TWO)) == {"depot": 9, "north": 0, "south": 0}
    as_supplier = {"suppliers": [{"supplier": "Depot", "lead_time": 2, "minimum_value": 1e6}]}
    found = planned([each | {"supplier": "Mill"} for each in shelves], TWO, as_supplier)
    assert lead_times(found) == {"depot": 9, "north": 2, "south": 2} and found.orders["north"].minimum_value is None


def test_a_place_that_buys_has_the_terms_in_its_own_row_but_no_constant_for_transfers():
    shelves = [DEPOT | {"lead_time": None, "review": None}, *stores()]
    below = {store: {"supplied_by": "depot"} for store in ("north", "south")}
    depot = planned(shelves, tables=routes(depot={"lead_time": 5, "review": 7}, **below)).orders["depot"]
    assert (depot.lead_time, depot.review) == (5, 7)
    assert lead_times(planned(shelves, TWO, network={"lead_time": 2})) == {"depot": 0, "north": 2, "south": 2}


def test_products_whose_codes_look_alike_stay_apart():
    shelves = [each | {"sku": sku} for sku in ("007", "7") for each in (DEPOT | {"on_hand": 50}, stores()[0])]
    kit = {"sku": "set", "place": "north", "demand": certain(3)}
    found = planned([*shelves, kit], TWO, kits(("set", "7", 2)))
    assert [(row.sku, row.order_quantity) for row in found.transfers] == [("007", 10), ("7", 16)]


def test_a_kit_that_is_ordered_whole_is_a_component_of_another():
    shelves = [{"sku": "set", "demand": certain(3)}, {"sku": "mug", "demand": certain(4)}]
    assert planned(shelves, tables=kits(("set", "mug", 2), ("mug", "clay", 1))).units == {"set": None, "mug": 10}
