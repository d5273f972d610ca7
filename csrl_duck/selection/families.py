"""One clustering from each of the other families: partitioning, density, graph, grid and model-based."""

import numpy as np
from scipy import sparse
from sklearn.cluster import HDBSCAN, KMeans, SpectralClustering
from sklearn.decomposition import KernelPCA
from sklearn.mixture import GaussianMixture

from csrl_duck.selection.similarity import distances


def _components(points: sparse.csr_array, count: int, seed: int) -> np.ndarray:
    """The leading principal components; k centres span fewer than k of them."""
    products = (points @ points.T).toarray()
    analysis = KernelPCA(count, kernel="precomputed", eigen_solver="randomized", random_state=seed)
    return analysis.fit_transform(products)


def kmeans(points: sparse.csr_array, clusters: int, seed: int) -> np.ndarray:
    """The best of three runs of k-means."""
    return KMeans(clusters, n_init=3, random_state=seed).fit_predict(_components(points, clusters, seed))


def density(points: sparse.csr_array, clusters: int, seed: int) -> np.ndarray:
    """The largest of HDBSCAN's dense regions that hold over half the size of an average cluster."""
    size = max(2, points.shape[0] // (2 * clusters) + 1)
    scan = HDBSCAN(size, min_samples=min(size, 3), metric="precomputed", cluster_selection_method="leaf", copy=False)
    labels = scan.fit_predict(distances(points))
    largest = np.argsort(-np.bincount(labels[labels >= 0]), kind="stable")[:clusters]
    return np.where(np.isin(labels, largest), labels, -1)


def spectral(points: sparse.csr_array, clusters: int, seed: int) -> np.ndarray:
    """A normalised cut of the graph in which like items are strongly tied. A long tail keeps the graph connected."""
    squares = distances(points) ** 2
    ties = (1 + squares / squares.mean()) ** -4
    cut = SpectralClustering(clusters, affinity="precomputed", assign_labels="cluster_qr", random_state=seed)
    return cut.fit_predict(ties)


def grid(points: sparse.csr_array, clusters: int, seed: int) -> np.ndarray:
    """The fullest cells that do not touch, in the coarsest grid over the principal components that has enough."""
    places = _components(points, min(clusters, 20), seed)
    places = (places - places.min(axis=0)) / np.ptp(places, axis=0).max()
    for divisions in 4 * 1.25 ** np.arange(40):
        cells, cell_of, counts = np.unique(places * divisions // 1, axis=0, return_inverse=True, return_counts=True)
        peaks: list[int] = []
        while counts.any() and len(peaks) < clusters:
            peaks.append(int(counts.argmax()))
            counts[np.abs(cells - cells[peaks[-1]]).max(axis=1) <= 1] = 0
        if len(peaks) == clusters:
            break
    return np.where(np.isin(cell_of, peaks), cell_of, -1)


def mixture(points: sparse.csr_array, clusters: int, seed: int) -> np.ndarray:
    """A mixture of Gaussians with diagonal covariances, floored so that none collapses on to equal items."""
    places = _components(points, clusters, seed)
    model = GaussianMixture(clusters, covariance_type="diag", reg_covar=places.var() / 10, n_init=3, random_state=seed)
    return model.fit_predict(places)
