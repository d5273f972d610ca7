"""The factors of one term of the calendar, such as the weekday, by Bühlmann–Straub credibility.

A term sorts periods into cells, such as Mondays. With e = demand / fit − 1 for a period, and w its weight,

    e = θ + ε,    Var θ = τ² between the cells,    Var ε = σ² / w within a cell.

A cell's factor is 1 + Z·ē, where ē is its weighted mean and Z = Σw / (Σw + σ²/τ²) its credibility.
Each series has its own σ² and τ². A weight is less for an older period, and for a noisy ratio to a small fit.

Two things depart from the textbook. Each cell has its own σ², so that a one-off is not believed. And the prior of θ
has a heavy tail, so that a peak which comes every time is believed in full.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from csrl_duck.seasons.smoothing import ratio

LEAST_FACTOR = 1e-3
"""Keeps a factor fit to divide by, and its logarithm finite."""
_PRIOR_FREEDOM = 3
"""The degrees of freedom of a variance's prior. A yearly cell has about as many of its own."""
_SIGNIFICANT = 4
"""Standard errors beyond which an estimate overrides its prior. Chance seldom gives so many, even in 365 cells."""
_LEAST_FREEDOM = 0.5
"""Below this, a cell rests on one period, which may be a one-off however far out it is."""
_FEW_PEAKS = 0.1
"""Under this share of the periods, as a month of the year is. A busy weekday is part of the ordinary week."""
_MOST_POOLED = 1
"""The largest τ² that a series adds to the pool, so that a few lumpy ones cannot set the prior for all."""
_TINY = 1e-6
"""Keeps the variances of a constant or empty series positive and finite."""


