"""Support vector regression with an RBF kernel, and the cost in place of the usual symmetric loss.

It is the reduced form, which draws its support vectors from the rows and is solved as a ridge regression.
"""

import numpy as np
from scipy.spatial.distance import cdist

from csrl_duck.cost import Cost
from csrl_duck.models.examples import Examples
from csrl_duck.models.learners import Members
from csrl_duck.models.learners.descent import descend, forecast
from csrl_duck.models.learners.inputs import moments, standardise
from csrl_duck.models.learners.objective import Objective
from csrl_duck.models.state import State, nest, part

_SUPPORT_VECTORS = 47
_PRIOR_PERIODS = 3


def fit(examples: Examples, members: Members, cost: Cost, seed: int) -> State:
    found = moments(examples.x)
    scores, objective = standardise(examples.x, found), Objective.of(examples, cost)
    rng = np.random.default_rng(seed)
    state = {"moments": found, "members": np.array(len(members))}
    for member, columns in enumerate(members):
        support = scores[rng.permutation(len(scores))[:_SUPPORT_VECTORS]][:, columns]
        # In this basis the kernel's norm of a function is the plain norm of its weights.
        sizes, directions = np.linalg.eigh(_kernel(support, support))
        basis = directions / np.sqrt(np.maximum(sizes, 1e-4))
        own = {"features": columns, "support": support, "basis": basis.astype(np.float32)}
        coordinates = _coordinates(own, scores)
        own["middle"] = coordinates.mean(axis=0)
        inputs, penalty = coordinates - own["middle"], _PRIOR_PERIODS / examples.periods
        state |= nest(str(member), own | descend(inputs, [np.arange(len(support))], objective, 0, penalty, seed))
    return state


def predict(state: State, x: np.ndarray) -> np.ndarray:
    scores = standardise(x, state["moments"])
    members = (part(str(member), state) for member in range(int(state["members"])))
    return np.hstack([forecast(own, _coordinates(own, scores) - own["middle"]) for own in members])


def _kernel(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    return np.exp(-cdist(left, right, "sqeuclidean") / (2 * max(left.shape[1], 1)))


def _coordinates(member: State, scores: np.ndarray) -> np.ndarray:
    nearness = _kernel(scores[:, member["features"]], member["support"]).astype(np.float32)
    # Unlike a matrix product, einsum starts no threads, and gives a row the same result in any batch.
    return np.einsum("rs,sb->rb", nearness, np.ascontiguousarray(member["basis"]), order="C")
