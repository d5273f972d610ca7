"""Items and panels that break forecasters."""

import numpy as np
import pytest

from csrl_duck.models import own
from tests.pipeline.coherence import assert_coherent
from tests.pipeline.panels import SHOP, day, month, rows, run, shop, week

STATUSES = {
    "one_row": "short_history",
    "three_rows": "short_history",
    "zeros": "only_zeros",
    "launching": "new",
    "planned": "new",
    "delisted": "unlisted",
    "stopped": "stopped",
    "no_cost": "no_cost",
    "returns": "ok",
    "dwindling": "short_history",
    "constant": "ok",
    "bulk_order": "ok",
    "price_gaps": "ok",
    "no_family": "ok",
    "alone": "ok",
}


def awkward_tables():
    rng = np.random.default_rng(0)
    demand = {f"{family}{n}": rng.poisson(mean, 100) for family, mean in (("a", 10), ("b", 200)) for n in range(3)}
    demand |= {
        "one_row": [10],
        "three_rows": [8, 12, 10],
        "zeros": np.zeros(100),
        "stopped": [*rng.poisson(10, 60), *np.zeros(120)],
        "returns": np.tile([5, -1, 4], 30),
        "dwindling": [9, 6, 3, 0, 0],
        "constant": np.full(100, 7),
        "bulk_order": [*rng.poisson(3, 98), 3000, 3],
    }
    demand |= {sku: rng.poisson(10, 100) for sku in ("no_cost", "price_gaps", "no_family", "alone")}
    sales = rows("planned", [], price=[2, 2, 2])
    for sku, units in demand.items():
        prices = [2, 3, np.nan] if sku == "price_gaps" else [2, 3]
        sales += rows(sku, units, price=[*rng.choice(prices, len(units)), 2, 2, 2])
    families = {"b0": "b", "b1": "b", "b2": "b", "planned": "b", "no_family": None, "alone": "c", "bulk_order": "d"}
    items = [
        {"sku": sku, "family": families.get(sku, "a"), "launch": day(2) if sku == "launching" else None}
        | ({} if sku == "no_cost" else {"over": 1.0, "under": 4.0})
        for sku in {**demand, **STATUSES}
    ]
    return {"sales": sales, "items": items}


@pytest.fixture(scope="module", params=["auto", "anchored"])
def awkward(request):
    return run(
        awkward_tables(),
        sales={"known": "price"},
        items={"source": "items", "attributes": "family", "launch": "launch"},
        costs={"over": "over", "under": "under"},
        model={"method": request.param},
    )


def test_every_item_has_its_status_and_a_coherent_forecast(awkward):
    ordinary = {f"{family}{number}": "ok" for family in "ab" for number in range(3)}
    assert awkward.by_item("item_notes", "status") == STATUSES | ordinary
    assert_coherent(awkward)


@pytest.mark.parametrize(
    ("sku", "least", "most"),
    [
        ("one_row", 7, 20),
        ("three_rows", 8, 18),
        ("zeros", 0, 0),
        ("stopped", 0, 0),
        ("planned", 170, 250),
        ("returns", 0, 7),
        ("dwindling", 0, 9),
        ("constant", 7, 8),
        ("price_gaps", 10, 16),
        ("no_family", 10, 16),
        ("alone", 10, 16),
    ],
)
def test_an_awkward_items_quantity_is_sensible(awkward, sku, least, most):
    assert all(least <= quantity <= most for quantity in awkward.of("forecasts", sku, "quantity"))


def test_one_huge_order_is_not_expected_again_within_days(awkward):
    assert awkward.of("totals", "bulk_order", "expected")[0] < 1500


def test_a_new_item_sells_like_its_family_from_its_launch_on(awkward):
    before, *after = awkward.of("forecasts", "launching", "expected")
    assert before == 0 and after == pytest.approx([9, 9], abs=3)
    assert awkward.of("item_notes", "launching", "share_similar_items") == [1]


def test_a_new_item_has_the_whole_distribution_of_its_only_peer():
    sales = rows("old", np.random.default_rng(0).lognormal(3, 1, 90))
    items = [{"sku": "old", "launch": None}, {"sku": "new", "launch": day(1)}]
    found = run({"sales": sales, "items": items}, items={"source": "items", "launch": "launch"})
    assert found.of("forecasts", "new", "quantiles") == found.of("forecasts", "old", "quantiles")


