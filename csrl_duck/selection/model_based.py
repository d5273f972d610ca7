"""Selectors that fit one model to all features and read its weights."""

import numpy as np
from sklearn.ensemble import RandomForestRegressor
from sklearn.feature_selection import RFE
from sklearn.linear_model import Lasso, Ridge

from csrl_duck.selection.marks import DEPTH, Marks, SelectorSettings
from csrl_duck.selection.standardise import standardise


def rfe(x: np.ndarray, y: np.ndarray, settings: SelectorSettings, seed: int) -> Marks:
    """Refit a ridge regression, dropping the weakest twentieth of the p features each time, until √p are left."""
    x, p = standardise(x), x.shape[1]
    ridge = Ridge(alpha=len(y) / 10)
    marked = np.ones(p, bool)
    if p > 1:
        marked = RFE(ridge, n_features_to_select=round(np.sqrt(p)), step=0.05).fit(x, y).support_
    importance = np.zeros(p)
    importance[marked] = np.abs(ridge.fit(x[:, marked], y).coef_)
    return Marks(importance > 0, importance)


def lasso(x: np.ndarray, y: np.ndarray, settings: SelectorSettings, seed: int) -> Marks:
    """The scaled lasso (Sun and Zhang, 2012): a penalty of σ·√(2 ln 2p / n), with σ refitted from the residuals."""
    x, (n, p) = standardise(x), x.shape
    model = Lasso(tol=1e-3, max_iter=10_000, warm_start=True)
    noise = 1.0
    for _ in range(3):
        model.set_params(alpha=noise * np.sqrt(2 * np.log(2 * p) / n)).fit(x, y)
        noise = max(np.std(y - model.predict(x)), 0.05)
    return Marks(model.coef_ != 0, np.abs(model.coef_))


def tree(x: np.ndarray, y: np.ndarray, settings: SelectorSettings, seed: int) -> Marks:
    """Mark the features of at least average importance in one random forest."""
    forest = RandomForestRegressor(settings.trees, max_depth=DEPTH, max_features=1 / 3, random_state=seed)
    importance = forest.fit(standardise(x), y).feature_importances_
    return Marks((importance > 0) & (importance >= importance.mean()), importance)
