"""An item's own model: a correction, trained on its own rows and cost, to what the pooled networks forecast for it.

point = start + share · (start + 0.3) · the ensemble's forecast of the relative miss
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from csrl_duck.cost import Cost
from csrl_duck.levels import LEVELS
from csrl_duck.models.censoring import uncap
from csrl_duck.models.distribution import best_point, quantile_at
from csrl_duck.models.ensemble import Ensemble, combine, decompose, fit_ensemble, predict_members
from csrl_duck.models.examples import Examples
from csrl_duck.models.partition import Partition
from csrl_duck.models.state import State, to_bytes

Pooled = Callable[[np.ndarray], np.ndarray]
"""From features to a row of quantiles each, as multiples of the scale."""

# Misses grow with the forecast, but do not vanish with it.
_LEAST_SIZE = 0.3
# With so many periods, half of the correction counts. With so many examples, half of the networks' start does.
_HALF_PERIODS, _HALF_EXAMPLES = 150, 100


@dataclass(frozen=True)
class OwnModel:
    ensemble: Ensemble
    pooled: Pooled | None
    pooled_examples: int

    def fit(self, item: Partition) -> Partition:
        """The item's model; and for an ensemble, what its learners and their combination cost on the same rows."""
        if not self.pooled:
            return {}
        rows, cost, seed = item["examples"], self.ensemble.loss.priced(item["over"], item["under"]), item["seed"]
        examples = uncap(Examples(rows["x"], rows["y"], rows["scale"], rows["capped"], rows["key"][:, 0]), seed)
        quantiles, scale = self.pooled(examples.x), examples.scale
        credibility = self.pooled_examples / (self.pooled_examples + _HALF_EXAMPLES)
        constant = (1 - credibility) * cost.best(examples.y, scale=scale)
        recipe = np.array([_best_level(quantiles, scale.mean(), cost), credibility, constant])
        start, size = _start(recipe, quantiles)
        misses = replace(examples, y=(examples.y - start) / size, scale=scale * size)
        learner = self.ensemble.learner
        state = fit_ensemble(misses, self.ensemble.columns(item["features"], seed), cost, learner, seed)
        each = predict_members(state, misses.x, misses.scale, cost, learner)
        share = _share(each.mean(axis=1) * misses.scale, misses.y * misses.scale, cost)
        result: Partition = {"model": to_bytes(state | {"start": recipe, "share": np.array(share)})}
        if self.ensemble.members > 1:
            corrections = np.column_stack([each, combine(state, each, cost, learner)])
            points = np.maximum(start[:, None] + share * size[:, None] * corrections, 0) * scale[:, None]
            result["decomposition"] = len(start), *decompose(points[:, :-1], points[:, -1], examples.y * scale, cost)
        return result


def own_points(
    state: State, x: np.ndarray, scale: np.ndarray, quantiles: np.ndarray, cost: Cost, ensemble: Ensemble
) -> np.ndarray:
    """As multiples of the scale. `quantiles` are the pooled networks'."""
    start, size = _start(state["start"], quantiles)
    each = predict_members(state, x, scale * size, cost, ensemble.learner)
    return np.maximum(start + state["share"] * size * combine(state, each, cost, ensemble.learner), 0)


def _share(corrections: np.ndarray, misses: np.ndarray, cost: Cost) -> float:
    """The shrinkage of a correction. One that explains most of the cost counts in full, however short the history."""
    left, before = cost.value(np.outer([1, 0], corrections), misses).sum(axis=1)
    return max(len(misses) / (len(misses) + _HALF_PERIODS), 1 - (left / (before + 1e-12)) ** 2)


def _start(recipe: np.ndarray, quantiles: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    level, credibility, constant = recipe
    start = credibility * quantile_at(quantiles, level) + constant
    return start, start + _LEAST_SIZE


def _best_level(quantiles: np.ndarray, scale: float, cost: Cost) -> float:
    """The level at which the cheapest quantity usually lies."""
    if cost.loss == "llc":
        return cost.ratio
    usual = quantiles.mean(axis=0, dtype=float) * scale
    return float(np.interp(best_point(usual[None], cost)[0], usual, LEVELS))
