from dataclasses import replace

import lightgbm
import numpy as np
import pytest
import xgboost

from csrl_duck.cost import Cost
from csrl_duck.models.handling import HANDLINGS
from csrl_duck.models.learners import LEARNERS, boosting
from csrl_duck.models.learners.objective import CUSP, Objective
from tests.cost.losses import COSTS, name
from tests.learners.planted import best_margin, examples, forecast, noisy_line

TRAIN, TEST = noisy_line(800), noisy_line(1000, seed=1)
every_learner = pytest.mark.parametrize("learner", LEARNERS)


def assert_near_optimum(found, cost, bias):
    misses = found - (10 + TEST.x[:, 0] + best_margin(cost))
    assert abs(misses.mean()) < bias
    # The best constant misses by 1 on average.
    assert np.abs(misses).mean() < 0.45


@every_learner
@pytest.mark.parametrize("handling", HANDLINGS)
@pytest.mark.parametrize("cost", [Cost(1, 6), Cost(6, 1)], ids=["shortage-heavy", "overstock-heavy"])
def test_every_learner_lands_near_the_optimum(learner, handling, cost):
    assert_near_optimum(forecast(TRAIN, cost, TEST, learner=learner, cost_handling=handling), cost, bias=0.25)


@every_learner
@pytest.mark.parametrize("cost", COSTS[1:], ids=name)
def test_every_learner_follows_every_loss(learner, cost):
    assert_near_optimum(forecast(TRAIN, cost, TEST, learner=learner), cost, bias=0.25)


@pytest.mark.parametrize("cost", [Cost(1, 9), Cost(1, 9, "qqc")], ids=["quantile", "expectile"])
def test_the_network_recovers_a_bent_curve_with_changing_spread(cost):
    rng = np.random.default_rng(0)
    x = rng.uniform(-2, 2, (5000, 2))
    mean, spread = 20 + 3 * np.abs(x[:, 0]), 1.5 + 0.6 * x[:, 1]
    train, truth = examples(x, rng.normal(mean, spread)), mean + spread * best_margin(cost)
    assert np.abs(forecast(train, cost) - truth).mean() < 0.2
    assert np.abs(forecast(train, cost, learner="linear") - truth).mean() > 1


@every_learner
def test_the_cost_is_charged_in_units(learner):
    """A squared overstock outweighs a linear shortage at large sizes, and the reverse at small ones."""
    cost, rng = Cost(1, 1, "power", s=2, t=1), np.random.default_rng(0)
    for size in (0.05, 20):
        train = examples(np.empty((600, 0)), rng.normal(10, 1, 600), size)
        assert forecast(train, cost, learner=learner).mean() == pytest.approx(
            10 + best_margin(cost, size) / size, abs=0.2
        )


@every_learner
def test_rows_count_by_their_scale(learner):
    train = examples(np.zeros((200, 1)), np.tile([1, 1, 1, 5], 50), np.tile([1, 1, 1, 10], 50))
    assert forecast(train, Cost(1, 1), learner=learner) == pytest.approx(5, abs=0.1)


def test_the_forecast_moves_with_the_scale_when_the_loss_depends_on_it():
    cost, rng = Cost(1, 1, "power", s=2, t=1), np.random.default_rng(0)
    train = examples(np.empty((3000, 0)), rng.normal(10, 1, 3000), np.tile([0.5, 3], 1500))
    expected = [10 + best_margin(cost, size) / size for size in (0.5, 3)]
    assert forecast(train, cost)[:2] == pytest.approx(expected, abs=0.2)


@pytest.mark.parametrize("learner", ["network", "lightgbm", "svm"])
@pytest.mark.parametrize("loss", ["llc", "qqc"])
def test_the_size_of_prices_and_units_changes_nothing(learner, loss):
    usual = forecast(TRAIN, Cost(1, 4, loss), learner=learner)
    other = replace(TRAIN, x=TRAIN.x * 1024, y=TRAIN.y * 1e6, scale=TRAIN.scale / 1e3)
    assert np.abs(forecast(other, Cost(1e-5, 4e-5, loss), learner=learner) / 1e6 - usual).mean() < 0.03


@pytest.mark.parametrize("cost", COSTS, ids=name)
def test_the_objective_has_the_slope_of_the_cost_in_units(cost):
    train = replace(TRAIN, scale=np.random.default_rng(0).lognormal(size=800))
    objective, output, step = Objective.of(train, cost), np.linspace(-2, 2, 800), 1e-6

    def charge(output):
        return cost.value(train.scale * (objective.centre + objective.spread * output), train.scale * train.y)

    ratio = (charge(output + step) - charge(output - step)) / objective.slope(output)
    ratio = ratio[np.abs(output - objective.target) > CUSP]
    assert ratio[0] > 0
    assert ratio / ratio[0] == pytest.approx(1, rel=1e-4)


@pytest.mark.parametrize("learner", ["lightgbm", "xgboost"])
@pytest.mark.parametrize("level", [0.2, 0.9])
def test_our_pinball_objective_is_as_good_as_the_built_in_one(learner, level):
    cost, shared = Cost(1 - level, level), {"learning_rate": boosting.RATE, "max_depth": boosting.DEPTH, "n_jobs": 1}
    if learner == "lightgbm":
        built_in = lightgbm.LGBMRegressor(objective="quantile", alpha=level, verbosity=-1, **shared)
    else:
        built_in = xgboost.XGBRegressor(objective="reg:quantileerror", quantile_alpha=level, **shared)
    theirs = built_in.set_params(n_estimators=boosting.ROUNDS).fit(TRAIN.x, TRAIN.y).predict(TEST.x)
    ours = forecast(TRAIN, cost, TEST, learner=learner)
    assert cost.value(ours, TEST.y).mean() < 1.05 * cost.value(theirs, TEST.y).mean()
    assert np.abs(ours - (10 + TEST.x[:, 0] + best_margin(cost))).mean() < 0.3
    # From 3.4, XGBoost smooths its own loss, so the two need no longer agree.
    if learner == "lightgbm" or tuple(map(int, xgboost.__version__.split(".")[:2])) < (3, 4):
        assert cost.value(ours, TEST.y).mean() == pytest.approx(cost.value(theirs, TEST.y).mean(), rel=0.05)
        assert np.abs(ours - theirs).mean() < 0.25
