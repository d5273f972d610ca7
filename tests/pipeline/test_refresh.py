"""`--refresh`, through a real database: what it reuses and what it fits again."""

import shutil
from unittest.mock import Mock

import duckdb
import numpy as np
import pytest

from csrl_duck.commands import run as job
from csrl_duck.models.own import OwnModel
from csrl_duck.progress import Progress
from tests.pipeline.panels import SHOP, configure, day, frames, rows, shop

FIRST = day(-10)
ICPF = {"model": {"method": "icpf"}}
EVERY_ITEM = [f"i{number}" for number in range(4)]


def run_job(folder, tables, *layers, as_of=None, refresh=True):
    config, progress = configure(SHOP, *layers, folder=folder), Mock(Progress)
    job.run(config, as_of, 1, progress, refresh=refresh, frames=frames(tables))
    with duckdb.connect(folder / "warehouse.duckdb", read_only=True) as db:
        return {"told": " ".join(call.args[0] for call in progress.info.mock_calls)} | {
            table: db.sql(f"select * exclude (run_id) from csrl.{table} order by all").to_arrow_table().to_pylist()
            for table in ("items", "forecasts", "totals", "selected_features")
        }


def fitted_on(found):
    return {row["sku"]: row["fitted_on"] for row in found["items"]}


def of(found, table, sku):
    return [row for row in found[table] if row["sku"] == sku]


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("first")
    return folder, run_job(folder, shop(4), ICPF, as_of=FIRST, refresh=False)


@pytest.fixture
def folder(first_run, tmp_path):
    shutil.copy(first_run[0] / "warehouse.duckdb", tmp_path)
    return tmp_path


def test_a_refresh_of_the_same_data_fits_nothing_and_changes_nothing(tmp_path, monkeypatch):
    first = run_job(tmp_path, shop(4), refresh=False)
    fits = []
    monkeypatch.setattr(OwnModel, "fit", lambda *_: fits.append("own") or {})
    monkeypatch.setattr("csrl_duck.pipeline.fit.pooled.fit_member", lambda *_: fits.append("pooled") or {})
    assert run_job(tmp_path, shop(4)) == first
    assert fits == []


def test_a_refresh_fits_only_new_items_and_those_whose_costs_changed(first_run, folder):
    tables, rng = shop(4), np.random.default_rng(1)
    tables["items"][0] |= {"over": 1.0, "under": 19.0}
    # The newcomers sort first, so every stored model has to find its item under a new number.
    for sku, days in (("a_long", 70), ("a_short", 5)):
        tables["sales"] += rows(sku, rng.poisson(40, days), promo=np.zeros(days + 3), visits=np.full(days, 50))
        tables["items"].append({"sku": sku, "family": "b", "over": 1.0, "under": 4.0})
    for row in tables["sales"]:
        if row["sku"] == "i2" and row["day"] > FIRST and row["units"] is not None:
            row["units"] *= 4

    found, first = run_job(folder, tables, ICPF, {"refresh": {"max_age_days": 10}}), first_run[1]
    assert fitted_on(found) == dict.fromkeys([*EVERY_ITEM, "a_short"], FIRST) | {"i0": day(0), "a_long": day(0)}
    assert found["told"] == "Items that get a model of their own: 1 that had none, and 1 whose costs changed."
    assert {row["date"] for row in found["forecasts"]} == {day(1), day(2), day(3)}
    for sku in ("i1", "i2", "i3"):
        assert of(found, "selected_features", sku) == of(first, "selected_features", sku) != []
    clusters = {row["sku"]: row["cluster"] for row in found["items"]}
    assert clusters == {row["sku"]: row["cluster"] for row in first["items"]} | dict.fromkeys(
        ("a_long", "a_short"), clusters["i1"]
    )
    assert all(row["quantity"] > row["expected"] for row in of(found, "forecasts", "i0"))
    assert all(30 < row["expected"] < 50 for sku in ("a_long", "a_short") for row in of(found, "forecasts", sku))
    # Its kept model reads the new sales: until then it sold 10 a day.
    assert all(row["expected"] > 15 for row in of(found, "forecasts", "i2"))


