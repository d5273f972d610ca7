"""The comparison's splits, costs and tests against NumPy and SciPy, and that it never looks ahead."""

import math
from collections import Counter

import numpy as np
import pytest
from scipy.stats import ttest_rel

from csrl_duck.commands import compare as comparing
from csrl_duck.engine.workspace import Workspace
from csrl_duck.errors import InputError
from csrl_duck.models import comparison
from csrl_duck.pipeline.stage import read_inputs
from tests.pipeline.panels import SHOP, configure, day, frames, read, results, rows

LENGTHS = {"i0": 200, "i1": 200, "i2": 200, "i3": 160, "i4": 70, "i5": 50, "too_short": 49, "no_cost": 100}
SCORED = [f"i{number}" for number in range(6)]
CUTS = {sku: math.floor(0.77 * LENGTHS[sku]) - LENGTHS[sku] for sku in SCORED}
GRID = {"compare": {"learners": "network", "losses": ["llc", "nc"]}}
TABLES = ("comparison", "comparison_costs", "comparison_sizes", "comparison_tests", "feature_sets", "examples")


def shop(changed_after=0):
    """After `changed_after`, demand follows the visits instead of the promotions, and moves with the family."""
    rng, sales, items = np.random.default_rng(0), [], []
    swings = rng.uniform(0.2, 3, (2, 200))
    for number, (sku, days) in enumerate(LENGTHS.items()):
        promo, visits = rng.random(days) < 0.3, rng.poisson(3, days)
        changed = (1 + 30 * np.roll(visits, 1)) * swings[number % 2, -days:]
        units = np.where(np.arange(1 - days, 1) > changed_after, changed, rng.poisson(10 + 15 * promo))
        sales += rows(sku, units, promo=promo, visits=visits)
        costs = {} if sku == "no_cost" else {"over": 1.0 + number, "under": 4.0}
        items.append({"sku": sku, "family": "ab"[number % 2], **costs})
    return {"sales": sales, "items": items}


def compared(tables, *layers, workers=1, **sections):
    config = configure(SHOP, GRID, *layers, **sections)
    with Workspace(workers) as work:
        done = comparing.compare(read_inputs(work, config, frames(tables)), config)
        shared = [row["name"] for row in read(done.tables, "features") if row["class"] == "cluster aggregates"]
        return results(done.tables, (*TABLES, "series")) | {"shared_attributes": shared}


def pick(table, **wanted):
    return [row for row in table if wanted.items() <= row.items()]


@pytest.fixture(scope="module")
def watched():
    """A comparison, and each item's rows and forecasts as they passed through the fit."""
    fits = {}

    def watch(models, item):
        result = comparison.try_feature_sets(models, item)
        fits[f"i{item['over'] - 1:.0f}", models[0].loss.loss] = item["examples"], result["points"]
        return result

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(comparing, "try_feature_sets", watch)
        return compared(shop()), fits


@pytest.fixture
def found(watched):
    return watched[0]


def test_each_item_trains_on_its_first_part_and_is_tested_from_later_origins(watched):
    found, fits = watched
    assert {row["sku"]: row["cutoff"] for row in found["comparison_costs"]} == {s: day(t) for s, t in CUTS.items()}
    for (sku, _), (examples, _) in fits.items():
        (t, step, _), training = examples["key"].T, examples["training"]
        assert set(t[training]) == set(range(2 - LENGTHS[sku], CUTS[sku] + 1))
        assert (t - step)[~training].min() >= CUTS[sku] and t.max() == 0
        assert set(step) == {1, 2, 3}


def test_every_loss_is_charged_the_items_own_linear_cost(watched):
    found, fits = watched
    sold = {(row["sku"], row["day"]): row["units"] for row in shop()["sales"]}
    methods = configure().compare.methods
    assert len(found["comparison_costs"]) == len(SCORED) * 2 * 5
    for row in found["comparison_costs"]:
        sku, points = row["sku"], fits[row["sku"], row["loss"]][1]
        own = points["feature_set"] == methods.index(row["method"])
        t = points["t"][own]
        error = points["point"][own] - [sold[sku, day(period)] for period in t]
        cost = np.where(error > 0, (1 + int(sku[1])) * error, -4 * error)
        for part, chosen in (("train", t <= CUTS[sku]), ("test", t > CUTS[sku])):
            assert row[f"{part}_cost"] == pytest.approx(cost[chosen].mean())
            assert row[f"{part}_periods"] == len(set(t[chosen]))


def test_adc_and_mdc_are_the_mean_and_median_over_items(found):
    assert len(found["comparison"]) == 10
    for row in found["comparison"]:
        items = pick(found["comparison_costs"], loss=row["loss"], method=row["method"])
        train, test = ([item[name] for item in items] for name in ("train_cost", "test_cost"))
        sizes = [item["features"] for item in pick(found["comparison_sizes"], method=row["method"])]
        assert [row[name] for name in ("items", "train_adc", "test_adc", "test_mdc", "mean_features")] == pytest.approx(
            [6, np.mean(train), np.mean(test), np.median(test), np.mean(sizes)]
        )


