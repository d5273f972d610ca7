"""What becomes of stock along paths of demand. The oldest units are sold first.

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
    """For each period and path."""
    supplied: np.ndarray
    """By each period, from the stock and the open orders. Units owed count against it."""
    expired: np.ndarray
    """The units of `supplied` that cannot be sold after each period."""
    arrival: int
    """The period in which the new order can first be sold."""
    review: int
    life: int
    """The periods for which a delivery can be sold."""
    end: int
    """The last period in which the item is sold at all."""
    backorders: bool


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


@cached_njit(nogil=True)
def play(shelf: Shelf, quantity: float) -> Course:
    """With an order of `quantity`, and no later one."""
    demand, backorders = shelf.demand, shelf.backorders
    stock, short, waste = np.empty_like(demand), np.empty_like(demand), np.empty_like(demand)
    used = np.zeros(demand.shape[1])
    for t in range(len(demand)):
        supplied = shelf.supplied[t] + quantity * (t >= shelf.arrival)
        expired = supplied if t >= shelf.end else shelf.expired[t] + quantity * (t >= shelf.arrival + shelf.life - 1)
        for path in range(len(used)):
            used[path], short[t, path], waste[t, path] = serve(
                used[path], demand[t, path], supplied, expired, backorders
            )
            stock[t, path] = max(supplied - used[path], 0.0)
    return Course(stock, short, waste)


def review_balance(shelf: Shelf, course: Course) -> tuple[np.ndarray, np.ndarray]:
    """For each path, the units too many and too few in the part of the review period that the order can serve."""
    last = shelf.arrival + min(shelf.review, shelf.life) - 1
    short = course.short[shelf.arrival : last + 1]
    return course.stock[last] + course.waste[last], short.max(axis=0) if shelf.backorders else short.sum(axis=0)
