"""What must hold of any run's results, whatever its data and config."""

import numpy as np
import pytest

from csrl_duck.cost import Cost
from csrl_duck.levels import LEVELS

EVEN = (np.arange(4000) + 0.5) / 4000


def outcomes(quantiles, whole=False):
    """Equally likely demands."""
    demands = np.interp(EVEN, LEVELS, quantiles)
    return np.floor(demands + 0.5) if whole else demands


def assert_coherent(found, horizon=3, loss="llc", **shape):
    for item in found["item_notes"]:
        sku = item["sku"]
        shares = [share for name, share in item.items() if name.startswith("share_")]
        if item["status"] == "unlisted":
            assert not found.of("forecasts", sku, "step") and not found.of("totals", sku, "periods")
            continue
        assert sum(shares) == pytest.approx(1) and min(shares) >= 0, item
        assert (item["note"] is None) == (item["status"] == "ok"), item
        assert found.of("forecasts", sku, "step") == list(range(1, horizon + 1))

        periods = [row for row in found["forecasts"] if row["sku"] == sku]
        [total] = [row for row in found["totals"] if row["sku"] == sku]
        summed = found.of("sums", sku, "quantiles")[horizon - 1]
        for row in [*periods, total | {"quantiles": summed}]:
            _assert_best(row, item, loss, shape)
        assert total["expected"] == pytest.approx(sum(row["expected"] for row in periods), rel=0.03, abs=0.05), sku


def _assert_best(row, item, loss, shape):
    quantiles, quantity = np.array(row["quantiles"]), row["quantity"]
    assert np.isfinite(quantiles).all() and quantiles[0] >= 0 and (np.diff(quantiles) >= 0).all(), row
    assert row["expected"] == pytest.approx(outcomes(quantiles).mean(), rel=0.005, abs=0.005)
    if item["over_cost"] is None:
        assert quantity is None
        return
    assert quantity >= 0 and (quantity == round(quantity) or not item["whole"])
    cost, demands = Cost(item["over_cost"], item["under_cost"], loss, **shape), outcomes(quantiles, item["whole"])
    rivals = np.floor(demands[::100] + 0.5) if item["whole"] else demands[::100]
    least = cost.value(rivals[:, None], demands).mean(axis=1).min()
    assert cost.value(np.full(len(demands), quantity), demands).mean() <= 1.01 * least + 1e-3, row
