"""What becomes of stock along paths of demand and deliveries. The oldest units are sold first.

Units leave in the order in which they came, so three running totals describe a shelf: the units supplied, those of
them whose time is up, and those used, by a sale or as waste. Period 0 is the first that the stock figure is before.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from csrl_duck.compiled import cached_njit

# Sums of fractions that differ by less than this are equal.
DUST = 1e-7


class Shelf(NamedTuple):
    demand: np.ndarray
    """For each period and path, as are the next two."""
    supplied: np.ndarray
    """So far, from the stock and the open orders. Units owed count against it."""
    expired: np.ndarray
    """The units of `supplied` that cannot be sold after the period."""
    arrival: int
    """The period in which the new order can usually first be sold."""
    review: int
    life: int
    """The periods for which a delivery can be sold."""
    end: int
    """The last period in which the item is sold at all."""
    backorders: bool
    delays: np.ndarray
    """For the new order and each later one, and each path: the periods by which it is late. Empty if none ever is."""
    penalty: np.ndarray
    """If it supplies places, three rows for each period: evenly spaced shortfalls, their cost, and the sales lost."""
    reordered_after: int
    """The periods after which those places ask again for what they did not get, but for the sales lost."""


class Course(NamedTuple):
    """Each has a value for the end of every period and path."""

    stock: np.ndarray
    short: np.ndarray
    """The sales lost in the period; with backorders, all the units owed."""
    waste: np.ndarray


@njit(inline="always")
def serve(used: float, demand: float, supplied: float, expired: float, backorders: bool) -> tuple[float, float, float]:
    """One period. Returns the units used by its end, those short, and those wasted."""
    short = max(used + demand - supplied, 0.0)
    used += demand if backorders else demand - short
    waste = max(expired - used, 0.0)
    return used + waste, short, waste


@njit(inline="always")
def knock_on(penalty: np.ndarray, t: int, short: float) -> tuple[float, float]:
    """What a shortfall costs the places below, and the sales that they lose. Past the last point, the line goes on."""
    place = short / penalty[t, 0, 1]
    point = int(min(place, penalty.shape[2] - 2))
    cost = penalty[t, 1, point] + (place - point) * (penalty[t, 1, point + 1] - penalty[t, 1, point])
    lost = penalty[t, 2, point] + (place - point) * (penalty[t, 2, point + 1] - penalty[t, 2, point])
    return cost, min(lost, short)


@cached_njit()
def play(shelf: Shelf, quantity: float) -> Course:
    """With an order of `quantity`, and no later one. What other places lack until it arrives, they ask for again."""
    periods, paths = shelf.demand.shape
    demand, backorders = shelf.demand.copy() if len(shelf.penalty) else shelf.demand, shelf.backorders
    stock, short, waste = np.empty_like(demand), np.empty_like(demand), np.empty_like(demand)
    used, arrives = np.zeros(paths), np.full(paths, shelf.arrival)
    if len(shelf.delays):
        arrives += shelf.delays[0]
    for t in range(periods):
        for path in range(paths):
            supplied = shelf.supplied[t, path] + quantity * (t >= arrives[path])
            expired = shelf.expired[t, path] + quantity * (t >= arrives[path] + shelf.life - 1)
            used[path], short[t, path], waste[t, path] = serve(
                used[path], demand[t, path], supplied, supplied if t >= shelf.end else expired, backorders
            )
            stock[t, path] = max(supplied - used[path], 0.0)
        if len(shelf.penalty) and t + shelf.reordered_after < periods:
            for path in range(paths):
                if t < arrives[path]:
                    lost = knock_on(shelf.penalty, t, short[t, path])[1]
                    demand[t + shelf.reordered_after, path] += short[t, path] - lost
    return Course(stock, short, waste)


def in_sequence(shelf: Shelf) -> Shelf:
    """Where orders overtake each other, the first to come counts as the new order, and the second as the next."""
    if not len(shelf.delays):
        return shelf
    first, second = np.sort(shelf.delays + shelf.review * np.arange(len(shelf.delays))[:, None], axis=0)[:2]
    return shelf._replace(delays=np.stack([first, np.maximum(second, first + 1) - shelf.review]))


@cached_njit()
def review_balance(shelf: Shelf, course: Course) -> tuple[np.ndarray, np.ndarray]:
    """For each path of a shelf `in_sequence`, the units too many and too few from this order to the next."""
    paths, is_late = course.short.shape[1], len(shelf.delays) > 0
    left, lacking = np.empty(paths), np.zeros(paths)
    for path in range(paths):
        first = shelf.arrival + (shelf.delays[0, path] if is_late else 0)
        stop = min(shelf.arrival + shelf.review + (shelf.delays[1, path] if is_late else 0), first + shelf.life)
        left[path] = course.stock[stop - 1, path] + course.waste[stop - 1, path]
        for t in range(first, stop):
            short = course.short[t, path]
            lacking[path] = max(lacking[path], short) if shelf.backorders else lacking[path] + short
    return left, lacking
