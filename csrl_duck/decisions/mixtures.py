"""Demand in a period whose plans are unknown: the forecast at regular plans, times one of some equally likely lifts."""

import numpy as np

from csrl_duck.levels import LEVELS
from csrl_duck.models.partition import Partition


def mix_plans(block: Partition) -> Partition:
    rows = block["periods"]
    mixed = [mixture(quantiles, lifts) for quantiles, lifts in zip(rows["quantiles"], rows["lifts"], strict=True)]
    return {"periods": {"item": rows["key"][:, 0], "t": rows["key"][:, 1], "quantiles": np.array(mixed)}}


def mixture(quantiles: np.ndarray, lifts: np.ndarray) -> np.ndarray:
    """Inverts F(x) = mean over the lifts of G(x / lift), where G is the distribution that has these quantiles."""
    # F is linear between the scaled quantiles, and jumps where several are equal, as at 0. So it is read on both sides.
    knots = np.unique(np.outer(lifts, quantiles))
    sides = np.outer(knots, [1 - 1e-9, 1 + 1e-9]).ravel() + np.tile([-1e-12, 1e-12], len(knots))
    chances = np.interp(sides / lifts[:, None], quantiles, LEVELS, left=0, right=1).mean(axis=0)
    return np.interp(LEVELS, chances, knots.repeat(2))
