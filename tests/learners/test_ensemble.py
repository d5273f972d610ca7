from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from csrl_duck.cost import Cost
from csrl_duck.models.ensemble import (
    LearnerSettings,
    decompose,
    draw_members,
    fit_ensemble,
    predict_ensemble,
    predict_members,
)
from csrl_duck.models.handling import HANDLINGS
from csrl_duck.models.learners import LEARNERS
from csrl_duck.models.state import from_bytes, to_bytes
from csrl_duck.models.validation import out_of_sample
from tests.cost.losses import COSTS
from tests.learners.planted import examples, forecast, noisy_line

MEMBERS = [np.array([2, 0, 1]), np.array([], dtype=int)]
COMBINERS = ["mean", "quantile", "regression"]


def gappy(rows):
    """Intermittent demand in rows that share periods, with NaN, infinity and an empty column."""
    rng = np.random.default_rng(0)
    x = np.where(rng.random((rows, 3)) < 0.2, np.nan, rng.normal(size=(rows, 3)))
    x[:, 1], x[0, 2] = np.nan, np.inf
    train = examples(x, rng.poisson(np.where(x[:, 0] > 0, 3, 0.1)), rng.lognormal(size=rows))
    return replace(train, period=np.arange(rows) // 2)


@pytest.mark.parametrize("learner", LEARNERS)
@pytest.mark.parametrize("handling", HANDLINGS)
def test_every_setting_works_and_survives_storage(learner, handling):
    train = gappy(60)
    # Each handling starts at another combiner, so that every loss meets every combiner too.
    for turn, cost in enumerate([*COSTS[:2], *COSTS[4:]], start=list(HANDLINGS).index(handling)):
        settings = LearnerSettings(learner, handling, COMBINERS[turn % 3])
        state = fit_ensemble(train, MEMBERS, cost, settings, seed=2**32 - 1)
        found = predict_ensemble(state, train.x, train.scale, cost, settings)
        assert found.shape == (60,) and (found >= 0).all() and found.max() < 3 * train.y.max()
        stored = from_bytes(to_bytes(state))
        assert np.array_equal(predict_ensemble(stored, train.x[5:12], train.scale[5:12], cost, settings), found[5:12])


@pytest.mark.parametrize("learner", LEARNERS)
def test_constant_demand_is_forecast_exactly_from_however_few_rows(learner):
    for (rows, value), handling in product([(1, 2.0), (3, 0.7), (30, 0.0)], HANDLINGS):
        train = replace(gappy(rows), y=np.full(rows, value))
        found = forecast(train, Cost(1, 4), gappy(9), learner=learner, cost_handling=handling, combine="regression")
        assert found == pytest.approx(value)


@pytest.mark.parametrize("learner", LEARNERS)
def test_a_member_sees_only_its_own_columns(learner):
    train, cost, settings = noisy_line(300), Cost(1, 3), LearnerSettings(learner)
    members = [np.array([2, 0]), np.array([2]), np.array([], dtype=int)]
    state = fit_ensemble(train, members, cost, settings, seed=0)
    assert to_bytes(state) == to_bytes(fit_ensemble(train, members, cost, settings, seed=0))
    before = predict_members(state, train.x, train.scale, cost, settings)
    after = predict_members(state, train.x * [-1, -1, 1], train.scale, cost, settings)
    assert (before != after).any(axis=0).tolist() == [True, False, False]
    assert before[:, 2] == pytest.approx(np.quantile(train.y, 0.75), abs=0.1)
    assert predict_members(state, train.x[:0], train.scale[:0], cost, settings).shape == (0, 3)


def test_a_wide_network_finds_its_last_column():
    x = np.random.default_rng(0).normal(size=(900, 21))
    assert np.abs(forecast(examples(x, 10 + x[:, 20]), Cost(1, 1)) - (10 + x[:, 20])).mean() < 0.1


def test_members_get_every_anchor_and_their_own_draws():
    members = draw_members([7, 2], range(10, 20), members=50, draws=4, seed=0)
    assert all(own[:2].tolist() == [7, 2] and len(set(own)) == len(own) for own in members)
    assert {len(own) for own in members} >= {5, 6}
    assert set(np.concatenate(members)) == {2, 7, *range(10, 20)}
    assert [own.tolist() for own in draw_members([3], [], 2, 4, 0)] == [[3], [3]]
    assert [own.tolist() for own in draw_members([], [5], 2, 4, 0)] == [[5], [5]]


def test_ambiguity_is_the_members_spread_under_squared_error():
    rng = np.random.default_rng(0)
    members, actual = rng.gamma(2, 2, (40, 5)), rng.gamma(2, 2, 40)
    _, ensemble_cost, ambiguity = decompose(members, members.mean(axis=1), actual, Cost(1, 4, "nc"))
    assert ambiguity == pytest.approx(members.var(axis=1).mean())
    assert ensemble_cost == pytest.approx(np.mean((members.mean(axis=1) - actual) ** 2))


def test_the_quantile_combiner_leans_to_the_cheaper_side():
    train, members = noisy_line(200), [np.array([column]) for column in range(3)]
    for cost, side in [(Cost(1, 9), 1), (Cost(9, 1), -1)]:
        lean = forecast(train, cost, members=members, combine="quantile") - forecast(train, cost, members=members)
        assert side * lean.mean() > 0.1


def test_the_regression_combiner_favours_the_member_that_knows():
    train, test, cost = noisy_line(3000), noisy_line(500, seed=1), Cost(1, 2)
    members = [np.array([column]) for column in range(3)]
    mean, regression = (forecast(train, cost, test, members, combine=rule) for rule in ("mean", "regression"))
    assert cost.value(regression, test.y).mean() < 0.9 * cost.value(mean, test.y).mean()


def test_out_of_sample_forecasts_come_from_earlier_periods():
    train = replace(noisy_line(50), period=np.arange(50) // 3)
    later, last_seen = out_of_sample(train, lambda seen, unseen: np.full((len(unseen.y), 1), seen.period.max()))
    assert len(later.y) > 25
    assert (last_seen[:, 0] < later.period).all()


def test_a_strided_array_is_stored_by_value():
    array = np.arange(12.0).reshape(3, 4).T[::2]
    assert np.array_equal(from_bytes(to_bytes({"array": array}))["array"], array)
