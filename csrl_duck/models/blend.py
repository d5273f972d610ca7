"""Turns a model's one number into a distribution, so that models can be averaged quantile by quantile."""

import numpy as np

from csrl_duck.cost import Cost
from csrl_duck.models.distribution import best_point, mean

BLENDED = ("lightgbm", "network", "own_model", "recent")
"""The models of the blend, in the order of their shares and points."""

_BISECTIONS = 24


def with_mean(quantiles: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """The distributions, stretched to the wanted means."""
    return quantiles * (wanted / np.maximum(mean(quantiles), 1e-3))[:, None]


def with_point(quantiles: np.ndarray, point: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """The distributions, bent so that `point` moves to `wanted`: in proportion below it, by a shift above."""
    reach = np.minimum(quantiles / np.maximum(point, 0.05)[:, None], 1)
    return np.maximum.accumulate(np.maximum(quantiles + reach * (wanted - point)[:, None], 0), axis=1)


def around_point(errors: np.ndarray, point: np.ndarray, cost: Cost) -> np.ndarray:
    """Each row of error quantiles, shifted and floored at zero so that `point` has the least expected cost."""
    highest = point - best_point(errors, cost)
    if cost.loss == "llc":
        return np.maximum(errors + highest[:, None], 0)
    # The floor raises the best point, so the shift lies somewhat lower.
    lowest = -errors[:, -1]
    for _ in range(_BISECTIONS):
        middle = (lowest + highest) / 2
        above = best_point(np.maximum(errors + middle[:, None], 0), cost) > point
        lowest, highest = np.where(above, lowest, middle), np.where(above, middle, highest)
    return np.maximum(errors + lowest[:, None], 0)
