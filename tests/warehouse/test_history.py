import json

import pytest

from csrl_duck.commands.job import open_job
from csrl_duck.errors import InputError
from csrl_duck.pipeline.model import Model
from csrl_duck.pipeline.stage import read_inputs, stage
from csrl_duck.store.runs import current
from csrl_duck.store.stored_models import read_model_rows
from tests.warehouse.shop import HORIZON, day, units

LIVE = "select sku, date, cutoff, actual, quantity, cost from csrl.costs where kind = 'live' order by all"


def test_live_costs_price_each_last_forecast_once_with_its_own_costs(new_shop):
    made = {}
    for last, unit_costs, score in ((30, (1, 3), "llc"), (32, (2, 5), "qqc"), (36, (9, 9), "llc")):
        new_shop.unit_costs = unit_costs
        new_shop.corrections = {(0, 33): {"in_stock": False}, (1, 34): {"units": None}}
        if last == 36:
            new_shop.corrections[2, 31] = {"units": 99.0}
        new_shop.night(last, model__score=score)
        for sku, date, quantity in new_shop.rows("select sku, date, quantity from csrl.forecasts"):
            made[sku, date] = (day(last), quantity, *unit_costs, 2 if score == "qqc" else 1)

    expected = []
    for item, sku in enumerate((10, 20, 30)):
        for n in {31, 32, 33, 34, 35} - {(33, 34, None)[item]}:
            actual = 99 if (item, n) == (2, 31) else units(item, n)
            cutoff, quantity, over, under, power = made[sku, day(n)]
            cost = (over if quantity > actual else under) * abs(quantity - actual) ** power
            expected.append((sku, day(n), cutoff, actual, quantity, cost))
    assert new_shop.rows(LIVE) == sorted(expected)


def test_a_late_correction_is_repriced_and_a_rolling_window_forgets_nothing(shop):
    shop.night(33)
    before = shop.rows(LIVE)
    shop.corrections = {(0, 31): {"units": 500.0}}
    shop.night(33)
    quantity = before[0][4]
    corrected = [(10, day(31), day(30), 500, quantity, 3 * (500 - quantity)), *before[1:]]
    assert shop.rows(LIVE) == corrected
    shop.night(70, first=40)
    assert [row for row in shop.rows(LIVE) if row[1] <= day(33)] == corrected
    assert shop.column("select count(*) from csrl_store.actuals") == [3 * (34 + 31)]


def test_a_repeat_counts_once_and_changes_compare_with_the_run_before(shop):
    shop.unit_costs = (3.0, 1.0)
    shop.night(31)
    live = shop.rows(LIVE)
    shop.night(31, job__wait_seconds=5)
    assert shop.statuses() == ["finished", "repeated", "finished"]
    assert shop.rows(LIVE) == live
    assert shop.column("select run_id from csrl_history.totals order by all") == [1, 1, 1, 3, 3, 3]
    assert "Sales have not advanced" in shop.column("select finding from csrl.checks")

    shared = f"select sum(quantity) from csrl_history.forecasts where date between '{day(32)}' and '{day(33)}'"
    then, now = (shop.column(f"{shared} and run_id = {run} group by sku order by sku") for run in (1, 3))
    changes = shop.rows("select previous_run_id, periods, change from csrl.changes order by sku")
    assert changes == [(1, 2, new - old) for old, new in zip(then, now, strict=True)]
    assert any(change for _, _, change in changes)


def test_an_earlier_as_of_is_history_only(new_shop):
    new_shop.night(35)
    new_shop.night(35, as_of=day(30))
    new_shop.night(35, as_of=day(30))
    assert new_shop.column("select distinct run_id from csrl.forecasts") == [1]
    assert new_shop.rows("select min(date), count(*) from csrl_history.forecasts where run_id > 1") == [
        (day(31), 3 * HORIZON)
    ]
    assert new_shop.rows(LIVE) == []
    assert new_shop.column("select max(date) from csrl.actuals") == [day(35)]


