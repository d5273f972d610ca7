"""What is likely to become of each item's stock, once its order is settled."""

from math import ceil

import numpy as np

from csrl_duck.cost import Cost
from csrl_duck.decisions.position import Position, positions
from csrl_duck.decisions.shelf import Course, Shelf, play, review_balance
from csrl_duck.models.partition import Partition

# An order with no date is tried on at most this many.
_DELAYS = 8
# Other orders are tried that would be enough with these chances, on every fourth path. Straight lines join them well.
_OPTION_LEVELS, _OPTION_STRIDE = np.array([0.01, 0.1, 0.25, 0.4, 0.55, 0.7, 0.82, 0.91, 0.97, 0.9999]), 4

Rows = dict[str, np.ndarray]


def project_stock(scoring: Cost, block: Partition) -> Partition:
    """For each position, the figures of its order and of others, and a row for each period. No later order counts."""
    outlooks, periods, options = zip(*(_project(scoring, position) for position in positions(block)), strict=True)
    return {
        "outlooks": {name: np.array([row[name] for row in outlooks]) for name in outlooks[0]},
        "periods": {name: np.concatenate([rows[name] for rows in periods]) for name in periods[0]},
        "options": {name: np.concatenate([rows[name] for rows in options]) for name in options[0]},
    }


def _project(scoring: Cost, position: Position) -> tuple[dict[str, float], Rows, Rows]:
    terms, arrival = position.terms, position.terms.arrival
    shown = max(position.review_end, terms.shown - terms.start)
    shelf = position.shelf(shown)
    course = play(shelf, terms.order_quantity)
    left, lacking = review_balance(shelf._replace(life=shelf.review), course)
    priced = scoring.priced(terms.review_over_cost, terms.under_cost)
    uncertain, arrivals = _with_undated_lots_late(position, shelf, course)
    ran_out = uncertain.short > position.dust
    before = course.stock[arrival - 1] - terms.backorders * course.short[arrival - 1] if arrival else None
    outlook = {
        "item": terms.key[0],
        "stock_on_arrival": shelf.supplied[0] if before is None else before.mean() + _due_with_it(shelf),
        "expected_overstock_cost": priced.value(left, 0).mean(),
        "expected_shortage_cost": priced.value(0, lacking).mean(),
        "expected_waste": _waste(position),
        "stockout_chance": (lacking > position.dust).mean(),
        "early_stockout_chance": ran_out[:arrival].any(axis=0).mean(),
    }
    arrivals[arrival] += terms.order_quantity
    periods = {
        "item": np.full(shown, terms.key[0]),
        "t": terms.start + 1 + np.arange(shown),
        "arrivals": arrivals,
        "expected_stock": (uncertain.stock - terms.backorders * uncertain.short).mean(axis=1),
        "expected_waste": uncertain.waste.mean(axis=1),
        "stockout_chance": ran_out.mean(axis=1),
    }
    return outlook, periods, _options(position, priced, shelf, outlook)


def _options(position: Position, priced: Cost, shelf: Shelf, outlook: dict[str, float]) -> Rows:
    """The figures of the `outlook` for other quantities, from none to far too many."""
    terms, review = position.terms, shelf._replace(demand=shelf.demand[: position.review_end], life=shelf.review)
    left, lacking = review_balance(review, play(review, 0.0))
    paths = np.argsort(lacking - left)[_OPTION_STRIDE // 2 :: _OPTION_STRIDE]
    left, lacking, ordered = left[paths], lacking[paths], terms.order_quantity
    enough = lacking[(_OPTION_LEVELS * len(paths)).astype(int)]
    beside = [0, max(ordered - terms.pack_size, 0), ordered + terms.pack_size, 2 * max(enough[-1], ordered) + 1]
    others = np.unique(np.concatenate([enough.round(0 if terms.whole else 3), beside]))
    others = others[np.abs(others - ordered) > position.dust]
    spare = others[:, None] - lacking
    figures = {
        "expected_overstock_cost": priced.value(left + np.maximum(spare, 0), 0),
        "expected_shortage_cost": priced.value(np.minimum(spare, 0), 0),
        "stockout_chance": spare < -position.dust,
    }
    return {
        "item": np.full(len(others) + 1, terms.key[0]),
        "order_quantity": np.append(others, ordered),
        **{name: np.append(by_path.mean(axis=1), outlook[name]) for name, by_path in figures.items()},
    }


def _due_with_it(shelf: Shelf) -> float:
    return float(shelf.supplied[shelf.arrival] - shelf.supplied[shelf.arrival - 1])


def _with_undated_lots_late(position: Position, shelf: Shelf, course: Course) -> tuple[Course, np.ndarray]:
    """The course, and the mean arrivals, if what has no date may come in any period up to the new order's."""
    periods, supplies = len(shelf.demand), [shelf.supplied]
    if position.lots["undated"].any():
        delays = np.unique(np.linspace(0, shelf.arrival, _DELAYS).round().astype(int))
        totals = [position.totals(periods, delay) for delay in delays]
        parts = [
            play(
                shelf._replace(demand=shelf.demand[:, n :: len(delays)].copy(), supplied=supplied, expired=expired),
                position.terms.order_quantity,
            )
            for n, (supplied, expired) in enumerate(totals)
        ]
        course, supplies = Course(*map(np.hstack, zip(*parts, strict=True))), [supplied for supplied, _ in totals]
    on_hand = position.lots["units"][position.lots["on_hand"]].sum()
    return course, np.diff(np.mean(supplies, axis=0), prepend=on_hand)


def _waste(position: Position) -> float:
    """Later orders are sold after this one, so they do not change what expires until it does."""
    terms = position.terms
    last = min(terms.arrival + terms.life, terms.end + 1)
    sold_out = position.review_end + ceil(position.periods_to_sell(position.lots["units"].sum() + terms.order_quantity))
    if min(last - 1, position.lots["expires"].min()) >= sold_out:
        return 0.0
    shelf = position.shelf(max(min(last, sold_out), terms.arrival + 1), all_paths=False)
    return float(play(shelf, terms.order_quantity).waste.mean(axis=1).sum())
