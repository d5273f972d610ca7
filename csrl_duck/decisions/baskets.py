"""Settles orders that depend on each other, through a supplier's minimum value and cost per order, or a budget.

An item offers some numbers of packs with their costs: none, then from the fewest allowed upwards. Between those the
cost is linear. A greedy rule misses the best choice by about one pack, which matters only among few offers; there,
scipy's solver finds the best.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from math import ceil, floor, inf
from typing import Any, NamedTuple

import numpy as np

from csrl_duck.decisions.shelf import DUST
from csrl_duck.models.partition import Partition

_FEW_OFFERS, _NODES = 160, 2000


class Offer(NamedTuple):
    """One item's."""

    packs: list[int]
    costs: list[float]
    pack_value: float


class Stretch(NamedTuple):
    """From `low` to `high` packs of an item, each saves the same."""

    saving_per_money: float
    item: int
    low: int
    high: int
    saving: float


@dataclass(frozen=True)
class Basket:
    """One supplier's items and terms."""

    offers: dict[int, Offer]
    minimum: float
    fee: float

    def cost(self, packs: dict[int, int]) -> float:
        own = sum(np.interp(packs.get(item, 0), offer.packs, offer.costs) for item, offer in self.offers.items())
        return float(own) + self.fee * any(packs.get(item) for item in self.offers)


def settle_orders(partition: Partition) -> Partition:
    """`offers` are keyed by supplier, item and packs."""
    rows, budget = partition["offers"], partition["budget"] if partition["budget"] is not None else inf
    packs = settle(list(_baskets(rows)), budget, partition["exact"])
    items = np.unique(rows["key"][:, 1])
    return {"settled": {"item": items, "packs": np.array([packs.get(item, 0) for item in items.tolist()])}}


def settle(baskets: list[Basket], budget: float, exact: bool) -> dict[int, int]:
    """With `exact`, a small problem goes to the solver."""
    packs = greedy(baskets, budget)
    is_small = sum(len(offer.packs) for basket in baskets for offer in basket.offers.values()) <= _FEW_OFFERS
    if exact and is_small and (solved := solve(baskets, budget)) is not None:
        return min(packs, solved, key=lambda chosen: np.float32(sum(basket.cost(chosen) for basket in baskets)))
    return packs


def greedy(baskets: list[Basket], budget: float) -> dict[int, int]:
    """Buys what saves most for its money. A supplier's first purchase is all that it takes to reach the minimum."""
    stretches = [sorted(_stretches(basket), key=lambda each: -each.saving_per_money) for basket in baskets]
    queue: list[tuple[float, int, Stretch | None]] = []
    for number, basket in enumerate(baskets):
        _, spent, saved = _opening(basket, stretches[number], inf)
        if saved > DUST:
            worth = saved / (spent + DUST)
            queue.append((worth, number, None))
            queue += [
                (min(each.saving_per_money, worth), number, each) for each in stretches[number] if each.saving > DUST
            ]
    packs: dict[int, int] = {}
    opened = set()
    for _, number, stretch in sorted(queue, key=lambda entry: -entry[0]):
        if stretch is None:
            first, spent, saved = _opening(baskets[number], stretches[number], budget)
            if saved > DUST:
                packs |= first
                budget -= spent
                opened.add(number)
        elif number in opened:
            offer = baskets[number].offers[stretch.item]
            budget -= _buy(packs, offer, stretch, stretch.high, budget) * offer.pack_value
    return packs


def _opening(basket: Basket, stretches: list[Stretch], budget: float) -> tuple[dict[int, int], float, float]:
    """The allowed order that saves most for its money: its packs, its value, and its saving after the fee."""
    packs: dict[int, int] = {}
    spent, saved = 0.0, -basket.fee
    for stretch in stretches:
        offer, missing = basket.offers[stretch.item], basket.minimum - spent
        if packs and missing <= DUST and stretch.saving_per_money <= max(saved / (spent + DUST), 0):
            break
        wanted = stretch.high
        if stretch.saving <= DUST and offer.pack_value:
            wanted = min(max(stretch.low + ceil(missing / offer.pack_value - DUST), offer.packs[1]), wanted)
        bought = _buy(packs, offer, stretch, wanted, budget - spent)
        spent, saved = spent + bought * offer.pack_value, saved + bought * stretch.saving
    return packs, spent, saved if spent >= basket.minimum - DUST else -inf


