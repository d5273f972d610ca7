"""The distribution of demand summed over periods."""

import numpy as np

from csrl_duck.decisions.paths import PATHS, accumulated, demand_paths
from csrl_duck.levels import LEVELS
from csrl_duck.models.distribution import mean
from csrl_duck.models.partition import Partition

_LEVELS = np.array(LEVELS)
_BELOW, _SHARE = (_LEVELS * PATHS - 0.5).astype(int), (_LEVELS * PATHS - 0.5) % 1


def quantiles_of(paths: np.ndarray) -> np.ndarray:
    ordered = np.sort(paths.astype(np.float32))
    return ordered[..., _BELOW] + (ordered[..., _BELOW + 1] - ordered[..., _BELOW]) * _SHARE


def running_sums(quantiles: np.ndarray, correlation: float) -> np.ndarray:
    """For quantiles of shape (items, periods, levels), those of the sums over the first 1, 2, ... periods."""
    # One item's sums are the same in any order of the paths, so one seed serves all.
    sums = np.array([quantiles_of(accumulated(demand_paths(item, correlation, 0))) for item in quantiles])
    # Reading the paths at the levels moves the mean slightly, and means must add up.
    wanted, found = (mean(each.reshape(-1, len(LEVELS))).reshape(len(each), -1, 1) for each in (quantiles, sums))
    sums *= wanted.cumsum(axis=1) / np.maximum(found, 1e-300)
    sums[:, 0] = quantiles[:, 0]
    # Demand is never negative, so a longer sum is never smaller.
    return np.maximum.accumulate(sums, axis=1)


def sum_periods(block: Partition) -> Partition:
    """Every item of the block has the same horizon."""
    item, periods = block["periods"]["key"].T
    quantiles = block["periods"]["quantiles"].reshape(-1, periods.max(), len(LEVELS))
    sums = running_sums(quantiles, block["correlation"]).reshape(-1, len(LEVELS))
    return {"sums": {"item": item, "periods": periods, "quantiles": sums}}
