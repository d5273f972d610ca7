"""Equally likely paths of an item's demand, from each period's distribution and a Gaussian copula.

An item's errors are a sum of factors: any that it shares with other items, and one of its own. Every factor is the
same well-spread set of paths, in an order that its seed decides. So what is worked out for one item alone has no
sampling noise between seeds, while items move together only through the factors that they share.
"""

from functools import lru_cache

import numpy as np
from numba import njit

from csrl_duck.compiled import cached_njit
from csrl_duck.levels import LEVELS

PATHS = 1024
USUAL_CORRELATION = 0.3
# The seed of the factor that a group's items share.
COMMON_FACTOR = 0
# Part of an error is a wrong level, which lasts; the rest fades by this factor each period.
_LASTING, _FADING = 0.6, 0.7


def demand_paths(
    quantiles: np.ndarray, correlation: float, seed: int, shared: dict[int, float] | None = None, count: int = PATHS
) -> np.ndarray:
    """For quantiles of shape (periods, levels), demand of shape (periods, count).

    `correlation` is that of neighbouring periods' errors. `shared` gives each common factor's seed, and its share of
    the variance. Every period has each rank once, so its distribution is exact.
    """
    periods = len(quantiles)
    scores, ranks = (rows[:periods] for rows in _factor(1 << (periods - 1).bit_length(), correlation, count))
    if shared:
        factors = [*shared.items(), (seed, 1 - sum(shared.values()))]
        mixed = sum(np.sqrt(share) * scores.take(_order(of, count), axis=1) for of, share in factors)
        return _place(quantiles, *_between_levels(count), np.argsort(mixed))
    return _pick(quantiles, *_between_levels(count), ranks, _order(seed, count))


def draws_of(outcomes: np.ndarray, rows: int, count: int, seed: int = 0) -> np.ndarray:
    """Independent rows of equally likely outcomes, one for each path. Each row has them all in their right shares."""
    return outcomes[_shuffles(1 << (rows - 1).bit_length(), count, seed)[:rows] * len(outcomes) // count]


def variance_ratio_slope(periods: int) -> float:
    """The variance of a sum of so many errors, over the sum of their variances, is 1 + this · the correlation."""
    return float(_persistence(periods).sum() / periods)


def _persistence(periods: int) -> np.ndarray:
    """The correlation of each two periods' errors, as a share of that of neighbours. It is 0 on the diagonal."""
    apart = np.abs(np.subtract.outer(np.arange(periods), np.arange(periods)))
    return np.where(apart == 0, 0, _LASTING + (1 - _LASTING) * _FADING ** (apart - 1.0))


@njit(inline="always")
def _at_rank(quantiles: np.ndarray, t: int, below: np.ndarray, beyond: np.ndarray, rank: int) -> float:
    low = quantiles[t, below[rank]]
    return low + beyond[rank] * (quantiles[t, below[rank] + 1] - low)


@cached_njit()
def _pick(
    quantiles: np.ndarray, below: np.ndarray, beyond: np.ndarray, ranks: np.ndarray, order: np.ndarray
) -> np.ndarray:
    paths = np.empty(ranks.shape)
    for t in range(len(paths)):
        for path, place in enumerate(order):
            paths[t, path] = _at_rank(quantiles, t, below, beyond, ranks[t, place])
    return paths


@cached_njit()
def _place(quantiles: np.ndarray, below: np.ndarray, beyond: np.ndarray, orders: np.ndarray) -> np.ndarray:
    paths = np.empty(orders.shape)
    for t in range(len(paths)):
        for rank, path in enumerate(orders[t]):
            paths[t, path] = _at_rank(quantiles, t, below, beyond, rank)
    return paths


@cached_njit()
def accumulated(paths: np.ndarray) -> np.ndarray:
    """`paths.cumsum(axis=0)`, several times faster."""
    sums = paths.copy()
    for t in range(1, len(sums)):
        for path in range(sums.shape[1]):
            sums[t, path] += sums[t - 1, path]
    return sums


@lru_cache(maxsize=256)
def _order(seed: int, count: int) -> np.ndarray:
    return np.random.default_rng(seed).permutation(count)


@lru_cache(maxsize=64)
def _shuffles(rows: int, count: int, seed: int) -> np.ndarray:
    return np.random.default_rng([seed, count]).random((rows, count)).argsort()


@lru_cache(maxsize=64)
def _factor(periods: int, correlation: float, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Normal scores for each period and path, and their ranks. The first periods do not depend on how many follow."""
    noise = np.random.default_rng(0).standard_normal((periods, count // 2))
    first = noise[: count // 4]  # Chance correlations would be the same for every item, so take them out.
    first[:] = np.linalg.solve(np.linalg.cholesky(first @ first.T / (count // 2)), first)
    wanted = np.eye(periods) + correlation * _persistence(periods)
    scores = np.linalg.cholesky(wanted) @ np.hstack([noise, -noise])
    return scores, scores.argsort().argsort()


@lru_cache
def _between_levels(count: int) -> tuple[np.ndarray, np.ndarray]:
    """For each rank, the level below it, and how far it is on the way to the next."""
    places = np.interp((np.arange(count) + 0.5) / count, LEVELS, np.arange(len(LEVELS)))
    below = np.minimum(places, len(LEVELS) - 2).astype(np.int64)
    return below, places - below
