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

_FEWEST_TRIAL_ROWS = 5
# Misses grow with the forecast, but do not vanish with it.
_LEAST_SIZE = 0.3
# With so many periods, half of the correction is believed. With so many examples, half of the networks' start is.
_HALF_PERIODS, _HALF_EXAMPLES = 150, 100


@dataclass(frozen=True)
class OwnModel:
    ensemble: Ensemble
    cut: int
    """The trial model sees no period after this one."""
    pooled: Pooled | None
    trial_pooled: Pooled | None
    pooled_examples: int

    def fit(self, item: Partition) -> Partition:
        rows, cost = item["examples"], self.ensemble.loss.priced(item["over"], item["under"])
        examples = Examples(rows["x"], rows["y"], rows["scale"], rows["capped"], rows["key"][:, 0])
        training, checked = ~rows["held_out"], rows["held_out"] & ~rows["capped"]
        if not (self.pooled and training.any()):
            return {}
        result: Partition = {"model": to_bytes(self._correct(examples.take(training), self.pooled, item, cost))}
        if self.trial_pooled and checked.any():
            seen = training & (examples.period <= self.cut) & ~np.isin(examples.period, examples.period[~training])
            if seen.sum() >= _FEWEST_TRIAL_ROWS:
                trial, later = self._correct(examples.take(seen), self.trial_pooled, item, cost), examples.take(checked)
                result["trial"] = to_bytes(trial)
                if self.ensemble.members > 1:
                    result |= self._judge(trial, later, self.trial_pooled(later.x), cost)
        return result

    def _correct(self, examples: Examples, pooled: Pooled, item: Partition, cost: Cost) -> State:
        examples, quantiles = uncap(examples, item["seed"]), pooled(examples.x)
        belief = self.pooled_examples / (self.pooled_examples + _HALF_EXAMPLES)
        constant = (1 - belief) * cost.best(examples.y, scale=examples.scale)
        recipe = np.array([_best_level(quantiles, examples.scale.mean(), cost), belief, constant])
        start, size = _start(recipe, quantiles)
        misses = replace(examples, y=(examples.y - start) / size, scale=examples.scale * size)
        settings, members = self.ensemble.learner, self.ensemble.columns(item["features"], item["seed"])
        state = fit_ensemble(misses, members, cost, settings, item["seed"])
        # A correction that explains most of the cost is believed, however short the history.
        fitted = predict_members(state, misses.x, misses.scale, cost, settings).mean(axis=1)
        left, before = cost.value(np.outer([1, 0], fitted * misses.scale), misses.y * misses.scale).sum(axis=1)
        share = max(len(start) / (len(start) + _HALF_PERIODS), 1 - (left / (before + 1e-12)) ** 2)
        return state | {"start": recipe, "share": np.array(share)}

    def _judge(self, trial: State, later: Examples, quantiles: np.ndarray, cost: Cost) -> Partition:
        each, point = own_points(trial, later.x, later.scale, quantiles, cost, self.ensemble)
        costs = decompose(each * later.scale[:, None], point * later.scale, later.y * later.scale, cost)
        return {"rows": len(point), **dict(zip(("member_cost", "ensemble_cost", "ambiguity"), costs, strict=True))}


def own_points(
    state: State, x: np.ndarray, scale: np.ndarray, quantiles: np.ndarray, cost: Cost, ensemble: Ensemble
) -> tuple[np.ndarray, np.ndarray]:
    """Each learner's points and the ensemble's, as multiples of the scale. `quantiles` are the pooled networks'."""
    start, size = _start(state["start"], quantiles)
    each, reach = predict_members(state, x, scale * size, cost, ensemble.learner), state["share"] * size
    together = combine(state, each, cost, ensemble.learner)
    return np.maximum(start[:, None] + reach[:, None] * each, 0), np.maximum(start + reach * together, 0)


def _start(recipe: np.ndarray, quantiles: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    level, belief, constant = recipe
    start = belief * quantile_at(quantiles, level) + constant
    return start, start + _LEAST_SIZE


def _best_level(quantiles: np.ndarray, scale: float, cost: Cost) -> float:
    """The level at which the cheapest quantity usually lies."""
    if cost.loss == "llc":
        return cost.ratio
    usual = quantiles.mean(axis=0, dtype=float) * scale
    return float(np.interp(best_point(usual[None], cost)[0], usual, LEVELS))
