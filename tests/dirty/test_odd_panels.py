"""Whole runs on panels of odd shapes, and faults in the parts that a forecast can do without."""

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from csrl_duck.members import network
from csrl_duck.pipeline.features import clusters
from csrl_duck.pipeline.fit import selection
from csrl_duck.selection.clustering import CLUSTERINGS, cluster
from tests.pipeline.coherence import assert_coherent
from tests.pipeline.panels import SHOP, day, month, rows, run, shop, week

DEMANDS = {
    "zeros": lambda rng, n: np.zeros(n),
    "constant": lambda rng, n: np.full(n, 3),
    "slow": lambda rng, n: rng.poisson(0.1, n),
    "lumpy": lambda rng, n: rng.lognormal(1, 2, n).round() * (rng.random(n) < 0.3),
    "tiny": lambda rng, n: rng.random(n) * 1e-6,
    "vast": lambda rng, n: rng.poisson(1e9, n),
    "returns": lambda rng, n: rng.integers(-5, 6, n),
    "holes": lambda rng, n: np.where(rng.random(n) < 0.5, np.nan, rng.poisson(5, n)),
}
ITEM = st.tuples(
    st.sampled_from(list(DEMANDS)),
    st.sampled_from([1, 2, 7, 30, 70]),
    st.sampled_from([None, "a", "b"]),
    st.sampled_from([None, 0.0, 1.5, 1e12]),
)


@settings(derandomize=True, deadline=None, max_examples=12, suppress_health_check=list(HealthCheck))
@given(st.lists(ITEM, max_size=6), st.sampled_from([day, week, month]), st.sampled_from([1, 4, 13]), st.booleans())
def test_any_small_panel_gets_coherent_forecasts(items, dated, horizon, flagged):
    rng, sales, facts = np.random.default_rng(0), [], []
    for number, (kind, periods, family, size) in enumerate([("constant", 3, "a", 1.0), *items]):
        in_stock = rng.random(periods) < 0.7
        sales += rows(f"i{number}", DEMANDS[kind](rng, periods), dated, in_stock=in_stock)
        facts.append({"sku": f"i{number}", "family": family, "size": size})
    found = run(
        {"sales": sales, "items": facts},
        sales={"available": "in_stock"} if flagged else {},
        items={"source": "items", "attributes": ["family", "size"]},
        forecast={"horizon": horizon, "frequency": dated.__name__},
    )
    assert_coherent(found, horizon)
    assert [row["examples"] for row in found["checks"] if "fault" in row["finding"] or "failed" in row["finding"]] == []


@pytest.mark.parametrize("seed", range(4))
def test_a_grid_of_stores_and_departments_with_its_many_ties_is_clustered(seed):
    rng = np.random.default_rng(seed)
    store, department = np.divmod(np.flatnonzero(rng.random(45 * 80) < 0.8), 80)
    sizes, kinds = rng.integers(30_000, 220_000, 45).astype(float), rng.integers(3, size=45)
    labels = cluster(sizes[store, None], np.column_stack([store, department, kinds[store]]), "hierarchical", None, seed)
    assert 15 < len(set(labels)) < 60


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.integers(1, 40), st.integers(0, 2), st.integers(0, 3), st.integers(1, 4), st.sampled_from(list(CLUSTERINGS)))
def test_any_attributes_can_be_clustered(items, numbers, texts, values, method):
    rng = np.random.default_rng(items)
    numeric = rng.choice([np.nan, 0, 1, 1e300][:values], (items, numbers))
    labels = cluster(numeric, rng.integers(-1, values, (items, texts)), method, None, 0)
    assert set(labels) == set(range(labels.max() + 1)) and len(labels) == items


@pytest.mark.parametrize(("module", "name"), [(clusters, "cluster"), (selection, "select"), (network, "fit")])
@pytest.mark.planted_fault("ZeroDivisionError|network: .*no trained model")
def test_a_fault_in_an_optional_part_is_reported_and_costs_no_forecast(monkeypatch, module, name):
    monkeypatch.setattr(module, name, lambda *_: 1 / 0)
    found = run(shop(items=3), SHOP)
    assert_coherent(found)
    assert any(row["severity"] == "warning" and "ZeroDivisionError" in row["examples"] for row in found["checks"])
    assert all(4 < row["expected"] < 30 for row in found["forecasts"])
