"""One shelf's terms, stock and demand, as the UDFs of sql/decide are given them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from math import ceil
from types import SimpleNamespace
from typing import NamedTuple

import numpy as np

from csrl_duck.compiled import cached_njit
from csrl_duck.decisions.lookahead import Prices
from csrl_duck.decisions.paths import COMMON_FACTOR, PATHS, accumulated, demand_paths, draws_of
from csrl_duck.decisions.shelf import DUST, Shelf
from csrl_duck.models.partition import Partition

# A long look ahead takes fewer paths, down to this many, so that it costs about as much as one of 16 periods.
# A network's places all take this many, so that their orders can be added up.
FEWEST_PATHS, _CELLS = 256, 16 * PATHS
# Forecasts pass through single precision, which keeps about seven digits.
_PRECISION = 1e-6
_NO_DELAYS, _NO_PENALTY = np.zeros((0, 0), np.int64), np.zeros((0, 0, 0))

Rows = dict[str, np.ndarray]


class Seller(NamedTuple):
    """An item whose customers take from a shelf: its own, or a kit's."""

    quantiles: np.ndarray
    """Of each period that is forecast."""
    correlation: float
    seed: int
    whole: bool
    units: float = 1.0
    """Those that leave the shelf with each sale."""


class Downstream(NamedTuple):
    """What the places that a shelf supplies will ask of it. The arrays have a row for each period."""

    orders: np.ndarray
    """For each path."""
    penalty: np.ndarray
    """As in a Shelf."""
    review: int


