"""Shares out what a place has among the places that it supplies, from the bottom of a network to its top.

A transfer that is placed for the start of a period takes what is there at the end of the one before.
"""

from collections import defaultdict
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

import numpy as np

from csrl_duck.cost import Cost
from csrl_duck.decisions.baskets import Basket, Offer, settle
from csrl_duck.decisions.downstream import Flow, flow_of, penalty_of
from csrl_duck.decisions.lookahead import Prices, cost_ahead, learn_rule
from csrl_duck.decisions.ordering import Choice, choose, worth_offering
from csrl_duck.decisions.position import FEWEST_PATHS, Downstream, Position, Rows, positions
from csrl_duck.decisions.shelf import DUST, play
from csrl_duck.models.partition import Partition

# Orders from below are followed for this many of the source's reviews after its own. From then on they repeat.
_LATER_REVIEWS = 2
# Holding back is tried in this many amounts.
_RESERVES = 16
# It must pay although a sale later is less sure than one now, and counts for this share of it.
_LATER_WORTH = 0.9
# Where packs would save the same anywhere, a cut is spread evenly, for at most this share of what it costs.
_FAIRNESS = 1e-4
# A transfer on a later day counts on the stock that will be there on this share of the paths.
_SURE = 0.9


class Wish(NamedTuple):
    """What a place would order if its source had enough."""

    position: Position
    choice: Choice
    ideal: float

    @property
    def units(self) -> float:
        return float(self.choice.packs * self.position.terms.pack_size)


def plan_transfers(loss: Cost, block: Partition) -> Partition:
    """For one network of one product: each transfer, and what each source must expect from below."""
    transfers, demands = [], []
    in_order = sorted(positions(block), key=lambda each: (each.terms.policy, -each.terms.depth))
    for policy, members in groupby(in_order, key=lambda each: each.terms.policy):
        wishes: dict[int, list[Wish]] = defaultdict(list)
        for position in members:
            terms = position.terms
            if below := wishes.pop(terms.item, None):
                position, sent = _supply(position, below)
                transfers += [_row(wish, packs) for wish, packs in zip(below, sent, strict=True)]
                demands.append(_rows(terms.item, policy, position))
            if terms.depth and terms.orders:
                wishes[terms.source].append(Wish(position, *choose(loss, position)))
        # A source with no stock figure sends nothing.
        transfers += [_row(wish, 0) for below in wishes.values() for wish in below]
    return {
        "transfers": {name: np.array([row[name] for row in transfers]) for name in transfers[0]} if transfers else None,
        "downstream": {name: np.concatenate([rows[name] for rows in demands]) for name in demands[0]}
        if demands
        else None,
    }


def _supply(source: Position, wishes: list[Wish]) -> tuple[Position, list[int]]:
    """The source with its `downstream`, and the packs that each place gets."""
    rates = np.array([wish.position.terms.later_demand for wish in wishes]) + DUST
    reviews = [wish.position.terms.review for wish in wishes]
    review = int(np.quantile(reviews, 0.5, weights=rates, method="inverted_cdf"))
    periods = source.review_end + _LATER_REVIEWS * source.terms.review + source.cycle(review)
    # Counts may be from different days.
    shifts = [wish.position.terms.start - source.terms.start for wish in wishes]
    flows = [flow_of(wish.position, wish.choice, periods - shift) for wish, shift in zip(wishes, shifts, strict=True)]
    flows = [
        flow._replace(placed=np.maximum(flow.placed + shift, 0)) for flow, shift in zip(flows, shifts, strict=True)
    ]
    # What a place saves by holding less, its source spends.
    relief = review * float(np.average([wish.position.terms.upstream_holding for wish in wishes], weights=rates))
    orders, penalty = _added_up(source, flows, periods, relief)

    def after(shortfall: float) -> Position:
        """Today's transfers leave before period 0's own sales."""
        asked = orders[1:].copy()
        asked[0] += orders[0] - shortfall
        asked[review - 1] += shortfall - np.interp(shortfall, penalty[0, 0], penalty[0, 2])
        own_view = penalty[1:].copy()
        own_view[:, 1] -= relief * own_view[:, 0]
        return replace(source, downstream=Downstream(asked, own_view, review))

    wanted = float(orders[0].mean())
    lacking = max(wanted - _stock_before(source, 0), 0)
    # Holding back is tried only if something will be short before a new order can come.
    reserves = np.linspace(0, wanted - lacking, _RESERVES + 1)
    later = [_cost_until_delivery(after(lacking), 0, relief)]
    if later[0] > DUST and reserves[-1] > DUST:
        later += [_cost_until_delivery(after(lacking + each), each, relief) for each in reserves[1:]]
    now = np.maximum.accumulate(np.interp(lacking + reserves[: len(later)], penalty[0, 0], penalty[0, 1]))
    shortfall = lacking + reserves[np.argmin(now + _LATER_WORTH * np.array(later))]

    sent, used = [0] * len(wishes), 0.0
    for placed in sorted({int(flow.placed[0]) for flow in flows}):
        due = [number for number, flow in enumerate(flows) if flow.placed[0] == placed]
        spare = _stock_before(source, placed) - used if placed else wanted - shortfall
        for number, packs in zip(due, share_out([wishes[each] for each in due], max(spare, 0)), strict=True):
            sent[number] = packs
            used += packs * wishes[number].position.terms.pack_size
        shortfall = shortfall if placed else wanted - used
    return after(shortfall), sent


