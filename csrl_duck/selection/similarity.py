"""Items as points, so that the distance between two says how unlike their attributes are.

A text attribute adds 1 to the squared distance of items that differ in it. A quantity adds the square of their
difference on a scale from 0 to 1. A missing text is half as far from every other; a missing quantity is about average.

Whole numbers may be ids or quantities, so they count as both. Equality counts as for text, as far as values repeat.
Order counts fully if the distinct values are bunched or skewed, as weights and prices are; if they are spread evenly,
as serial numbers are, it counts only as much as one shared value does, which for a near-unique id is next to nothing.
"""

import numpy as np
from scipy import sparse

_BLOCK = 4_000_000  # distances held at once


def number_by_appearance(values: np.ndarray) -> np.ndarray:
    """Integers from 0, equal where the values (or rows) are."""
    _, first, inverse = np.unique(values, axis=0, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first))[inverse]


def embed(numeric: np.ndarray, codes: np.ndarray) -> sparse.csr_array:
    """One row for each item, whatever the order of the columns and the numbering of the codes."""
    numeric = np.where(np.isfinite(numeric), numeric, np.nan)
    blocks = [sparse.csr_array((len(numeric), 1))]
    for column in sorted(numeric.T, key=np.ndarray.tobytes):
        blocks += _number(column)
    renumbered = (np.where(column < 0, -1, number_by_appearance(column)) for column in codes.T)
    blocks += map(_category, sorted(renumbered, key=np.ndarray.tobytes))
    return sparse.hstack(blocks, format="csr")


def _category(levels: np.ndarray) -> sparse.csr_array:
    items = np.flatnonzero(levels >= 0)
    shape = (len(levels), levels.max(initial=0) + 1)
    return sparse.csr_array((np.full(len(items), np.sqrt(0.5)), (items, levels[items])), shape)


def _number(column: np.ndarray) -> list[sparse.csr_array]:
    known = ~np.isnan(column)
    missing = _category(known.astype(int)) / 4
    values, inverse, counts = np.unique(column[known], return_inverse=True, return_counts=True)
    if len(values) < 2:
        return [missing]
    scaled = (values - values[0]) / (values[-1] - values[0])
    shares = counts / counts.sum()
    # Ranks tame outliers, and the values keep the gaps between groups.
    places = (scaled + np.cumsum(shares) - shares / 2) / 2
    place = np.zeros(len(column))
    place[known] = (places - places @ shares)[inverse]
    if (values != np.round(values)).any():
        return [missing, sparse.csr_array(place[:, None])]

    # Kolmogorov's distance from an even spread, less what a random draw of serial numbers would show.
    unevenness = np.abs(scaled - np.linspace(0, 1, len(values))).max() - 1.5 / np.sqrt(len(values))
    order = np.clip(max(5 * unevenness, np.sqrt(shares @ shares)), 0, 1)
    levels = np.full(len(column), -1)
    levels[known] = inverse
    equality = np.sqrt(1 - len(values) / counts.sum())
    return [missing, equality * _category(levels), sparse.csr_array(order * place[:, None])]


def nearest(points: sparse.csr_array, others: sparse.csr_array) -> np.ndarray:
    """For each point, the index of the nearest of the others."""
    lengths = others.power(2).sum(axis=1)
    across = others.T.tocsr()
    size = max(1, _BLOCK // others.shape[0])
    blocks = (points[start : start + size] for start in range(0, points.shape[0], size))
    return np.concatenate([(lengths - 2 * (block @ across).toarray()).argmin(axis=1) for block in blocks])


def centres(points: sparse.csr_array, labels: np.ndarray) -> sparse.csr_array:
    """The mean point of each label from 0."""
    shares = 1 / np.bincount(labels)[labels]
    return sparse.csr_array((shares, (labels, np.arange(len(labels))))) @ points


def distances(points: sparse.csr_array) -> np.ndarray:
    """The square matrix of distances, for a bounded sample."""
    products = (points @ points.T).toarray()
    lengths = products.diagonal()
    return np.sqrt(np.maximum(lengths[:, None] + lengths - 2 * products, 0))
