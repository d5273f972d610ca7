"""What the two boosted learners share: their settings, the cost as gradients and Hessians, and a booster a member."""

from collections.abc import Callable

import numpy as np

from csrl_duck.cost import Cost
from csrl_duck.models.examples import Examples
from csrl_duck.models.learners import Members
from csrl_duck.models.learners.objective import Objective, typical_size
from csrl_duck.models.state import State

ROUNDS, RATE, DEPTH, BINS = 30, 0.12, 3, 32
LEAF_WEIGHT, PENALTY = 10.0, 50.0
"""The least weight in a leaf, and the L2 penalty on its value, both in rows of mean weight."""


def derivatives(objective: Objective, output: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The gradient of the cost, and a stand-in for its Hessian, which for `llc` is 0.

    The stand-in is the row's weight, and the gradient is scaled so that their quotient is as large as the errors are.
    For squared error that is close to Newton's step.
    """
    weight = objective.over + objective.under
    slope = objective.slope(output)
    steepness = np.sqrt(np.mean(slope**2 / weight)) or 1.0
    return slope * (typical_size(output - objective.target, weight) / steepness), weight


def fit(
    boost: Callable[[np.ndarray, Objective], bytes], examples: Examples, members: Members, cost: Cost, seed: int
) -> State:
    """`boost` grows one booster on a member's columns, and returns it as its library saves it."""
    objective = Objective.of(examples, cost)
    state = {"line": np.array([objective.centre, objective.spread]), "members": np.array(len(members))}
    for member, columns in enumerate(members):
        booster = boost(_own_columns(examples.x, columns), objective)
        state |= {f"columns{member}": columns, f"booster{member}": np.frombuffer(booster, np.uint8)}
    return state


def predict(output: Callable[[bytes, np.ndarray], np.ndarray], state: State, x: np.ndarray) -> np.ndarray:
    """`output` applies one saved booster to a member's columns."""
    centre, spread = state["line"]
    outputs = [
        output(state[f"booster{member}"].tobytes(), _own_columns(x, state[f"columns{member}"]))
        for member in range(int(state["members"]))
    ]
    return centre + spread * np.column_stack(outputs).astype(float)


def _own_columns(x: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """A member's columns, with NaN for infinity. Boosters need a column, so a member with none gets zeros."""
    own = x[:, columns] if len(columns) else np.zeros((len(x), 1), np.float32)
    return np.where(np.isfinite(own), own, np.nan)
