"""The prior, which is fitted to nothing: see csrl_duck/prior. It reads each item's history, and no features."""

from collections.abc import Mapping

import numpy as np

from csrl_duck.levels import LEVELS
from csrl_duck.members import Opinion, Setting
from csrl_duck.models.partition import Partition
from csrl_duck.models.state import State
from csrl_duck.prior.inputs import Histories
from csrl_duck.prior.runtime import forecast
from csrl_duck.prior.settled import at_settled_level

COPIES = 0


def predict(states: list[State], rows: Partition, setting: Setting, earlier: Mapping[str, Opinion]) -> Opinion:
    items, place = np.unique(rows["key"][:, 0], return_inverse=True)
    step, past = rows["key"][:, 1], setting.past
    histories, divided = _histories(rows["series"], items, setting)
    histories = at_settled_level(histories, setting.frequency)
    furthest = np.zeros(len(items), int)
    np.maximum.at(furthest, place, step)
    found = np.empty((len(items), step.max(), len(LEVELS)), np.float32)
    # Items are asked together only if they look equally far, so that none's forecast depends on another's horizon.
    for horizon in np.unique(furthest):
        alike, last_days = furthest == horizon, setting.last_days[: past + horizon]
        found[alike, :horizon] = forecast(histories.of(alike, past + horizon), setting.frequency, last_days)
    return Opinion(found[place, step - 1] * (divided[place, past + step - 1] / rows["scale"])[:, None])


def _histories(series: Partition, items: np.ndarray, setting: Setting) -> tuple[Histories, np.ndarray]:
    """Also the factors that were divided out: the price's and the spillovers', and the length of the period."""
    past, at = setting.past, (np.searchsorted(items, series["key"][:, 0]), series["key"][:, 1] + setting.past - 1)

    def matrix(column: str, otherwise: float) -> np.ndarray:
        values = np.full((len(items), len(setting.last_days), *series[column].shape[1:]), otherwise)
        values[at] = series[column]
        return values

    length = setting.lengths / setting.lengths[:past].mean()
    sold, divided = matrix("demand", np.nan)[:, :past], matrix("market_factor", 1.0) * length
    histories = Histories(
        demand=sold / divided[:, :past],
        capped=matrix("capped", False)[:, :past],
        by_chance=matrix("by_chance", False)[:, :past],
        whole=np.nansum(sold % 1, axis=1) == 0,
        group=(matrix("group_demand", np.nan) / length)[:, :past],
        plans=matrix("plans", np.nan),
        effects=np.log(matrix("effects", 1.0)),
    )
    return histories, divided
