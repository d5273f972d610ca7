"""Moving averages along the periods."""

import numpy as np

from csrl_duck.compiled import cached_njit

_MOST_GROWTH = 2
"""A level that more than doubled or halved in a year had a launch or an end, which will not happen again."""


def ratio(above: np.ndarray, below: np.ndarray, otherwise: np.ndarray | float = 0.0) -> np.ndarray:
    """`otherwise` where the denominator is 0, or only a rounding error."""
    with np.errstate(all="ignore"):
        return np.where(below > 1e-9, above / below, otherwise)


def running(values: np.ndarray) -> np.ndarray:
    """Column j holds the sum of the columns before j."""
    return np.pad(values.cumsum(axis=1), ((0, 0), (1, 0)))


def kernel_ratio(above: np.ndarray, below: np.ndarray, bandwidth: int) -> np.ndarray:
    """Σ k·above / Σ k·below around each period: the Nadaraya–Watson estimate, with a triangular kernel k.

    The triangle is a moving sum of a moving sum, each over `bandwidth` periods to either side.
    """
    return ratio(_triangular_sum(above, bandwidth), _triangular_sum(below, bandwidth))


def _triangular_sum(values: np.ndarray, bandwidth: int) -> np.ndarray:
    columns = np.ascontiguousarray(np.atleast_3d(values), float)
    return _two_moving_sums(columns, 2 * bandwidth + 1).reshape(values.shape)


@cached_njit(nogil=True)
def _two_moving_sums(values: np.ndarray, width: int) -> np.ndarray:
    """Each is a difference of cumulative sums. That is exactly 0 over a run of zeros, so no level is negative."""
    series, periods, columns = values.shape
    sums, first, second = np.empty_like(values), np.zeros(periods + 2 * width), np.zeros(periods + width)
    for row in range(series):
        for column in range(columns):
            once = twice = 0.0
            for t in range(periods + width - 1):
                once += values[row, t, column] if t < periods else 0.0
                twice += once - first[t + 1]
                first[t + 1 + width], second[t + 1] = once, twice
            for t in range(periods):
                sums[row, t, column] = second[t + width] - second[t]
    return sums


def trend(level: np.ndarray, known: np.ndarray, year: int) -> np.ndarray:
    """The centred moving average over a year, as in a classical decomposition.

    Within half a year of an end of the history the window cannot be centred. There the outermost year's mean is
    extrapolated, at its growth over the year next to it. With under two years of history the two overlap, which damps
    the growth.
    """
    periods = level.shape[1]
    earliest = known.argmax(axis=1)[:, None]
    latest = np.maximum(periods - known[:, ::-1].argmax(axis=1)[:, None] - year, earliest)
    sums, counts = running(level * known), running(known)

    def year_from(start: np.ndarray) -> np.ndarray:
        end = np.minimum(start + year, periods)
        total, count = (np.take_along_axis(a, end, 1) - np.take_along_axis(a, start, 1) for a in (sums, counts))
        return ratio(total, count)

    centred = np.arange(periods) - year // 2
    start = np.clip(centred, earliest, latest)
    overhang = centred - start
    inner = np.clip(start - np.sign(overhang) * year, earliest, latest)
    mean = year_from(start)
    growth = ratio(mean, year_from(inner), 1).clip(1 / _MOST_GROWTH, _MOST_GROWTH)
    return mean * growth ** (np.abs(overhang).clip(max=year) / year)