def test_a_new_cluster_of_the_users_does_not_take_anothers_stored_votes(tmp_path):
    tables, options = shop(4), {"items": {"cluster": "family", "attributes": []}, "model": {"method": "anchored"}}
    first = run_job(tmp_path, tables, options, as_of=FIRST, refresh=False)
    for sku, family in (("founder", "A"), ("joiner", "a")):
        tables["sales"] += rows(sku, np.full(70, 9), promo=np.zeros(73), visits=np.full(70, 50))
        tables["items"].append({"sku": sku, "family": family, "over": 1.0, "under": 4.0})
    found = run_job(tmp_path, tables, options)
    before, after = ({row["sku"]: row["cluster"] for row in each["items"]} for each in (first, found))
    assert after == before | {"founder": 2, "joiner": before["i0"]}
    assert not any(row["score"] for row in of(found, "selected_features", "founder"))
    # It marks nothing itself, so it has at most the weight of the others' marks and the cluster's.
    assert max(row["score"] for row in of(found, "selected_features", "joiner")) == pytest.approx(0.7)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"refresh": {"max_age_days": 9}}, "are 10 days old"),
        ({"model": {"learner": "linear"}}, "stored, model.learner changed"),
        ({"sales": {"past": []}}, "stored, the past columns changed"),
        ({"forecast": {"horizon": 2}}, "stored, forecast.horizon changed"),
    ],
)
def test_old_models_and_those_of_another_config_or_other_columns_are_refitted_with_the_reason(folder, change, reason):
    found = run_job(folder, shop(4), ICPF, change)
    assert fitted_on(found) == dict.fromkeys(EVERY_ITEM, day(0)) and reason in found["told"]


def test_a_tiny_rise_in_all_costs_and_a_first_stock_out_fit_nothing(tmp_path):
    tables, options = shop(4), {"sales": {"available": "in_stock"}}
    tables["sales"] = [row | {"in_stock": row["day"] != day(-2)} for row in tables["sales"]]
    run_job(tmp_path, tables, ICPF, options, as_of=FIRST, refresh=False)
    tables["items"] = [row | {"under": row["under"] * 1.0001} for row in tables["items"]]
    found = run_job(tmp_path, tables, ICPF, options)
    assert (fitted_on(found), found["told"]) == (dict.fromkeys(EVERY_ITEM, FIRST), "")


def test_a_suppliers_order_day_does_not_end_the_refreshes(tmp_path):
    options = {"stock": {"on_hand": 5, "lead_time": 2}, "suppliers": {"order_days": "Mon"}}
    for t in (-3, -2, 0):
        found = run_job(tmp_path, shop(4, horizon=20), ICPF, options, as_of=day(t), refresh=t > -3)
        assert fitted_on(found) == dict.fromkeys(EVERY_ITEM, day(-3))


def test_a_refit_of_every_item_holds_the_examples_of_none(first_run, folder, monkeypatch):
    """Its clusters have voted, so each item's examples are made and dropped with its batch."""
    tables = shop(4)
    tables["items"] = [row | {"under": row["under"] * 2} for row in tables["items"]]
    config = configure(SHOP, ICPF, folder=folder)
    monkeypatch.setattr("csrl_duck.engine.batches.PERIODS_PER_BATCH", 100)
    job.run(config, workers=1, refresh=True, keep_work=folder / "work.duckdb", frames=frames(tables))
    with duckdb.connect(folder / "work.duckdb") as db:
        counts = "select (select count(*) from examples), count(*) from own_models where fitted_on = ?"
        assert db.execute(counts, [day(0)]).fetchall() == [(0, 4)]


def test_a_refresh_follows_restated_sales_and_a_level_that_moves(tmp_path):
    tables = shop(3, days=400)
    run_job(tmp_path, tables, as_of=day(-9), refresh=False)
    usual = run_job(tmp_path, tables)
    for row in tables["sales"]:
        if row["units"] is not None and (row["sku"] == "i0" or (row["sku"] == "i1" and row["day"] > day(-9))):
            row["units"] *= 3
    found = run_job(tmp_path, tables, {"guards": {"max_drop": 1}})
    assert set(fitted_on(found).values()) == {day(-9)}
    for sku, factor in (("i0", 3), ("i1", 3), ("i2", 1)):
        before, after = (of(each, "totals", sku)[0]["expected"] for each in (usual, found))
        assert after == pytest.approx(factor * before, rel=0.3)
