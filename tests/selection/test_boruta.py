"""The compiled kernel against scikit-learn's forest and BorutaPy, and on series that drift or cycle."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from boruta import BorutaPy
from numba import njit
from scipy import stats
from sklearn.ensemble import RandomForestRegressor

from csrl_duck.selection.boruta import _most_misses, _significant
from csrl_duck.selection.forest import grow_forest
from csrl_duck.selection.selectors import SelectorSettings, select
from csrl_duck.selection.shadows import bin_column

ROTATED, SHUFFLED = SelectorSettings(shadows="rotated"), SelectorSettings(shadows="shuffled")


def test_importances_match_scikit_learn():
    rng = np.random.default_rng(0)
    bins = rng.integers(0, [32, 32, 2, 7, 32, 32, 3, 1, 32], (120, 9)).astype(np.uint8)
    y = bins[:, 0] / 16 + bins[:, 2] + (bins[:, 3] == 4) + rng.normal(0, 0.5, 120)
    grow = njit(lambda *arguments: grow_forest(*arguments))
    _, ours = grow(bins.T.copy(), (y - y.mean()).astype(np.float32), 5000, 2, np.uint64(1))
    forest = RandomForestRegressor(600, max_depth=5, max_features="sqrt", random_state=0).fit(bins, y)
    np.testing.assert_allclose(ours / 5000, forest.feature_importances_, atol=0.015)


def test_verdicts_follow_the_test_of_boruta_py():
    rng = np.random.default_rng(0)
    decided = 0
    for _ in range(200):
        rounds, p = rng.integers(1, 40), rng.integers(1, 60)
        hits = rng.binomial(rounds, rng.beta(*rng.uniform(0.3, 6, 2), p))
        expected = BorutaPy(None)._do_tests(np.zeros(p, int), hits, rounds)
        chance = stats.binom.pmf(np.arange(rounds + 1), rounds, 0.5)
        for counts, verdict in [(hits, -1), (rounds - hits, 1)]:
            limit = _significant.py_func(chance, counts, np.arange(p), rounds)
            np.testing.assert_array_equal(counts <= limit, expected == verdict)
        decided += np.count_nonzero(expected)
    assert decided > 500


def test_stopping_early_gives_up_only_on_what_no_round_could_confirm():
    limits = [np.sum(stats.binom.cdf(np.arange(r), r, 0.5) <= 0.05 / r) - 1 for r in range(1, 101)]
    assert [_most_misses(rounds) for rounds in range(1, 101)] == list(np.maximum.accumulate(limits))


def test_marks_agree_with_boruta_py():
    rng = np.random.default_rng(1)
    x = rng.normal(size=(200, 12))
    x[:, 3] = x[:, 0] + rng.normal(0, 0.5, 200)
    y = x[:, 0] + np.abs(x[:, 1]) * 2 + (x[:, 2] > 0) * 2 + rng.normal(0, 0.5, 200)
    ours, theirs = (select(x, y, SelectorSettings(name, "shuffled"), 0) for name in ("boruta", "boruta_py"))
    assert list(np.flatnonzero(ours.marked)) == list(np.flatnonzero(theirs.marked)) == [0, 1, 2, 3]
    # Ours may stop sooner, so importances are compared over rounds that both run.
    ours, theirs = (select(x, y, SelectorSettings(name, "shuffled", rounds=7), 0) for name in ("boruta", "boruta_py"))
    np.testing.assert_allclose(ours.importance, theirs.importance, atol=0.04)


@pytest.mark.parametrize("name", ["boruta", "boruta_py"])
def test_pending_stays_pending_when_nothing_is_rejected(name):
    x = np.random.default_rng(0).normal(size=(60, 3))
    marks = select(x, x[:, 0], SelectorSettings(name, trees=5, rounds=7), 0)
    assert not marks.marked.any()
    assert marks.importance.argmax() == 0


def test_rotated_shadows_resist_unrelated_random_walks():
    walks = np.random.default_rng(0).normal(size=(20, 300, 11)).cumsum(axis=1)
    rotated, shuffled = (
        np.mean([select(w[:, 1:], w[:, 0], settings, 0).marked.sum() for w in walks])
        for settings in (ROTATED, SHUFFLED)
    )
    assert shuffled > 5
    assert rotated < 1.5


def test_a_hasty_search_finds_what_matters_and_seldom_anything_else():
    rng, hasty = np.random.default_rng(0), SelectorSettings(trees=20, hasty=True)
    x = rng.normal(size=(40, 120, 80))
    related = np.array([select(each, each[:, 5] + rng.normal(size=120), hasty, 0).marked for each in x])
    assert related[:, 5].mean() > 0.9
    assert np.delete(related, 5, axis=1).sum(axis=1).mean() < 0.5


def test_rotated_shadows_find_a_related_random_walk():
    rng = np.random.default_rng(0)
    walks = rng.normal(size=(20, 300, 10)).cumsum(axis=1)
    assert sum(select(w, w[:, 4] + rng.normal(size=300), ROTATED, 0).marked[4] for w in walks) >= 18


@pytest.mark.parametrize("missing", [0, 0.03])
def test_a_weekday_is_not_hidden_by_its_own_rotation(missing):
    rng = np.random.default_rng(0)
    weekday = (np.arange(364) % 7)[rng.random(364) >= missing]
    x = np.column_stack([weekday, rng.normal(size=(len(weekday), 9))])
    y = 2 * (weekday == 3) + rng.normal(0, 0.5, len(weekday))
    assert all(select(x, y, ROTATED, seed).marked[0] for seed in range(10))


def test_noise_is_seldom_marked():
    noise = np.random.default_rng(0).normal(size=(20, 100, 41))
    assert np.mean([select(data[:, 1:], data[:, 0], ROTATED, 0).marked.mean() for data in noise]) < 0.03


def test_being_missing_can_be_the_signal():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(150, 8))
    x[:, 5] = np.where(rng.random(150) < 0.3, np.nan, 1)
    assert select(x, np.isnan(x[:, 5]) + rng.normal(0, 0.3, 150), ROTATED, 0).marked[5]


def binned(values):
    values, bins = np.float32(values), np.empty(len(values), np.uint8)
    bin_column.py_func(values, np.sort(values), bins)
    return bins


def test_bins_keep_rare_values_apart_and_share_out_the_rest():
    assert list(binned([7, 0, np.nan, 9] + [0] * 200)[:4]) == [1, 0, 31, 2]
    bins = binned([0] * 700 + list(range(1, 301)))
    assert (np.diff(bins.astype(int)) >= 0).all()
    assert list(np.bincount(bins)) == [700] + [10] * 30


def test_the_seed_alone_decides_even_among_threads():
    x = np.random.default_rng(0).normal(size=(200, 30))
    with ThreadPoolExecutor(4) as pool:
        *same, other = pool.map(lambda seed: select(x, x[:, 0], ROTATED, seed).importance, [5] * 7 + [6])
    assert all(np.array_equal(same[0], importance) for importance in same)
    assert not np.array_equal(same[0], other)
