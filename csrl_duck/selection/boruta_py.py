"""The boruta package itself, on scikit-learn's forest: the reference for our kernel. Its shadows are shuffled."""

import numpy as np
from boruta import BorutaPy
from sklearn.ensemble import RandomForestRegressor

from csrl_duck.selection.marks import ALPHA, DEPTH, Marks, SelectorSettings


class _KeepsVerdicts(BorutaPy):
    """BorutaPy's `support_` names every feature whenever none was rejected, so read its verdicts instead."""

    def _do_tests(self, dec_reg: np.ndarray, hit_reg: np.ndarray, _iter: int) -> np.ndarray:
        self.verdicts_ = super()._do_tests(dec_reg, hit_reg, _iter)
        return self.verdicts_


def boruta_py(x: np.ndarray, y: np.ndarray, settings: SelectorSettings, seed: int) -> Marks:
    """Mark the confirmed features. BorutaPy refuses NaN, so it gets ranks, with NaN last as in our kernel."""
    ranks = np.column_stack([np.unique(column, return_inverse=True)[1] for column in x.T])
    forest = RandomForestRegressor(max_depth=DEPTH, max_features="sqrt")
    # It runs one round fewer than max_iter.
    model = _KeepsVerdicts(forest, settings.trees, alpha=ALPHA, max_iter=settings.rounds + 1, random_state=seed)
    model.fit(ranks.astype(np.float32), y)
    return Marks(model.verdicts_ == 1, np.nansum(model.importance_history_, axis=0))
