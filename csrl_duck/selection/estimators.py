"""The selectors as a scikit-learn transformer, for any regression."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from csrl_duck.errors import InputError, suggest
from csrl_duck.selection.selectors import SELECTORS, SelectorSettings, select


class FeatureSelector(SelectorMixin, BaseEstimator):
    """Keep the features that a primary selector marks. X may hold NaN.

    `name` is boruta, boruta_py, chi2, correlation, mutual_info, rfe, lasso or tree. Boruta grows `trees` trees in
    each of at most `rounds` rounds; set `shadows="rotated"` when the rows are a time series, in order.
    Fitting sets `support_`, and `feature_importances_`, which sum to 1 or are all 0.
    """

    def __init__(
        self,
        name: str = "boruta",
        *,
        shadows: str = "shuffled",
        trees: int = 100,
        rounds: int = 40,
        random_state: Any = None,
    ) -> None:
        self.name = name
        self.shadows = shadows
        self.trees = trees
        self.rounds = rounds
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Mark the columns of X that bear on y."""
        settings = self._settings()
        x, target = validate_data(self, X, y, dtype=np.float32, ensure_all_finite="allow-nan", y_numeric=True)
        seed = check_random_state(self.random_state).randint(2**31)
        self.support_, self.feature_importances_ = select(x, target, settings, seed)
        return self

    def _settings(self) -> SelectorSettings:
        for key, choices in {"name": list(SELECTORS), "shadows": ["shuffled", "rotated"]}.items():
            if (value := getattr(self, key)) not in choices:
                raise InputError(f"{key}: {value!r} is unknown. {suggest(str(value), choices)}")
        for key in ("trees", "rounds"):
            if not isinstance(value := getattr(self, key), int | np.integer) or value < 1:
                raise InputError(f"{key}: {value!r} is not a whole number of at least 1.")
        return SelectorSettings(self.name, self.shadows, int(self.trees), int(self.rounds))

    def _get_support_mask(self) -> np.ndarray:
        check_is_fitted(self)
        return self.support_

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.target_tags.required = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags
