"""LightGBM, with the cost as its objective, starting from the best constant."""

from functools import partial

import lightgbm
import numpy as np

from csrl_duck.models.learners import boosting
from csrl_duck.models.learners.objective import Objective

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


def _boost(x: np.ndarray, objective: Objective) -> bytes:
    rows = lightgbm.Dataset(x, objective.target, params=_SETTINGS)
    booster = lightgbm.Booster(_SETTINGS, rows)
    # With a custom objective LightGBM fails if it found no column to split on.
    if any(rows.feature_num_bin(column) for column in range(x.shape[1])):
        for _ in range(boosting.ROUNDS):
            booster.update(fobj=lambda output, _: boosting.derivatives(objective, output))
    return booster.model_to_string().encode()


def _output(booster: bytes, x: np.ndarray) -> np.ndarray:
    return np.asarray(lightgbm.Booster(model_str=booster.decode()).predict(x, num_threads=1))


fit = partial(boosting.fit, _boost)
predict = partial(boosting.predict, _output)
