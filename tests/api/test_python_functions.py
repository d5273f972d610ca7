import pickle
import subprocess
import sys

import duckdb
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import csrl_duck
from csrl_duck.api.arguments import CONFIG_KEYS
from csrl_duck.api.options import Options
from tests.api.shop import COLUMNS

BASICS = {"item_col": ["store", "sku"], "date_col": "day", "demand_col": "units", "horizon": 3, "workers": 1}
QUICK = BASICS | {"over_cost": 1, "under_cost": 4, "method": "recent_quantile"}
CONFIG = """
[sales]
source = "sales.parquet"
item = ["store", "sku"]
date = "day"
demand = "units"
[costs]
service_level = 0.8
[forecast]
horizon = 3
[model]
method = "recent_quantile"
"""


@pytest.fixture
def sales(db, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return db.table("sales").pl()


def test_frames_of_every_library_give_what_the_sql_function_gives(db, sales, tmp_path):
    call = f"csrl_forecast('sales', item_col := ['store', 'sku'], {COLUMNS}, costs := 'costs', method := ?)"
    expected = db.sql(f"from {call}", params=["recent_quantile"]).pl()
    indexed = sales.to_pandas().astype({"store": "category"}).set_index(["store", "sku"])
    for frame in (sales.lazy(), sales.to_arrow(), indexed):
        results = csrl_duck.run(frame, **BASICS, costs=db.table("costs").df(), method="recent_quantile")
        assert_frame_equal(results.forecasts.with_columns(origin=results.origin), expected)
    assert {"totals", "quantiles", "items", "checks"} <= set(results)
    assert_frame_equal(pickle.loads(pickle.dumps(results))["totals"], results.totals)
    assert not list(tmp_path.iterdir())


def test_a_config_file_stores_what_it_returns_unless_told_not_to(sales, tmp_path):
    project = tmp_path / "project"
    project.mkdir()
    sales.write_parquet(project / "sales.parquet")
    (project / "csrl.toml").write_text(CONFIG)
    trial = csrl_duck.run(project / "csrl.toml", horizon=1, over_cost=1, under_cost=4, store=False)
    assert len(trial.forecasts) == 4
    assert not (project / "warehouse.duckdb").exists()

    forecasts = csrl_duck.run("project/csrl.toml").forecasts
    costs = csrl_duck.backtest("project/csrl.toml", settings={"backtest": {"origins": 1}}).costs
    with duckdb.connect(project / "warehouse.duckdb") as db:
        for table, returned in {"forecasts": forecasts, "costs": costs}.items():
            assert_frame_equal(db.sql(f"select * exclude (run_id) from csrl.{table} order by all").pl(), returned)
    assert len(costs) == len(forecasts) == 12


def test_a_mapping_may_hold_frames_and_is_left_as_it_was(sales):
    config = {
        "sales": {"source": sales.drop("promo"), "item": ["store", "sku"], "date": "day", "demand": "units"},
        "plans": [{"source": sales.select("store", "sku", "day", "promo"), "known": "promo"}],
        "stock": {"source": sales.select("store", "sku", on_hand=0).unique(), "on_hand": "on_hand", "lead_time": 0},
        "costs": {"service_level": 0.9},
        "forecast": {"horizon": 3},
    }
    results = csrl_duck.run(config, method="icpf", workers=1)
    assert results.selected_features["feature"].str.contains("promo").any()
    assert (results.orders["order_quantity"] > 0).sum() == 4
    assert isinstance(config["plans"][0]["source"], pl.DataFrame)
    assert "model" not in config


def test_a_backtest_prices_what_was_sold(sales):
    costs = csrl_duck.backtest(sales, **QUICK, origins=1, as_of="2024-03-01").costs
    joined = costs.join(sales.rename({"day": "date"}), on=["store", "sku", "date"])
    excess = joined["quantity"] - joined["units"]
    assert joined["cost"].to_list() == [max(units, -4 * units) for units in excess]
    assert (len(joined), str(costs["date"].max())) == (12, "2024-03-01")


def test_compare_returns_the_grid(sales):
    grid = {"methods": ["all_features", "icpf"], "learners": "linear"}
    results = csrl_duck.compare(sales, **BASICS, service_level=0.8, known_cols="promo", settings={"compare": grid})
    assert len(results.comparison) == 2
    assert results.comparison_costs.select("store", "sku").n_unique() == 4
    with pytest.raises(AttributeError, match="Did you mean 'comparison'"):
        _ = results.comparsion


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"horizn": 2}, "no argument 'horizn'. Did you mean 'horizon'"),
        ({"demand_col": "unit"}, "'unit'.*Did you mean 'units'"),
        ({"horizon": 0}, "^horizon = 0"),
        ({"date_col": None}, "date_col is required"),
        ({"item_col": "sku"}, "share an item and date"),
        ({"items": 3}, "items: this int cannot be read"),
        ({"workers": 0}, "at least 1"),
    ],
)
def test_mistakes_are_named(sales, change, message):
    with pytest.raises(csrl_duck.InputError, match=message):
        csrl_duck.run(sales, **QUICK | change)


def test_every_argument_is_typed():
    own = {"as_of", "settings", "workers", "store", "confidence_level", "model_table", "scenarios"}
    assert Options.__annotations__.keys() == CONFIG_KEYS.keys() - {"sales"} | own


def test_importing_the_package_or_its_command_loads_no_library():
    code = "import csrl_duck.cli, sys; print(*{'duckdb', 'numpy', 'polars', 'pydantic'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""
