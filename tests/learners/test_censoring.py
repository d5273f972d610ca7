from dataclasses import replace

import numpy as np
import pytest

from csrl_duck.models.censoring import uncap
from tests.learners.planted import examples


def sold(demand, stock):
    return replace(examples(np.empty((len(demand), 0)), np.minimum(demand, stock)), capped=demand >= stock)


@pytest.mark.parametrize("whole", [False, True])
def test_the_distribution_of_demand_is_recovered(whole):
    rng = np.random.default_rng(0)
    demand, stock = np.round([rng.gamma(4, 5, 8000), rng.uniform(0, 70, 8000)], 0 if whole else 6)
    sales, levels = sold(demand, stock), [0.1, 0.5, 0.9]
    found = uncap(sales, seed=0)
    assert np.quantile(found.y, levels) == pytest.approx(np.quantile(demand, levels), abs=1)
    assert found.y.mean() == pytest.approx(demand.mean(), rel=0.01)
    assert (found.y >= sales.y).all() and sales.capped[found.y > sales.y].all()
    assert not found.capped.any()


def test_an_empty_shelf_does_not_imply_a_lost_sale():
    demand = np.random.default_rng(0).poisson(0.3, 4000)
    assert uncap(sold(demand, np.tile([0, 99], 2000)), seed=0).y.mean() == pytest.approx(0.3, abs=0.03)


def test_a_fixed_stock_gets_a_tail_beyond_it():
    demand = np.random.default_rng(0).normal(20, 4, 4000)
    found = uncap(sold(demand, 22), seed=0).y
    assert np.quantile(found, [0.9, 0.99]) == pytest.approx(np.quantile(demand, [0.9, 0.99]), rel=0.1)


def test_rows_of_one_period_share_a_draw_even_if_all_are_capped():
    sales = replace(sold(np.full(8, 9.0), 3), period=np.arange(8) // 2)
    found = uncap(sales, seed=0).y
    assert (found > 3).all() and len(set(found)) == 4
    assert np.array_equal(found[::2], found[1::2])
