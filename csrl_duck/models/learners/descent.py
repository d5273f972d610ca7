"""Fits networks to an objective, laying the arrays out as the kernel wants them."""

import numpy as np

from csrl_duck.models.learners import Members, kernel
from csrl_duck.models.learners.objective import CUSP, Objective
from csrl_duck.models.state import State

_RATES = kernel.step_sizes(0.06, 100)


def descend(
    scores: np.ndarray, members: Members, objective: Objective, hidden: int, penalty: float, seed: int
) -> State:
    """One network for each member, on its columns of `scores`. With no hidden units it is a linear model."""
    count, features = scores.shape
    width = _round_up(1 + max(map(len, members)), kernel.BLOCK)
    columns = np.full((len(members), width), -1, np.int32)
    for member, own in enumerate(members):
        columns[member, 1 : 1 + len(own)] = own
    columns[:, 0] = features

    # After the features come the constant, and the zeros that -1 picks.
    inputs = np.zeros((features + 2, _round_up(count, kernel.ROW_BLOCK)), np.float32)
    inputs[:features, :count] = scores.T
    inputs[features] = 1
    rows = np.zeros((4, inputs.shape[1]), np.float32)
    rows[:, :count] = objective.target, objective.over, objective.under, 1 / objective.knee

    parameters = _first_parameters(columns >= 0, hidden, seed)
    shape = (float(objective.s), float(objective.t), CUSP)
    kernel.train(inputs[columns], parameters, rows, count, shape, penalty, _RATES)
    line = np.array([objective.centre, objective.spread])
    return {"columns": columns[:, 1:].copy(), "parameters": parameters, "line": line}


def forecast(state: State, scores: np.ndarray) -> np.ndarray:
    centre, spread = state["line"]
    return centre + spread * kernel.evaluate(scores, state["columns"], state["parameters"])


def _first_parameters(used: np.ndarray, hidden: int, seed: int) -> np.ndarray:
    """Networks that start out close to the best constant."""
    members, width = used.shape
    rng = np.random.default_rng(seed)
    weights = rng.standard_normal((members, 1 + hidden, width), np.float32)
    weights *= (used / np.sqrt(used.sum(axis=1, keepdims=True)))[:, None]
    outputs = 0.1 * rng.standard_normal((members, 1 + hidden), np.float32)
    weights[:, 0], outputs[:, 0] = 0, 1
    return np.hstack([weights.reshape(members, -1), outputs])


def _round_up(number: int, multiple: int) -> int:
    return -(-number // multiple) * multiple
