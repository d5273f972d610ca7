import csv
from datetime import timedelta
from importlib.resources import files
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from csrl_duck.config import load_config
from csrl_duck.engine.workspace import Workspace
from csrl_duck.pipeline.stage import read_inputs, stage

DEMO = Path(str(files("csrl_duck.demo_data")))


def by_product(file):
    return {row["product"]: row for row in pq.read_table(DEMO / file).to_pylist()}


def test_the_data_is_small():
    assert 0 < sum(file.stat().st_size for file in DEMO.glob("*.parquet")) < 1_000_000


def test_every_product_is_staged_with_costs_and_a_planned_week():
    config = load_config(DEMO / "csrl.toml")
    with Workspace(1) as work:
        panel = stage(read_inputs(work, config), config)
        [(priced,)] = panel.tables.db.sql("select count(over_cost + under_cost) from items").fetchall()
        [(promoted,)] = panel.tables.db.sql("select count(*) from series where t > 0 and known_0 > 0").fetchall()
    planned = [row for row in pq.read_table(DEMO / "sales.parquet").to_pylist() if row["units"] is None]
    assert priced == 190
    assert {row["day"] for row in planned} == {panel.origin + timedelta(step) for step in range(1, 8)}
    assert len(planned) == 190 * 7
    assert promoted == sum(row["stores_in_mailer"] > 0 for row in planned) > 0
    assert {row[name] for row in planned for name in config.sales.past} == {None}


def test_costs_follow_the_stated_rule():
    share_lost = {"a day": 1, "days": 0.5, "weeks": 0.2, "months": 0.05}
    items, costs = by_product("items.parquet"), by_product("costs.parquet")
    assert items.keys() == costs.keys()
    for product, item in items.items():
        expected = (0.7 * item["price"] * share_lost[item["keeps"]], 0.3 * item["price"])
        assert (costs[product]["over_cost"], costs[product]["under_cost"]) == pytest.approx(expected, abs=1e-4)
    assert 50 < sum(cost["over_cost"] > cost["under_cost"] for cost in costs.values()) < 140


def test_every_order_is_covered_by_the_horizon():
    stock = list(csv.DictReader((DEMO / "stock.csv").read_text(encoding="utf-8").splitlines()))
    assert sorted(row["product"] for row in stock) == sorted(by_product("items.parquet"))
    longest = max(int(row["lead_time"]) + int(row["review"]) for row in stock)
    assert longest <= load_config(DEMO / "csrl.toml").forecast.horizon