class _Sums(NamedTuple):
    """The sufficient statistics of each cell."""

    w: np.ndarray
    ww: np.ndarray
    we: np.ndarray
    wee: np.ndarray

    @classmethod
    def of_periods(cls, w: np.ndarray, e: np.ndarray) -> Self:
        return cls(w, w * w, w * e, w * e * e)

    def around(self, shift: np.ndarray) -> "_Sums":
        """The same sums, had the fit been 1 + `shift` times as large."""
        we, wee = self.we - shift * self.w, self.wee - shift * (2 * self.we - shift * self.w)
        return _Sums(self.w, self.ww, we / (1 + shift), wee / (1 + shift) ** 2)

    def moments(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The mean ē, the sum of squares around it, and their degrees of freedom by Kish's effective sample size.

        That counts a discounted period as less than one, as a weight for age should.
        """
        mean = ratio(self.we, self.w)
        return mean, np.maximum(self.wee - mean * self.we, 0), np.maximum(ratio(self.w**2, self.ww) - 1, 0)


@dataclass(frozen=True)
class Term:
    """One term, fitted to many series."""

    cells: np.ndarray
    """Each period's cell, counted from 0. The periods outside the term are in none, which is -1."""
    by_period: _Sums
    by_cell: _Sums
    within: np.ndarray
    """σ² of each series, where the factor is 1."""
    between: np.ndarray
    """τ² of each series and cell."""
    pooled: np.ndarray
    """The mean τ² of all series."""

    @classmethod
    def fit(
        cls,
        ratios: np.ndarray,
        weights: np.ndarray,
        cells: np.ndarray,
        pooled: np.ndarray | None,
        design_effect: float = 1,
    ) -> Self:
        """`pooled` is estimated from these series unless given.

        `design_effect` is how many neighbouring cells are worth one independent cell, if the ratios were smoothed.
        """
        inside = cells >= 0
        cells = np.where(inside, np.searchsorted(np.unique(cells[inside]), cells), -1)
        errors = ratio(ratios, _baseline(ratios, weights, inside), 1) - 1
        overall = ratio(_total(weights * errors**2), _total(weights > 0))
        by_period = _Sums.of_periods(weights[:, inside], errors[:, inside])
        membership = sparse.csr_array((np.ones(inside.sum()), (np.arange(inside.sum()), cells[inside])))
        by_cell = _Sums(*(np.ascontiguousarray(values @ membership) for values in by_period))
        within = _within_variance(by_cell, overall)
        shift = _mean_without_peaks(by_cell, within) * (_total(by_cell.w) >= _total(weights) / 2)
        by_period, by_cell, within = by_period.around(shift), by_cell.around(shift), within / (1 + shift) ** 2

        # Two periods of one cell have the covariance τ². Were there no effect, its estimate would vary by 2σ⁴ / pairs.
        pairs = _total(by_cell.w**2 - by_cell.ww)
        products = by_cell.we**2 - by_period.we**2 @ membership
        # A significant cell counts as only just so, or one great peak would make the noise of every cell credible.
        squared_mean, chance = _against_chance(by_cell, within)
        counted = np.minimum(ratio(_SIGNIFICANT**2 * within, squared_mean * by_cell.w, 1), 1)
        covariance = ratio(_total(products * counted), pairs)
        sampling_variance = 2 * design_effect * within**2 / (pairs + _TINY)
        if pooled is None:
            pooled = _pooled_variance(covariance, sampling_variance)
        # The prior has a heavy tail: what a significant cell shows beyond chance is added to its τ².
        between = _between_variance(covariance, sampling_variance, pooled) + np.maximum(squared_mean - chance, 0)
        return cls(cells, by_period, by_cell, within, between, pooled)

    def factors(self) -> np.ndarray:
        """For every period."""
        return self._in_every_period(self._factors(self.by_cell, self.between)[:, self.cells[self.cells >= 0]])

    def leave_one_out(self) -> np.ndarray:
        """Each period's factor from the other periods of its cell, so it is no more exact than a forecast's."""
        cell = self.cells[self.cells >= 0]
        others = _Sums(*(whole[:, cell] - own for whole, own in zip(self.by_cell, self.by_period, strict=True)))
        return self._in_every_period(self._factors(others, self.between[:, cell]))

    def _factors(self, sums: _Sums, between: np.ndarray) -> np.ndarray:
        within = _cell_variance(*sums.moments(), self.within)
        return np.maximum(1 + between * sums.we / (between * sums.w + within), LEAST_FACTOR)

    def _in_every_period(self, inside: np.ndarray) -> np.ndarray:
        factors = np.ones((len(inside), len(self.cells)))
        factors[:, self.cells >= 0] = inside
        return factors


def _baseline(ratios: np.ndarray, weights: np.ndarray, inside: np.ndarray) -> np.ndarray:
    """The mean ratio that counts as 1: of the periods outside the term if they are the majority, else of all."""
    reference = np.where(_total(weights * inside) < _total(weights) / 2, weights * ~inside, weights)
    return ratio(_total(reference * ratios), _total(reference))


def _variance_function(mean: np.ndarray) -> np.ndarray:
    """In a peak the variance grows with the mean, as that of counts does."""
    return np.maximum(1 + mean, 1)


def _cell_variance(mean: np.ndarray, squares: np.ndarray, freedom: np.ndarray, within: np.ndarray) -> np.ndarray:
    """Each cell has its own σ², shrunk to the series'. So a one-off lowers the credibility of its cell."""
    return (_PRIOR_FREEDOM * within * _variance_function(mean) + squares) / (_PRIOR_FREEDOM + freedom)


def _against_chance(cells: _Sums, within: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each cell's ē², and the most that chance would make it."""
    mean, squares, freedom = cells.moments()
    chance = _SIGNIFICANT**2 * ratio(_cell_variance(mean, squares, freedom, within), cells.w)
    return mean**2, np.where(freedom > _LEAST_FREEDOM, chance, np.maximum(chance, mean**2))


def _mean_without_peaks(cells: _Sums, within: np.ndarray) -> np.ndarray:
    """What ē lacks in the ordinary cells, where a few great peaks have raised the mean of all."""
    peaks = np.greater(*_against_chance(cells, within)) & (cells.we > 0)
    few = _total(cells.w * peaks) < _FEW_PEAKS * _total(cells.w)
    return (-few.astype(float) * ratio(_total(cells.we * peaks), _total(cells.w * ~peaks))).clip(-0.5)


def _within_variance(cells: _Sums, overall: np.ndarray) -> np.ndarray:
    """σ², pooled over the cells. Its prior is the `overall` variance, for a term with few periods."""
    mean, squares, freedom = cells.moments()
    pooled_squares = _total(squares / _variance_function(mean))
    return (_PRIOR_FREEDOM * overall + pooled_squares) / (_PRIOR_FREEDOM + _total(freedom)) + _TINY


def _pooled_variance(estimates: np.ndarray, sampling_variance: np.ndarray) -> np.ndarray:
    """The random-effects mean of the series' estimates of τ². The median sampling variance stands for their spread."""
    precision = 1 / (sampling_variance + np.median(sampling_variance))
    return np.array(max(np.average(estimates.clip(max=_MOST_POOLED), weights=precision), 0.0))


def _between_variance(estimates: np.ndarray, sampling_variance: np.ndarray, pooled: np.ndarray) -> np.ndarray:
    """τ² by empirical Bayes, under a prior whose mean and standard deviation are both `pooled`.

    As in Efron and Morris's limited translation rule, it is lowered by at most `_SIGNIFICANT` standard errors.
    So one seasonal series among many flat ones keeps its season.
    """
    shrunk = pooled + (estimates - pooled) * pooled**2 / (pooled**2 + sampling_variance)
    return np.maximum(shrunk, estimates - _SIGNIFICANT * np.sqrt(sampling_variance)).clip(0)


def _total(values: np.ndarray) -> np.ndarray:
    return values.sum(axis=1, keepdims=True)
