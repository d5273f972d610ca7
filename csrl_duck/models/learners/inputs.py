"""Standardises features for the learners that take weighted sums of them."""

import numpy as np
from numba import njit

_CLIP = 4.0


@njit(cache=True, nogil=True)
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


def standardise(x: np.ndarray, moments: np.ndarray) -> np.ndarray:
    """Clipped standard scores, with the unknown at the mean."""
    scores = (np.where(np.isfinite(x), x, moments[0]) - moments[0]) * moments[1]
    return scores.clip(-_CLIP, _CLIP).astype(np.float32, order="C")
