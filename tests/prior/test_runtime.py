"""The shipped network, on arrays."""

from importlib.resources import files

import numpy as np
import pytest
from scipy import stats

from csrl_duck.frequency import DAY, FORTNIGHT, FOUR_WEEKS, MONTH, QUARTER, WEEK, YEAR
from csrl_duck.levels import LEVELS
from csrl_duck.prior.inputs import Histories
from csrl_duck.prior.runtime import forecast
from csrl_duck.prior.settled import at_settled_level
from training.batches import histories_of
from training.simulator import Clock, simulate

FREQUENCIES = (DAY, WEEK, FORTNIGHT, FOUR_WEEKS, MONTH, QUARTER, YEAR)
each_frequency = pytest.mark.parametrize("frequency", FREQUENCIES, ids=lambda each: each.name)
DECILES = [LEVELS.index(level) for level in (0.1, 0.5, 0.9)]


def of_demand_alone(demand, frequency, horizon):
    (series, past), never = demand.shape, np.zeros(demand.shape, bool)
    no_plans, no_effects = (np.zeros((series, past + horizon, count)) for count in (0, 4))
    whole = ~(demand % 1 > 0).any(axis=1)
    given = Histories(demand * 1.0, never, never, whole, demand * np.nan, no_plans, no_effects)
    return forecast(given, frequency, Clock.draw(np.random.default_rng(0), frequency, past, horizon).edges[1:] - 1)


def simulated(frequency, series, past, horizon, seed=0):
    random = np.random.default_rng(seed)
    clock = Clock.draw(random, frequency, past, horizon)
    drawn = simulate(random, series, clock)
    return (
        histories_of(drawn, clock),
        clock.edges[1:] - 1,
        (drawn.demand * frequency.mean_days / clock.lengths)[:, past:],
    )


def test_the_weights_are_small():
    assert len(files("csrl_duck.prior").joinpath("network.onnx").read_bytes()) < 5_000_000


@each_frequency
def test_steady_demand_gets_the_quantiles_of_its_distribution(frequency):
    demand = np.random.default_rng(0).poisson(40, (30, min(frequency.context, 120)))
    found = of_demand_alone(demand, frequency, 2).mean(axis=(0, 1))
    assert found[DECILES] == pytest.approx(stats.poisson(40).ppf([0.1, 0.5, 0.9]), rel=0.1)


@each_frequency
@pytest.mark.parametrize("past", [1, 3, 30])
def test_any_history_gives_ordered_quantiles(frequency, past):
    demand = np.array([0, 1, 1e-9, 1e12, np.nan])[:, None] * np.random.default_rng(0).integers(1, 4, past)
    found = of_demand_alone(demand, frequency, 3)
    assert np.isfinite(found).all() and (found >= 0).all() and (np.diff(found) >= 0).all()
    assert (found[1:4, :, LEVELS.index(0.5)] / demand[1:4].mean(axis=1, keepdims=True)) == pytest.approx(1, rel=0.7)


@pytest.mark.parametrize(("frequency", "horizon"), [(DAY, 800), (WEEK, 260), (MONTH, 120)])
def test_a_horizon_beyond_any_in_training_stays_level_and_grows_less_certain(frequency, horizon):
    found = of_demand_alone(np.random.default_rng(0).poisson(100, (10, 100)), frequency, horizon).mean(axis=0)
    low, median, high = found[:, DECILES].T
    assert median == pytest.approx(100, rel=0.15)
    assert (high - low)[-1] > (high - low)[0]


@pytest.mark.parametrize("frequency", [DAY, WEEK, MONTH], ids=lambda each: each.name)
def test_a_series_forecast_depends_on_no_other_series_and_on_no_later_step(frequency):
    given, last_days, _ = simulated(frequency, 40, 100, 70)
    together = forecast(given, frequency, last_days)
    for some in (slice(0, 1), np.arange(39, -1, -1)):
        np.testing.assert_array_equal(forecast(given.of(some), frequency, last_days), together[some])
    sooner = forecast(given.of(slice(None), 105), frequency, last_days[:105])
    for n in range(40):
        np.testing.assert_array_equal(forecast(given.of([n], 105), frequency, last_days[:105]), sooner[[n]])
    np.testing.assert_allclose(sooner, together[:, :5], rtol=1e-3, atol=1e-3)


@pytest.mark.parametrize("frequency", [DAY, WEEK, MONTH], ids=lambda each: each.name)
def test_it_is_calibrated_on_todays_simulator(frequency):
    """This fails if the inputs or the simulator change much, and the weights are not trained again."""
    below, at_most = [], []
    for seed, past in enumerate((12, 30, 60, 130)):
        given, last_days, demand = simulated(frequency, 250, past, 6, seed)
        found = forecast(given, frequency, last_days)[..., DECILES]
        judged = np.isfinite(demand) & (np.nansum(given.demand, axis=1) > 0)[:, None]
        below.append((demand[..., None] < 0.99 * found - 0.01)[judged])
        at_most.append((demand[..., None] <= 1.01 * found + 0.01)[judged])
    assert (np.vstack(below).mean(axis=0) < np.array([0.1, 0.5, 0.9]) + 0.03).all()
    assert (np.vstack(at_most).mean(axis=0) > np.array([0.1, 0.5, 0.9]) - 0.03).all()


def test_only_a_sudden_step_that_still_holds_moves_the_history():
    t = np.arange(-199, 1)
    means = {
        "fell": np.where(t > -21, 30, 150),
        "rose": np.where(t > -10, 450, 150),
        "too recent": np.where(t > -5, 450, 150),
        "is back": np.where((t > -21) & (t < 0), 30, 150),
        "outage": np.where(t > -21, 0, 150),
        "trend": 50 - t,
    }
    demand = np.random.default_rng(0).poisson(list(means.values())) * 1.0
    given = Histories(demand, demand < 0, None, None, None, None, np.zeros((*demand.shape, 4)))
    factors = at_settled_level(given, DAY).demand[:, 0] / demand[:, 0]
    assert factors == pytest.approx([0.2, 3, 1, 1, 1, 1], rel=0.1)
