"""What each quantity that an item could order is expected to cost."""

from collections.abc import Callable
from functools import cache
from math import ceil, floor
from typing import NamedTuple

import numpy as np

from csrl_duck.cost import Cost
from csrl_duck.decisions.lookahead import best_order, cost_ahead, learn_rule
from csrl_duck.decisions.position import Position, positions
from csrl_duck.decisions.shelf import DUST, in_sequence, play, review_balance
from csrl_duck.models.partition import Partition

# Breaking a promise costs this for each unit, so it comes before any cost that is money.
_BROKEN_PROMISE = 1e6
# The look ahead covers at least this many later orders.
_LATER_ORDERS = 6
# Where demand is not whole, the ideal order is sought among this many.
_FRACTIONS = 128
# A curve of costs has about this many points on each side of the best order.
_POINTS = 8


class Choice(NamedTuple):
    packs: int
    cost: Callable[[int], float]
    """Of any number of packs."""
    most_packs: float = np.inf
    """Past this, `cost` does not look far enough ahead."""
    safety: float | None = None
    """That of the later orders, if they were followed."""


def offer_orders(loss: Cost, block: Partition) -> Partition:
    """Each position's best order. If it shares a supplier's terms or a budget, also the costs of others."""
    rows = []
    for position in positions(block):
        terms = position.terms
        choice, ideal = choose(loss, position)
        for packs in worth_offering(position, choice) if terms.shares else [choice.packs]:
            rows.append((*terms.key, packs, choice.cost(packs) if terms.shares else 0, packs == choice.packs, ideal))
    names = ("item", "policy", "packs", "cost", "best", "ideal_quantity")
    return {"offers": dict(zip(names, map(np.array, zip(*rows, strict=True)), strict=True))}


def choose(loss: Cost, position: Position) -> tuple[Choice, float]:
    """The best order on its own, and the best if there were no packs or minimums."""
    terms = position.terms
    looks_ahead = not terms.promise and bool(position.downstream or (terms.keeps and loss.loss == "llc"))
    shelf = in_sequence(position.shelf(position.review_end, all_paths=not (looks_ahead and terms.depth)))
    left, lacking = review_balance(shelf, play(shelf, 0.0))
    if terms.promise:
        return _as_promised(position, left, lacking)
    if looks_ahead:
        return _over_its_life(position, left, lacking)
    return _for_one_review(position, loss.priced(terms.review_over_cost, terms.under_cost), left, lacking)


