"""Groups of items with like attributes.

A method is a function of (points, clusters, seed) that returns a label for each point, or -1 for noise. It sees a
bounded sample, so memory does not grow with the square of the catalogue. To add one, name it in CLUSTERINGS.
"""

from pkgutil import resolve_name

import numpy as np

from csrl_duck.selection.similarity import centres, embed, nearest, number_by_appearance

# Named, not imported, so that a run loads only the libraries of the method it uses.
CLUSTERINGS = {
    "hierarchical": "hierarchy:hierarchical",
    "kmeans": "families:kmeans",
    "density": "families:density",
    "spectral": "families:spectral",
    "grid": "families:grid",
    "mixture": "families:mixture",
}
_SAMPLE = 2000
_PAIRS = 100_000_000


def cluster(numeric: np.ndarray, codes: np.ndarray, method: str, clusters: int | None, seed: int) -> np.ndarray:
    """A label for each item, from 0 in order of first appearance.

    `numeric` (items, a) holds NaN and `codes` (items, b) holds -1 where an attribute is missing. `clusters` is an
    upper limit, chosen from the data if None. Items with equal attributes share a cluster. Noise, and items beyond
    a sample of 2,000, join the cluster whose centre is nearest.
    """
    n, seed = len(numeric), int(seed) % 2**32
    if n < 2 or numeric.shape[1] + codes.shape[1] == 0:
        return np.zeros(n, int)
    kinds = number_by_appearance(np.hstack([np.where(np.isfinite(numeric), numeric, np.inf), codes]))
    points = embed(numeric, codes)
    sample = np.sort(np.random.default_rng(seed).permutation(n)[:_SAMPLE])
    count = clusters or resolve_name(f"{__package__}.hierarchy:choose_count")(points[sample], n)
    if count > kinds.max():
        return kinds
    if count == 1:
        return np.zeros(n, int)

    labels = np.full(n, -1)
    if count >= len(np.unique(kinds[sample])):
        labels[sample] = kinds[sample]
    else:
        labels[sample] = resolve_name(f"{__package__}.{CLUSTERINGS[method]}")(points[sample], count, seed)
    placed = labels >= 0
    if not placed.any():
        return np.zeros(n, int)
    labels[placed] = number_by_appearance(labels[placed])
    if not placed.all():
        labels[~placed] = nearest(points[~placed], centres(points[placed], labels[placed]))
    first_of_kind = np.unique(kinds, return_index=True)[1]
    return number_by_appearance(labels[first_of_kind][kinds])


def assign(numeric: np.ndarray, codes: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """The labels, with each -1 replaced by the label of the most similar labelled item (0 if there is none).

    Beyond 100 million pairs, only an even sample of the labelled items is searched, with one from every cluster.
    """
    labels = np.array(labels)
    placed = labels >= 0
    if placed.all() or not placed.any():
        return np.maximum(labels, 0)
    points = embed(numeric, codes)
    known, unknown = np.flatnonzero(placed), np.flatnonzero(~placed)
    stride = 1 + len(known) * len(unknown) // _PAIRS
    known = np.union1d(known[::stride], known[np.unique(labels[known], return_index=True)[1]])
    labels[unknown] = labels[known[nearest(points[unknown], points[known])]]
    return labels
