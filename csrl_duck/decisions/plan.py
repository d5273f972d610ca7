"""The orders that will follow this one, if demand turns out as expected.

Until an order is placed, the shelf follows the mean demand. From then on it follows every path, and the order is the
cheapest for its own review period. That is far quicker than the look ahead which sizes a real order, and close to it.
"""

from math import ceil
from typing import NamedTuple

import numpy as np
from numba import njit

from csrl_duck.compiled import cached_njit
from csrl_duck.decisions.position import Position, positions
from csrl_duck.decisions.shelf import DUST, Shelf, in_sequence, serve
from csrl_duck.models.partition import Partition

# Goods that last for more periods than this are taken to be sold in time.
_LONGEST_LIFE = 64


class Terms(NamedTuple):
    leftover: float
    """The cost of a unit that is left when the next order arrives, for each period of the review if `per_period`."""
    per_period: bool
    shortage: float
    waste: float
    promise: float
    slack: float
    """A shortage this small is none."""
    pack: float
    fewest: int
    usual: int
    """The packs that make an order worth the supplier's minimum or fee."""
    perishes: bool


def plan_orders(block: Partition) -> Partition:
    """The keys of `later` are the rows of sql/decide/later_orders.sql."""
    later = block["later"]["key"]
    of_each = np.split(later[:, 1:].astype(np.int64), np.flatnonzero(np.diff(later[:, 0])) + 1)
    packs = [_plan(position, dates) for position, dates in zip(positions(block), of_each, strict=True)]
    return {"planned": {"item": later[:, 0], "placed": later[:, 1], "packs": np.concatenate(packs)}}


def _plan(position: Position, dates: np.ndarray) -> np.ndarray:
    given, pack = position.terms, position.terms.pack_size
    # The smallest order takes so long to sell that holding it costs more than it earns.
    too_large = given.holding_cost * position.fewest_packs * pack > 2 * given.later_demand * given.usual_under_cost
    if too_large and given.later_demand > 0 and not given.promise:
        return np.zeros(len(dates), np.int64)
    dates = dates + (position.arrival - given.arrival) * np.array([0, 1, 1])
    dates[:, 1:] = np.maximum(dates[:, 1:], dates[:, :1] + np.array([0, 1]))
    periods = max(dates[-1, 2], dates[-1, 1] + given.life * (given.life <= _LONGEST_LIFE))
    shelf = in_sequence(position.shelf_on(position.paths(periods + int(position.delays.max(initial=0)))))
    terms = Terms(
        leftover=given.holding_cost if given.keeps else given.over_cost,
        per_period=given.keeps,
        shortage=given.usual_under_cost,
        waste=given.waste_cost * given.keeps,
        promise=given.promise,
        slack=0.5 if given.whole else position.dust,
        pack=pack,
        fewest=position.fewest_packs,
        usual=ceil(given.usual_order / pack - DUST),
        perishes=given.perishes,
    )
    return _roll(shelf, terms, float(given.order_quantity), dates)


@cached_njit(nogil=True)
def _roll(shelf: Shelf, terms: Terms, first_quantity: float, dates: np.ndarray) -> np.ndarray:
    """Each order is added to the shelf's running totals."""
    packs, used, now = np.zeros(len(dates), np.int64), 0.0, 0
    _deliver(shelf, first_quantity, shelf.arrival, shelf.review if terms.perishes else shelf.life)
    for order in range(len(dates)):
        placed, arrival, next_arrival = dates[order, 0], dates[order, 1], dates[order, 2]
        if arrival > shelf.end:
            break
        for t in range(now, placed):
            supplied, expired = shelf.supplied[t].mean(), shelf.expired[t].mean()
            used = serve(used, shelf.demand[t].mean(), supplied, expired, shelf.backorders)[0]
        now, review, gone = placed, next_arrival - arrival, min(arrival + shelf.life, shelf.end + 1)
        lacking = _lacking(shelf, used, placed, arrival, min(next_arrival, gone))
        expires = gone <= len(shelf.demand)
        sellable = _lacking(shelf, used, placed, arrival, gone) if expires else np.full(len(lacking), np.inf)
        packs[order] = _packs(terms, lacking, sellable, terms.leftover * (review if terms.per_period else 1))
        _deliver(shelf, packs[order] * terms.pack, arrival, review if terms.perishes else shelf.life)
    return packs


@njit
def _deliver(shelf: Shelf, units: float, arrival: int, life: int) -> None:
    for t in range(arrival, len(shelf.supplied)):
        shelf.supplied[t] += units
        shelf.expired[t] += units * (t >= arrival + life - 1)


@njit
def _lacking(shelf: Shelf, used_so_far: float, placed: int, arrival: int, until: int) -> np.ndarray:
    """For each path, the demand that only a new order can meet, from `arrival` until the next really comes."""
    paths = shelf.demand.shape[1]
    used, lacking = np.full(paths, used_so_far), np.zeros(paths)
    stops = np.full(paths, until)
    if len(shelf.delays):
        stops = np.minimum(
            np.maximum(stops + shelf.delays[1], arrival + 1), min(arrival + shelf.life, len(shelf.demand))
        )
    for t in range(placed, stops.max()):
        for path in range(paths):
            used[path], short, _ = serve(
                used[path], shelf.demand[t, path], shelf.supplied[t, path], shelf.expired[t, path], shelf.backorders
            )
            if arrival <= t < stops[path]:
                lacking[path] = max(lacking[path], short) if shelf.backorders else lacking[path] + short
    return lacking


@njit
def _packs(terms: Terms, lacking: np.ndarray, sellable: np.ndarray, leftover: float) -> int:
    """The cost is convex, and with a promise the chance of running out only falls. So either is found by bisection."""
    low, high = 0, int(np.ceil(lacking.max() / terms.pack))
    while low < high:
        middle = (low + high) // 2
        units = middle * terms.pack
        if terms.promise:
            is_enough = (lacking <= units + terms.slack).mean() >= terms.promise
        else:
            more = _cost(terms, lacking, sellable, leftover, units + terms.pack)
            is_enough = more >= _cost(terms, lacking, sellable, leftover, units) - DUST
        low, high = (low, middle) if is_enough else (middle + 1, high)
    if 0 < low < terms.fewest and not terms.promise:
        smallest = _cost(terms, lacking, sellable, leftover, terms.fewest * terms.pack)
        low = low if smallest < _cost(terms, lacking, sellable, leftover, 0.0) else 0
    return max(low, terms.fewest, terms.usual) if low else 0


@njit
def _cost(terms: Terms, lacking: np.ndarray, sellable: np.ndarray, leftover: float, units: float) -> float:
    total = 0.0
    for path in range(len(lacking)):
        spare = units - lacking[path]
        total += max(leftover * spare, -terms.shortage * spare) + terms.waste * max(units - sellable[path], 0.0)
    return total / len(lacking)
