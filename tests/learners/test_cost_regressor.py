import numpy as np
import pytest
from sklearn.utils.estimator_checks import check_estimator

from csrl_duck.errors import InputError
from csrl_duck.models.estimators import CostRegressor
from csrl_duck.models.learners import LEARNERS
from tests.learners.planted import noisy_line


@pytest.mark.parametrize("learner", LEARNERS)
def test_it_keeps_the_estimator_contract(learner):
    check_estimator(CostRegressor(learner), on_skip=None)


def test_targets_may_be_negative():
    train = noisy_line(1000)
    model = CostRegressor(over=1, under=4, random_state=0).fit(train.x, train.y - 100)
    errors = model.predict(train.x) - (train.y - 100)
    assert (errors > 0).mean() == pytest.approx(0.8, abs=0.02)
    assert model.mean_cost(train.x, train.y - 100) == pytest.approx(np.maximum(errors, -4 * errors).mean())


@pytest.mark.parametrize(
    ("setting", "message"),
    [({"learner": "forrest"}, "Did you mean 'forest'"), ({"under": 0}, "under: 0"), ({"s": "2"}, "s: '2'")],
)
def test_a_bad_parameter_is_named(setting, message):
    with pytest.raises(InputError, match=message):
        CostRegressor(**setting).fit([[1.0]], [1.0])
