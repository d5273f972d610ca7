"""The item's own model, which gives one point: the pooled networks' distribution is bent to have that point."""

from collections.abc import Mapping

import numpy as np

from csrl_duck.members import Opinion, Setting
from csrl_duck.models.distribution import best_point
from csrl_duck.models.ensemble import Ensemble
from csrl_duck.models.own import own_points
from csrl_duck.models.partition import Partition
from csrl_duck.models.state import State, from_bytes

COPIES = 0


def predict(states: list[State], rows: Partition, setting: Setting, earlier: Mapping[str, Opinion]) -> Opinion:
    """The point is for the costs that the model was trained on, so the distribution serves any others too."""
    scale, (own, over, under) = rows["scale"], _points(rows, setting.ensemble, earlier["network"])
    pooled, cost = earlier["network"].quantiles, setting.ensemble.loss.priced(over, under)
    point = best_point(pooled * scale[:, None], cost) / scale
    # In proportion below the point, and by a shift above it.
    reach = np.minimum(pooled / np.maximum(point, 0.05)[:, None], 1)
    bent = np.maximum(pooled + reach * np.nan_to_num(own - point)[:, None], 0)
    return Opinion(np.maximum.accumulate(bent, axis=1), np.isfinite(own))


def _points(rows: Partition, ensemble: Ensemble, network: Opinion) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each row, its own model's point, which is NaN for an item with none, and the two costs behind it."""
    models, item = rows["models"], rows["key"][:, 0]
    points, (over, under) = np.full(len(item), np.nan), np.ones((2, len(item)))
    firsts, ends = (np.searchsorted(item, models["key"].ravel() + after) for after in (0, 1))
    for place in np.flatnonzero(firsts < ends):
        own, prices = slice(firsts[place], ends[place]), (models["over"][place], models["under"][place])
        given = rows["x"][own], rows["scale"][own], network.quantiles[own]
        points[own] = own_points(from_bytes(models["model"][place]), *given, ensemble.loss.priced(*prices), ensemble)
        over[own], under[own] = prices
    return points, over, under
