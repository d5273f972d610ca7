"""The known columns, as regressors. Arrays are (series, periods, plans)."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from csrl_duck.seasons.smoothing import ratio

_LARGEST_PLAN_LOG = 4
"""The bound of sql/macros/plans.sql, which works out the same factors."""
_MARKET_MARGIN = 0.5
"""An elasticity is taken to hold this far beyond the logarithms seen, so that a new price has an effect."""


class Plans(NamedTuple):
    """Each series' plans, centred and scaled by the periods whose demand is known."""

    values: np.ndarray
    """(plan − `mean`) / `size`, and 0 where the plan is not given."""
    mean: np.ndarray
    widest: np.ndarray
    """The largest departure from the mean that counts. An effect is not extrapolated beyond it."""
    size: np.ndarray
    market: np.ndarray
    """Marks the selling price and the spillovers. They are unscaled logarithms, so a slope is an elasticity."""

    @classmethod
    def standardise(cls, plans: np.ndarray, known: np.ndarray, market_plans: Sequence[int] = ()) -> Self:
        market = np.isin(np.arange(plans.shape[2]), market_plans)
        seen = np.isfinite(plans) & known[..., None]
        past = np.where(seen, plans, 0)
        mean = ratio(past.sum(axis=1), seen.sum(axis=1))
        departures = np.where(np.isfinite(plans), plans - mean[:, None], 0)
        widest = np.abs(departures * seen).max(axis=1) + _MARKET_MARGIN * (market & seen.any(axis=1))
        size = np.where(market, 1, np.abs(past).max(axis=1))
        values = ratio(departures.clip(-widest[:, None], widest[:, None]), size[:, None])
        return cls(values, mean, widest, size, market)

    def factors(self, slopes: np.ndarray) -> np.ndarray:
        """(series, periods): what all the plans together do to demand."""
        logs = self.values * slopes[:, None]
        parts = np.array([logs[..., part].sum(axis=2) for part in (self.market, ~self.market)])
        return np.exp(parts.clip(-_LARGEST_PLAN_LOG, _LARGEST_PLAN_LOG).sum(axis=0))

    def median_logs(self, slopes: np.ndarray, known: np.ndarray) -> np.ndarray:
        """(series, plans): the effect of each plan's median, such as no promotion. Explanations start from it."""
        logs = np.sort(np.where(known[..., None], self.values * slopes[:, None], np.inf), axis=1)
        middle = known.sum(axis=1)[:, None, None] // 2
        return np.nan_to_num(np.take_along_axis(logs, middle, 1)[:, 0], posinf=0)