def _for_one_review(position: Position, loss: Cost, left: np.ndarray, lacking: np.ndarray) -> tuple[Choice, float]:
    """Each unit ordered is one fewer lacking, until none is, and then one more left over."""
    pack, fewest = position.terms.pack_size, position.fewest_packs
    cover = np.where(lacking > 0, lacking, -left)
    also_left = np.where(lacking > 0, left, 0)

    @cache
    def cost(packs: float) -> float:
        errors = packs * pack - cover
        if also_left.any():  # An open order that arrives within the review period leaves stock after a shortage.
            errors = np.concatenate([np.minimum(errors, 0), np.maximum(errors, 0) + also_left])
        return float(loss.value(errors, 0).sum() / len(cover))

    ideal = max(loss.best(cover), 0)
    if position.terms.whole and abs(ideal - round(ideal)) > DUST:
        ideal = min(floor(ideal), ceil(ideal), key=lambda units: cost(units / pack))
    # A convex cost is least next to the ideal order. Any other may dip beside each outcome.
    near = [ideal] if min(loss.exponents) >= 1 else [ideal, *np.sort(cover)[:: len(cover) // 32]]
    tried = {0} | {max(rounded(units / pack), fewest) for units in near for rounded in (floor, ceil)}
    return Choice(_cheapest(sorted(tried), cost), cost), ideal


def _as_promised(position: Position, left: np.ndarray, lacking: np.ndarray) -> tuple[Choice, float]:
    """The smallest order with which the chance of not running out is at least the service level."""
    terms = position.terms
    ideal = _enough(lacking, terms.promise)
    needed = ideal - position.dust
    promised = max(ceil(needed / terms.pack_size), position.fewest_packs) if needed > 0 else 0

    def cost(packs: int) -> float:
        short, allowed = (np.maximum(lacking - each * terms.pack_size, 0).mean() for each in (packs, promised))
        spare = (left + np.maximum(packs * terms.pack_size - lacking, 0)).mean()
        # The more is spare, the longer each unit waits to be sold.
        waiting = 1 + spare / (terms.later_demand * terms.review + DUST)
        return float(_BROKEN_PROMISE * max(short - allowed, 0) + terms.over_cost * spare * min(waiting, terms.furthest))

    return Choice(promised, cost), ideal if promised else 0.0


def _over_its_life(position: Position, left: np.ndarray, lacking: np.ndarray) -> tuple[Choice, float]:
    terms = position.terms
    enough = float(lacking.max())
    if enough <= position.dust and not terms.shares:
        return Choice(0, lambda packs: 0.0), 0.0

    def most_packs(pack: float, fewest: int, usual: float) -> int:
        return max(ceil((enough + 2 * usual) / pack - DUST), fewest)

    most = most_packs(terms.pack_size, position.fewest_packs, terms.usual_order)
    selling = position.periods_to_sell(left.mean() + most * terms.pack_size)
    ahead = ceil(max(selling, min(_LATER_ORDERS * terms.review, terms.furthest)))
    periods = max(min(position.review_end + ahead, terms.end + 1), position.review_end)
    shelf = position.shelf_ahead(periods)
    learnt = learn_rule(shelf, terms.placed)

    def best(pack: float, fewest: int, usual: float, fee: float) -> Choice:
        rule = learnt._replace(pack=pack, smallest=max(fewest * pack, usual))
        prices = position.prices._replace(ordering=fee)
        safety, packs = best_order(shelf, rule, prices, fewest, most_packs(pack, fewest, usual))

        def cost(packs: int) -> float:
            return cost_ahead(shelf, rule, prices, safety, packs * pack)

        return Choice(_cheapest([0, packs], cost), cost, most, safety)

    choice = best(terms.pack_size, position.fewest_packs, terms.usual_order, terms.order_cost_share)
    unit = 1.0 if terms.whole else enough / _FRACTIONS
    if terms.pack_size == unit and position.fewest_packs == 1 and not terms.usual_order + terms.order_cost_share:
        return choice, choice.packs * unit
    if terms.depth and not position.downstream and terms.life > periods:
        # Transfers are many, and this only explains them. For goods that last, one review period comes close.
        over = position.prices.holding * terms.review
        return choice, _enough(lacking, position.prices.shortage / (position.prices.shortage + over))
    return choice, best(unit, 1, 0.0, 0.0).packs * unit if terms.explains and enough > DUST else 0.0


def _enough(lacking: np.ndarray, chance: float) -> float:
    """The fewest units that leave nothing lacking on that share of the paths."""
    place = max(ceil(chance * len(lacking) - DUST) - 1, 0)
    return float(np.partition(lacking, place)[place])


def _cheapest(ascending: list[int], cost: Callable[[int], float]) -> int:
    """Of those that cost the same but for rounding error, the smallest."""
    costs = list(map(cost, ascending))
    enough = min(costs) + abs(min(costs)) * DUST + DUST**2  # What a source saves its places can make a cost negative.
    return next(packs for packs, each in zip(ascending, costs, strict=True) if each <= enough)


def worth_offering(position: Position, choice: Choice) -> list[int]:
    """None, then from the fewest packs allowed to as many as could help towards the supplier's minimum."""
    fewest, best = position.fewest_packs, max(choice.packs, position.fewest_packs)
    top = min(ceil(position.terms.top_up / position.terms.pack_size), choice.most_packs)
    below = np.linspace(fewest, best, _POINTS + 1)
    beyond = top - best
    above = best + (np.arange(beyond + 1) if beyond <= _POINTS else np.geomspace(1, beyond, _POINTS))
    return sorted({0, *np.concatenate([below, above]).round().astype(int).tolist()})
