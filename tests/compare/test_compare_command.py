"""`csrl compare` prints the paper's tables and lands them."""

import duckdb
import pyarrow.parquet as pq
from typer.testing import CliRunner

from csrl_duck.cli import app
from tests.pipeline.panels import frames, shop

CONFIG = """
sales = { source = "sales.parquet", item = "sku", date = "day", demand = "units", known = "promo" }
costs = { over = 1, under = 4 }
forecast = { horizon = 3 }
compare = { learners = "linear", methods = ["icpf", "primary"] }
"""


def test_the_tables_are_printed_and_landed_even_for_a_single_item(tmp_path):
    pq.write_table(frames(shop(items=1))["sales"], tmp_path / "sales.parquet")
    (tmp_path / "csrl.toml").write_text(CONFIG)
    done = CliRunner().invoke(app, ["compare", str(tmp_path / "csrl.toml"), "--set", "compare.protocol=paper"])
    assert done.exit_code == 0, done.exception
    assert "Our reconstruction of the paper's protocol" in done.stdout
    assert "boruta, with 1,000 trees and up to 99 rounds" in done.stdout

    printed = [line.split() for line in done.stdout.splitlines()]
    with duckdb.connect(tmp_path / "warehouse.duckdb", read_only=True) as db:
        landed = db.sql("select method, train_adc, test_adc, test_mdc from csrl.comparison").fetchall()
        [(change, saving, p)] = db.sql("select change, mean_saving, p_value from csrl.comparison_tests").fetchall()
        assert db.sql("select sku, count(*) from csrl.comparison_costs group by sku").fetchall() == [("i0", 2)]
        assert db.sql("select features from csrl.comparison_sizes where method = 'icpf'").fetchall() == [(5,)]
    assert len(landed) == 2 and p is None
    for method, *costs in landed:
        assert ["linear", "llc", method, *(f"{cost:.3f}" for cost in costs)] in printed
    assert ["icpf", "0", "0", "1", "0", "0", "0", "0", "5.0"] in printed
    assert ["linear", "llc", "icpf", "primary", f"{change:+.1%}", f"{saving:.3f}", "-", "0", "-"] in printed
