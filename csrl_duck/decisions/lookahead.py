"""The cost of an order for goods that keep, over all the periods that it affects.

A unit left over is no loss if it takes the place of one in the next order, and a lasting one if demand has fallen. So
each path goes on with later orders. They follow a rule that sees only that path's sales so far: bring the stock
expected on arrival up to the demand expected in the review period, plus a safety stock.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from csrl_duck.compiled import cached_njit
from csrl_duck.decisions.paths import accumulated
from csrl_duck.decisions.shelf import DUST, Shelf, knock_on, serve

# In place of a quantity: the first order follows the rule too.
BY_RULE = -1.0
# The rule's safety stock is sought from -2 to 4 spreads.
_LEAST_SAFETY, _SAFETY_STEP, _SAFETY_STEPS = -2.0, 0.375, 16

Point = tuple[float, float]
"""A safety and a quantity."""


class Prices(NamedTuple):
    holding: float
    """For a unit and a period."""
    shortage: float
    waste: float
    ordering: float
    """For each later order. The first one's is weighed for all of a supplier's items together."""


class Rule(NamedTuple):
    """The arrays have a row for each order."""

    placed: int
    """The period at whose start the first order is placed."""
    lead_demand: np.ndarray
    review_demand: np.ndarray
    spread: np.ndarray
    """Of demand from placing to the end of the review period, once `pace` is known."""
    pace: np.ndarray
    """For each path, the factor on demand that its sales so far suggest."""
    pack: float
    smallest: float
    """The fewest units that it orders at a time."""
    charged: tuple[int, int]
    """The first period whose costs count, and the one after the last."""


@cached_njit(nogil=True)
def learn_rule(shelf: Shelf, placed: int) -> Rule:
    """Across the paths, regresses the demand that each order is for on the demand before it is placed."""
    periods, paths = shelf.demand.shape
    sums = np.vstack((np.zeros((1, paths)), accumulated(shelf.demand)))
    orders = (periods - 1 - shelf.arrival) // shelf.review + 1
    lead, review, spread, pace = np.empty(orders), np.empty(orders), np.empty(orders), np.empty((orders, paths))
    for order in range(orders):
        start, arrival = placed + order * shelf.review, shelf.arrival + order * shelf.review
        stop = arrival + min(shelf.review, shelf.life)
        before, ahead = sums[start], sums[min(stop, periods)] - sums[start]
        for path in range(paths * (len(shelf.delays) > 0)):  # It must last until the next one comes.
            ahead[path] = sums[min(stop + shelf.delays[order + 1, path], periods), path] - before[path]
        usual, expected = before.mean(), ahead.mean()
        of_before, of_ahead, together = 0.0, 0.0, 0.0
        for path in range(paths):
            of_before += (before[path] - usual) ** 2
            of_ahead += (ahead[path] - expected) ** 2
            together += (before[path] - usual) * (ahead[path] - expected)
        slope = max(together, 0.0) / (of_before + DUST)
        pace[order] = np.maximum(1 + slope * (before - usual) / (expected + DUST), 0.0)
        lead[order] = sums[arrival].mean() - usual
        review[order] = expected - lead[order]
        spread[order] = np.sqrt(max(of_ahead - slope * together, 0.0) / paths)
    earliest = shelf.arrival + (min(shelf.delays.min(), 0) if len(shelf.delays) else 0)
    return Rule(placed, lead, review, spread, pace, 1.0, 1.0, (earliest, periods))


@cached_njit(error_model="numpy")
def follow(
    shelf: Shelf, rule: Rule, prices: Prices, safety: float, quantity: float, balance: np.ndarray
) -> tuple[float, np.ndarray]:
    """Orders `quantity` now, and then by the rule with `safety` spreads of safety stock.

    Returns the mean cost, and in row n the units of the first n orders on each path. It writes the units left over, or
    less those short, into `balance`, which has a row for each period or just one.
    """
    periods, paths = shelf.demand.shape
    used, costs, ordered = np.zeros(paths), np.zeros(paths), np.zeros((len(rule.pace) + 1, paths))
    is_late, supplies, backorders = len(shelf.delays) > 0, len(shelf.penalty) > 0, shelf.backorders
    landed = np.zeros((periods + 1 if is_late else 0, paths))
    asked_again = np.zeros((periods + shelf.reordered_after if supplies else 0, paths))
    for t in range(periods):
        order, since = divmod(t - rule.placed, shelf.review)
        if since == 0 and 0 <= order < len(rule.pace):
            arrival = shelf.arrival + order * shelf.review
            if order == 0 and quantity != BY_RULE:
                ordered[1] = quantity
            else:
                promised = used + asked_again[t : t + shelf.reordered_after].sum(axis=0) if supplies else used
                _reorder(shelf, rule, order, safety, promised, ordered)
                costs += prices.ordering * _weight(shelf, rule, arrival) * (ordered[order + 1] > ordered[order])
            for path in range(paths * is_late):
                lands = min(arrival + shelf.delays[order, path], periods)
                landed[lands, path] += ordered[order + 1, path] - ordered[order, path]
        if is_late:
            landed[t] += landed[t - 1] if t else ordered[0]
            arrived, aged = landed[t], landed[t - shelf.life + 1] if t + 1 >= shelf.life else ordered[0]
        else:
            arrived, aged = ordered[_arrived(shelf, t)], ordered[_arrived(shelf, t - shelf.life + 1)]
        supplied = shelf.supplied[t]
        expired, aged = (supplied, arrived) if t >= shelf.end else (shelf.expired[t], aged)
        # Units owed are charged once in each review period, at its end.
        charged = not backorders or (t + 1 - shelf.arrival) % shelf.review == 0
        weight = _weight(shelf, rule, t)
        holding, shortage, spoiling = prices.holding * weight, prices.shortage * weight * charged, prices.waste * weight
        demand, left = shelf.demand[t] + asked_again[t] if supplies else shelf.demand[t], balance[t % len(balance)]
        for path in range(paths):
            there = supplied[path] + arrived[path]
            now_used, short, waste = serve(used[path], demand[path], there, expired[path] + aged[path], backorders)
            stock = max(there - now_used, 0.0)
            used[path], left[path] = now_used, stock + waste - short
            costs[path] += holding * stock + shortage * short + spoiling * waste
        for path in range(paths * supplies):
            if left[path] < 0:
                cost, lost = knock_on(shelf.penalty, t, -left[path])
                costs[path] += weight * cost
                asked_again[t + shelf.reordered_after, path] = -left[path] - lost
    return costs.mean(), ordered


@cached_njit()
def cost_ahead(shelf: Shelf, rule: Rule, prices: Prices, safety: float, quantity: float) -> float:
    return follow(shelf, rule, prices, safety, quantity, np.empty((1, shelf.demand.shape[1])))[0]


@cached_njit(nogil=True)
def best_safety(shelf: Shelf, rule: Rule, prices: Prices) -> float:
    """That with which the rule costs least."""
    steps = _search(shelf, rule, prices, (_LEAST_SAFETY, BY_RULE), (_SAFETY_STEP, 0.0), 0, _SAFETY_STEPS)
    return _LEAST_SAFETY + steps * _SAFETY_STEP


@cached_njit(nogil=True)
def best_order(shelf: Shelf, rule: Rule, prices: Prices, fewest: int, most: int) -> tuple[float, int]:
    """The best safety; and given that, the packs to order now, if any are."""
    safety = best_safety(shelf, rule, prices)
    return safety, _search(shelf, rule, prices, (safety, 0.0), (0.0, rule.pack), fewest, most)


@njit
def _search(shelf: Shelf, rule: Rule, prices: Prices, start: Point, step: Point, low: int, high: int) -> int:
    """The cheapest number of steps from `start`. It closes in on the best of five, and the smallest wins a tie."""
    tried, costs = np.full(5, -1), np.zeros(5)
    while True:
        grid, found, best = low + (high - low) * np.arange(5) // 4, np.zeros(5), 0
        for place, steps in enumerate(grid):
            if place and steps == grid[place - 1]:
                found[place] = found[place - 1]
            elif (tried == steps).any():
                found[place] = costs[(tried == steps).argmax()]
            else:
                found[place] = cost_ahead(shelf, rule, prices, start[0] + steps * step[0], start[1] + steps * step[1])
            if found[place] < found[best] - abs(found[best]) * DUST - DUST**2:
                best = place
        if high - low <= 4:
            return grid[best]
        low, high, tried, costs = grid[max(best - 1, 0)], grid[min(best + 1, 4)], grid, found


@njit(error_model="numpy")
def _reorder(shelf: Shelf, rule: Rule, order: int, safety: float, used: np.ndarray, ordered: np.ndarray) -> None:
    arrival = shelf.arrival + order * shelf.review
    # The rule cannot know when an open order will come, and counts on any that may be in time.
    some = slice(0, len(used) if len(shelf.delays) else 1)
    supplied, in_time, expired = shelf.supplied[arrival, some].max(), 0.0, 0.0
    if arrival:
        in_time, expired = shelf.supplied[arrival - 1, some].max(), shelf.expired[arrival - 1, some].mean()
    in_time = np.inf if shelf.backorders or len(shelf.penalty) else in_time
    earlier, aged, paces = ordered[order], ordered[_arrived(shelf, arrival - shelf.life)], rule.pace[order]
    lead, review, buffer = rule.lead_demand[order], rule.review_demand[order], safety * rule.spread[order]
    pack, smallest, after = rule.pack, rule.smallest, ordered[order + 1]
    for path in range(len(used)):
        pace = paces[path]
        gone = max(min(used[path] + pace * lead, in_time + earlier[path]), expired + aged[path])
        gap = pace * review + np.sqrt(pace) * buffer - (supplied + earlier[path] - gone)
        after[path] = earlier[path] + (gap > DUST) * np.ceil(max(gap, smallest) / pack - DUST) * pack


@njit(inline="always")
def _arrived(shelf: Shelf, t: int) -> int:
    """How many orders have arrived by a period."""
    return max((t - shelf.arrival) // shelf.review + 1, 0)


@njit(inline="always")
def _weight(shelf: Shelf, rule: Rule, t: int) -> float:
    """Later periods fade out evenly. A sudden stop would favour whichever order leaves the shelf empty just then."""
    periods = len(shelf.demand)
    fading = 1.0 if shelf.end < periods else min((periods - t) / (periods + 1 - shelf.arrival - shelf.review), 1.0)
    return fading * (rule.charged[0] <= t < rule.charged[1])
