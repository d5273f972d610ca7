"""Every choice in [model] runs, gives coherent results, and follows the item's own cost."""

from typing import get_args

import numpy as np
import pytest
from scipy.stats import norm

from csrl_duck.config.model import Clustering, Learner, Loss, Method, Selector, Settings
from tests.pipeline.coherence import assert_coherent
from tests.pipeline.panels import SHOP, configure, forecast, results, rows, run, shop, staged

NAMES = ("method", "loss", "selector", "clustering", "combine", "cost_handling")
MIXES = [
    ("anchored", "qqc", "chi2", "kmeans", "quantile", "native"),
    ("anchored", "power", "correlation", "density", "regression", "native"),
    ("anchored", "smooth_l1", "lasso", "spectral", "mean", "native"),
    ("icpf", "nc", "rfe", "grid", "mean", "native"),
    ("icpf", "llc", "mutual_info", "mixture", "mean", "offset"),
    ("primary", "llc", "tree", "hierarchical", "mean", "reweight"),
    ("primary", "llc", "boruta_py", "hierarchical", "mean", "native"),
    ("all_features", "llc", "boruta", "hierarchical", "mean", "native"),
    ("random_subspace", "llc", "boruta", "hierarchical", "mean", "native"),
    ("pooled", "qqc", "boruta", "hierarchical", "mean", "native"),
    ("prior", "llc", "boruta", "hierarchical", "mean", "native"),
    ("recent_quantile", "llc", "boruta", "hierarchical", "mean", "native"),
]


@pytest.fixture(scope="module")
def small_shop():
    with staged(shop(items=4, days=70), configure(SHOP)) as staging:
        yield staging


def test_the_mixes_and_the_default_cover_every_choice():
    defaults = tuple(getattr(Settings(), name) for name in NAMES)
    kinds = (Method, Loss, Selector, Clustering, *(Settings.model_fields[name].annotation for name in NAMES[4:]))
    assert [set(used) for used in zip(defaults, *MIXES, strict=True)] == [set(get_args(kind)) for kind in kinds]


@pytest.mark.parametrize("mix", MIXES, ids="-".join)
def test_a_mix_of_choices_serves_every_item(small_shop, mix):
    shape = {"s": 1.5, "t": 1.2, "delta": 2.0}
    model = dict(zip(NAMES, mix, strict=True)) | shape | {"trees": 5, "rounds": 8, "members": 3}
    found = results(forecast(small_shop, Settings(**model)))
    assert_coherent(found, loss=model["loss"], **shape)
    assert set(found.by_item("item_notes", "status").values()) == {"ok"}
    assert {row["method"] for row in found["forecasts"]} == {model["method"]}
    assert bool(found["decompositions"]) == (model["method"] in ("anchored", "random_subspace"))
    promos = np.reshape([row["promo"] for row in shop(items=4, days=70)["sales"] if row["units"] is None], (4, 3))
    # The rule knows nothing of plans, so its truth is the mean over days with and without a promotion.
    lift = 1 + 1.5 * (0.25 if model["method"] == "recent_quantile" else promos.mean(axis=1))
    expected = [np.mean(found.of("forecasts", f"i{number}", "expected")) for number in range(4)]
    truth = (6 + 2 * np.arange(4)) * lift
    np.testing.assert_allclose(expected, truth, rtol=0.45)
    assert sum(expected) == pytest.approx(sum(truth), rel=0.17)


def test_the_default_is_coherent_and_uses_the_promotions(shop_results):
    assert_coherent(shop_results)
    assert sum(row["weight"] for row in shop_results["blend_weights"]) == pytest.approx(1)
    promos = [row["promo"] for row in shop()["sales"] if row["units"] is None]
    truth = np.repeat(6 + 2 * np.arange(6), 3) * (1 + 1.5 * np.array(promos))
    assert 0 < sum(promos) < len(promos)
    np.testing.assert_allclose([row["expected"] for row in shop_results["forecasts"]], truth, rtol=0.3)


HORIZON, NOISE = 8, 10
PROMOS = np.arange(HORIZON) % 2
RATIOS = {"short_is_dear": 0.9, "excess_is_dear": 0.1}
PLANTED = {
    "sales": {"known": "promo"},
    "items": {"source": "items"},
    "costs": {"over": "over", "under": "under"},
    "forecast": {"horizon": HORIZON},
}


@pytest.fixture(scope="module")
def planted():
    """Two items with the same law, N(100 + 30·promo, 10), and opposite costs."""
    rng, sales = np.random.default_rng(0), []
    for sku in RATIOS:
        promo = rng.random(350) < 0.5
        sales += rows(sku, 100 + 30 * promo + rng.normal(0, NOISE, 350), promo=np.concatenate([promo, PROMOS]))
    items = [{"sku": sku, "over": 1 - ratio, "under": ratio} for sku, ratio in RATIOS.items()]
    with staged({"sales": sales, "items": items}, configure(PLANTED)) as staging:
        yield staging


@pytest.mark.parametrize("learner", get_args(Learner))
def test_a_learner_ends_near_each_items_own_optimum(planted, learner):
    found = results(forecast(planted, Settings(method="icpf", learner=learner)), ["forecasts"])
    for sku, ratio in RATIOS.items():
        # A forecast that ignored the costs would be 12.8 away, and one that ignored the promotions 15.
        best = norm.ppf(ratio, 100 + 30 * PROMOS, NOISE)
        assert np.abs(found.of("forecasts", sku, "quantity") - best).mean() < 6.5


def test_a_total_is_the_optimum_for_summed_demand_and_not_the_sum_of_optima():
    rng = np.random.default_rng(0)
    sales = [row for number in range(10) for row in rows(f"i{number}", rng.normal(100, 20, 200))]
    found = run({"sales": sales}, forecast={"horizon": 9}, costs={"over": 1, "under": 9}, model={"method": "icpf"})
    assert_coherent(found, horizon=9)
    # The days are independent: the best total is 977, and the best days add up to 1,131.
    assert np.mean([row["quantity"] for row in found["totals"]]) == pytest.approx(norm.ppf(0.9, 900, 60), abs=40)
    assert 9 * np.mean([row["quantity"] for row in found["forecasts"]]) == pytest.approx(1131, abs=40)
