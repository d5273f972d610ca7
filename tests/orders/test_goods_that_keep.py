from types import SimpleNamespace

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from csrl_duck.decisions.ordering import _over_its_life
from csrl_duck.decisions.position import Position, Seller
from csrl_duck.decisions.shelf import play, review_balance
from csrl_duck.levels import LEVELS
from tests.orders.known_demand import certain, orders_for, uniform, warnings_about

NEVER = 10**6
HELD = {"price": 10, "unit_cost": 7, "holding": 0.15}
SLOW = {"review": 1, "pack_size": 48}


def poisson(mean):
    return stats.poisson(mean).ppf(LEVELS)


def order(demand, on_hand, correlation=0.0, **terms):
    """Of one item with no lead time, straight from the numerics. A unit pays 0.2 a period, and a lost sale 1."""
    usual = {"seed": 1, "whole": True, "backorders": False, "shares": False, "explains": False, "first_share": 1}
    usual |= dict.fromkeys(("start", "placed", "arrival", "minimum"), 0) | {"review": 1, "life": NEVER, "end": NEVER}
    usual |= {"pack_size": 1.0, "holding_cost": 0.2, "under_cost": 1.0, "waste_cost": 5.0, "usual_order": 0.0}
    usual |= {"order_cost_share": 0.0, "later_demand": np.mean(demand), "furthest": 104}
    usual |= {"keeps": True, "perishes": False, "upstream_holding": 0.0, "common_share": 0.0, "depth": 0}
    lots = {"arrives": [0], "expires": [NEVER], "units": [float(on_hand)], "undated": [False]}
    lots = {name: np.array(values) for name, values in lots.items()}
    position = Position(SimpleNamespace(**usual | terms), [Seller(np.array([demand]), correlation, 1, True)], lots, 1)
    shelf = position.shelf(position.review_end)
    return _over_its_life(position, *review_balance(shelf, play(shelf, 0.0)))[0].packs * position.terms.pack_size


def long_run_cost(chances, pack, holding, policy=None, most=90):
    """By value iteration over the stock on hand: of the best policy, or of the given one."""
    stock, demand = np.arange(most), np.arange(len(chances))
    left = np.maximum(stock[:, None] - demand, 0)
    cost = (holding * left + np.maximum(demand - stock[:, None], 0)) @ chances
    allowed = (stock >= stock[:, None]) & ((stock - stock[:, None]) % pack == 0)
    if policy:
        allowed = stock == np.array([units + policy(units) * (units < 30) for units in stock])[:, None]
    values = np.zeros(most)
    for _ in range(1500):
        step = (np.where(allowed, cost + values[left] @ chances, np.inf).min(axis=1) - values) / 2
        values += step
    return 2 * step[0]


@pytest.mark.parametrize(("mean", "pack", "holding"), [(0.4, 1, 0.2), (5, 1, 0.2), (2, 12, 0.05), (2, 48, 0.05)])
def test_orders_cost_about_what_the_best_policy_does(mean, pack, holding):
    demand = poisson(mean)
    outcomes = np.round(np.interp((np.arange(10_000) + 0.5) / 10_000, LEVELS, demand)).astype(int)
    chances = np.bincount(outcomes) / len(outcomes)
    ours = long_run_cost(
        chances, pack, holding, lambda units: order(demand, units, pack_size=float(pack), holding_cost=holding)
    )
    assert ours <= 1.03 * long_run_cost(chances, pack, holding)


def test_errors_that_last_make_a_unit_too_many_dearer():
    lumpy = stats.gamma(1.5, scale=20).ppf(LEVELS)
    assert order(lumpy, 0, correlation=0.8) < 0.95 * order(lumpy, 0) <= np.interp(1 / 1.2, LEVELS, lumpy)


def test_the_last_order_of_an_item_weighs_the_write_off():
    # A unit too many costs 5.2 and one too few 1, so the last order is the quantile at 1 / 6.2.
    assert order(uniform(0, 100), 0, end=0) == approx(100 / 6.2, abs=1)


def test_a_pack_is_ordered_if_it_earns_more_than_it_costs_to_hold():
    cases = [SLOW | {"demand": demand} for demand in (certain(2), poisson(2), certain(1))]
    steady, random, too_slow, stocked = orders_for([*cases, cases[1] | {"on_hand": 9}], correlation=0.3, costs=HELD)
    # A pack earns 144. It costs about 86 to hold at 2 a period, and 173 at 1.
    assert [row.order_quantity for row in (steady, random, too_slow, stocked)] == [48, 48, 0, 0]
    assert steady.ideal_quantity == 2
    assert warnings_about(too_slow, "left to run out") == ["2"]


def test_an_order_does_not_depend_on_the_other_items():
    case = {"demand": stats.gamma(2, scale=40).ppf(LEVELS), "lead_time": 2, "review": 2, "on_hand": 150}
    [alone] = orders_for([case], correlation=0.4, costs=HELD)
    among, *_ = orders_for([case, *[case | {"lead_time": 9}] * 70], correlation=0.4, costs=HELD)
    assert (among.order_quantity, among.projection) == (alone.order_quantity, alone.projection)


def test_a_service_level_is_a_promise_that_packs_and_minimums_round_towards():
    even = {"demand": uniform(0, 100), "review": 1}
    cases = [SLOW | {"demand": poisson(2)}, even, even | {"pack_size": 90}, even | {"minimum": 5000}]
    rows = orders_for([*cases, even | {"on_hand": 96, "pack_size": 10}], costs={"service_level": 0.95})
    assert [row.order_quantity for row in rows] == [48, 95, 180, 5000, 0]
    assert max(row.stockout_chance for row in rows) <= 0.05


def test_stock_is_sold_oldest_first_and_then_wasted():
    steady = {"demand": certain(10), "lead_time": 2, "review": 3, "shelf_life": 3}
    cases = [{"on_hand": 100}, {"on_hand": 100, "life_left": 1}, {"on_hand": 26, "shelf_life": 9}, {"review": 5}]
    fresh, old, lasting, seldom, bulky = orders_for([steady | case for case in (*cases, {"pack_size": 36})])
    assert (fresh.order_quantity, fresh.expected_waste) == (20, 70)
    assert [day["expected_stock"] for day in fresh.projection] == [90, 80, 20, 10, 0]
    assert (old.order_quantity, old.expected_waste, old.early_stockout_chance) == (30, 90, 1)
    assert (lasting.order_quantity, lasting.expected_waste) == (24, 0)
    assert (seldom.order_quantity, seldom.stockout_chance) == (30, 1)
    assert warnings_about(seldom, "expire before") == ["3"]
    assert (bulky.order_quantity, bulky.expected_waste) == (36, 6)


def test_goods_that_last_one_review_period_are_the_newsvendor_and_longer_life_allows_more():
    even = {"demand": uniform(0, 100), "review": 1, "lead_time": 1}
    one, two = orders_for([even | {"shelf_life": 1}, even | {"shelf_life": 2}])
    assert (one.order_quantity, one.expected_waste) == approx((80, 32), abs=1.5)
    assert two.order_quantity > 85
    first, second = np.random.default_rng(0).uniform(0, 100, (2, 100_000))
    assert two.expected_waste == approx(np.maximum(two.order_quantity - first - second, 0).mean(), rel=0.06)
