from tests.examples.test_chain import rows as stored
from tests.planning.test_parts_of_the_day import sales
from tests.report.pages import card, item, rows
from tests.shell.project import csrl

CONFIG = """
sales = { source = "sales.parquet", item = "sku", date = "at", demand = "units" }
costs = { over = 1, under = 3 }
forecast = { horizon = 2, parts = ["07:00", "13:00", "20:00"] }
model.method = "recent_quantile"
"""


def test_an_items_page_has_the_parts_in_which_it_sells(tmp_path, visit):
    sales(28).write_parquet(tmp_path / "sales.parquet")
    (tmp_path / "csrl.toml").write_text(CONFIG)
    assert csrl(tmp_path, "run").code == csrl(tmp_path, "report").code == 0
    shown = rows(card(visit(tmp_path / "report.html", item("loaf")), "Parts of the day"))
    first_day = "select quantity, expected from csrl.part_forecasts where sku = 'loaf' order by starts limit 2"
    assert [row["From"] for row in shown] == ["07:00", "13:00"]
    assert [list(row.values())[1] for row in shown] == [f"{q:g} ({e:.1f})" for q, e in stored(tmp_path, first_day)]
