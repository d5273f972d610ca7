"""The planner has the last word on an order, and later hears whether it paid."""

import openpyxl
import pytest

from tests.orders.nights import Shop, lines_of, steady_shop
from tests.orders.project import day


@pytest.fixture
def shop(tmp_path):
    stock = {"007": ("Mill", 0), "=b": ("Mill", 0), "full": ("Mill", 500), "milk": ("Dairy", 0)}
    rows = {sku: {"supplier": name, "on_hand": units, "pack_size": 10} for sku, (name, units) in stock.items()}
    shop = Shop(tmp_path, {sku: [10] * 40 for sku in stock}, rows, stock={"lead_time": 0, "review": 7})
    shop.run()
    return shop


def standing(shop):
    return {sku: units for _, sku, units, status in shop.log if status == "open"}


def test_a_list_is_the_order_of_its_suppliers_and_outlasts_later_proposals(shop):
    shop.write("list.csv", [("Item", "Order", "Run"), (7, 95, 1), ("full", 10, 1)])
    assert "not ordered: 1." in shop.orders("--from", "list.csv")
    assert standing(shop) == {"007": 95, "=b": 0, "full": 10}
    assert [(line["sku"], line["packs"]) for line in lines_of(*shop.files)] == [("007", ""), ("full", "1")]
    assert "unchanged" in shop.orders("--from", "list.csv")

    shop.stock["007"]["on_hand"] = 20
    shop.run(), shop.orders()
    assert standing(shop) == {"007": 95, "=b": 0, "full": 10, "milk": 70} and len(shop.files) == 2


def test_an_edited_workbook_replaces_its_order(shop):
    shop.orders("--format", "xlsx")
    book = openpyxl.load_workbook(shop.files[1])
    sheet = book.active
    column = {cell.value: cell.column for cell in sheet[1]}
    sheet.cell(2, column["packs"], 9)
    sheet.delete_rows(3)
    sheet.append({column["sku"]: "FULL ", column["order_quantity"]: 30})
    book.save(shop.folder / "edited.xlsx")
    assert "(order 3, which replaces order 2)" in shop.orders("--from", "edited.xlsx")
    assert standing(shop) == {"007": 90, "=b": 0, "full": 30, "milk": 70}
    assert "unchanged: order 3" in shop.orders("--from", "edited.xlsx")
    assert "unchanged: orders 1, 3" in shop.orders()
    assert "replaced by order 3" in shop.orders("--cancel", 2, code=2)


def test_an_order_file_as_it_was_written_changes_nothing(shop):
    shop.orders()
    for file in shop.files:
        assert "unchanged" in shop.orders("--from", file)


def test_yesterdays_order_can_be_amended_but_not_yesterdays_list_issued(tmp_path):
    shop = steady_shop(tmp_path)
    shop.run(), shop.orders(), shop.sell(), shop.run()
    shop.write("list.csv", [("Item", "Order", "Run"), ("a", 80, 1)])
    assert "run 3 has newer sales" in shop.orders("--from", "list.csv", code=2)
    shop.write("order.csv", [("sku", "order_quantity", "order_id"), ("a", 75, 1)])
    shop.orders("--from", "order.csv"), shop.run()
    assert shop.log == [(1, "a", 70, "replaced"), (2, "a", 75, "open")] and shop.proposed == {"a": 5}
    shop.sell(7), shop.run()
    assert "order 2 has arrived, or was due" in shop.orders("--from", "order.csv", code=2)


def test_a_file_that_is_not_clear_issues_nothing(shop):
    cases = {
        "no item nobody": [("sku", "order_quantity"), ("nobody", 1)],
        "several rows for 007": [("sku", "order_quantity"), ("007", 1), ("007", 2)],
        "0 or more": [("sku", "order_quantity"), ("007", -1)],
        "is empty for milk": [("sku", "order_quantity"), ("007", 1), ("milk", "")],
        "disagree": [("sku", "order_quantity", "packs"), ("007", 30, 5)],
        "no order 8": [("sku", "order_quantity", "order_id"), ("007", 30, 8)],
        "no column 'order_quantity'": [("sku", "units"), ("007", 30)],
        "no column 'sku'": [("name", "order_quantity"), ("007", 30)],
        "lots": [("sku", "order_quantity"), ("007", "lots")],
    }
    for message, rows in cases.items():
        shop.write("list.csv", rows)
        assert message in shop.orders("--from", "list.csv", code=2)
    assert not shop.log and not shop.files


def test_each_edit_is_priced_once_its_review_is_over(tmp_path):
    shop = steady_shop(tmp_path, "abc", lead_time=2)
    shop.stock["a"]["on_hand"] = 30
    shop.run()
    shop.write("list.csv", [("sku", "order_quantity"), ("a", 100), ("b", 100), ("c", 70)])
    shop.orders("--from", "list.csv")
    results = "select override, periods, cost, model_cost, saving from csrl.override_results order by all"
    shop.sell(8, a=13), shop.run()
    assert [row[1:] for row in shop.rows(results)] == [(0, None, None, None)] * 2
    shop.sell(), shop.run()
    # Of its 30 units, a had 4 left on arrival, and so needed 87 more.
    assert shop.rows(results) == [
        ("Order 1, a on 2023-02-13: 100 for 60", 7, 13, 4 * 27, 95),
        ("Order 1, b on 2023-02-13: 100 for 70", 7, 30, 0, -30),
    ]


def test_a_row_that_joins_another_suppliers_order_stays_there(tmp_path):
    shop = steady_shop(tmp_path, "ab")
    shop.stock = {sku: {"on_hand": 0, "supplier": sku.upper()} for sku in "ab"}
    shop.run(), shop.orders()
    shop.write(
        "more.csv", [("sku", "order_quantity", "Stock 2023-02-10", "order_id"), ("a", 70, 3, 1), ("b", 12, 4, 1)]
    )
    shop.orders("--from", "more.csv"), shop.orders()
    assert shop.log[1:] == [(2, "b", 70, "open"), (3, "a", 70, "open"), (3, "b", 12, "open")]
    shop.write("none.csv", [("sku", "order_quantity", "order_id")])
    assert "use --cancel" in shop.orders("--from", "none.csv", code=2)


def test_an_older_list_by_day_changes_only_its_own_days(tmp_path):
    shop = Shop(tmp_path, {"bun": [30] * 40}, stock={"made_daily": True}, forecast={"horizon": 2})
    shop.run(), shop.orders(), shop.sell(), shop.run(), shop.orders()
    shop.write("old.csv", [("sku", day(40), day(41), "order_id"), ("bun", 30, 45, 1)])
    shop.orders("--from", "old.csv")
    made = "select issued_quantity from csrl.order_log where status <> 'replaced' order by arrival_date"
    assert shop.rows(made) == [(30,), (45,), (30,)]
    assert "has been replaced by order 3" in shop.orders("--cancel", 1, code=2)
    shop.write("far.csv", [("sku", day(60), "order_id"), ("bun", 30, 3)])
    assert f"no quantities for {day(60)}" in shop.orders("--from", "far.csv", code=2)
