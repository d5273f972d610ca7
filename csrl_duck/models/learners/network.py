"""A network of ReLUs beside a linear skip, trained on the cost by back-propagation."""

from dataclasses import dataclass

import numpy as np

from csrl_duck.cost import Cost
from csrl_duck.models.examples import Examples
from csrl_duck.models.learners import Members
from csrl_duck.models.learners.descent import STEPS, descend, forecast
from csrl_duck.models.learners.inputs import moments, standardise
from csrl_duck.models.learners.objective import Objective
from csrl_duck.models.state import State

_HIDDEN = 8
# The L2 penalty is this over the number of periods: a belief, worth that many periods, that no feature matters.
_PRIOR_PERIODS = 45


def fit(
    examples: Examples,
    members: Members,
    cost: Cost,
    seed: int,
    hidden: int = _HIDDEN,
    prior: float = _PRIOR_PERIODS,
    steps: int = STEPS,
) -> State:
    found = moments(examples.x)
    scores, penalty = standardise(examples.x, found), prior / examples.periods
    return descend(scores, members, Objective.of(examples, cost), hidden, penalty, seed, steps) | {"moments": found}


def predict(state: State, x: np.ndarray) -> np.ndarray:
    return forecast(state, standardise(x, state["moments"]))


@dataclass(frozen=True)
class Network:
    """This learner with another size, penalty or length of training."""

    hidden: int = _HIDDEN
    prior: float = _PRIOR_PERIODS
    steps: int = STEPS

    def fit(self, examples: Examples, members: Members, cost: Cost, seed: int) -> State:
        return fit(examples, members, cost, seed, hidden=self.hidden, prior=self.prior, steps=self.steps)

    def predict(self, state: State, x: np.ndarray) -> np.ndarray:
        return predict(state, x)
