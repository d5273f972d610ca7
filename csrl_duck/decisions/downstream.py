"""What a place will order from the place that supplies it, and what it costs if those orders are not filled.

This is the decomposition of Clark and Scarf (1960). Each place orders as if its source never ran out, and the source
pays an induced penalty for what it lacks. A shortfall is taken to fall where it costs least.
"""

from collections.abc import Sequence
from math import ceil
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from csrl_duck.compiled import cached_njit
from csrl_duck.decisions.lookahead import Prices, Rule, best_safety, follow, learn_rule
from csrl_duck.decisions.ordering import Choice
from csrl_duck.decisions.position import Position
from csrl_duck.decisions.shelf import DUST, Shelf, knock_on

# A place's cost is found at this many depths of cut, and all places' together at this many shortfalls.
_DEPTHS, _SHORTFALLS = 8, 33
# The depths reach this many standard deviations past the stock that is usually left.
_DEEPEST = 2.5


class Flow(NamedTuple):
    """One place's orders, the first of which is today's."""

    placed: np.ndarray
    """For each order, the period at whose start it is placed."""
    orders: np.ndarray
    """For each order and path."""
    cuts: np.ndarray
    """For each order and ever deeper cut into it: the units withheld, and the cost and the sales lost for each."""


def flow_of(position: Position, choice: Choice, until: int) -> Flow:
    """The orders that are placed up to a period, on paths that can be added to other places'."""
    terms = position.terms
    count = max((until - terms.placed) // terms.review, 0) + 1
    shelf = position.shelf_ahead(position.review_end + (count - 1) * terms.review, in_step=True)
    rule = learn_rule(shelf, terms.placed)._replace(
        pack=terms.pack_size, smallest=position.fewest_packs * terms.pack_size
    )
    safety = NormalDist().inv_cdf(terms.promise) if terms.promise else choice.safety
    if safety is None:
        safety = best_safety(shelf, rule, position.prices)
    balance = np.empty_like(shelf.demand)
    _, ordered = follow(shelf, rule, position.prices, safety, choice.packs * terms.pack_size, balance)
    orders = np.diff(ordered[: count + 1], axis=0)
    placed = terms.placed + terms.review * np.arange(count)
    orders[placed + shelf.arrival - terms.placed > terms.end] = 0
    return Flow(placed, orders, _cuts(shelf, position.prices, balance, orders, rule))


@cached_njit(nogil=True, error_model="numpy")
def _cuts(shelf: Shelf, prices: Prices, balance: np.ndarray, orders: np.ndarray, rule: Rule) -> np.ndarray:
    """What is withheld from an order is missing at the end of its review period, and is then made up for."""
    cuts, paths, pack = np.zeros((len(orders), _DEPTHS, 3)), balance.shape[1], rule.pack
    leftover = prices.holding * shelf.review + prices.waste * (shelf.life <= shelf.review)
    for order in range(len(orders)):
        first = shelf.arrival + order * shelf.review
        last = dearest = first + min(shelf.review, shelf.life) - 1
        left, most = balance[last].copy(), np.zeros(paths)
        for t in range(first, last + 1):
            most += shelf.demand[t]
            if t < last and not shelf.backorders:
                left += np.minimum(balance[t], 0.0)
            if len(shelf.penalty) and shelf.penalty[t, 0, 1] > shelf.penalty[dearest, 0, 1]:
                dearest = t
        # A place that has lost sales needs less, unless its smallest order is more than it needs anyway.
        needs_less = not shelf.backorders and rule.smallest <= most.mean() + 1
        # A cut can leave the shelf empty, and no more.
        most = np.maximum(most + left, orders[order]) * (orders[order] > 0)
        step = pack * max(ceil((left.mean() + _DEEPEST * left.std()) / (_DEPTHS - 1) / pack - DUST), 1)
        before = (0.0, 0.0, 0.0)
        for depth in range(_DEPTHS + 1):
            withheld, cost, lost = 0.0, 0.0, 0.0
            for path in range(paths):
                cut = most[path] if depth == _DEPTHS else min(depth * step, most[path])
                if cut and orders[order, path] - cut < rule.smallest - DUST:  # Less than its minimum cannot be sent.
                    cut = max(cut, orders[order, path])
                short = max(cut - left[path], 0.0)
                below, gone = knock_on(shelf.penalty, dearest, short) if len(shelf.penalty) else (0.0, short)
                withheld += cut
                cost += leftover * max(left[path] - cut, 0.0) + prices.shortage * short + below
                lost += gone * needs_less
            units = withheld - before[0]
            if depth and units > DUST:
                cuts[order, depth - 1] = units / paths, (cost - before[1]) / units, (lost - before[2]) / units
            before = (withheld, cost, lost)
    return cuts


def penalty_of(cuts: Sequence[np.ndarray]) -> np.ndarray:
    """For the cuts that can be made in one period, the rows of a Shelf's `penalty`. The cheapest are made first."""
    rows = np.concatenate([np.zeros((0, 3)), *cuts])
    rows = rows[rows[:, 0] > DUST]
    if not len(rows):
        return np.zeros((3, _SHORTFALLS)) + np.arange(_SHORTFALLS) * np.array([[DUST], [0], [0]])
    units, cost, lost = rows[np.argsort(rows[:, 1], kind="stable")].T
    withheld, *sums = (np.append(0, each.cumsum()) for each in (units, units * cost, units * lost.clip(0, 1)))
    shortfalls = np.linspace(0, withheld[-1], _SHORTFALLS)
    return np.stack([shortfalls, *(np.interp(shortfalls, withheld, each) for each in sums)])
