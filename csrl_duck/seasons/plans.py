"""The known columns, as regressors. Arrays are (series, periods, plans)."""

from typing import NamedTuple, Self

import numpy as np

from csrl_duck.seasons.smoothing import ratio

_LARGEST_PLAN_LOG = 4
"""The bound of sql/macros/plans.sql, which works out the same factors."""
_PRICE_MARGIN = 0.5
"""An elasticity is taken to hold this far beyond the log prices seen, so that a new price has an effect."""


class Plans(NamedTuple):
    """Each series' plans, centred and scaled by the periods whose demand is known."""

    values: np.ndarray
    """(plan − `mean`) / `size`, and 0 where the plan is not given."""
    mean: np.ndarray
    widest: np.ndarray
    """The largest departure from the mean that counts. An effect is not extrapolated beyond it."""
    size: np.ndarray
    price: int | None
    """This plan is in logarithms and is not scaled, so its slope is an elasticity."""

    @classmethod
    def standardise(cls, plans: np.ndarray, known: np.ndarray, price: int | None) -> Self:
        is_price = np.arange(plans.shape[2]) == price
        with np.errstate(divide="ignore", invalid="ignore"):
            plans = np.log(plans, out=plans.copy(), where=is_price)
        seen = np.isfinite(plans) & known[..., None]
        past = np.where(seen, plans, 0)
        mean = ratio(past.sum(axis=1), seen.sum(axis=1))
        departures = np.where(np.isfinite(plans), plans - mean[:, None], 0)
        widest = np.abs(departures * seen).max(axis=1) + _PRICE_MARGIN * (is_price & seen.any(axis=1))
        size = np.where(is_price, 1, np.abs(past).max(axis=1))
        values = ratio(departures.clip(-widest[:, None], widest[:, None]), size[:, None])
        return cls(values, mean, widest, size, price)

    def factors(self, slopes: np.ndarray) -> np.ndarray:
        """(series, periods): what all the plans together do to demand."""
        logs, is_price = self.values * slopes[:, None], np.arange(slopes.shape[1]) == self.price
        parts = np.array([logs[..., part].sum(axis=2) for part in (is_price, ~is_price)])
        return np.exp(parts.clip(-_LARGEST_PLAN_LOG, _LARGEST_PLAN_LOG).sum(axis=0))

    def median_logs(self, slopes: np.ndarray, known: np.ndarray) -> np.ndarray:
        """(series, plans): the effect of each plan's median, such as no promotion. Explanations start from it."""
        logs = np.sort(np.where(known[..., None], self.values * slopes[:, None], np.inf), axis=1)
        middle = known.sum(axis=1)[:, None, None] // 2
        return np.nan_to_num(np.take_along_axis(logs, middle, 1)[:, 0], posinf=0)
