"""Moving sums and levels."""

from math import prod

import numpy as np

from csrl_duck.compiled import cached_njit


def ratio(above: np.ndarray, below: np.ndarray, otherwise: np.ndarray | float = 0.0) -> np.ndarray:
    known = below > 1e-9
    return np.where(known, above / np.where(known, below, 1), otherwise)


def blurred(values: np.ndarray, reach: int) -> np.ndarray:
    """A mean along the periods, under a triangle that reaches twice so many to each side."""
    series = np.ascontiguousarray(values, float).reshape(*values.shape[:2], prod(values.shape[2:]))
    return _centred_mean(_centred_mean(series, reach), reach).reshape(values.shape)


@cached_njit(nogil=True)
def _centred_mean(values: np.ndarray, reach: int) -> np.ndarray:
    """Periods beyond the ends count as 0."""
    means, periods = np.empty_like(values), values.shape[1]
    for series in range(len(values)):
        for part in range(values.shape[2]):
            total = 0.0
            for t in range(-reach, periods):
                total += values[series, t + reach, part] if t + reach < periods else 0.0
                if t >= 0:
                    means[series, t, part] = total / (2 * reach + 1)
                    total -= values[series, t - reach, part] if t >= reach else 0.0
    return means


def running(values: np.ndarray) -> np.ndarray:
    """Column j holds the sum of the columns before j."""
    return np.pad(values.cumsum(axis=1), ((0, 0), (1, 0)))


def year_level(level: np.ndarray, known: np.ndarray, year: int) -> np.ndarray:
    """The mean over the year around each period, which has no season. Near an end it goes on at its last growth."""
    periods = np.arange(level.shape[1])
    first = known.argmax(axis=1)[:, None]
    latest = np.maximum(level.shape[1] - known[:, ::-1].argmax(axis=1)[:, None] - year, first)
    sums, counts = running(level * known), running(known)

    def mean_from(start: np.ndarray) -> np.ndarray:
        end = np.minimum(start + year, len(periods))
        total, count = (np.take_along_axis(a, end, 1) - np.take_along_axis(a, start, 1) for a in (sums, counts))
        return ratio(total, count)

    start = np.clip(periods - year // 2, first, latest)
    beyond = periods - year // 2 - start
    inner = np.clip(start - np.sign(beyond) * year, first, latest)
    growth = ratio(mean_from(start), mean_from(inner), 1).clip(0.5, 2)
    return mean_from(start) * growth ** (np.abs(beyond).clip(max=year) / np.maximum(np.abs(start - inner), year / 2))
