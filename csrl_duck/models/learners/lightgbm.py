"""LightGBM, with the cost as its objective, starting from the best constant."""

import lightgbm
import numpy as np

from csrl_duck.cost import Cost
from csrl_duck.models.examples import Examples
from csrl_duck.models.learners import Members, boosting
from csrl_duck.models.learners.objective import Objective
from csrl_duck.models.state import State

_SETTINGS = {
    "learning_rate": boosting.RATE,
    "max_depth": boosting.DEPTH,
    "num_leaves": 2**boosting.DEPTH,
    "max_bin": boosting.BINS,
    "min_data_in_leaf": 1,
    "min_sum_hessian_in_leaf": boosting.LEAF_WEIGHT,
    "lambda_l2": boosting.PENALTY,
    "objective": "none",
    "num_threads": 1,
    "force_col_wise": True,
    "verbosity": -1,
}


def fit(examples: Examples, members: Members, cost: Cost, seed: int) -> State:
    objective = Objective.of(examples, cost)
    boosters = (_boost(boosting.own_columns(examples.x, columns), objective) for columns in members)
    return boosting.store(objective, members, boosters)


def predict(state: State, x: np.ndarray) -> np.ndarray:
    outputs = [
        np.asarray(lightgbm.Booster(model_str=text.decode()).predict(own, num_threads=1))
        for text, own in boosting.stored(state, x)
    ]
    return boosting.forecasts(state, outputs)


def _boost(x: np.ndarray, objective: Objective) -> bytes:
    rows = lightgbm.Dataset(x, objective.target, params=_SETTINGS)
    booster = lightgbm.Booster(_SETTINGS, rows)
    # With a custom objective LightGBM fails if it found no column to split on.
    if any(rows.feature_num_bin(column) for column in range(x.shape[1])):
        for _ in range(boosting.ROUNDS):
            booster.update(fobj=lambda output, _: boosting.derivatives(objective, output))
    return booster.model_to_string().encode()