def share_out(wishes: list[Wish], units: float) -> list[int]:
    """Each pack goes where it saves most."""
    if sum(wish.units for wish in wishes) <= units + DUST:
        return [wish.choice.packs for wish in wishes]
    offers = {number: _offer(wish) for number, wish in enumerate(wishes) if wish.choice.packs and units > DUST}
    # Among packs of one size, with no minimum, the greedy choice is the best.
    is_lumpy = len({offer.pack_value for offer in offers.values()}) > 1 or any(
        each.packs[1] > 1 for each in offers.values()
    )
    packs = settle([Basket(offers, 0.0, 0.0)], units, exact=is_lumpy) if offers else {}
    return [packs.get(number, 0) for number in range(len(wishes))]


def _offer(wish: Wish) -> Offer:
    best = wish.choice.packs
    packs = [each for each in worth_offering(wish.position, wish.choice) if each <= best]
    costs = np.array([wish.choice.cost(each) for each in packs])
    spreading = _FAIRNESS * (costs[0] - costs[-1]) * (1 - np.array(packs) / best) ** 2
    return Offer(packs, (costs + spreading).tolist(), wish.position.terms.pack_size)


def _added_up(source: Position, flows: list[Flow], periods: int, relief: float) -> tuple[np.ndarray, np.ndarray]:
    """For the start of each period: all orders on each path, and the penalty for not filling them."""
    orders, cuts = np.zeros((periods + 1, FEWEST_PATHS)), defaultdict(list)
    for flow in flows:
        for placed, units, own in zip(flow.placed.tolist(), flow.orders, flow.cuts, strict=True):
            if placed <= periods:
                orders[placed] += units
                cuts[placed].append(own)
    if source.sellers:  # Its own customers do not wait for a transfer.
        terms = source.terms
        price = terms.under_cost / (terms.review if terms.backorders else 1) + relief
        for t, units in enumerate(source.paths(periods, in_step=True).mean(axis=1)):
            cuts[t + 1].append(np.array([[units, price, not terms.backorders]]))
    penalty = [penalty_of(cuts[0])]
    for placed in range(1, periods + 1):
        # All that can be lacking when nothing is ordered is an earlier order, which is asked for again.
        is_ordered = any((each[:, 0] > DUST).any() for each in cuts[placed])
        penalty.append(penalty_of(cuts[placed]) if is_ordered else penalty[-1])
    return orders, np.stack(penalty)


def _stock_before(source: Position, period: int) -> float:
    if not period:
        return max(float(source.lots["units"][source.lots["on_hand"]].sum()), 0.0)
    course = play(source.shelf(period, all_paths=False, undated_late=True), 0.0)
    return float(np.quantile(course.stock[-1], 1 - _SURE))


def _cost_until_delivery(source: Position, reserve: float, relief: float) -> float:
    """Of the shortfalls that no new order can prevent, if `reserve` is kept for the last transfers before one comes."""
    if not source.arrival:
        return 0.0
    shelf, cost = source.shelf(source.review_end), 0.0
    delivery = min([source.arrival, *np.flatnonzero(np.diff(shelf.supplied.mean(axis=1)) > DUST) + 1])
    for t in range(delivery - shelf.reordered_after):
        held, (shortfalls, *sums) = np.minimum(shelf.demand[t], reserve), shelf.penalty[t]
        cut_cost, lost = (np.interp(held.mean(), shortfalls, each) for each in sums)
        shelf.demand[t] -= held
        shelf.demand[t + shelf.reordered_after] += held * (1 - lost / max(held.mean(), DUST))
        shortfalls = np.linspace(0, max(shortfalls[-1] - held.mean(), shortfalls[1]), len(shortfalls))
        deeper = (np.interp(held.mean() + shortfalls, shelf.penalty[t, 0], each) for each in sums)
        shelf.penalty[t] = [shortfalls, *(each - each[0] for each in deeper)]
        cost += cut_cost + relief * held.mean()
    rule = learn_rule(shelf, source.terms.placed)._replace(charged=(0, source.arrival))
    return cost + cost_ahead(shelf, rule, Prices(0.0, relief, 0.0, 0.0), 0.0, 0.0)


def _row(wish: Wish, packs: int) -> dict[str, float]:
    terms = wish.position.terms
    return {
        "item": terms.item,
        "policy": terms.policy,
        "packs": packs,
        "own_packs": wish.choice.packs,
        "ideal_quantity": wish.ideal,
    }


def _rows(item: int, policy: int, source: Position) -> Rows:
    assert source.downstream
    orders, penalty, review = source.downstream
    constants = {"item": item, "policy": policy, "review": review}
    rows = {"t": np.arange(len(orders)), "orders": orders, "penalty": penalty.reshape(len(orders), -1)}
    return {name: np.full(len(orders), value) for name, value in constants.items()} | rows
