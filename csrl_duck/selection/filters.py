"""Selectors that judge each feature alone. Their tests treat rows as independent, so they are lenient on drift."""

import numpy as np
from scipy import stats
from sklearn.feature_selection import mutual_info_regression

from csrl_duck.selection.marks import ALPHA, Marks, SelectorSettings
from csrl_duck.selection.standardise import standardise


def chi2(x: np.ndarray, y: np.ndarray, settings: SelectorSettings, seed: int) -> Marks:
    """Pearson's test on the table of a feature's quartiles by the target's, at a false discovery rate of 5%."""
    target = _quartiles(y)
    tables = (stats.contingency.crosstab(_quartiles(column), target).count for column in x.T)
    tests = [stats.chi2_contingency(table) for table in tables]
    return Marks(_discoveries([test.pvalue for test in tests]), np.array([test.statistic for test in tests]))


def correlation(x: np.ndarray, y: np.ndarray, settings: SelectorSettings, seed: int) -> Marks:
    """The t-test of Pearson's correlation, at a false discovery rate of 5%. Importance is its square."""
    explained = np.minimum((y @ standardise(x) / len(y)) ** 2, 1)
    return Marks(_discoveries(stats.beta.sf(explained, 0.5, len(y) / 2 - 1)), explained)


def mutual_info(x: np.ndarray, y: np.ndarray, settings: SelectorSettings, seed: int) -> Marks:
    """Mark what shares more information with the target than any feature does with a shuffled target."""
    x = standardise(x)
    information = mutual_info_regression(x, y, random_state=seed)
    chance = mutual_info_regression(x, np.random.default_rng(seed).permutation(y), random_state=seed)
    return Marks(information > chance.max(), information)


def _quartiles(values: np.ndarray) -> np.ndarray:
    """Classes by quartile. The least value, often 0, is a class of its own if it fills one; so is NaN."""
    edges = np.nanquantile(values, [0.25, 0.5, 0.75], method="lower")
    classes = np.searchsorted(edges, values, side="left")
    if edges[0] == np.nanmax(values):
        classes = values == edges[0]
    return np.where(np.isnan(values), -1, classes)


def _discoveries(p_values: np.ndarray | list[float]) -> np.ndarray:
    return np.atleast_1d(stats.false_discovery_control(p_values)) <= ALPHA
