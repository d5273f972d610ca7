"""Tells the spikes in demand that the calendar explains from those that came by chance.

Credibility rests on variances, and a few bulk orders are most of any variance. Two that happen to share a date would
make a season. So the effects are estimated without the spikes that the calendar does not bear out.
"""

from collections.abc import Iterable

import numpy as np

from csrl_duck.seasons.smoothing import ratio

_SPIKE = 3
"""A spike is this many times both what was expected then and the series' mean sale."""
_LEAST_ECHO = 1 / 3
"""The other periods of a cell bear a spike out if on average they have this share of its excess."""
_SEVERAL = 1.5
"""An echo of more than so many spikes is more than one coincidence."""
_ALIKE = 2
"""Spikes within this factor are of one kind."""


def by_chance(sold: np.ndarray, known: np.ndarray, expected: np.ndarray, terms: Iterable[np.ndarray]) -> np.ndarray:
    """Marks the one-off spikes, and those that came only twice in a series with two or more one-offs like them.

    `terms` has each period's cell in each term. A spike on a date that has come round only once is no one-off yet.
    """
    mean_sale = ratio(sold.sum(axis=1), (sold > 0).sum(axis=1))[:, None]
    spikes = sold > _SPIKE * np.maximum(expected, mean_sale)
    rows = spikes.any(axis=1)
    if not rows.any():
        return spikes
    excess = known[rows] * ratio(sold[rows] - expected[rows], np.maximum(expected[rows], mean_sale[rows]))
    echo, untested = np.zeros_like(excess), np.zeros(excess.shape, bool)
    for cells in terms:
        total, count = (_of_others(each, cells) for each in (excess, known[rows]))
        echo = np.where((cells >= 0) & (total >= _LEAST_ECHO * count * excess), np.maximum(echo, total), echo)
        untested |= (cells >= 0) & (count == 0)
    one_off = spikes[rows] & (echo == 0) & ~untested
    second_largest = np.sort(excess * one_off, axis=1)[:, -2:-1]
    spikes[rows] &= one_off | (echo < _SEVERAL * excess) & (excess < _ALIKE * second_largest)
    return spikes


def _of_others(values: np.ndarray, cells: np.ndarray) -> np.ndarray:
    """For each series and period, the sum over the other periods of its cell."""
    places = cells + 1 + (cells.max() + 2) * np.arange(len(values))[:, None]
    return np.bincount(places.ravel(), values.ravel())[places] - values
