"""The learners. Each is a module that fits all the members of an ensemble on the item's cost."""

from collections.abc import Sequence
from importlib import import_module
from typing import Protocol, cast

import numpy as np

from csrl_duck.cost import Cost
from csrl_duck.models.examples import Examples
from csrl_duck.models.state import State

# Named, not imported, so that a run loads only the library that it uses.
LEARNERS = {
    "network": "csrl_duck.models.learners.network",
    "linear": "csrl_duck.models.learners.linear",
    "forest": "csrl_duck.models.learners.forest",
    "xgboost": "csrl_duck.models.learners.xgboost",
    "lightgbm": "csrl_duck.models.learners.lightgbm",
    "svm": "csrl_duck.models.learners.svm",
}

Members = Sequence[np.ndarray]
"""For each member, the columns of `x` that it sees."""


class Learner(Protocol):
    def fit(self, examples: Examples, members: Members, cost: Cost, seed: int) -> State: ...

    def predict(self, state: State, x: np.ndarray) -> np.ndarray:
        """A column of forecasts for each member, in the terms of `y`."""


def learner_named(name: str) -> Learner:
    return cast(Learner, import_module(LEARNERS[name]))
