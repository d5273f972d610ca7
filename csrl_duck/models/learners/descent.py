"""Fits networks to an objective, laying the arrays out as the kernel wants them."""

from functools import cache

import numpy as np

from csrl_duck.compiled import cached_njit
from csrl_duck.models.learners import Members, kernel
from csrl_duck.models.learners.objective import CUSP, Objective
from csrl_duck.models.state import State

STEPS = 100


def descend(
    scores: np.ndarray,
    members: Members,
    objective: Objective,
    hidden: int,
    penalty: float,
    seed: int,
    steps: int = STEPS,
) -> State:
    """One network for each member, on its columns of `scores`. With no hidden units it is a linear model."""
    width = _round_up(1 + max(map(len, members)), kernel.BLOCK)
    columns = np.full((len(members), width - 1), -1, np.int32)
    for member, own in enumerate(members):
        columns[member, : len(own)] = own
    count, padded = len(scores), _round_up(len(scores), kernel.ROW_BLOCK)

    random = np.random.default_rng(seed)
    weights = random.standard_normal((len(members), 1 + hidden, width), np.float32)
    outputs = random.standard_normal((len(members), 1 + hidden), np.float32)
    parameters = _first_parameters(columns, weights, outputs)
    shape, rates = (float(objective.s), float(objective.t), CUSP), _rates(steps)
    kernel.train(_inputs(scores, columns, padded), parameters, objective.rows(padded), count, shape, penalty, rates)
    line = np.array([objective.centre, objective.spread])
    return {"columns": columns, "parameters": parameters, "line": line}


def forecast(state: State, scores: np.ndarray) -> np.ndarray:
    centre, spread = state["line"]
    return centre + spread * kernel.evaluate(scores, state["columns"], state["parameters"])


@cache
def _rates(steps: int) -> np.ndarray:
    return kernel.step_sizes(0.06 * (1 - np.arange(steps) / steps))


@cached_njit()
def _inputs(scores: np.ndarray, columns: np.ndarray, padded: int) -> np.ndarray:
    """For each member, the constant and then its columns, as rows. Padding is zero."""
    inputs = np.zeros((len(columns), 1 + columns.shape[1], padded), np.float32)
    for member in range(len(columns)):
        for row in range(padded):
            inputs[member, 0, row] = 1
        for place, column in enumerate(columns[member]):
            for row in range(len(scores) if column >= 0 else 0):
                inputs[member, 1 + place, row] = scores[row, column]
    return inputs


@cached_njit()
def _first_parameters(columns: np.ndarray, weights: np.ndarray, outputs: np.ndarray) -> np.ndarray:
    """Networks that start out close to the best constant, from standard normal `weights` and `outputs`."""
    members, units, width = weights.shape
    parameters = np.zeros((members, units * (width + 1)), np.float32)
    for member in range(members):
        used = 1 + np.count_nonzero(columns[member] >= 0)
        parameters[member, units * width] = 1
        for unit in range(1, units):
            for j in range(used):
                parameters[member, unit * width + j] = weights[member, unit, j] * (1 / np.sqrt(used))
            parameters[member, units * width + unit] = np.float32(0.1) * outputs[member, unit]
    return parameters


def _round_up(number: int, multiple: int) -> int:
    return -(-number // multiple) * multiple
