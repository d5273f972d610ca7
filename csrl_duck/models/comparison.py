"""One item's part in a comparison: a model for each feature set, fitted on its training rows."""

from collections.abc import Sequence

import numpy as np

from csrl_duck.models.censoring import uncap
from csrl_duck.models.ensemble import Ensemble, draw_members, fit_ensemble, predict_ensemble
from csrl_duck.models.examples import Examples
from csrl_duck.models.faults import Fault, contained
from csrl_duck.models.learners.network import Network
from csrl_duck.models.partition import Partition

_STEPS = 2000
# The paper mentions no penalty. But without one a network overfits on many features, which flatters any method
# that keeps few. So both are on offer.
NETWORKS = {
    "network": Network(hidden=8, prior=45, steps=_STEPS),
    "plain_network": Network(hidden=8, prior=0, steps=_STEPS),
    "linear": Network(hidden=0, prior=45, steps=_STEPS),
}


def try_feature_sets(models: Sequence[Ensemble], item: Partition) -> Partition:
    """Each model's forecasts of the scored rows, in units. No item's fault stops the comparison."""
    faults: list[Fault] = []
    with contained("the models that are compared", None, faults):
        return {"points": _points(models, item)}
    return {"failure": faults[0].reason}


def _points(models: Sequence[Ensemble], item: Partition) -> Partition:
    rows, features, seed = item["examples"], item["features"], item["seed"]
    examples = Examples(rows["x"], rows["y"], rows["scale"], rows["capped"], rows["key"][:, 0])
    training, scored = uncap(examples.take(rows["training"]), seed), examples.take(rows["scored"])
    points = []
    for number, model in enumerate(models):
        own = features["feature_set"] == number
        position, drawn = features["position"][own], features["drawn"][own]
        members = draw_members(position[~drawn], position[drawn], model.members, model.draws, seed)
        cost = model.loss.priced(item["over"], item["under"])
        state = fit_ensemble(training, members, cost, model.learner, seed)
        points.append(predict_ensemble(state, scored.x, scored.scale, cost, model.learner) * scored.scale)
    return {
        "feature_set": np.repeat(np.arange(len(models)), len(scored.period)),
        "t": np.tile(scored.period, len(models)),
        "point": np.asarray_chkfinite(np.concatenate(points)),
    }
