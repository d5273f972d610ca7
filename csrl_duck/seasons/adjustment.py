"""Seasonal adjustment: how much of the calendar's effects a series' demand is divided by, and in which periods."""

import numpy as np

from csrl_duck.seasons.smoothing import kernel_ratio, ratio

_WEAK, _STRONG = 0.05, 0.3
"""The shares of the error removed at which division begins, and at which it is in full."""
OFF_SEASON = 0.1
"""Under a smaller factor, one sale would count as ten or more."""


def strength(demand: np.ndarray, calendar: np.ndarray, others: np.ndarray, year: int) -> np.ndarray:
    """The power, from 0 to 1, of the `calendar` factors by which to divide each series.

    It rises with the share of the error that they remove, given the `others`. Dividing by a weak pattern adds more
    noise than it removes.
    """
    with_calendar, without = (_squared_error(demand, factors, year) for factors in (calendar * others, others))
    return np.interp(1 - ratio(with_calendar, without, 1), (_WEAK, _STRONG), (0, 1))[:, None]


def off_season(divisor: np.ndarray, season: np.ndarray, dates: np.ndarray, past: np.ndarray) -> np.ndarray:
    """The periods in which so little sells that it says nothing of the level."""
    # A high season does not make up for a date on which nothing sells.
    low = dates * np.minimum(season, 1) < OFF_SEASON
    # A past period at a season's edge was only partly in it.
    padded = np.pad(low, ((0, 0), (1, 1)))
    edge = (padded[:, :-2] | padded[:, 2:]) & past
    return (divisor < OFF_SEASON) | (low | edge) & (divisor != 1)


def _squared_error(demand: np.ndarray, factors: np.ndarray, year: int) -> np.ndarray:
    """Σ (demand − level·factor)² / level, around a level so slow that it follows under half of a season.

    It is not divided by the factor, as Pearson's χ² is, so a period counts the same with the calendar and without.
    """
    known, sold = np.isfinite(demand), np.nan_to_num(demand)
    level = kernel_ratio(sold, factors * known, year // 4)
    return (known * ratio((sold - level * factors) ** 2, level)).sum(axis=1)
