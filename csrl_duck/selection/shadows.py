"""Binned columns and their shadows: copies that keep a feature's look but lose its tie to the target."""

import numpy as np

from csrl_duck.selection.forest import draw, inner
from csrl_duck.selection.lanes import LANES

# A year of weeks. A longer cycle is seen too few times to be told from drift.
_LONGEST_CYCLE = 53


@inner
def bin_column(values: np.ndarray, ordered: np.ndarray, bins: np.ndarray) -> None:
    """Fill bins with ranks in groups of about equal size, given the sorted values. NaN gets the last bin."""
    known = distinct = 0
    for row in range(len(values)):
        bins[row] = LANES - 1 if np.isnan(values[row]) else 0
        known += not np.isnan(values[row])
    for rank in range(1, known):
        distinct += ordered[rank] != ordered[rank - 1]
    start, spare = 0, LANES - 2
    for rank in range(1, known):
        edge = ordered[rank]
        if edge == ordered[rank - 1]:
            continue
        if distinct <= spare or (rank - start) * (spare + 1) >= known - start:
            for row in range(len(values)):
                bins[row] += values[row] >= edge
            start, spare = rank, spare - 1
        distinct -= 1


@inner
def _change(column: np.ndarray, lag: int) -> float:
    later = column[lag:]
    total = np.int32(0)
    for row in range(len(later)):
        total = np.int32(total + abs(np.int32(later[row]) - np.int32(column[row])))
    return total / len(later)


@inner
def is_cyclic(column: np.ndarray) -> bool:
    """Whether the column is far more like itself some periods ago than one period ago, as a weekday is."""
    limit = _change(column, 1) / 2
    cyclic = False
    for lag in range(2, min(len(column) // 2, _LONGEST_CYCLE) + 1):
        cyclic |= _change(column, lag) < limit
    return cyclic


@inner
def copy(column: np.ndarray, into: np.ndarray) -> None:
    """Slice assignment, which numba takes seconds to compile."""
    for row in range(len(column)):
        into[row] = column[row]


@inner
def shuffle(column: np.ndarray, shadow: np.ndarray, state: np.uint64) -> np.uint64:
    """Fill the shadow with the column in random order."""
    for row in range(len(column)):
        state, other = draw(state, row + 1)
        shadow[row] = shadow[other]
        shadow[other] = column[row]
    return state


@inner
def rotate(column: np.ndarray, shadow: np.ndarray, state: np.uint64) -> np.uint64:
    """Fill the shadow with the column moved round in time, by at least a tenth of its length."""
    n = len(column)
    margin = max(1, n // 10)
    state, drawn = draw(state, n - 2 * margin + 1)
    shift = margin + int(drawn)
    copy(column[shift:], shadow)
    copy(column[:shift], shadow[n - shift :])
    return state
