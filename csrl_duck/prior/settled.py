"""Brings a history to today's level, where a clear step has outlasted most rushes and slumps, and still holds.

The network follows such a step in its median. But it has trained on too few to be sure of it, and leaves a fifth of its
distribution at the old level, which would be ordered for weeks.
"""

import numpy as np

from csrl_duck.frequency import Frequency
from csrl_duck.prior import trends
from csrl_duck.prior.inputs import Histories, Standardised
from csrl_duck.seasons.smoothing import ratio

_CLEAR = 2.5
"""The step's size, in standard deviations of one period."""
_SUDDEN = 0.7
"""The share of the step that came at once. A trend spreads it over many periods."""
_LEAST_LEFT = 0.05
"""A fall to less than this share is an outage, which the network knows."""


def at_settled_level(given: Histories, frequency: Frequency) -> Histories:
    past = given.demand.shape[1]
    plain = np.where(given.capped, np.nan, given.demand / np.exp(given.effects[:, :past].sum(axis=2)))
    own = Standardised.of(plain, frequency.long)
    change = trends.change_point(own.z, own.seen, frequency.context)
    size, age, ago = change.size, change.age, own.seen[:, ::-1].cumsum(axis=1)[:, ::-1]

    def level(since: np.ndarray, until: np.ndarray | int) -> np.ndarray:
        inside = own.seen * (ago <= since) * (ago > until)
        return ratio(np.nansum(plain * inside, axis=1), inside.sum(axis=1))[:, None]

    short, new, old = frequency.short, level(age, 0), level(age + frequency.long, age)
    sudden = ratio((level(age, age - short) - level(age + short, age)) * np.sign(new - old), np.abs(new - old))
    # One recent period nearer to the old level may be the end of it.
    is_back = (ago <= short) & ((plain - np.sqrt(new * old)) * (new - old) < 0)
    lasted = (age > short) & (2 * age < ago[:, :1]) & ~is_back.any(axis=1, keepdims=True)
    factor = ratio(new, old)
    is_step = (np.abs(size) > _CLEAR) & (sudden > _SUDDEN) & (factor > _LEAST_LEFT) & (factor < 1 / _LEAST_LEFT)
    return given._replace(demand=given.demand * np.where(is_step & lasted & (ago > age), factor, 1))