def _buy(packs: dict[int, int], offer: Offer, stretch: Stretch, wanted: int, budget: float) -> int:
    """Raises an item's packs as far as the money goes, and returns by how many."""
    held = packs.get(stretch.item, 0)
    if (wanted - held) * offer.pack_value > budget + DUST:
        wanted = held + floor(budget / offer.pack_value + DUST)
    if held < stretch.low or wanted <= held or wanted < offer.packs[1]:
        return 0
    packs[stretch.item] = wanted
    return wanted - held


def _stretches(basket: Basket) -> Iterator[Stretch]:
    """The lower convex hull of each item's costs, so that its packs save less and less."""
    for item, offer in basket.offers.items():
        hull: list[tuple[int, float]] = []
        for point in zip(offer.packs, offer.costs, strict=True):
            while len(hull) > 1 and _saving(hull[-2], hull[-1]) <= _saving(hull[-1], point):
                hull.pop()
            hull.append(point)
        for low, high in pairwise(hull):
            saving = _saving(low, high)
            yield Stretch(saving / (offer.pack_value + DUST), item, low[0], high[0], saving)


def _saving(low: tuple[int, float], high: tuple[int, float]) -> float:
    return (low[1] - high[1]) / (high[0] - low[0])


def solve(baskets: list[Basket], budget: float) -> dict[int, int] | None:
    """An integer programme. Each item takes one of its offers, and perhaps some of the packs up to the next."""
    from scipy.optimize import Bounds, LinearConstraint, milp

    rows = [
        (number, item, packs, cost - min(offer.costs), offer.pack_value, *_towards_next(offer, place))
        for number, basket in enumerate(baskets)
        for item, offer in basket.offers.items()
        for place, (packs, cost) in enumerate(zip(offer.packs, offer.costs, strict=True))
    ]
    supplier, item, packs, cost, value, room, slope = map(np.array, zip(*rows, strict=True))
    items = np.unique(item)
    of_item, of_supplier = item == items[:, None], supplier == np.arange(len(baskets))[:, None]
    minimums, fees = np.array([(basket.minimum, basket.fee) for basket in baskets]).T

    def between(low: float, high: float, taken: np.ndarray, extra: Any = 0, opened: Any = 0) -> LinearConstraint:
        widths = ((taken, len(rows)), (extra, len(rows)), (opened, len(baskets)))
        return LinearConstraint(np.hstack([part + np.zeros((len(taken), width)) for part, width in widths]), low, high)

    found = milp(
        np.concatenate([cost, slope, fees]),
        integrality=1,
        bounds=Bounds(0, np.concatenate([np.ones(len(rows)), room, np.ones(len(baskets))])),
        constraints=[
            between(1, 1, of_item),
            between(0, inf, np.diag(room), -np.eye(len(rows))),
            between(1, inf, of_item * (packs == 0), opened=of_item @ of_supplier.T),
            between(0, inf, of_supplier * packs * value, of_supplier * value, -np.diag(minimums)),
            between(0, budget, (packs * value)[None], value),
        ],
        options={"node_limit": _NODES, "mip_rel_gap": 1e-6},
    )
    if found.x is None:
        return None
    taken, extra = found.x[: 2 * len(rows)].round().astype(int).reshape(2, -1)
    chosen = taken * packs + extra
    spent = of_supplier @ (chosen * value)
    # The solver allows itself a tolerance that a supplier does not.
    if spent.sum() > budget + DUST or ((spent < minimums - DUST) & (of_supplier @ chosen > 0)).any():
        return None
    return dict(zip(items.tolist(), (of_item @ chosen).tolist(), strict=True))


def _towards_next(offer: Offer, place: int) -> tuple[int, float]:
    """How many packs may be added to one of an item's offers, and what each costs."""
    if not 0 < place < len(offer.packs) - 1:
        return 0, 0.0
    gap = offer.packs[place + 1] - offer.packs[place]
    return gap - 1, (offer.costs[place + 1] - offer.costs[place]) / gap


def _baskets(rows: dict[str, np.ndarray]) -> Iterator[Basket]:
    supplier, item, packs = rows["key"].T
    for own in np.split(np.arange(len(item)), np.flatnonzero(np.diff(supplier)) + 1):
        offers = {
            int(item[each[0]]): Offer(
                packs[each].tolist(), rows["cost"][each].tolist(), float(rows["pack_value"][each[0]])
            )
            for each in np.split(own, np.flatnonzero(np.diff(item[own])) + 1)
        }
        yield Basket(offers, float(rows["minimum_value"][own[0]]), float(rows["order_cost"][own[0]]))