def test_retention_drops_old_results_but_not_their_config_or_live_costs(new_shop):
    new_shop.settings["history__keep_runs"] = 2
    for last in (30, 31, 32):
        new_shop.night(last, model__seed=last)
    assert new_shop.statuses() == ["expired", "finished", "finished"]
    assert new_shop.column("select distinct run_id from csrl_history.quantiles order by 1") == [2, 3]
    assert new_shop.column("select distinct run_id from csrl.costs order by 1") == [1, 2]
    assert json.loads(new_shop.column("select config from csrl.runs where run_id = 1")[0])["model"]["seed"] == 30

    new_shop.night(32, as_of=day(29), history__keep_runs=1)
    assert new_shop.column("select distinct run_id from csrl.forecasts") == [3]


def test_history_survives_new_key_types_and_columns(new_shop):
    new_shop.items = [{"sku": sku} for sku in ("10", "20", "x")]
    new_shop.night(30)
    new_shop.items = [{"sku": sku} for sku in (10, 20, 30)]
    new_shop.night(31)
    assert new_shop.column("select sku from csrl.totals order by 1") == [10, 20, 30]
    assert new_shop.column("select sku from csrl.costs order by 1") == [10, 20]

    new_shop.items = [{"Level": "north", "sku": sku} for sku in (10, 20, 30)]
    new_shop.night(32)
    assert new_shop.rows("select distinct item_Level, sku from csrl.quantiles where sku = 10") == [("north", 10)]
    assert new_shop.rows(LIVE) == []
    kept = new_shop.rows("select run_id, item_level, max(sku) from csrl_history.totals group by all order by 1")
    assert kept == [(1, None, "x"), (2, None, "30"), (3, "north", "30")]
    assert new_shop.column("select count(*) from csrl_history.costs") == [2]


def test_stored_models_follow_their_items_and_never_come_from_the_future(shop):
    shop.execute(
        "update csrl_store.item_models set model = encode(label) "
        "from csrl_store.item_keys as k where k.item = item_models.item"
    )
    shop.items = [{"sku": sku} for sku in (1, 30, 20)]
    shop.sell(31)
    config = shop.config()
    for as_of, expected in ((None, [(20, True), (30, True)]), (day(29), [])):
        with open_job("run", config, 1) as job:
            panel = stage(read_inputs(job.work, config), config, as_of)
            refusal = read_model_rows(job.work, config, job.run.with_input(panel), current(job.earlier, "run"))
            found = "select key_0, decode(model) = label from item_models join item_keys using (item) order by 1"
            assert ([] if refusal else Model.load(job.work, "model_rows").tables.db.sql(found).fetchall()) == expected

    assert shop.night(31, refresh=True).refreshed
    assert shop.column("select sku from csrl.totals order by 1") == [1, 20, 30]
    assert shop.column("select count(*) from csrl_store.item_models") == [3]


def test_guards_stop_a_broken_feed_unless_forced(new_shop):
    new_shop.night(40)
    for damage, message in (
        ({"last": 39}, "ends at 2024-02-09, but reached 2024-02-10"),
        ({"last": 39, "as_of": day(40)}, "ends at 2024-02-09"),
        ({"last": 41, "first": 30}, "rows fell from 123 to 36"),
        ({"last": 41, "guards__max_age_days": 3}, "days old"),
    ):
        with pytest.raises(InputError, match=f"(?s){message}.*--force"):
            new_shop.night(**damage)
    del new_shop.items[1:]
    with pytest.raises(InputError, match="items fell from 3 to 1"):
        new_shop.night(41)
    assert new_shop.column("select distinct run_id from csrl.forecasts") == [1]

    new_shop.night(39, force=True)
    assert new_shop.column("select min(date) from csrl.forecasts") == [day(40)]
    assert new_shop.column("select max(date) from csrl_store.actuals") == [day(39)]
    assert {"Sales end earlier", "Sales items collapsed"} <= set(new_shop.column("select finding from csrl.checks"))
