"""Standardises features for the learners that take weighted sums of them.

These kernels keep the GIL: they take less time than getting it back would.
"""

import numpy as np

from csrl_duck.compiled import cached_njit

_CLIP = 4.0


@cached_njit()
def moments(x: np.ndarray) -> np.ndarray:
    """Each column's mean, and below it the inverse of its standard deviation: 0 if the column does not vary."""
    found = np.zeros((2, x.shape[1]))
    for column in range(x.shape[1]):
        count, total, squares = 0, 0.0, 0.0
        for row in range(len(x)):
            if np.isfinite(x[row, column]):
                count += 1
                total += x[row, column]
        mean = total / max(count, 1)
        for row in range(len(x)):
            if np.isfinite(x[row, column]):
                squares += (x[row, column] - mean) ** 2
        found[0, column] = mean
        if squares > 0:
            found[1, column] = np.sqrt(count / squares)
    return found


@cached_njit()
def standardise(x: np.ndarray, moments: np.ndarray) -> np.ndarray:
    """Clipped standard scores, with the unknown at the mean."""
    scores = np.zeros(x.shape, np.float32)
    for row in range(len(x)):
        for column in range(x.shape[1]):
            if np.isfinite(x[row, column]):
                scores[row, column] = min(
                    max((x[row, column] - moments[0, column]) * moments[1, column], -_CLIP), _CLIP
                )
    return scores
