"""What is likely to become of each item's stock, once its order is settled."""

from math import ceil
from typing import Any

import numpy as np

from csrl_duck.compiled import cached_njit
from csrl_duck.cost import Cost
from csrl_duck.decisions.lookahead import BY_RULE, best_safety, cost_ahead, learn_rule
from csrl_duck.decisions.position import Position, Rows, positions
from csrl_duck.decisions.shelf import Course, Shelf, in_sequence, play, review_balance
from csrl_duck.models.partition import Partition

# The cost of lateness is a mean over this many review periods.
_STEADY_REVIEWS = 4
# Other orders are tried that would be enough with these chances, on every fourth path. Straight lines join them well.
_OPTION_LEVELS, _OPTION_STRIDE = np.array([0.01, 0.1, 0.25, 0.4, 0.55, 0.7, 0.82, 0.91, 0.97, 0.9999]), 4


def project_stock(scoring: Cost, block: Partition) -> Partition:
    """For each position, the figures of its order and of others, and a row for each period. No later order counts."""
    outlooks, periods, options = zip(*(_project(scoring, position) for position in positions(block)), strict=True)
    return {
        "outlooks": {name: np.array([row[name] for row in outlooks]) for name in outlooks[0]},
        "periods": {name: np.concatenate([rows[name] for rows in periods]) for name in periods[0]},
        "options": {name: np.concatenate([rows[name] for rows in options]) for name in options[0]},
    }


def _project(scoring: Cost, position: Position) -> tuple[dict[str, float], Rows, Rows]:
    terms = position.terms
    shown = max(position.review_end, terms.shown - terms.start)
    shelf = in_sequence(position.shelf(shown))
    course = play(shelf, terms.order_quantity)
    left, lacking = review_balance(shelf._replace(life=shown), course)
    priced = scoring.priced(terms.review_over_cost, terms.under_cost)
    is_unsure = len(shelf.delays) or position.lots["undated"].any()
    unsure = position.shelf(shown, undated_late=True) if is_unsure else shelf
    projected = play(unsure, terms.order_quantity) if is_unsure else course
    on_hand = sum(position.lots["units"][position.lots["on_hand"]].tolist())
    *means, early_chance = _by_period(unsure, projected, float(on_hand), terms.order_quantity, position.dust)
    outlook = {
        "item": terms.key[0],
        "stock_on_arrival": _stock_on_arrival(shelf, play(shelf, 0.0) if len(shelf.delays) else course),
        **_figures(position, priced, shelf, left, lacking),
        "expected_waste": _waste(position),
        "early_stockout_chance": early_chance,
        "lateness_cost": _lateness_cost(position),
    }
    periods = {
        "item": np.full(shown, terms.key[0]),
        "t": terms.start + 1 + np.arange(shown),
        **dict(zip(("arrivals", "expected_stock", "expected_waste", "stockout_chance"), means, strict=True)),
    }
    return outlook, periods, _options(position, priced, shelf, outlook)


@cached_njit()
def _by_period(
    shelf: Shelf, course: Course, on_hand: float, quantity: float, dust: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, float]:
    """Mean arrivals, stock and waste, the chance of running out, and that of doing so before the order comes."""
    periods, paths = course.stock.shape
    arrives = shelf.arrival + (shelf.delays[0] if len(shelf.delays) else np.zeros(paths, np.int64))
    sums, early = np.zeros((4, periods)), np.zeros(paths, np.bool_)
    for t in range(periods):
        arrivals, stock, waste, ran_out = 0.0, 0.0, 0.0, 0
        for path in range(paths):
            before = shelf.supplied[t - 1, path] if t else on_hand
            arrivals += shelf.supplied[t, path] - before + quantity * (t == arrives[path])
            stock += course.stock[t, path] - shelf.backorders * course.short[t, path]
            waste += course.waste[t, path]
            ran_out += course.short[t, path] > dust
            early[path] |= (course.short[t, path] > dust) & (t < arrives[path])
        sums[:, t] = arrivals, stock, waste, float(ran_out)
    means = sums / paths
    return means[0], means[1], means[2], means[3], early.mean()


