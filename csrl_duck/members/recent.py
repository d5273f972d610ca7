"""The recent-quantile rule, under the effects of the calendar and the plans."""

from collections.abc import Mapping

import numpy as np

from csrl_duck.members import Opinion, Setting
from csrl_duck.models.partition import Partition
from csrl_duck.models.state import State

COPIES = 0


def predict(states: list[State], rows: Partition, setting: Setting, earlier: Mapping[str, Opinion]) -> Opinion:
    found = quantiles(rows)
    return Opinion(np.nan_to_num(found), np.isfinite(found[:, 0]))


def quantiles(rows: Partition) -> np.ndarray:
    """NaN for an item with no recent demand to go by."""
    return rows["recent"] * (rows["factor"] * rows["other_factor"] / rows["scale"])[:, None]
