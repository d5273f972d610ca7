"""Every clustering on planted groups, ids, quantities and degenerate attributes."""

import tracemalloc
from typing import get_args

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.metrics import adjusted_rand_score
from threadpoolctl import threadpool_limits

from csrl_duck.config.model import Clustering
from csrl_duck.selection.clustering import CLUSTERINGS, assign, cluster

pytestmark = pytest.mark.filterwarnings("error")
every_method = pytest.mark.parametrize("method", CLUSTERINGS)


@pytest.fixture(autouse=True, scope="module")
def one_thread():
    with threadpool_limits(1):
        yield


def none(n):
    return np.empty((n, 0), int)


def planted(n=200, groups=6):
    """Groups told apart by two texts and a price, beside a serial number and a text that mean nothing."""
    rng = np.random.default_rng(0)
    truth = rng.integers(groups, size=n)
    numeric = np.column_stack([truth + rng.normal(0, 0.1, n), rng.permutation(n)])
    codes = np.column_stack([truth, truth // 2, rng.integers(n, size=n)])
    numeric[rng.random(n) < 0.02, 0] = np.nan
    codes[rng.random(n) < 0.02, 1] = -1
    return numeric, codes, truth


def test_the_config_offers_every_method():
    assert set(get_args(Clustering)) == set(CLUSTERINGS)


@every_method
@pytest.mark.parametrize("count", [6, None])
def test_finds_planted_groups(method, count):
    numeric, codes, truth = planted()
    assert adjusted_rand_score(truth, cluster(numeric, codes, method, count, 0)) > 0.95


@every_method
@pytest.mark.parametrize("whole", [False, True])
def test_finds_groups_in_a_quantity(method, whole):
    rng = np.random.default_rng(0)
    truth = rng.integers(3, size=150)
    grams = rng.normal(np.array([500, 2000, 4000])[truth], 60)
    numeric = np.column_stack([grams.round() if whole else grams, rng.permutation(150)])
    assert adjusted_rand_score(truth, cluster(numeric, none(150), method, 3, 0)) > 0.95


def test_ids_group_alike_as_numbers_and_as_text():
    rng = np.random.default_rng(0)
    family = rng.integers(12, size=600)
    ids = np.column_stack([family, rng.permutation(36)[family * 3 + rng.integers(3, size=600)], rng.permutation(600)])
    assert adjusted_rand_score(family, cluster(ids.astype(float), none(600), "hierarchical", None, 0)) == 1
    assert adjusted_rand_score(family, cluster(none(600), ids, "hierarchical", None, 0)) == 1


def test_shapeless_attributes_still_give_clusters_worth_pooling():
    sizes = np.bincount(cluster(np.random.default_rng(0).lognormal(size=(200, 3)), none(200), "hierarchical", None, 0))
    assert 10 <= np.median(sizes) <= 45


@every_method
def test_column_order_and_code_numbers_change_nothing(method):
    rng = np.random.default_rng(0)
    numeric, codes = rng.integers(4, size=(90, 2)) / [1, 3], rng.integers(4, size=(90, 3))
    expected = cluster(numeric, codes, method, None, 0)
    np.testing.assert_array_equal(cluster(numeric[:, ::-1], 3 - codes[:, ::-1], method, None, 0), expected)


@every_method
@settings(derandomize=True, deadline=None, max_examples=20)
@given(data=st.data(), n=st.integers(1, 14), count=st.none() | st.integers(1, 6))
def test_awkward_attributes_give_valid_labels(method, data, n, count):
    widths = st.integers(0, 2)
    values = st.sampled_from([0, 1, 2.5, -1e18, np.nan, np.inf])
    numeric = data.draw(arrays(float, (n, data.draw(widths)), elements=values, fill=st.nothing()))
    codes = data.draw(arrays(int, (n, data.draw(widths)), elements=st.integers(-1, 3), fill=st.nothing()))
    labels = cluster(numeric, codes, method, count, 0)
    assert list(dict.fromkeys(labels)) == list(range(labels.max() + 1))
    assert labels.max() < (count or n)
    attributes = [str(row) for row in np.hstack([numeric, codes]).tolist()]
    assert len(set(zip(attributes, labels, strict=True))) == len(set(attributes))


@every_method
def test_an_attribute_that_tells_nothing_is_harmless(method):
    assert not cluster(np.full((30, 1), np.nan), np.full((30, 1), -1), method, 4, 0).any()
    assert cluster(none(30), np.arange(30)[:, None], method, 4, 0).max() < 4


def test_an_outlier_can_be_a_cluster_of_one():
    codes = np.array([[0, 0]] * 10 + [[0, 1]] * 10 + [[1, 2]])
    assert list(np.bincount(cluster(none(21), codes, "hierarchical", 3, 0))) == [10, 10, 1]


def test_a_large_catalogue_needs_no_square_matrix():
    numeric, codes, truth = planted(50_000, 120)
    tracemalloc.start()
    labels = cluster(numeric, codes, "hierarchical", None, 0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 400e6
    assert adjusted_rand_score(truth, labels) > 0.95
    half = np.where(np.arange(50_000) % 2, -1, truth)
    assert (assign(numeric, codes, half) == truth).mean() > 0.99


def test_assign_gives_the_label_of_the_most_similar_item():
    numeric = np.array([[1.5], [9.5], [9.0], [1.0], [8.5], [np.nan]])
    codes = np.array([[0], [0], [1], [0], [0], [1]])
    labels = np.array([7, 3, 40, -1, -1, -1])
    assert list(assign(numeric, codes, labels)) == [7, 3, 40, 7, 3, 40]
    assert list(labels) == [7, 3, 40, -1, -1, -1]


def test_assign_without_attributes_or_labels():
    assert list(assign(none(3), none(3), np.array([-1, 4, -1]))) == [4, 4, 4]
    assert list(assign(np.eye(2), none(2), np.array([-1, -1]))) == [0, 0]