def _figures(position: Position, priced: Cost, shelf: Shelf, left: np.ndarray, lacking: np.ndarray) -> dict[str, Any]:
    """Means over the paths, which are the last axis."""
    is_linear, paths = priced.loss == "llc", left.shape[-1]
    overstock = priced.over * left.sum(-1) if is_linear else priced.value(left, 0).sum(-1)
    if len(shelf.penalty):
        shortage = _cost_downstream(shelf, lacking).sum(-1)
    else:
        shortage = priced.under * lacking.sum(-1) if is_linear else priced.value(0, lacking).sum(-1)
    return {
        "expected_overstock_cost": overstock / paths,
        "expected_shortage_cost": shortage / paths,
        "stockout_chance": (lacking > position.dust).sum(-1) / paths,
    }


def _options(position: Position, priced: Cost, shelf: Shelf, outlook: dict[str, float]) -> Rows:
    """The figures of the `outlook` for other quantities, from none to far too many."""
    terms, review = position.terms, shelf._replace(demand=shelf.demand[: position.review_end], life=position.review_end)
    left, lacking = review_balance(review, play(review, 0.0))
    paths = np.argsort(lacking - left)[_OPTION_STRIDE // 2 :: _OPTION_STRIDE]
    left, lacking, ordered = left[paths], lacking[paths], terms.order_quantity
    enough = lacking[(_OPTION_LEVELS * len(paths)).astype(int)].round(0 if terms.whole else 3).tolist()
    beside = [0.0, max(ordered - terms.pack_size, 0), ordered + terms.pack_size, 2 * max(enough[-1], ordered) + 1]
    others = [each for each in sorted({*enough, *beside}) if abs(each - ordered) > position.dust]
    figures = _figures(position, priced, shelf, *_after_orders(np.array(others), left, lacking))
    return {
        "item": np.full(len(others) + 1, terms.key[0]),
        "order_quantity": np.array([*others, ordered]),
        **{name: np.array([*values.tolist(), outlook[name]]) for name, values in figures.items()},
    }


@cached_njit()
def _after_orders(quantities: np.ndarray, left: np.ndarray, lacking: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The balance with no order becomes that for each quantity."""
    spare = quantities.reshape(-1, 1) - lacking
    return left + np.maximum(spare, 0.0), np.maximum(-spare, 0.0)


def _cost_downstream(shelf: Shelf, lacking: np.ndarray) -> np.ndarray:
    """A place that supplies others pays what that costs them, as in the period in which they ask for most."""
    review = shelf.penalty[shelf.arrival : shelf.arrival + shelf.review]
    shortfalls, costs, _ = review[review[:, 0, 1].argmax()]
    beyond = np.maximum(lacking - shortfalls[-1], 0) * (costs[-1] - costs[-2]) / shortfalls[1]
    return np.maximum(np.interp(lacking, shortfalls, costs) + beyond, 0)


@cached_njit()
def _stock_on_arrival(shelf: Shelf, course: Course) -> float:
    """With any open order that is due then."""
    if not shelf.arrival:
        return shelf.supplied[0].mean()
    before = shelf.arrival - 1
    due = shelf.supplied[shelf.arrival] - shelf.supplied[before]
    return (course.stock[before] - shelf.backorders * course.short[before] + due).mean()


def _lateness_cost(position: Position) -> float:
    """For a period, once today's stock no longer matters: the best rule's cost, less that if promises were kept."""
    terms = position.terms
    if not position.lateness.any() or terms.promise or not terms.orders:
        return np.nan
    start = max(position.review_end, terms.arrival + terms.review)
    stop = start + _STEADY_REVIEWS * terms.review
    late = position.shelf_ahead(stop + start)._replace(end=stop + start - 1)
    costs = []
    for shelf in (late, late._replace(arrival=terms.arrival, delays=late.delays[:0])):
        smallest = max(position.fewest_packs * terms.pack_size, terms.usual_order)
        rule = learn_rule(shelf, terms.placed)._replace(pack=terms.pack_size, smallest=smallest, charged=(start, stop))
        costs.append(cost_ahead(shelf, rule, position.prices, best_safety(shelf, rule, position.prices), BY_RULE))
    return max(costs[0] - costs[1], 0) / (stop - start) if terms.end >= stop else 0.0


def _waste(position: Position) -> float:
    """Later orders are sold after this one, so they do not change what expires until it does."""
    terms = position.terms
    last = min(position.arrival + terms.life, terms.end + 1)
    sold_out = position.review_end + ceil(position.periods_to_sell(position.lots["units"].sum() + terms.order_quantity))
    if min(last - 1, position.lots["expires"].min()) >= sold_out:
        return 0.0
    shelf = position.shelf(max(min(last, sold_out), position.arrival + 1), all_paths=False)
    return float(play(shelf, terms.order_quantity).waste.mean(axis=1).sum())
