"""Data whose best forecast is known."""

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.stats import norm

from csrl_duck.models.ensemble import LearnerSettings, fit_ensemble, predict_ensemble
from csrl_duck.models.examples import Examples

NOISE = norm.ppf((np.arange(400) + 0.5) / 400)


def examples(x, y, scale=1.0):
    rows = len(y)
    return Examples(np.float32(x), np.float64(y), np.ones(rows) * scale, np.zeros(rows, bool), np.arange(rows))


def noisy_line(rows, seed=0):
    """y is 10 + x[0] + standard normal noise; the two other features are idle."""
    rng = np.random.default_rng(seed)
    x = rng.uniform(-2, 2, (rows, 3))
    return examples(x, 10 + x[:, 0] + rng.normal(size=rows))


def best_margin(cost, spread=1.0):
    """What to add to the mean when the noise is normal, found without `Cost.best`."""
    found = minimize_scalar(lambda z: cost.value(spread * z, spread * NOISE).mean(), bounds=(-3, 3))
    return spread * found.x


def forecast(train, cost, test=None, members=None, **settings):
    test, chosen = test or train, LearnerSettings(**settings)
    state = fit_ensemble(train, members or [np.arange(train.x.shape[1])], cost, chosen, seed=0)
    return predict_ensemble(state, test.x, test.scale, cost, chosen)
