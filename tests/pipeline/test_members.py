"""What brings the gain: the pooled network, the item's own model, and the blend."""

import numpy as np
import pytest
from scipy.stats import norm

from csrl_duck.cost import Cost
from csrl_duck.levels import LEVELS
from csrl_duck.members import network
from csrl_duck.models.ensemble import Ensemble, LearnerSettings
from csrl_duck.models.own import OwnModel, own_points
from csrl_duck.models.state import from_bytes
from tests.pipeline.panels import day, rows, run


def test_the_networks_gradient_matches_finite_differences():
    rng = np.random.default_rng(0)
    x, y = rng.standard_normal((40, 5)), rng.gamma(2, 0.5, 40) + 0.01
    weights = {
        name: value + 0.05 * rng.standard_normal(value.shape)
        for name, value in network._initial_weights(5, rng).items()
    }
    state = network._start(y) | weights

    def loss():
        missed = y[:, None] - network._forward(state, x)[-1]
        return (network._EMPHASIS * np.maximum(network._LEVELS * missed, (network._LEVELS - 1) * missed)).sum()

    gradients = network._gradients(state, x, y)
    for name, value in weights.items():
        direction = 1e-7 * rng.standard_normal(value.shape)
        value += direction
        above = loss()
        value -= 2 * direction
        assert (gradients[name] * direction).sum() == pytest.approx((above - loss()) / 2, rel=1e-3), name
        value += direction


def test_auto_is_calibrated_and_cheaper_than_the_recent_rule():
    rng, days, horizon, demand, sales = np.random.default_rng(0), 150, 14, {}, []
    for number in range(30):
        promo = rng.random(days + horizon) < 0.15
        weekday = np.resize([0.7, 0.8, 0.9, 1.0, 1.2, 1.6, 0.8], days + horizon)
        demand[f"i{number}"] = units = rng.poisson(rng.uniform(10, 60) * weekday * (1 + promo))
        sales += rows(f"i{number}", units, last=horizon, promo=promo)
    found = run({"sales": sales}, sales={"known": "promo"}, forecast={"horizon": horizon}, as_of=day(0))["forecasts"]
    actual = np.array([demand[row["sku"]][days + row["step"] - 1] for row in found])
    ours, rule = (
        Cost(1, 4).value([row[name] for row in found], actual).mean() for name in ("quantity", "baseline_quantity")
    )
    assert ours < 0.55 * rule
    for level in (0.1, 0.5, 0.8, 0.95):
        covered = np.mean(actual <= [row["quantiles"][LEVELS.index(level)] for row in found])
        assert covered == pytest.approx(level, abs=0.16 * np.sqrt(level * (1 - level)))


def test_an_own_model_corrects_what_the_pooled_networks_miss_and_leaves_alone_what_they_know():
    rng, cost = np.random.default_rng(0), Cost(1, 3)
    spread = 0.2 * norm.ppf(LEVELS)
    ensemble = Ensemble(LearnerSettings(), cost, members=2, draws=1)
    model = OwnModel(ensemble, lambda x: 1 + 0.5 * x[:, :1] + spread, 10**9)
    x, later = rng.random((2, 200, 3)).astype(np.float32)
    features = {"key": np.arange(3)[:, None], "rank": np.arange(3), "drawn": np.arange(3) == 2}

    def error(truth):
        examples = {
            "key": np.arange(200)[:, None],
            "x": x,
            "y": truth(x) + rng.normal(0, 0.2, 200),
            "scale": np.ones(200),
            "capped": np.zeros(200, bool),
        }
        state = from_bytes(
            model.fit({"examples": examples, "features": features, "over": 1, "under": 3, "seed": 0})["model"]
        )
        points = own_points(state, later, np.ones(200), model.pooled(later), cost, ensemble)
        return np.abs(points - truth(later) - 0.2 * norm.ppf(0.75)).mean()

    assert error(lambda x: 1 + 0.5 * x[:, 0]) < 0.03
    # Uncorrected, this one is missed by 1 on average.
    assert error(lambda x: 1 + 0.5 * x[:, 0] + 2 * x[:, 1]) < 0.2


def test_a_per_item_method_is_calibrated_far_from_its_critical_ratio_and_in_its_totals():
    rng, days, horizon = np.random.default_rng(0), 120, 7
    demand = {f"i{number}": rng.gamma(4, rng.uniform(3, 10), days + horizon) for number in range(60)}
    sales = [row for sku, units in demand.items() for row in rows(sku, units, last=horizon)]
    found = run({"sales": sales}, model={"method": "anchored"}, forecast={"horizon": horizon}, as_of=day(0))
    assert {row["method"] for row in found["forecasts"]} == {"anchored"}
    periods = [(demand[row["sku"]][days + row["step"] - 1], row["quantiles"]) for row in found["forecasts"]]
    totals = [(demand[row["sku"]][days:].sum(), row["quantiles"]) for row in found["sums"] if row["periods"] == horizon]
    for outcomes, slack in ((periods, 0.045), (totals, 0.13)):
        for level in (0.1, 0.5, 0.9):
            covered = np.mean([actual <= quantiles[LEVELS.index(level)] for actual, quantiles in outcomes])
            assert covered == pytest.approx(level, abs=slack)
