"""Each item is forecast as far as its own order needs, and no further."""

import numpy as np
import pytest

from csrl_duck.commands.simulate import simulate
from csrl_duck.engine.workspace import Workspace
from csrl_duck.pipeline.stage import read_inputs
from tests.pipeline.panels import configure, day, forecast, frames, read, rows, staged

SKUS = [f"i{number}" for number in range(8)]
CONFIG = {
    "sales": {"known": "promo"},
    "stock": {"source": "stock", "on_hand": "on_hand", "review": 2},
    "forecast": {"horizon": 3, "country": "US"},
}
TABLES = ("forecasts", "totals", "orders", "stock_projection", "explanations", "selected_features", "sums")


def sales_and_stock(lead_times):
    rng, sales = np.random.default_rng(0), []
    for number, sku in enumerate(SKUS):
        promo = rng.random(100 + 130) < 0.2
        sales += rows(sku, rng.poisson((10 + number) * (1 + promo[:100])), promo=promo)
    sales += [{"sku": "new", "day": day(t), "units": None, "promo": 0.0} for t in range(1, 131)]
    stock = [{"sku": sku, "on_hand": 20, "lead_time": lead_times.get(sku, 3)} for sku in [*SKUS, "new"]]
    return {"sales": sales, "stock": stock}


def results(lead_times, *layers, **more):
    with staged(sales_and_stock(lead_times) | more, configure(CONFIG, *layers)) as panel:
        work = forecast(panel)
        return {table: read(work, table) for table in TABLES}


def without(found, sku):
    return {table: [row for row in found[table] if row["sku"] != sku] for table in TABLES}


@pytest.fixture(scope="module")
def usual():
    return results({})


@pytest.mark.parametrize("slow", ["i0", "new"])
def test_one_items_long_lead_time_changes_nothing_for_the_others(usual, slow):
    found = results({slow: 120})
    assert without(found, slow) == without(usual, slow)
    assert {row["sku"]: row["periods"] for row in found["sums"]} == dict.fromkeys([*SKUS, "new"], 5) | {slow: 122}
    [order] = [row for row in found["orders"] if row["sku"] == slow]
    # Promotions double demand on a fifth of the days. The new item has none, but borrows from items that do.
    assert order["lead_time_demand"] == pytest.approx(120 * 1.2 * (10 if slow == "i0" else 13.5), rel=0.15)


def test_nor_does_it_in_a_simulation():
    def replayed(lead_times):
        with Workspace(1) as work:
            config = configure(CONFIG, simulation={"periods": 3})
            inputs = read_inputs(work, config, frames(sales_and_stock(lead_times)))
            found = read(simulate(inputs, config).tables, "simulation")
        return [row for row in found if row["sku"] != "i0"]

    assert replayed({"i0": 60}) == replayed({}) != []


def test_a_new_items_override_is_shared_by_all_its_periods_whatever_the_horizons():
    overrides = [{"sku": "new", "start": day(1), "end": day(20), "units": 2000}]
    stocked = {"i0": 30}, {"overrides": {"source": "overrides"}}
    found = [row["expected"] for row in results(*stocked, overrides=overrides)["forecasts"] if row["sku"] == "new"]
    assert sum(found) == pytest.approx(2000 * 3 / 20, rel=0.2)


def test_an_overrides_units_are_shared_by_all_its_items_whatever_their_horizons():
    overrides = [{"start": day(1), "end": day(20), "units": 20_000}]
    found = results({"i0": 30}, {"overrides": {"source": "overrides"}}, overrides=overrides)
    assert sum(row["expected"] for row in found["forecasts"]) == pytest.approx(20_000 * 3 / 20, rel=0.2)
