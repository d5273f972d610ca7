"""XGBoost, with the cost as its objective, starting from the best constant."""

from functools import partial

import numpy as np
import xgboost

from csrl_duck.models.learners import boosting
from csrl_duck.models.learners.objective import Objective

_SETTINGS = {
    "learning_rate": boosting.RATE,
    "max_depth": boosting.DEPTH,
    "max_bin": boosting.BINS,
    "min_child_weight": boosting.LEAF_WEIGHT,
    "reg_lambda": boosting.PENALTY,
    "base_score": 0.0,
    "nthread": 1,
}


@xgboost.config_context(nthread=1)
def _boost(x: np.ndarray, objective: Objective) -> bytes:
    rows = xgboost.DMatrix(x, nthread=1)
    booster = xgboost.Booster(_SETTINGS, [rows])
    for step in range(boosting.ROUNDS):
        booster.update(rows, step, lambda output, _: boosting.derivatives(objective, output))
    return bytes(booster.save_raw("ubj"))


@xgboost.config_context(nthread=1)
def _output(booster: bytes, x: np.ndarray) -> np.ndarray:
    return xgboost.Booster({"nthread": 1}, model_file=bytearray(booster)).inplace_predict(x).ravel()


fit = partial(boosting.fit, _boost)
predict = partial(boosting.predict, _output)
