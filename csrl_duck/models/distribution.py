"""Reads distributions held as rows of quantiles at `LEVELS`, as sql/macros/distribution.sql does."""

import numpy as np
from numpy.typing import ArrayLike

from csrl_duck.cost import Cost
from csrl_duck.levels import LEVELS

_LEVELS = np.array(LEVELS)
_GAPS = np.diff(_LEVELS, prepend=0, append=1)

# Losses other than llc see each stretch between two levels as this many equally likely outcomes.
_PARTS = 4
_CHANCES = np.concatenate([_GAPS[:1], np.repeat(_GAPS[1:-1] / _PARTS, _PARTS), _GAPS[-1:]])
_OUTCOME_LEVELS = np.cumsum(_CHANCES) - _CHANCES / 2

_ROWS_AT_ONCE = 1024


def mean(quantiles: np.ndarray) -> np.ndarray:
    padded = np.pad(quantiles, ((0, 0), (1, 1)), mode="edge")
    return ((padded[:, :-1] + padded[:, 1:]) * (_GAPS / 2)).sum(axis=1)


def quantile_at(quantiles: np.ndarray, level: ArrayLike) -> np.ndarray:
    """Each row's quantile at one level for all, or at a level of its own."""
    below, share = _locate(level)
    rows = np.arange(len(quantiles))
    return quantiles[rows, below] + (quantiles[rows, below + 1] - quantiles[rows, below]) * share


def best_point(quantiles: np.ndarray, cost: Cost) -> np.ndarray:
    """The unrounded quantity with the least expected cost, for each row."""
    if cost.loss == "llc":
        return quantile_at(quantiles, cost.ratio)
    below, share = _locate(_OUTCOME_LEVELS)
    best = np.empty(len(quantiles))
    over, under = (np.broadcast_to(price, len(quantiles))[:, None] for price in (cost.over, cost.under))
    for start in range(0, len(quantiles), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        low, high = quantiles[rows, below], quantiles[rows, below + 1]
        best[rows] = cost.priced(over[rows], under[rows]).best_of_rows(low + (high - low) * share, _CHANCES)
    return best


def _locate(level: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """The stored level below each given one, and how far it is towards the next."""
    inside = np.clip(np.asarray(level, dtype=float), _LEVELS[0], _LEVELS[-1])
    below = np.minimum(np.searchsorted(_LEVELS, inside, side="right"), len(_LEVELS) - 1) - 1
    return below, (inside - _LEVELS[below]) / _GAPS[below + 1]
