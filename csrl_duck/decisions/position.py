"""One item's terms, stock and forecast, as the UDFs of sql/decide are given them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from math import ceil
from types import SimpleNamespace

import numpy as np

from csrl_duck.decisions.paths import PATHS, accumulated, demand_paths
from csrl_duck.decisions.shelf import DUST, Shelf
from csrl_duck.models.partition import Partition

# A long look ahead takes fewer paths, down to this many, so that it costs about as much as one of 16 periods.
_FEWEST_PATHS, _CELLS = 256, 16 * PATHS
# Forecasts pass through single precision, which keeps about seven digits.
_PRECISION = 1e-6


@dataclass(frozen=True)
class Position:
    terms: SimpleNamespace
    """A row of sql/decide/order_terms.sql."""
    quantiles: np.ndarray
    """Of each period that is forecast."""
    lots: dict[str, np.ndarray]
    """Its rows of sql/stage/stock/lots.sql."""
    correlation: float
    season: int
    """Past the forecast, this many of its last periods repeat."""
    drawn: dict[tuple[int, int], np.ndarray] = field(default_factory=dict)
    """The item's paths so far, by their shape. Its positions under other policies use them too."""

    @property
    def review_end(self) -> int:
        return int(self.terms.arrival + self.terms.review)

    @property
    def fewest_packs(self) -> int:
        return max(ceil(self.terms.minimum / self.terms.pack_size - DUST), 1)

    @cached_property
    def dust(self) -> float:
        """A shortage this small is the forecast's rounding error, as when demand is exactly one pack of 362.15."""
        return DUST if self.terms.whole else DUST + _PRECISION * self._quantiles_for(self.review_end)[:, -1].sum()

    def periods_to_sell(self, units: float) -> float:
        """After the review period. It is long enough for the slow paths too, and at most `terms.furthest`."""
        return min(2.5 * units / max(self.terms.later_demand, DUST), self.terms.furthest)

    def shelf(self, periods: int, all_paths: bool = True) -> Shelf:
        terms = self.terms
        count = PATHS if all_paths else min(max(_CELLS >> (periods - 1).bit_length(), _FEWEST_PATHS), PATHS)
        if (periods, count) not in self.drawn:
            demand = self.paths(periods, count)
            self.drawn[periods, count] = _in_whole_units(demand, terms.arrival) if terms.whole else demand
        demand = self.drawn[periods, count]
        supplied, expired = self.totals(periods)
        return Shelf(demand, supplied, expired, terms.arrival, terms.review, terms.life, terms.end, terms.backorders)

    def paths(self, periods: int, count: int = _FEWEST_PATHS) -> np.ndarray:
        """Of demand, and not rounded to whole units."""
        return demand_paths(self._quantiles_for(periods), self.correlation, self.terms.seed, count=count)

    def totals(self, periods: int, delay: int = 0) -> tuple[np.ndarray, np.ndarray]:
        """The units supplied and expired by each period, if the lots with no date come after `delay` periods."""
        lots, later = self.lots, delay * self.lots["undated"]
        supplied, expired = (
            np.bincount(np.minimum(lots[event] + later, periods), lots["units"], periods + 1)[:periods].cumsum()
            for event in ("arrives", "expires")
        )
        return supplied, expired

    def _quantiles_for(self, periods: int) -> np.ndarray:
        known = len(self.quantiles)
        steps = np.arange(periods) + self.terms.start
        season = min(self.season, known)
        quantiles = self.quantiles[np.where(steps < known, steps, known - season + (steps - known) % season)]
        quantiles[0] *= self.terms.first_share
        return quantiles


def positions(block: Partition) -> Iterator[Position]:
    """A block has `terms` and `lots`, keyed first by item and policy, and `periods`, keyed by item and t."""
    terms, lots = block["terms"], block["lots"]
    number = np.unique(terms["key"][:, 0], return_inverse=True)[1]
    quantiles = np.split(block["periods"]["quantiles"], np.flatnonzero(np.diff(block["periods"]["key"][:, 0])) + 1)
    # Every position has at least one lot, which is its stock.
    edges = [0, *np.flatnonzero(np.diff(lots["key"][:, :2], axis=0).any(axis=1)) + 1, len(lots["key"])]
    drawn: dict[tuple[int, int], np.ndarray] = {}
    for row, values in enumerate(zip(*(column.tolist() for column in terms.values()), strict=True)):
        own = {name: column[edges[row] : edges[row + 1]] for name, column in lots.items()}
        named = SimpleNamespace(**dict(zip(terms, values, strict=True)))
        drawn = drawn if row and number[row] == number[row - 1] else {}
        yield Position(named, quantiles[number[row]], own, named.correlation, block["season"], drawn)


def _in_whole_units(demand: np.ndarray, arrival: int) -> np.ndarray:
    """Rounds the running total from the arrival, as totals are rounded. Rounding each period would lose slow sales."""
    sums = accumulated(demand)
    before = sums[arrival - 1].copy() if arrival else 0.0
    sums -= before - 0.5
    np.floor(sums, out=sums)
    np.subtract(sums[1:], sums[:-1], out=demand[1:])
    demand[0] = sums[0] - np.floor(0.5 - before)
    return demand
