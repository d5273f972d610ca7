"""Runs the shipped network."""

from functools import cache
from importlib.resources import files

import numpy as np
import onnxruntime

from csrl_duck.frequency import Frequency
from csrl_duck.prior.dates import LEAST_PAST, Window
from csrl_duck.prior.inputs import Histories, inputs_of

_STEPS_AT_ONCE = 64
_PERIODS_AT_ONCE = 8192
"""With these two, the attention's arrays stay under 20 MB whatever the horizon."""
_LANES = 8
"""The runtime's last digit can depend on what else shares a vector register. So series and steps go in by eights, and
no series' forecast depends on its place."""


def forecast(given: Histories, frequency: Frequency, last_days: np.ndarray) -> np.ndarray:
    """(series, steps, `LEVELS`): quantiles of demand in every period of `last_days` that comes after the histories."""
    missing = max(LEAST_PAST - given.demand.shape[1], 0)
    given = given.with_unknown_start(missing)
    last_days = np.concatenate([last_days[0] - np.arange(missing, 0, -1) * round(frequency.mean_days), last_days])
    series, past = given.demand.shape
    horizon = len(last_days) - past
    filled, steps = _in_full_lanes(series), 1 + _in_full_lanes(horizon)
    together = _LANES * max(_PERIODS_AT_ONCE // (past + 5 * _STEPS_AT_ONCE) // _LANES, 1)
    found = []
    for first in range(0, len(steps), _STEPS_AT_ONCE):
        window = Window(frequency, last_days, past, steps[first : first + _STEPS_AT_ONCE])
        some = (given.of(filled[start : start + together]) for start in range(0, series, together))
        found.append(np.concatenate([_quantiles(each, window) for each in some])[:series])
    return np.concatenate(found, axis=1)[:, :horizon]


def _in_full_lanes(count: int) -> np.ndarray:
    return np.arange(count + -count % _LANES) % count


def _quantiles(given: Histories, window: Window) -> np.ndarray:
    inputs, scaling = inputs_of(given, window)
    [standardised] = _network().run(None, inputs._asdict())
    return scaling.restore(standardised)


@cache
def _network() -> onnxruntime.InferenceSession:
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # The workers fill the cores already.
    options.log_severity_level = 3
    weights = files("csrl_duck.prior").joinpath("network.onnx").read_bytes()
    return onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
