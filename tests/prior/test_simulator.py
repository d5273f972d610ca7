"""What the network trains on. None of this needs torch."""

import numpy as np
import pytest

from csrl_duck.frequency import DAY, MONTH, WEEK
from csrl_duck.prior.dates import Window
from csrl_duck.prior.inputs import inputs_of
from training.batches import ROUND, batch, histories_of
from training.simulator import Clock, simulate


@pytest.mark.parametrize("frequency", ROUND[-1][1:], ids=lambda each: each.name)
def test_a_batch_follows_from_its_seed_and_is_finite(frequency):
    one, same, other = (batch(np.random.default_rng(seed), frequency, 3000) for seed in (1, 1, 2))
    for values, again in zip(one.inputs, same.inputs, strict=True):
        assert np.isfinite(values).all() and np.array_equal(values, again)
    assert not np.array_equal(one.inputs.past, other.inputs.past)
    assert np.isfinite(one.target).mean() > 0.5 and not np.isinf(one.target).any()


@pytest.mark.parametrize("frequency", [DAY, WEEK, MONTH], ids=lambda each: each.name)
def test_no_input_depends_on_future_demand(frequency):
    random, past = np.random.default_rng(0), 2 * frequency.year + 5
    clock = Clock.draw(random, frequency, past, 6)
    series, window = simulate(random, 20, clock), Window(frequency, clock.edges[1:] - 1, past, np.arange(1, 7))
    later = clock.t >= past
    other = series._replace(demand=np.where(later, 1e6, series.demand), group=np.where(later, 1e6, series.group))
    (inputs, _), (others, _) = (inputs_of(histories_of(each, clock), window) for each in (series, other))
    for values, again in zip(inputs, others, strict=True):
        np.testing.assert_array_equal(values, again)
