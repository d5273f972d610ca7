"""A random forest that is grown only for its feature importances, on binned columns.

It follows scikit-learn's regressor: bootstrap rows, √p features a split, squared error, and each tree's
impurity decreases scaled to sum to 1. No tree is stored. A row adds its weight and target to its own bin and
all later ones in one vector step, which yields every split's left-hand sums with no histogram to clear or scan.
"""

from typing import Any

import numpy as np
from numba import njit

from csrl_duck.selection.lanes import ones_from, peak, repeat
from csrl_duck.selection.marks import DEPTH

# With a standardised target, a smaller gain is rounding error.
_LEAST_GAIN = 1e-7

# What only kernels call needs no Python wrapper, which is slow to compile.
_UNWRAPPED: dict[str, Any] = {"error_model": "numpy", "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
# What also allocates nothing needs no reference counts.
inner = njit(forceinline=True, **(_UNWRAPPED | {"_nrt": False}))


@inner
def draw(state: np.uint64, below: int) -> tuple[np.uint64, np.uint32]:
    """The next state of Knuth's 64-bit congruential generator, and from its high bits an integer in [0, below)."""
    state = state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return state, np.uint32(((state >> np.uint64(32)) * np.uint64(below)) >> np.uint64(32))


@inner
def _best_cut(
    column: np.ndarray, rows: np.ndarray, weights: np.ndarray, targets: np.ndarray, weight: float, target: float
) -> tuple[float, int]:
    """The fall in squared error, times the node's weight, at the column's best cut; and the last bin on its left."""
    left_weight = left_target = repeat(0)
    for position in range(len(rows)):
        row = rows[position]
        step = ones_from(column[row])
        left_weight = left_weight + step * repeat(weights[row])
        left_target = left_target + step * repeat(targets[row])
    # Exactly 0 where a side is empty, because the node's totals were summed in the same order.
    contrast = left_target * repeat(weight) - left_weight * repeat(target)
    return peak(contrast * contrast / (left_weight * (repeat(weight) - left_weight) + repeat(1e-9)))


@inner
def _partition(column: np.ndarray, cut: int, rows: np.ndarray) -> int:
    """Move the rows up to the cut to the front, with no branch to mispredict, and count them."""
    left = np.uint32(0)
    for position in range(len(rows)):
        row = rows[position]
        rows[position] = rows[left]
        rows[left] = row
        left = np.uint32(left + (column[row] <= cut))
    return int(left)


@njit(**_UNWRAPPED)
def grow_forest(
    bins: np.ndarray, y: np.ndarray, trees: int, least_rows: int, state: np.uint64
) -> tuple[np.uint64, np.ndarray]:
    """The generator's next state, and the importance of each feature of bins (features, rows) summed over trees."""
    width, n = bins.shape
    tries = int(np.sqrt(width))
    importance, gains = np.zeros(width), np.zeros(width)
    weights, targets = np.empty(n, np.float32), np.empty(n, np.float32)
    rows, features = np.empty(n, np.uint32), np.empty(width, np.uint32)
    for feature in range(width):
        features[feature] = feature
    # Node i holds rows[starts[i]:ends[i]], and its children are 2i and 2i + 1.
    starts, ends = np.empty(2**DEPTH, np.uint32), np.empty(2**DEPTH, np.uint32)

    for _ in range(trees):
        for row in range(n):
            weights[row] = 0
        for _ in range(n):
            state, drawn = draw(state, n)
            weights[drawn] += np.float32(1)
        sampled = 0
        for row in range(n):
            targets[row] = weights[row] * y[row]
            rows[sampled] = row
            sampled += weights[row] > 0
        for node in range(2**DEPTH):
            starts[node] = ends[node] = 0
        ends[1] = sampled

        total = np.float64(0)
        for node in range(1, 2**DEPTH):
            start, end = starts[node], ends[node]
            if end < start + least_rows:
                continue
            members = rows[start:end]
            weight = target = np.float32(0)
            mixed = False
            for position in range(len(members)):
                member = members[position]
                weight += weights[member]
                target += targets[member]
                mixed |= y[member] != y[members[0]]
            if not mixed:
                continue

            best, best_feature, best_cut = np.float32(_LEAST_GAIN), -1, 0
            for tried in range(width):
                if tried >= tries and best_feature >= 0:
                    break
                state, drawn = draw(state, width - tried)
                feature = features[tried + drawn]
                features[tried + drawn] = features[tried]
                features[tried] = feature
                gain, cut = _best_cut(bins[feature], members, weights, targets, weight, target)
                if gain > best:
                    best, best_feature, best_cut = gain, feature, cut
            if best_feature < 0:
                continue
            gains[best_feature] += best / weight
            total += best / weight
            if 2 * node < 2**DEPTH:
                middle = start + _partition(bins[best_feature], best_cut, members)
                starts[2 * node], ends[2 * node] = start, middle
                starts[2 * node + 1], ends[2 * node + 1] = middle, end

        if total > 0:
            for feature in range(width):
                importance[feature] += gains[feature] * (1 / total)
                gains[feature] = 0
    return state, importance
