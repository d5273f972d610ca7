"""The distribution of demand summed over periods."""

from functools import cache

import numpy as np

from csrl_duck.decisions.paths import PATHS, accumulated, demand_paths
from csrl_duck.levels import LEVELS
from csrl_duck.models.distribution import mean
from csrl_duck.models.partition import Partition

DEFAULT_CORRELATION = 0.3
_MOST_TENTHS = 8

# The default counts for as much as this many held-out forecasts.
_PRIOR_PATHS = 50
_MOST_PERIODS = 6000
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
    """Every item of the block has the same number of periods."""
    rows = block["periods"]
    item = rows["key"][:, 0]
    quantiles = rows["quantiles"].reshape(len(np.unique(item)), -1, len(LEVELS))
    periods = np.tile(np.arange(1, quantiles.shape[1] + 1), len(quantiles))
    sums = running_sums(quantiles, block["correlation"]).reshape(-1, len(LEVELS))
    return {"sums": {"item": item, "periods": periods, "quantiles": sums}}


def fit_correlation(sample: Partition) -> Partition:
    """The correlation under which the held-out totals have the least pinball loss."""
    rows = sample["examples"]
    if not (rows["key"][:, 2:] > 1).any():
        return {"correlation": DEFAULT_CORRELATION}
    _, path = np.unique(rows["key"][:, :2], axis=0, return_inverse=True)
    step = rows["key"][:, 2] - 1
    # A period that cannot be scored adds nothing to either side.
    quantiles, actual = (
        np.zeros((path.max() + 1, step.max() + 1, len(LEVELS))),
        np.zeros((path.max() + 1, step.max() + 1)),
    )
    # Each item counts the same, whatever it sells.
    quantiles[path, step], actual[path, step] = (
        rows["quantiles"] / rows["scale"][:, None],
        rows["actual"] / rows["scale"],
    )
    thinned = slice(None, None, 1 + actual.size // _MOST_PERIODS)
    quantiles, totals = quantiles[thinned], actual[thinned].cumsum(axis=1)

    @cache
    def loss(tenths: int) -> float:
        missed = totals[:, :, None] - running_sums(quantiles, tenths / 10)
        return float(np.maximum(_LEVELS * missed, (_LEVELS - 1) * missed).sum())

    best = round(10 * DEFAULT_CORRELATION)
    for way in (1, -1):
        while 0 <= best + way <= _MOST_TENTHS and loss(best + way) < loss(best):
            best += way
    trust = len(totals) / (len(totals) + _PRIOR_PATHS)
    return {"correlation": trust * best / 10 + (1 - trust) * DEFAULT_CORRELATION}
