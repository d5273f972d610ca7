"""What the two boosted learners share: their settings, and the cost as gradients and Hessians."""

from collections.abc import Iterable, Iterator

import numpy as np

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


def own_columns(x: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """A member's columns, with NaN for infinity. Boosters need a column, so a member with none gets zeros."""
    own = x[:, columns] if len(columns) else np.zeros((len(x), 1), np.float32)
    return np.where(np.isfinite(own), own, np.nan)


def store(objective: Objective, members: Members, boosters: Iterable[bytes]) -> State:
    state = {"line": np.array([objective.centre, objective.spread]), "members": np.array(len(members))}
    for member, (columns, booster) in enumerate(zip(members, boosters, strict=True)):
        state |= {f"columns{member}": columns, f"booster{member}": np.frombuffer(booster, np.uint8)}
    return state


def stored(state: State, x: np.ndarray) -> Iterator[tuple[bytes, np.ndarray]]:
    """Each member's booster, and its columns of `x`."""
    for member in range(int(state["members"])):
        yield state[f"booster{member}"].tobytes(), own_columns(x, state[f"columns{member}"])


def forecasts(state: State, outputs: list[np.ndarray]) -> np.ndarray:
    centre, spread = state["line"]
    return centre + spread * np.column_stack(outputs).astype(float)
