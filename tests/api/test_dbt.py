import os
import shutil
import subprocess
import sys
from datetime import date
from importlib.util import find_spec

import duckdb
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import csrl_duck
from tests.api.shop import ROOT, cut_demo


def test_dbt_builds_the_example_project(tmp_path):
    if not find_spec("dbt"):
        (pytest.fail if os.environ.get("CSRL_REQUIRE_SERVICES") == "1" else pytest.skip)("needs the `dbt` extra")
    project, demo = tmp_path / "dbt", tmp_path / "demo"
    shutil.copytree(ROOT / "warehouse" / "dbt", project, ignore=shutil.ignore_patterns("target", "*.duckdb"))
    demo.mkdir()
    cut_demo(demo, products=4)

    def build():
        built = subprocess.run(
            [sys.executable, "-c", "from dbt.cli.main import cli; cli()", "build", "--vars", "{method: pooled}"],
            cwd=project,
            env=os.environ | {"DBT_SEND_ANONYMOUS_USAGE_STATS": "false", "DBT_PROFILES_DIR": str(project)},
            capture_output=True,
            text=True,
        )
        assert built.returncode == 0, built.stdout + built.stderr
        assert "PASS=8" in built.stdout

    sales = pl.read_parquet(demo / "sales.parquet")
    earlier = sales.with_columns(units=pl.when(pl.col("day") <= date(2017, 11, 10)).then("units"))
    for night in (earlier, sales):
        night.write_parquet(demo / "sales.parquet")
        build()

    with duckdb.connect(project / "grocery.duckdb", read_only=True) as db:
        stored = db.sql("from forecasts order by all").pl()
        nights = db.sql("select origin, count(*) from forecast_history group by all order by all").fetchall()
        assert nights == [(date(2017, 11, 10), 28), (date(2017, 11, 12), 28)]
        assert db.sql("select bool_and(wape > 0 and coverage <= 1) from department_accuracy").fetchall() == [(True,)]
    model = csrl_duck.train(
        earlier,
        item_col="product",
        date_col="day",
        demand_col="units",
        horizon=7,
        method="pooled",
        known_cols=["stores_in_mailer", "stores_on_display"],
        items=demo / "items.parquet",
        attribute_cols=["department", "category", "brand"],
        costs=demo / "costs.parquet",
    )
    assert_frame_equal(stored, csrl_duck.run(sales, model_table=model).forecasts.select(stored.columns))
