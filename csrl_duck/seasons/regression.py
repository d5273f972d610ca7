"""How strongly each series follows its groups' effects and its plans: a log-linear regression with a normal prior.

    E demand = other factors · exp(x·β),    β ~ N(μ, diag s²)

The variance is proportional to the mean squared, as in a gamma GLM, and it is fitted by penalised IRLS.
Each series has its own β. The prior mean μ is the same regression, fitted to all series at once.
"""

from typing import NamedTuple

import numpy as np

from csrl_duck.seasons.smoothing import ratio

LARGEST_LOG = 5
"""No effect raises demand more than about 150-fold, which also keeps `exp` from overflowing."""
_ALL_ITEMS, _OTHER_GROUPS = 1.0, 0.5
"""β before any data. The effects of the other groups are departures from all items', and repeat each other."""
_GROUP_SD = 0.3
"""s for a group: most series follow it between half and one and a half times as strongly as all items do."""
_PLAN_SD, _PLAN_RELATIVE_SD = 0.05, 0.4
"""s for a plan is the first plus the second times |μ|: series differ most on the plans that matter most."""
_POOLED_PLAN_SD = 1.0
"""The standard deviation of a plan's μ before any data. It is weak, as a plan is scaled to at most 1."""
_MOST_SERIES = 10
"""Series share their dates and so their errors. All together are worth no more than this many independent ones."""
_LARGEST_RESIDUAL = 3
"""One-sided Huber clipping. A step takes exp as linear, and would overshoot on a larger residual.

An effect that rests on a few peaks therefore comes out too small.
"""
_LEAST_DISPERSION = 1e-4
"""An error of 1%, so that an exact fit has a finite weight."""


class Coefficients(NamedTuple):
    own: np.ndarray
    """β: (series, regressors)"""
    pooled: np.ndarray
    """μ: (regressors)"""


class Regression(NamedTuple):
    regressors: np.ndarray
    """x: (series, periods, regressors). First come the logarithms of the groups' effects, then the plans."""
    groups: int
    pooled: np.ndarray | None
    """μ, unless it is to be estimated from these series."""
    design_effect: float
    """How many neighbouring periods are worth one independent period."""

    def start(self) -> Coefficients:
        pooled = self._default() if self.pooled is None else self.pooled
        return Coefficients(np.tile(pooled, (len(self.regressors), 1)), pooled)

    def step(self, own: np.ndarray, ratios: np.ndarray, weights: np.ndarray) -> Coefficients:
        """One Gauss–Newton step from β = `own`, at which demand over its expectation is `ratios`.

        This is ridge regression on the working response z = x·β + ratio − 1, with W = weights / dispersion:
        β ← (XᵀWX + S⁻²)⁻¹ (XᵀWz + S⁻²μ).
        """
        residuals = np.minimum(ratios - 1, _LARGEST_RESIDUAL)
        dispersion = ratio((weights * residuals**2).sum(axis=1), weights.sum(axis=1), 1) + _LEAST_DISPERSION
        precision = weights / (self.design_effect * dispersion[:, None])
        xw = (self.regressors * precision[..., None]).transpose(0, 2, 1)
        xwx = xw @ self.regressors
        xwz = (xw @ residuals[..., None] + xwx @ own[..., None])[..., 0]
        pooled = self._pool(xwx, xwz, dispersion) if self.pooled is None else self.pooled
        return Coefficients(_ridge(xwx, xwz, pooled, self._sd(_PLAN_SD + _PLAN_RELATIVE_SD * np.abs(pooled))), pooled)

    def _pool(self, xwx: np.ndarray, xwz: np.ndarray, dispersion: np.ndarray) -> np.ndarray:
        # No series counts as more precise than the median one, or a constant series would decide for all.
        share = min(_MOST_SERIES / len(xwx), 1) * np.minimum(dispersion / np.median(dispersion), 1)
        return _ridge(np.tensordot(share, xwx, 1), share @ xwz, self._default(), self._sd(_POOLED_PLAN_SD))

    def _default(self) -> np.ndarray:
        column = np.arange(self.regressors.shape[2])
        return np.where(column < self.groups, np.where(column == 0, _ALL_ITEMS, _OTHER_GROUPS), 0)

    def _sd(self, of_plans: np.ndarray | float) -> np.ndarray:
        return np.where(np.arange(self.regressors.shape[2]) < self.groups, _GROUP_SD, of_plans)


def multipliers(regressors: np.ndarray, own: np.ndarray) -> np.ndarray:
    """exp(x·β)"""
    return np.exp((regressors @ own[..., None])[..., 0].clip(-LARGEST_LOG, LARGEST_LOG))


def _ridge(xwx: np.ndarray, xwz: np.ndarray, mean: np.ndarray, sd: np.ndarray) -> np.ndarray:
    return np.linalg.solve(xwx + np.diag(sd**-2.0), (xwz + mean / sd**2)[..., None])[..., 0]
