"""The primary selectors, which mark the features that bear on a target.

A selector is a function of (x, y, settings, seed) that returns Marks. It gets distinct, varying columns in an
order fixed by their contents, and a standardised target. To add one, name it in SELECTORS.
"""

from pkgutil import resolve_name

import numpy as np

from csrl_duck.selection.marks import Marks, SelectorSettings

__all__ = ["SELECTORS", "Marks", "SelectorSettings", "select"]

# Named, not imported, so that a run loads only the libraries of the selector it uses.
SELECTORS = {
    "boruta": "boruta:boruta",
    "boruta_py": "boruta_py:boruta_py",
    "chi2": "filters:chi2",
    "correlation": "filters:correlation",
    "mutual_info": "filters:mutual_info",
    "rfe": "model_based:rfe",
    "lasso": "model_based:lasso",
    "tree": "model_based:tree",
}
_FEWEST_ROWS = 5


def select(x: np.ndarray, y: np.ndarray, settings: SelectorSettings, seed: int) -> Marks:
    """Mark the columns of x (rows in time order, NaN for missing) that bear on y.

    Importances are non-negative and sum to 1, or are all 0. A constant column is never marked, and nothing is when
    y is constant or known in under five rows. Equal columns get the same mark and share one importance.
    """
    known = np.isfinite(y)
    y = np.asarray(y[known], np.float64)
    marked, importance = np.zeros(x.shape[1], bool), np.zeros(x.shape[1])
    if len(y) < _FEWEST_ROWS or y.min() == y.max():
        return Marks(marked, importance)

    # Equal columns must be equal in their bytes: adding 0 turns -0 into 0, and there are many NaNs.
    columns = np.add(x[known].T, 0, dtype=np.float32, order="C")
    columns[~np.isfinite(columns)] = np.nan
    bits = columns.view(np.uint32)
    varying = np.flatnonzero((bits != bits[:, :1]).any(axis=1))
    if not len(varying):
        return Marks(marked, importance)
    contents = columns[varying].view(f"V{columns[0].nbytes}").ravel()
    _, first, original, copies = np.unique(contents, return_index=True, return_inverse=True, return_counts=True)

    selector = resolve_name(f"{__package__}.{SELECTORS[settings.name]}")
    found = selector(columns[varying[first]].T, (y - y.mean()) / y.std(), settings, int(seed) % 2**32)
    marked[varying] = found.marked[original]
    importance[varying] = (found.importance / copies / (found.importance.sum() or 1))[original]
    return Marks(marked, importance)
