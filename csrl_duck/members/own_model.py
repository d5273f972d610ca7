"""The item's own model, which gives one point: the pooled members' distribution is bent to have that point."""

from collections.abc import Mapping

import numpy as np

from csrl_duck.members import Opinion
from csrl_duck.models.distribution import best_point
from csrl_duck.models.own import own_points
from csrl_duck.models.partition import Partition
from csrl_duck.models.state import State, from_bytes

COPIES = 0


def prior(examples: int) -> float:
    return 0.3


def predict(states: list[State], rows: Partition, earlier: Mapping[str, Opinion]) -> Opinion:
    cost, scale = rows["cost"], rows["scale"]
    pooled, own = np.mean([each.quantiles for each in earlier.values()], axis=0), _points(rows, earlier["network"])
    point = best_point(pooled * scale[:, None], cost) / scale
    # In proportion below the point, and by a shift above it.
    reach = np.minimum(pooled / np.maximum(point, 0.05)[:, None], 1)
    bent = np.maximum(pooled + reach * np.nan_to_num(own - point)[:, None], 0)
    # It earns its weight with history, and an extreme critical ratio needs more of it.
    rare_periods = np.isfinite(own) * rows["periods"] * np.minimum(cost.ratio, 1 - cost.ratio)
    return Opinion(np.maximum.accumulate(bent, axis=1), rare_periods / (rare_periods + 10))


def _points(rows: Partition, network: Opinion) -> np.ndarray:
    """NaN for an item with no model."""
    models, item, points = rows["models"], rows["key"][:, 0], np.full(len(rows["key"]), np.nan)
    firsts, ends = (np.searchsorted(item, models["key"].ravel() + after) for after in (0, 1))
    for model, first, end in zip(models["model"], firsts, ends, strict=True):
        if first < end:
            own, cost = slice(first, end), rows["cost"].priced(rows["over"][first], rows["under"][first])
            given = rows["x"][own], rows["scale"][own], network.quantiles[own]
            points[own] = own_points(from_bytes(model), *given, cost, rows["ensemble"])[1]
    return points
