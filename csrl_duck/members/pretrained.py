"""A model of the Chronos family, which has learnt from many other series. `model.pretrained` turns it on."""

import threading
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from csrl_duck.config.model import Settings
from csrl_duck.errors import InputError
from csrl_duck.installation import install_command
from csrl_duck.levels import LEVELS
from csrl_duck.members import Opinion, Setting
from csrl_duck.models.partition import Partition
from csrl_duck.models.state import State
from csrl_duck.process import held

COPIES = 0

_loading = threading.Lock()


def predict(states: list[State], rows: Partition, setting: Setting, earlier: Mapping[str, Opinion]) -> Opinion:
    import torch

    model, series, (item, step) = load(str(setting.pretrained)), rows["series"], rows["key"].T
    asked, place = np.unique(item, return_inverse=True)
    demand = torch.tensor(series["plain_demand"], dtype=torch.float32)
    known = [level for level in LEVELS if level in np.round(model.quantiles, 6)]
    # Each is asked alone, so that its forecast does not depend on which others are in the block.
    histories = (demand[(series["key"][:, 0] == of) & (series["key"][:, 1] <= 0)] for of in asked)
    # The workers fill the cores already.
    with held("torch", 1, torch.get_num_threads, torch.set_num_threads, per_thread=True):
        answers = [
            model.predict_quantiles([history], int(step.max()), known)[0][0].reshape(-1, len(known))
            for history in histories
        ]
    inner = (
        np.sort(np.stack(answers)[place, step - 1]).clip(0)
        * (rows["factor"] * rows["other_factor"] / rows["scale"])[:, None]
    )
    # The model knows fewer levels than are stored. The others follow the prior's distribution.
    shape = earlier["prior"].quantiles
    between = np.array([np.interp(LEVELS, known, unit) for unit in np.eye(len(known))])
    quantiles = np.maximum(shape + (inner - shape[:, np.isin(LEVELS, known)]) @ between, 0)
    return Opinion(np.maximum.accumulate(np.nan_to_num(quantiles), axis=1), np.isfinite(inner).all(axis=1))


def pretrained_name(settings: Settings, folder: Path) -> str | None:
    """The folder or the name of the model in the blend, if there is one. A mistake in it shows here."""
    if not (settings.blends and settings.pretrained):
        return None
    name = "amazon/chronos-2" if settings.pretrained is True else settings.pretrained
    name = str(own) if (own := folder / Path(name).expanduser()).is_dir() else name
    load(name)
    return name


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
