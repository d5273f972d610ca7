"""A model of the Chronos family, which has learnt from many other series. `model.pretrained` turns it on."""

import threading
from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np

from csrl_duck.errors import InputError
from csrl_duck.installation import install_command
from csrl_duck.levels import LEVELS
from csrl_duck.members import Opinion
from csrl_duck.models.partition import Partition
from csrl_duck.models.state import State
from csrl_duck.process import held

COPIES = 0

_loading = threading.Lock()


def prior(examples: int) -> float:
    return 0.6 + 300 / max(examples, 1)


def predict(states: list[State], rows: Partition, earlier: Mapping[str, Opinion]) -> Opinion:
    import torch

    model, series, (item, t, step) = load(rows["pretrained"]), rows["series"], rows["key"].T
    asked, place = np.unique(np.column_stack([item, t - step]), axis=0, return_inverse=True)
    demand = torch.tensor(series["demand"] / series["rest"], dtype=torch.float32)
    known = [level for level in LEVELS if level in np.round(model.quantiles, 6)]
    # Each is asked alone, so that its forecast does not depend on which others are in the block.
    histories = (demand[(series["key"][:, 0] == of) & (series["key"][:, 1] <= origin)] for of, origin in asked)
    # The workers fill the cores already.
    with held("torch", 1, torch.get_num_threads, torch.set_num_threads, per_thread=True):
        answers = [
            model.predict_quantiles([history], int(step.max()), known)[0][0].reshape(-1, len(known))
            for history in histories
        ]
    inner = (
        np.sort(np.stack(answers)[place, step - 1]).clip(0) * (rows["factor"] * rows["rest"] / rows["scale"])[:, None]
    )
    # The model knows fewer levels than are stored. The others follow the networks' distribution.
    shape = earlier["network"].quantiles
    between = np.array([np.interp(LEVELS, known, unit) for unit in np.eye(len(known))])
    quantiles = np.maximum(shape + (inner - shape[:, np.isin(LEVELS, known)]) @ between, 0)
    return Opinion(np.maximum.accumulate(np.nan_to_num(quantiles), axis=1), np.isfinite(inner).all(axis=1))


def load(name: str) -> Any:
    """`name` is a folder, or a model on the Hugging Face hub."""
    with _loading:
        return _loaded(name)


@cache
def _loaded(name: str) -> Any:
    try:
        from chronos import BaseChronosPipeline, ForecastType
    except ImportError:
        raise InputError(f"model.pretrained needs torch. Run: {install_command('pretrained')}") from None
    try:
        model = BaseChronosPipeline.from_pretrained(name, device_map="cpu")
    except (OSError, ValueError) as error:
        raise InputError(
            f"model.pretrained: {name!r} is not a folder or a hub's name that holds a Chronos model: {error}"
        ) from None
    if model.forecast_type is not ForecastType.QUANTILES:
        raise InputError(
            f"model.pretrained: {name!r} draws random samples, as Chronos-T5 does, so no two runs would agree. "
            "Name a model that gives quantiles, such as amazon/chronos-2 or amazon/chronos-bolt-small."
        )
    return model
