"""The bands of demand and revenue, summed over a group of items."""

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
    shared, (units, revenue) = {COMMON_FACTOR: group["correlation"]}, np.zeros((2, steps, _PATHS))
    prices = rows["price"].reshape(-1, steps, 1)
    for item, price, seed in zip(quantiles, prices, rows["seed"][::steps].tolist(), strict=True):
        # Each period is summed on its own, so how alike neighbouring ones are does not matter.
        paths = demand_paths(item, 0.0, seed + 1, shared, _PATHS)
        units += paths
        revenue += paths * price
    edges = dict(zip(("low", "high", "revenue_low", "revenue_high"), (*_band(units), *_band(revenue)), strict=True))
    return {"bands": {"step": np.arange(1, steps + 1), **edges}}


def _band(totals: np.ndarray) -> np.ndarray:
    return np.quantile(totals, [0.1, 0.9], axis=1) / np.maximum(totals.mean(axis=1), 1e-300)
