"""LightGBM with a Tweedie objective: it predicts the mean, and borrows its distribution's shape from the networks.

That forecasts as well as a booster for each quantile, in a fifth of the time.
"""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import lightgbm
import numpy as np

from csrl_duck.members import Opinion, Sample, Setting
from csrl_duck.models.distribution import mean
from csrl_duck.models.partition import Partition
from csrl_duck.models.state import State

COPIES = 1

_TREES = 120
_PARAMETERS: dict[str, Any] = {
    "objective": "tweedie",
    "tweedie_variance_power": 1.2,
    "learning_rate": 0.1,
    "extra_trees": True,
    "num_leaves": 31,
    "feature_fraction": 0.2,
    "max_bin": 63,
    "bin_construct_sample_cnt": 10_000,
    "num_threads": 1,
    "deterministic": True,
    "force_col_wise": True,
    "verbose": -1,
}


def fit(sample: Sample, copy: int, seed: int) -> State:
    x, y, weight, _ = sample
    parameters = _PARAMETERS | {"seed": seed}
    parameters["min_data_in_leaf"] = int(np.clip(len(y) // 50, 8, 100))
    # One freak order would raise the mean of every row like it. And the objective refuses targets that are all zero.
    freak = 2 * max(np.quantile(y, 0.995), 2)
    rows = lightgbm.Dataset(x, y.clip(1e-6, freak), weight=weight / weight.mean())
    booster = lightgbm.train(parameters, rows, _TREES)
    return {"text": np.frombuffer(booster.model_to_string().encode(), np.uint8)}


def predict(states: list[State], rows: Partition, setting: Setting, earlier: Mapping[str, Opinion]) -> Opinion:
    shape, wanted = earlier["network"].quantiles, _parsed(states[0]["text"].tobytes()).predict(rows["x"], num_threads=1)
    return Opinion(shape * (wanted / np.maximum(mean(shape), 1e-3))[:, None])


@lru_cache(maxsize=4)
def _parsed(text: bytes) -> lightgbm.Booster:
    return lightgbm.Booster(model_str=text.decode())
