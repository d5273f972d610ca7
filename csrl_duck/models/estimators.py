"""The cost-trained learners as a scikit-learn regressor, for any regression."""

from numbers import Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from csrl_duck.cost import LOSSES, Cost
from csrl_duck.errors import InputError, suggest
from csrl_duck.models.examples import Examples
from csrl_duck.models.handling import HANDLINGS, predict_handled
from csrl_duck.models.learners import LEARNERS, learner_named


class CostRegressor(RegressorMixin, BaseEstimator):
    """Predict what costs least, when a unit too high costs `over` and a unit too low costs `under`. X may hold NaN.

    `learner` is network, linear, forest, xgboost, lightgbm or svm. `loss`, `s`, `t` and `delta` are those of
    `csrl_duck.cost.Cost`. `cost_handling` is native, reweight or offset; the last validates on the later rows.
    Fitting sets `cost_`, and `state_`, a dict of plain arrays.
    """

    def __init__(
        self,
        learner: str = "network",
        *,
        over: float = 1.0,
        under: float = 1.0,
        loss: str = "llc",
        s: float = 1.0,
        t: float = 1.0,
        delta: float = 1.0,
        cost_handling: str = "native",
        random_state: Any = None,
    ) -> None:
        self.learner = learner
        self.over = over
        self.under = under
        self.loss = loss
        self.s = s
        self.t = t
        self.delta = delta
        self.cost_handling = cost_handling
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self._check_parameters()
        x, target = validate_data(
            self, X, y, dtype=np.float32, order="C", ensure_all_finite="allow-nan", y_numeric=True
        )
        rows, features = x.shape
        examples = Examples(x, target.astype(float), np.ones(rows), np.zeros(rows, bool), np.arange(rows))
        seed = check_random_state(self.random_state).randint(2**31)
        self.cost_ = Cost(self.over, self.under, self.loss, self.s, self.t, self.delta)
        fit = HANDLINGS[self.cost_handling]
        self.state_ = fit(learner_named(self.learner), examples, [np.arange(features)], self.cost_, seed)
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        x = validate_data(self, X, dtype=np.float32, ensure_all_finite="allow-nan", reset=False)
        return predict_handled(learner_named(self.learner), self.state_, x)[:, 0]

    def mean_cost(self, X: ArrayLike, y: ArrayLike) -> float:
        """What the predictions cost a row. `score` is the usual R², which penalises leaning to the cheaper side."""
        predicted = self.predict(X)
        return float(self.cost_.value(predicted, np.ravel(y)).mean())

    def _check_parameters(self) -> None:
        for key, choices in {"learner": list(LEARNERS), "loss": LOSSES, "cost_handling": list(HANDLINGS)}.items():
            if (value := getattr(self, key)) not in choices:
                raise InputError(f"{key}: {value!r} is unknown. {suggest(str(value), choices)}")
        for key in ("over", "under", "s", "t", "delta"):
            if not isinstance(value := getattr(self, key), Real) or not 0 < float(value) < np.inf:
                raise InputError(f"{key}: {value!r} is not a finite number above 0.")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
