"""Inputs for the selectors that refuse NaN or depend on scale."""

import numpy as np


def standardise(x: np.ndarray) -> np.ndarray:
    """Columns of mean 0 and variance 1 (0 if constant), with the mean in place of NaN."""
    x = x.astype(np.float64)
    centred = np.nan_to_num(x - np.nanmean(x, axis=0))
    spread = centred.std(axis=0)
    return centred / np.where(spread > 0, spread, 1)
