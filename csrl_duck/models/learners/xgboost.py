"""XGBoost, with the cost as its objective, starting from the best constant."""

import numpy as np
import xgboost

from csrl_duck.cost import Cost
from csrl_duck.models.examples import Examples
from csrl_duck.models.learners import Members, boosting
from csrl_duck.models.learners.objective import Objective
from csrl_duck.models.state import State

_SETTINGS = {
    "learning_rate": boosting.RATE,
    "max_depth": boosting.DEPTH,
    "max_bin": boosting.BINS,
    "min_child_weight": boosting.LEAF_WEIGHT,
    "reg_lambda": boosting.PENALTY,
    "base_score": 0.0,
    "nthread": 1,
}


def fit(examples: Examples, members: Members, cost: Cost, seed: int) -> State:
    objective = Objective.of(examples, cost)
    with xgboost.config_context(nthread=1):
        boosters = [_boost(boosting.own_columns(examples.x, columns), objective) for columns in members]
    return boosting.store(objective, members, boosters)


def predict(state: State, x: np.ndarray) -> np.ndarray:
    with xgboost.config_context(nthread=1):
        outputs = [
            xgboost.Booster({"nthread": 1}, model_file=bytearray(model)).inplace_predict(own).ravel()
            for model, own in boosting.stored(state, x)
        ]
    return boosting.forecasts(state, outputs)


def _boost(x: np.ndarray, objective: Objective) -> bytes:
    rows = xgboost.DMatrix(x, nthread=1)
    booster = xgboost.Booster(_SETTINGS, [rows])
    for step in range(boosting.ROUNDS):
        booster.update(rows, step, lambda output, _: boosting.derivatives(objective, output))
    return bytes(booster.save_raw("ubj"))
