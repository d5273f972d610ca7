"""The band of demand summed over a group of items."""

import numpy as np

from csrl_duck.decisions.paths import COMMON_FACTOR, demand_paths
from csrl_duck.levels import LEVELS
from csrl_duck.models.partition import Partition

USUAL_GROUP_CORRELATION = 0.1

_PATHS = 256


def band_group(group: Partition) -> Partition:
    """Each step's 10% and 90% quantiles, as shares of its mean. The items have one factor in common."""
    rows, steps = group["periods"], group["periods"]["key"][:, 1].max()
    quantiles = (rows["quantiles"] * rows["weight"][:, None]).reshape(-1, steps, len(LEVELS))
    shared, total = {COMMON_FACTOR: group["correlation"]}, np.zeros((steps, _PATHS))
    for item, seed in zip(quantiles, rows["seed"][::steps].tolist(), strict=True):
        # Each period is summed on its own, so how alike neighbouring ones are does not matter.
        total += demand_paths(item, 0.0, seed + 1, shared, _PATHS)
    low, high = np.quantile(total, [0.1, 0.9], axis=1) / np.maximum(total.mean(axis=1), 1e-300)
    return {"bands": {"step": np.arange(1, steps + 1), "low": low, "high": high}}
