"""The selectors inside scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

from csrl_duck.errors import InputError
from csrl_duck.selection.estimators import FeatureSelector
from csrl_duck.selection.selectors import SELECTORS


@pytest.mark.filterwarnings("ignore:No features were selected")
@pytest.mark.parametrize("name", SELECTORS)
def test_keeps_the_estimator_contract(name):
    check_estimator(FeatureSelector(name, trees=1, rounds=8 if name == "boruta" else 2), on_skip=None)


def test_selects_named_columns_in_a_pipeline():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 6)), columns=list("abcdef"))
    model = make_pipeline(FeatureSelector(random_state=0), LinearRegression()).fit(frame, 2 * frame.b - frame.e)
    assert list(model[0].get_feature_names_out()) == ["b", "e"]
    np.testing.assert_allclose(model[1].coef_, [2, -1])


@pytest.mark.parametrize(
    ("setting", "message"),
    [({"name": "laso"}, "Did you mean 'lasso'"), ({"shadows": "rotate"}, "'rotated'"), ({"rounds": -1}, "rounds")],
)
def test_a_bad_setting_is_named(setting, message):
    with pytest.raises(InputError, match=message):
        FeatureSelector(**setting).fit(np.eye(9), np.arange(9))