def test_an_item_with_no_cost_has_an_expected_demand_and_a_warning(awkward):
    assert awkward.of("forecasts", "no_cost", "expected") == pytest.approx([10] * 3, abs=2)
    assert any(row["severity"] == "warning" and "no_cost" in row["examples"] for row in awkward["checks"])


@pytest.mark.parametrize(
    ("dated", "periods", "horizon", "method"),
    [
        (day, 80, 1, "auto"),
        (month, 18, 6, "auto"),
        (week, 6, 13, "auto"),
        (day, 60, 70, "anchored"),
    ],
)
def test_a_single_item_with_no_attributes(dated, periods, horizon, method):
    sales = rows("only", np.random.default_rng(0).poisson(100, periods), dated)
    options = {"horizon": horizon, "frequency": dated.__name__}
    found = run({"sales": sales}, forecast=options, model={"method": method})
    assert_coherent(found, horizon)
    assert found.of("forecasts", "only", "date") == [dated(step) for step in range(1, horizon + 1)]
    assert found.of("forecasts", "only", "quantity") == pytest.approx([108] * horizon, abs=25)
    assert found.of("item_notes", "only", "status") == ["ok" if periods >= 50 else "short_history"]


def test_closed_days_are_forecast_at_zero_and_do_not_drag_the_others_down():
    rng = np.random.default_rng(0)
    sales = [row for number in range(4) for row in rows(f"i{number}", rng.poisson(50, 100), last=-1)]
    opened = [row for row in sales if row["day"].isoweekday() != 7]
    found = run({"sales": opened}, forecast={"horizon": 7}, model={"method": "anchored"})
    assert_coherent(found, horizon=7)
    for row in found["forecasts"]:
        if row["date"].isoweekday() == 7:
            assert (row["quantity"], row["baseline_quantity"], max(row["quantiles"])) == (0, 0, 0)
        else:
            assert row["expected"] == pytest.approx(50, abs=7)


@pytest.mark.parametrize("small_items", [6, 20])
def test_items_a_thousand_times_larger_leave_the_small_ones_well_forecast(small_items):
    tables, rng = shop(items=small_items, days=150), np.random.default_rng(5)
    promos = {(row["sku"], row["day"]): row["promo"] for row in tables["sales"]}
    # The giants ignore their promotions, and so would teach a model weighted by units to do the same.
    for sku in ("giant_1", "giant_2", "giant_3"):
        units = 1000 * rng.poisson(25, 150)
        tables["sales"] += rows(sku, units, promo=rng.random(153) < 0.25, visits=np.full(150, 5e4))
        tables["items"].append({"sku": sku, "family": "a", "over": 1.0, "under": 4.0})
    errors = [
        abs(row["expected"] / ((6 + 2 * int(row["sku"][1:])) * (1 + 1.5 * promos[row["sku"], row["date"]])) - 1)
        for row in run(tables, SHOP)["forecasts"]
        if row["sku"].startswith("i")
    ]
    # Without the giants this is about 0.03.
    assert np.mean(errors) < 0.07


def test_an_item_for_which_selection_keeps_nothing_gets_a_valid_forecast():
    found = run({"sales": rows("flat", np.full(70, 5))}, model={"method": "primary"})
    assert found["selected_features"] == []
    assert found.of("forecasts", "flat", "quantity") == [5, 5, 5]


@pytest.mark.planted_fault("diverged")
def test_a_failing_item_does_not_stop_the_run(monkeypatch):
    fit_ensemble = own.fit_ensemble

    def fail_for_dear_overstock(examples, members, cost, *others):
        if cost.over > cost.under:
            raise FloatingPointError("diverged")
        return fit_ensemble(examples, members, cost, *others)

    monkeypatch.setattr(own, "fit_ensemble", fail_for_dear_overstock)
    found = run(shop(items=3), SHOP, model={"method": "icpf"})
    assert_coherent(found)
    assert found.by_item("item_notes", "status") == {"i0": "failed", "i1": "ok", "i2": "ok"}
    assert "diverged" in found.by_item("item_notes", "note")["i0"]
    assert [row["count"] for row in found["checks"] if "diverged" in (row["examples"] or "")] == [1]
