"""The distribution of demand summed over periods, from each period's distribution and a Gaussian copula.

Every item follows the same fixed paths through its own quantiles, so results have no sampling noise between runs.
"""

from functools import lru_cache

import numpy as np

from csrl_duck.levels import LEVELS
from csrl_duck.models.distribution import mean

CORRELATIONS = tuple(tenth / 10 for tenth in range(9))
"""The correlations of neighbouring periods' errors among which validation chooses."""

_PATHS = 1024
# Part of an error is a wrong level, which lasts; the rest fades by this factor each period.
_LASTING, _FADING = 0.6, 0.7

_LEVELS = np.array(LEVELS)
_PATH_LEVELS = (np.arange(_PATHS) + 0.5) / _PATHS
_LEVELS_TO_PATHS = np.array([np.interp(_PATH_LEVELS, _LEVELS, unit) for unit in np.eye(len(LEVELS))])
_PATH_BELOW, _PATH_SHARE = np.divmod(_LEVELS * _PATHS - 0.5, 1)


def running_sums(quantiles: np.ndarray, correlation: float) -> np.ndarray:
    """For quantiles of shape (items, periods, levels), those of the sums over the first 1, 2, ... periods."""
    items, periods, _ = quantiles.shape
    below = _PATH_BELOW.astype(int)
    sums, totals, expected = np.empty_like(quantiles), np.zeros((items, _PATHS)), np.zeros(items)
    for period, ranks in enumerate(_ranks(periods, correlation)):
        totals += quantiles[:, period] @ _LEVELS_TO_PATHS[:, ranks]
        expected += mean(quantiles[:, period])
        ordered = np.sort(totals.astype(np.float32), axis=1)
        found = ordered[:, below] + (ordered[:, below + 1] - ordered[:, below]) * _PATH_SHARE
        # Reading the paths at the levels moves the mean slightly, and means must add up.
        sums[:, period] = found * (expected / np.maximum(mean(found), 1e-300))[:, None]
    sums[:, 0] = quantiles[:, 0]
    # Demand is never negative, so a longer sum is never smaller.
    return np.maximum.accumulate(sums, axis=1)


@lru_cache(maxsize=64)
def _ranks(periods: int, correlation: float) -> np.ndarray:
    """For each period, the rank of each path. Every rank occurs once, so each period's distribution is exact."""
    noise = np.random.default_rng(0).standard_normal((periods, _PATHS // 2))
    if periods <= _PATHS // 4:  # Chance correlations would be shared by every item, so take them out.
        noise = np.linalg.solve(np.linalg.cholesky(noise @ noise.T), noise)
    apart = np.abs(np.subtract.outer(np.arange(periods), np.arange(periods)))
    wanted = np.where(apart == 0, 1, correlation * (_LASTING + (1 - _LASTING) * _FADING ** (apart - 1.0)))
    scores = np.linalg.cholesky(wanted) @ np.hstack([noise, -noise])
    return scores.argsort(axis=1).argsort(axis=1)