def test_the_t_tests_equal_scipys(found):
    assert len(found["comparison_tests"]) == 10
    for row in found["comparison_tests"]:
        own, baseline = (
            np.array([item["test_cost"] for item in pick(found["comparison_costs"], loss=row["loss"], method=method)])
            for method in (row["method"], row["baseline"])
        )
        test = ttest_rel(baseline, own, alternative="greater")
        names = ("change", "mean_saving", "t_statistic", "degrees_of_freedom", "p_value")
        expected = [own.mean() / baseline.mean() - 1, (baseline - own).mean(), test.statistic, 5, test.pvalue]
        assert [row[name] for name in names] == pytest.approx(expected)


def test_icpf_keeps_ln_of_the_training_periods(found):
    sizes = {row["sku"]: row["features"] for row in pick(found["comparison_sizes"], method="icpf")}
    assert sizes == {sku: math.ceil(math.log(LENGTHS[sku] + CUTS[sku] - 1)) for sku in SCORED}


def test_training_on_the_cost_and_anchoring_pay_on_planted_data(found):
    adc = {(row["loss"], row["method"]): row["test_adc"] for row in found["comparison"]}
    assert adc["llc", "anchored"] < 0.8 * adc["llc", "random_subspace"]
    training = {(row["loss"], row["method"]): row["train_adc"] for row in found["comparison"]}
    assert training["llc", "icpf"] < training["nc", "icpf"]


@pytest.mark.parametrize("last_seen", [CUTS["i0"], CUTS["i3"]])
def test_nothing_after_an_items_cut_reaches_its_features_or_its_fit(found, last_seen):
    # The younger items train on the changed periods, and vote in the same clusters.
    changed = compared(shop(changed_after=last_seen))
    assert changed["shared_attributes"] == found["shared_attributes"]
    for sku in SCORED:
        before, after = (
            (
                pick(each["feature_sets"], sku=sku),
                [row["train_cost"] for row in pick(each["comparison_costs"], sku=sku)],
            )
            for each in (found, changed)
        )
        assert (before == after) == (CUTS[sku] <= last_seen), sku


def test_row_order_workers_and_batch_size_change_nothing(found, monkeypatch):
    monkeypatch.setattr("csrl_duck.engine.batches.PERIODS_PER_BATCH", 600)
    assert compared({name: table[::-1] for name, table in shop().items()}, workers=2) == found


@pytest.mark.planted_fault("diverged")
def test_the_papers_protocol_with_stockouts_and_a_failing_item(monkeypatch):
    fit_ensemble = comparison.fit_ensemble

    def fail_once(examples, members, cost, *others):
        if (cost.over, cost.loss) == (2, "nc"):
            raise FloatingPointError("diverged")
        return fit_ensemble(examples, members, cost, *others)

    monkeypatch.setattr(comparison, "fit_ensemble", fail_once)
    tables = shop()
    for row in tables["sales"]:
        row["in_stock"] = not (row["sku"] == "i0" and row["day"] > day(-5))
    options = {"protocol": "paper", "methods": "all_features"}
    found = compared(tables, compare=options, model={"min_history": 10}, sales={"available": "in_stock"})

    assert {(row["step"], row["target_scale"]) for row in found["examples"]} == {(1, 1)}
    tested = Counter((row["sku"], row["test_periods"]) for row in found["comparison_costs"])
    assert tested == {(sku, -cut - 5 * (sku == "i0")): 2 for sku, cut in CUTS.items() if sku != "i1"}
    assert {(row["protocol"], row["items"]) for row in found["comparison"]} == {("paper", 5)}
    assert found["comparison_tests"] == []


def test_nothing_to_score_is_an_error():
    with pytest.raises(InputError, match=r"nothing to score.*300 days of history"):
        compared(shop(), model={"min_history": 300})


def test_the_default_grid_has_the_papers_rows_and_any_other_can_be_asked_for():
    paper = {("network", "llc"), ("network", "qqc"), ("forest", "llc"), ("xgboost", "llc")}
    assert paper <= set(configure().compare.grid)
    asked = configure(compare={"learners": ["svm", "linear", "svm"], "losses": ["power", "nc"]}).compare
    assert asked.grid == [("svm", "power"), ("svm", "nc"), ("linear", "power"), ("linear", "nc")]


@pytest.mark.parametrize("setting", [{"methods": "auto"}, {"learners": []}, {"losses": "mse"}, {"train_share": 1}])
def test_an_impossible_setting_is_named(setting):
    with pytest.raises(InputError, match=f"compare.{next(iter(setting))}"):
        configure(compare=setting)
