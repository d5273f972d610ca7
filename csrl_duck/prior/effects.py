"""How the estimated effects of the calendar and the plans reach the network.

It is weak at sharp peaks, where the estimates are strong, and the estimates are noisy where it is strong. So an effect
that stands out from a series' noise is divided out of its demand, and a lesser one is only an input. The network has
trained on the same estimator's output, and so has learnt how far to trust both.
"""

from typing import NamedTuple, Self

import numpy as np

from csrl_duck.seasons.smoothing import kernel_ratio, ratio

_HALF_DIVIDED = 2
"""An effect of so many mean absolute errors is half divided out. On public sales, 1.25 and 2.5 do about as well."""
_LEAST_ERROR = 0.01
_LARGEST_LOG = 8


class SplitEffects(NamedTuple):
    """Logarithms, as (series, periods, effects). Those are of the weekday, the dates, the season and the plans."""

    divided: np.ndarray
    left: np.ndarray
    error: np.ndarray
    """The mean absolute error of each series under all its effects, as a share of its demand."""

    @classmethod
    def of(cls, demand: np.ndarray, logs: np.ndarray, bandwidth: int) -> Self:
        known, sold, factors = (
            np.isfinite(demand),
            np.nan_to_num(demand),
            np.exp(logs[:, : demand.shape[1]].sum(axis=2)),
        )
        missed = known * np.abs(sold - factors * kernel_ratio(sold, factors * known, bandwidth))
        error = (ratio(missed.sum(axis=1), sold.sum(axis=1), 1) + _LEAST_ERROR).astype(np.float32)
        divided = logs * logs**2 / (logs**2 + (_HALF_DIVIDED * error[:, None, None]) ** 2)
        return cls(divided, logs - divided, error[:, None])

    @property
    def divisor(self) -> np.ndarray:
        return np.exp(self.divided.sum(axis=2).clip(-_LARGEST_LOG, _LARGEST_LOG))

    @property
    def calendar_divisor(self) -> np.ndarray:
        return np.exp(self.divided[..., :-1].sum(axis=2))
