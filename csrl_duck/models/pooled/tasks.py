"""The work on the pooled models, as the UDFs of sql/pool call it."""

from dataclasses import dataclass

import numpy as np

from csrl_duck.cost import Cost
from csrl_duck.models.blend import with_mean, with_point
from csrl_duck.models.censoring import uncap
from csrl_duck.models.distribution import best_point, quantile_at
from csrl_duck.models.examples import Examples
from csrl_duck.models.partition import Partition
from csrl_duck.models.pooled import booster, network
from csrl_duck.models.state import State, to_bytes

_TRIAL_EFFORT = 0.5
# As a share of the scale. A smooth model never gives exactly zero, though demand often is.
_NEGLIGIBLE = 0.02


def fit_pooled(job: Partition) -> Partition:
    rows = job["examples"]
    seen = rows["key"][:, 1] <= job["last_t"]
    x, weight, (item, t, _) = rows["x"][seen], rows["weight"][seen], rows["key"][seen].T
    period = np.cumsum((np.diff(item, prepend=-1) != 0) | (np.diff(t, prepend=1) != 0))
    y = uncap(Examples(x, rows["y"][seen], weight, rows["capped"][seen], period), job["seed"]).y
    effort = _TRIAL_EFFORT if job["last_t"] < 0 else 1.0
    if job["model"] == "network":
        return {"state": to_bytes(network.fit(x, y, weight, item, job["seed"], effort))}
    return {"state": to_bytes(booster.fit(x, y, weight, job["seed"], effort))}


@dataclass(frozen=True)
class Blend:
    networks: list[State]
    boosters: list[State]
    loss: Cost
    with_points: bool
    """Also give each model's cost-minimising point, by which validation judges it."""

    def __call__(self, block: Partition) -> Partition:
        rows = block["examples"]
        x, scale = rows["x"], rows["scale"][:, None]
        shape = np.mean([network.predict(state, x) for state in self.networks], axis=0, dtype=float)
        boosted = with_mean(shape, np.mean([booster.predict(state, x) for state in self.boosters], axis=0))
        pooled = (shape + boosted) / 2
        point = self._points(pooled * scale, rows) / rows["scale"]
        own = with_point(pooled, point, np.where(np.isnan(rows["own_point"]), point, rows["own_point"]))
        models = [boosted * scale, shape * scale, own * scale, rows["recent"]]
        blended = sum(rows["shares"][:, [place]] * quantiles for place, quantiles in enumerate(models))
        forecasts = dict(zip(("item", "t", "step"), rows["key"].T, strict=True))
        forecasts["quantiles"] = np.where(blended < _NEGLIGIBLE * scale, 0, blended)
        if self.with_points:
            forecasts["points"] = np.column_stack([self._points(quantiles, rows) for quantiles in models])
        return {"forecasts": forecasts}

    def _points(self, quantiles: np.ndarray, rows: Partition) -> np.ndarray:
        if self.loss.loss == "llc":
            return quantile_at(quantiles, rows["under"] / (rows["over"] + rows["under"]))
        points = np.empty(len(quantiles))
        for over, under in set(zip(rows["over"], rows["under"], strict=True)):
            alike = (rows["over"] == over) & (rows["under"] == under)
            points[alike] = best_point(quantiles[alike], self.loss.priced(over, under))
        return points
