"""Results follow from the data up to the origin, the plans, the config and the seed, and from nothing else."""

import random

import numpy as np
import pytest

from csrl_duck.engine import batches
from csrl_duck.pipeline.fit import pooled, selection
from tests.pipeline.panels import ORIGIN, RESULTS, SHOP, day, rows, run, shop

COMPARED = (*RESULTS, "examples", "features", "item_clusters")


def assert_same(found, expected):
    assert found["selected_features"]
    for table in COMPARED:
        assert found[table] == expected[table], table


def test_nothing_after_the_origin_changes_any_result(shop_results):
    tables, rng = shop(), np.random.default_rng(1)
    for row in tables["sales"]:
        if row["day"] > ORIGIN:
            row |= {"units": rng.uniform(100, 900), "visits": rng.uniform(0, 9)}
    later = {"promo": np.full(30, 7), "visits": np.ones(30)}
    for sku in ("i0", "i3"):
        tables["sales"] += rows(sku, rng.uniform(0, 900, 30), last=33, **later)
    # These sort first and last, and so renumber the others.
    for sku in ("a newcomer", "z newcomer"):
        tables["sales"] += rows(sku, rng.uniform(0, 900, 30), last=30, **later)
    assert_same(run(tables, SHOP, as_of=ORIGIN), shop_results)


def test_row_order_column_order_workers_and_batch_size_change_nothing(shop_results, monkeypatch):
    shuffle = random.Random(0).sample
    tables = {
        name: [dict(reversed(row.items())) for row in shuffle(table, len(table))] for name, table in shop().items()
    }
    monkeypatch.setattr(batches, "PERIODS_PER_BATCH", 250)
    assert_same(run(tables, SHOP, workers=3), shop_results)


def test_items_outside_the_pilot_are_served_alike_in_any_batches(monkeypatch):
    monkeypatch.setattr(pooled, "PILOT_SIZE", 3)
    tables, options = shop(items=16, days=60), {"model": {"clusters": 1}}
    together = run(tables, SHOP, options)
    pilot, selected = ({row["sku"] for row in together[table]} for table in ("examples", "selected_features"))
    assert (len(pilot), len(selected)) == (12, 16)
    for number in range(16):
        sold = [
            row["units"] for row in tables["sales"] if row["sku"] == f"i{number}" and row["units"] and not row["promo"]
        ]
        assert min(together.of("forecasts", f"i{number}", "expected")) == pytest.approx(np.mean(sold), rel=0.3)
    monkeypatch.setattr(batches, "PERIODS_PER_BATCH", 150)
    assert_same(run(tables, SHOP, options, workers=2), together)


def test_one_more_day_leaves_the_older_examples_as_they_were():
    before, after = (run(shop(items=2), SHOP, as_of=day(t))["examples"] for t in (-1, 0))
    keys = [
        {(row["sku"], row["t"] + t, row["step"]) for row in found if row["split"] == "train"}
        for found, t in ((before, -1), (after, 0))
    ]
    assert len(keys[0]) > 300 and keys[0] < keys[1]


def test_a_copy_of_demand_helps_only_if_it_is_known_ahead():
    rng = np.random.default_rng(2)
    demand = {f"i{number}": rng.gamma(4, 10, 107) for number in range(8)}
    sales = [row for sku, units in demand.items() for row in rows(sku, units, last=7, copy=units)]

    def error(**columns):
        options = {"forecast": {"horizon": 7}, "costs": {"over": 1, "under": 1}, "model": {"method": "icpf"}}
        found = run({"sales": sales}, options, sales=columns, as_of=day(0))
        return np.mean([np.abs(found.of("forecasts", sku, "quantity") - units[-7:]) for sku, units in demand.items()])

    # The days are independent, so with no leak nothing does much better than their true median.
    blind = np.mean([np.abs(36.7 - units[-7:]) for units in demand.values()])
    assert error(past="copy") == pytest.approx(blind, rel=0.12)
    assert error(known="copy") < blind / 2


def test_a_price_that_never_changes_gives_no_feature_made_of_rounding_errors():
    sales = rows("flat", np.full(70, 0.7), price=np.full(73, 2.7))
    found = run({"sales": sales}, sales={"known": "price"}, model={"method": "all_features"})
    constant = [row["name"] for row in found["features"] if row["class"] == "plans"] + ["demand_spread"]
    assert [name for name in constant if len({row[name] for row in found["examples"]} - {None}) != 1] == []


def test_whether_a_day_had_a_row_never_reaches_a_feature():
    rng = np.random.default_rng(3)
    every = [rows(f"i{number}", rng.poisson(0.8, 70), price=np.full(73, 2.5)) for number in range(4)]
    for item in every:
        item[0]["units"] = item[69]["units"] = 1.0
    dense = [row for item in every for row in item]
    options = {"sales": {"known": "price"}, "model": {"method": "icpf"}}
    sparse = [row for row in dense if row["units"] != 0]
    # A sparse item's price counts from the day after its first sale, so that one origin differs.
    found, expected = (
        [row for row in run({"sales": sales}, options)["examples"] if row["t"] - row["step"] > -69]
        for sales in (sparse, dense)
    )
    plain = [name for name in found[0] if not name.endswith(("_alike", "_effect"))]
    assert len(found) > 500
    assert [[row[name] for name in plain] for row in found] == [[row[name] for name in plain] for row in expected]


@pytest.mark.parametrize("failure", [MemoryError, KeyboardInterrupt])
def test_a_batch_that_fails_stops_the_one_beside_it_and_those_after(failure, monkeypatch):
    tried = []

    def fail(_, item, **__):
        tried.append(item)
        raise failure

    monkeypatch.setattr(batches, "PERIODS_PER_BATCH", 2)  # a batch an item
    monkeypatch.setattr(selection, "mark_features", fail)
    with pytest.raises(failure):
        run(shop(), SHOP, workers=2)
    assert 1 <= len(tried) <= 2
