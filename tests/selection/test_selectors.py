"""What every selector promises."""

import subprocess
import sys
from typing import get_args

import numpy as np
import pytest
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.feature_selection import SelectFdr, f_regression

from csrl_duck.config.model import Selector
from csrl_duck.selection.selectors import SELECTORS, SelectorSettings, select

pytestmark = pytest.mark.filterwarnings("error")
every_selector = pytest.mark.parametrize("name", SELECTORS)


def planted(n=300, p=16):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(n, p)).astype(np.float32)
    x[:, 2] = rng.random(n) < 0.2
    y = x[:, 0] - x[:, 1] + 2.5 * x[:, 2] + rng.normal(0, 0.3, n)
    x[rng.random(x.shape) < 0.02] = np.nan
    return x * np.float32(10.0 ** rng.integers(-3, 4, p)), y


def quick(name):
    return SelectorSettings(name, trees=2, rounds=8)


def test_the_config_offers_every_selector():
    assert set(get_args(Selector)) == set(SELECTORS)


@every_selector
def test_finds_planted_features(name):
    marked, importance = select(*planted(), SelectorSettings(name), 0)
    assert marked[:3].all()
    assert marked[3:].sum() <= 2
    assert importance[:3].min() > importance[3:].max()
    assert importance.sum() == pytest.approx(1)


@every_selector
def test_column_order_changes_nothing(name):
    x, y = planted(80, 8)
    order = np.random.default_rng(0).permutation(8)
    for straight, mixed in zip(select(x, y, quick(name), 3), select(x[:, order], y, quick(name), 3), strict=True):
        np.testing.assert_array_equal(straight[order], mixed)


def test_copies_share_a_mark_and_constants_get_none():
    x, y = planted()
    alone = select(x, y, SelectorSettings(), 0)
    extra = np.column_stack([x, x[:, 0], np.ones(len(y)), np.full(len(y), np.nan)])
    marked, importance = select(extra, y, SelectorSettings(), 0)
    assert list(marked) == [*alone.marked, True, False, False]
    assert importance[0] == importance[-3] == pytest.approx(alone.importance[0] / 2)
    assert not importance[-2:].any()


def test_rows_without_a_target_are_left_out():
    x, y = planted()
    y[:20] = np.nan
    with_gaps, without = (select(x[start:], y[start:], SelectorSettings(), 0) for start in (0, 20))
    np.testing.assert_array_equal(with_gaps.importance, without.importance)


@pytest.mark.parametrize(
    ("x", "y"),
    [(np.eye(2), np.arange(2)), (np.eye(9), np.ones(9)), (np.ones((9, 3)), np.arange(9)), (np.eye(9, 0), np.arange(9))],
    ids=["two rows", "constant target", "constant features", "no features"],
)
def test_nothing_to_learn_marks_nothing(x, y):
    marked, importance = select(x, y, SelectorSettings(), 0)
    assert list(marked) == list(importance) == [0] * x.shape[1]


@every_selector
@hypothesis_settings(derandomize=True, deadline=None, max_examples=15)
@given(data=st.data(), n=st.integers(5, 12), p=st.integers(1, 6))
def test_awkward_input_gives_valid_marks(name, data, n, p):
    values = st.sampled_from([0, 1, -0.0, 2.5, 2.0**100, np.nan, np.inf])
    x = data.draw(arrays(np.float32, (n, p), elements=values, fill=st.nothing()))
    y = data.draw(arrays(float, n, elements=st.sampled_from([0, 1, 1e12]), fill=st.nothing()))
    marked, importance = select(x, y, quick(name), 2**32 - 1)
    assert marked.dtype == bool
    assert marked.shape == importance.shape == (p,)
    assert (importance >= 0).all()
    assert importance.sum() in (0, pytest.approx(1))


def test_correlation_is_the_f_test_with_false_discovery_control():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(100, 30))
    y = x @ np.linspace(0, 1, 30) ** 3
    expected = SelectFdr(f_regression).fit(x, y).get_support()
    assert expected.any()
    np.testing.assert_array_equal(select(x, y, SelectorSettings("correlation"), 0).marked, expected)


def test_the_default_methods_load_no_heavy_library():
    script = """
import sys, numpy as np
from csrl_duck.selection.clustering import cluster
from csrl_duck.selection.selectors import SelectorSettings, select
x = np.random.default_rng(0).normal(size=(50, 3))
select(x, x[:, 0], SelectorSettings(), 0)
cluster(x, np.zeros((50, 1), int), "hierarchical", None, 0)
print(sorted({"sklearn", "scipy.stats", "duckdb"} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
