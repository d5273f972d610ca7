"""The three ways to make a learner follow the cost."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from csrl_duck.cost import Cost
from csrl_duck.models.examples import Examples
from csrl_duck.models.learners import Learner, Members
from csrl_duck.models.state import State
from csrl_duck.models.validation import out_of_sample

_BLIND = Cost(1, 1, "nc")
_LEAST_WEIGHT = 1e-3


def _native(learner: Learner, examples: Examples, members: Members, cost: Cost, seed: int) -> State:
    """The learner trains on the cost."""
    return learner.fit(examples, members, cost, seed)


def _reweight(learner: Learner, examples: Examples, members: Members, cost: Cost, seed: int) -> State:
    """The learner trains on squared error, with one weight for rows above the cheapest forecast and one for the rest.

    The two weights are those that put the weighted mean at that forecast, which a first, unweighted fit locates.
    """
    errors = examples.y - learner.predict(learner.fit(examples, members, _BLIND, seed), examples.x).mean(axis=1)
    errors -= cost.best(errors, scale=examples.scale)
    pulls = examples.scale**2 * np.abs(errors)
    upward = pulls[errors > 0].sum() / (pulls.sum() or 1)
    weights = np.maximum(np.where(errors > 0, 1 - upward, upward), _LEAST_WEIGHT)
    # Squared error in units weights a row by the square of its scale.
    return learner.fit(replace(examples, scale=examples.scale * np.sqrt(weights)), members, _BLIND, seed)


def _offset(learner: Learner, examples: Examples, members: Members, cost: Cost, seed: int) -> State:
    """The learner trains on squared error, and each member adds the offset that made its later forecasts cheapest."""
    later, forecasts = out_of_sample(
        examples, lambda seen, unseen: learner.predict(learner.fit(seen, members, _BLIND, seed), unseen.x)
    )
    errors = later.y - forecasts.T
    # The final fit sees the later rows too, and so corrects their mean error itself.
    offsets = cost.best_of_rows(errors, scale=later.scale) - _BLIND.best_of_rows(errors, scale=later.scale)
    return learner.fit(examples, members, _BLIND, seed) | {"offsets": offsets}


HANDLINGS: dict[str, Callable[[Learner, Examples, Members, Cost, int], State]] = {
    "native": _native,
    "reweight": _reweight,
    "offset": _offset,
}


def predict_handled(learner: Learner, state: State, x: np.ndarray) -> np.ndarray:
    """Each member's forecasts, from a state that any of `HANDLINGS` made. They may be negative."""
    return learner.predict(state, x) + state.get("offsets", 0.0)