@dataclass(frozen=True)
class Position:
    terms: SimpleNamespace
    """A row of sql/decide/order_terms.sql."""
    sellers: list[Seller]
    lots: Rows
    """Its rows of sql/stage/stock/lots.sql."""
    season: int
    """Past the forecast, this many of its last periods repeat."""
    lateness: np.ndarray = field(default_factory=lambda: np.zeros(0, np.int64))
    """The periods by which its supplier may miss a promise: equally likely, and ascending. Empty if it never does."""
    downstream: Downstream | None = None
    drawn: dict[tuple[int, int, bool], np.ndarray] = field(default_factory=dict)
    """Its sellers' paths so far. Its positions under other policies use them too."""

    @cached_property
    def arrival(self) -> int:
        """The period in which the order usually arrives, which may not be the promised one."""
        usual = self.lateness[len(self.lateness) // 2] if len(self.lateness) else 0
        return int(max(self.terms.arrival + usual, self.terms.placed))

    @cached_property
    def delays(self) -> np.ndarray:
        """`lateness`, against the usual arrival."""
        return np.maximum(self.terms.arrival + self.lateness.astype(np.int64), self.terms.placed) - self.arrival

    @cached_property
    def review_end(self) -> int:
        """By then the next order has come, on every path."""
        return int(self.arrival + self.terms.review + self.delays.max(initial=0))

    @property
    def fewest_packs(self) -> int:
        return max(ceil(self.terms.minimum / self.terms.pack_size - DUST), 1)

    @cached_property
    def dust(self) -> float:
        """A shortage this small is the forecast's rounding error, as when demand is exactly one pack of 362.15."""
        if self.terms.whole:
            return DUST
        most = sum(each.units * self._quantiles(each, self.review_end)[:, -1].sum() for each in self.sellers)
        return float(DUST + _PRECISION * most)

    @cached_property
    def prices(self) -> Prices:
        """For a look ahead. They are echelon costs (Clark and Scarf, 1960): a unit that stays upstream is held too."""
        terms = self.terms
        holding = terms.holding_cost if terms.keeps or terms.perishes else terms.over_cost / terms.review
        shortage, waiting = (0.0, self.downstream.review) if self.downstream else (terms.under_cost, terms.review)
        return Prices(
            holding - terms.upstream_holding, shortage + terms.upstream_holding * waiting, terms.waste_cost, 0.0
        )

    def periods_to_sell(self, units: float) -> float:
        """After the review period. It is long enough for the slow paths too, and at most `terms.furthest`."""
        return min(2.5 * units / max(self.terms.later_demand, DUST), self.terms.furthest)

    def shelf(self, periods: int, all_paths: bool = True, undated_late: bool = False) -> Shelf:
        """Lots with no date come at once; or if `undated_late`, in any period up to the new order's."""
        if self.downstream or (self.terms.depth and not all_paths):
            count = FEWEST_PATHS
        else:
            count = PATHS if all_paths else min(max(_CELLS >> (periods - 1).bit_length(), FEWEST_PATHS), PATHS)
        return self.shelf_on(self.paths(periods, count), undated_late)

    def shelf_ahead(self, periods: int, in_step: bool = False) -> Shelf:
        """For following later orders, by which goods that perish are gone. `in_step` is as for `paths`."""
        shelf = self.shelf_on(self.paths(periods, in_step=True)) if in_step else self.shelf(periods, all_paths=False)
        return shelf._replace(life=shelf.review) if self.terms.perishes and not self.terms.keeps else shelf

    def paths(self, periods: int, count: int = FEWEST_PATHS, in_step: bool = False) -> np.ndarray:
        """Of all demand on the shelf. Those `in_step` share a factor with other items', and so can be added to them."""
        in_step = bool(in_step or self.downstream or len(self.sellers) > 1) and self.terms.common_share > 0
        if (key := (periods, count, in_step)) not in self.drawn:
            own = [self._sales(seller, *key) for seller in self.sellers] or [np.zeros((periods, count))]
            self.drawn[key] = sum(own[1:], own[0])
        if not self.downstream:
            return self.drawn[key]
        return self.drawn[key] + self._from_below(self.downstream.orders, periods)

    def totals(self, periods: int, count: int, undated_late: bool = False) -> tuple[np.ndarray, np.ndarray]:
        """The units supplied and expired by each period, on each path."""
        lots = self.lots
        waits = self._waits(count, undated_late) if len(self.lateness) or undated_late else _NO_DELAYS
        return (
            _so_far(lots["units"], lots["arrives"], waits, periods, count),
            _so_far(lots["units"], lots["expires"], waits, periods, count),
        )

    def shelf_on(self, demand: np.ndarray, undated_late: bool = False) -> Shelf:
        terms, (periods, count), below = self.terms, demand.shape, self.downstream
        delays = draws_of(self.delays, periods // terms.review + 2, count) if self.delays.any() else _NO_DELAYS
        return Shelf(
            demand,
            *self.totals(periods, count, undated_late),
            arrival=self.arrival,
            review=terms.review,
            life=terms.life,
            end=terms.end,
            backorders=terms.backorders and not below,
            delays=delays,
            penalty=self._from_below(below.penalty, periods) if below else _NO_PENALTY,
            reordered_after=below.review if below else 0,
        )

    def _waits(self, count: int, undated_late: bool) -> np.ndarray:
        """For each lot and path, the periods by which it misses `arrives`, given how late it is already."""
        lots = self.lots
        waits = np.zeros((len(lots["units"]), count), int)
        for lot in np.flatnonzero(~lots["on_hand"]):
            promised, arrives = lots["promised"][lot], lots["arrives"][lot]
            if len(self.lateness) and not np.isnan(promised):
                # A date that is later than the promise is news, and the lot does not come before it.
                possible = int(promised) + self.lateness
                possible = possible[possible >= (arrives if arrives > promised else 0)]
                if not len(possible):
                    possible = arrives + np.arange(1 if arrives else 1 + max(-int(promised), 0) // 2)
            elif lots["undated"][lot] and undated_late:
                possible = np.arange(self.arrival + 1)
            else:
                continue
            waits[lot] = draws_of(possible, 1, count, seed=1 + int(lot))[0] - arrives
        return waits

    def _sales(self, seller: Seller, periods: int, count: int, in_step: bool) -> np.ndarray:
        shared = {COMMON_FACTOR: self.terms.common_share} if in_step else None
        demand = demand_paths(self._quantiles(seller, periods), seller.correlation, seller.seed, shared, count)
        demand = _in_whole_units(demand, min(self.arrival, periods)) if seller.whole else demand
        return demand if seller.units == 1 else demand * seller.units

    def _quantiles(self, seller: Seller, periods: int) -> np.ndarray:
        quantiles = _repeating(seller.quantiles, self.terms.start, periods, self.season)
        quantiles[0] *= self.terms.first_share
        return quantiles

    def _from_below(self, rows: np.ndarray, periods: int) -> np.ndarray:
        assert self.downstream
        return _repeating(rows, 0, periods, self.cycle(self.downstream.review))

    def cycle(self, review: int) -> int:
        """The fewest whole reviews that cover a season."""
        return review * ceil(self.season / review)


def positions(block: Partition) -> Iterator[Position]:
    """A block is as sql/decide/_blocks.sql makes it."""
    terms = block["terms"]
    lots, downstream = (_grouped(block[name], 2) for name in ("lots", "downstream"))
    periods, lateness = _grouped(block["periods"], 2), _grouped(block["delays"], 1)
    sellers: dict[int, list[Seller]] = {}
    for (item, seller), *facts in zip(*(column.tolist() for column in block["sellers"].values()), strict=True):
        sellers.setdefault(item, []).append(Seller(periods[item, seller]["quantiles"], *facts))
    last, drawn = None, dict[tuple[int, int, bool], np.ndarray]()
    for values in zip(*(column.tolist() for column in terms.values()), strict=True):
        named = SimpleNamespace(**dict(zip(terms, values, strict=True)))
        item, policy = named.key
        last, drawn = item, drawn if item == last else {}
        late = lateness[(item,)]["delays"][0] if (item,) in lateness else np.zeros(0, np.int64)
        below = _downstream(downstream[item, policy]) if (item, policy) in downstream else None
        yield Position(named, sellers.get(item, []), lots[item, policy], block["season"], late, below, drawn)


def _grouped(rows: Rows, width: int) -> dict[tuple[int, ...], Rows]:
    """By the first parts of their key."""
    if not len(rows["key"]):
        return {}
    keys = rows["key"][:, :width].astype(int)
    edges = [0, *(np.flatnonzero(np.diff(keys, axis=0).any(axis=1)) + 1).tolist(), len(keys)]
    return {
        tuple(keys[start].tolist()): {name: column[start:stop] for name, column in rows.items()}
        for start, stop in pairwise(edges)
    }


def _downstream(rows: Rows) -> Downstream:
    return Downstream(rows["orders"], rows["penalty"].reshape(len(rows["key"]), 3, -1), int(rows["review"][0]))


@cached_njit()
def _repeating(rows: np.ndarray, first: int, count: int, season: int) -> np.ndarray:
    """`count` rows from the `first`. Past the end, the last `season` of them repeat."""
    steps, season = np.arange(first, first + count), min(season, len(rows))
    return rows[np.where(steps < len(rows), steps, len(rows) - season + (steps - len(rows)) % season)]


@cached_njit()
def _so_far(units: np.ndarray, when: np.ndarray, waits: np.ndarray, periods: int, count: int) -> np.ndarray:
    """The running total of lots on each path. `waits` has a row for each lot, or none."""
    added = np.zeros((periods + 1, count))
    for lot in range(len(units)):
        for path in range(count):
            added[min(when[lot] + (waits[lot, path] if len(waits) else 0), periods), path] += units[lot]
    return accumulated(added[:periods])


@cached_njit()
def _in_whole_units(demand: np.ndarray, arrival: int) -> np.ndarray:
    """Rounds the running total from the arrival, as totals are rounded. Rounding each period would lose slow sales."""
    sums = accumulated(demand)
    offsets = sums[arrival - 1] - 0.5 if arrival else np.full(sums.shape[1], -0.5)
    rounded = np.floor(-offsets)
    for t in range(len(demand)):
        for path, offset in enumerate(offsets):
            total = np.floor(sums[t, path] - offset)
            demand[t, path], rounded[path] = total - rounded[path], total
    return demand
