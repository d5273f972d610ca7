"""A planner changes quantities in the report, and issues the list."""

from playwright.sync_api import expect

from tests.orders.nights import Shop
from tests.report.pages import card, go, item, rows


def report_of(shop, name="report.html"):
    shop.csrl("report", "--output", name)
    return shop.folder / name


def test_a_quantity_is_priced_as_it_is_typed_and_the_list_is_issued(tmp_path, visit):
    stock = {
        sku: {"on_hand": held, "supplier": "Mill", "unit_cost": 2} for sku, held in (("=a", 0), ("b", 0), ("c", 99))
    }
    terms = {"stock": {"lead_time": 0, "review": 7}, "suppliers": {"minimum_value": 250}, "forecast": {"horizon": 14}}
    shop = Shop(tmp_path, {sku: [10] * 40 for sku in stock}, stock, **terms)
    shop.run()
    page = visit(report_of(shop), "items?sort=label")
    page.get_by_role("button", name="Change quantities").click()
    page.get_by_label("Order of =a").fill("40")
    page.get_by_label("Order of c").fill("5")
    page.get_by_label("Order of b").fill("-3")
    listed = rows(page.get_by_role("group", name="Items"))
    assert [(row["Order value"], row["Expected cost"], row["Risk after delivery"]) for row in listed] == [
        ("80.00", "120.00+120.00", "100%"),
        ("140.00", "0.00", "0%"),
        ("10.00", "34.00+5.00", "0%"),
    ]
    [total] = rows(page.get_by_role("group", name="Suppliers' totals"))
    assert total == {"Supplier": "Mill", "Proposed": "280.00", "Total": "230.00Under the minimum of 250.00"}

    page.reload()
    go(page, item("b"))
    page.get_by_label("Order of b").fill("200")
    expect(card(page, "Your quantity")).to_contain_text("Expected cost130.00+130.00")
    expect(card(page, "Your quantity")).to_contain_text("Total for Mill490.00")
    page.get_by_role("link", name="Download it with the rest").click()
    page.get_by_role("searchbox").fill("b")  # A filter must not drop the supplier's other lines.
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the order").click()
    download.value.save_as(tmp_path / "list.csv")
    shop.orders("--from", "list.csv")
    assert shop.log == [(1, "=a", 40, "open"), (1, "b", 200, "open"), (1, "c", 5, "open")]

    shop.sell(), shop.run()
    page = visit(report_of(shop, "later.html"), "plan")
    assert [(row["Order"], row["Edited"], row["Value"]) for row in rows(card(page, "Issued orders"))] == [
        ("1", "3", "490.00")
    ]
    [(value,)] = shop.rows("select sum(value) from csrl.planned_orders")
    expect(card(page, "Planned orders")).to_contain_text(f"{value:,.2f} in all")


def test_a_quantity_may_be_typed_with_a_comma_unless_that_is_unclear(tmp_path, visit):
    shop = Shop(tmp_path, {"a": [10] * 40}, {"a": {"on_hand": 0, "unit_cost": 1}}, stock={"review": 7})
    shop.run()
    page = visit(report_of(shop), "items?edit=1")
    box = page.get_by_label("Order of a")
    for typed, value in {"7,5": "7.50", "0,125": "0.13", " 12.5": "12.50", "1,200": "70.00", "1e3": "70.00"}.items():
        box.clear(), box.press_sequentially(typed)
        [row] = rows(page.get_by_role("group", name="Items"))
        assert (row["Order value"], "Until then it is 70" in row["Order"]) == (value, value == "70.00")
    box.press("ArrowUp")
    expect(box).to_have_value("71")


def test_an_item_says_why_its_order_changed_and_when_it_was_out(tmp_path, visit):
    shop = Shop(tmp_path, {"a": [10] * 40, "b": [10] * 40}, {"a": {"on_hand": 30}, "b": {"on_hand": 5}})
    shop.run(), shop.sell(3), shop.sell(2, a=0)
    shop.stock["a"]["on_hand"] = 0
    shop.run()
    page = visit(report_of(shop), item("a"))
    expect(card(page, "Why the order changed")).to_contain_text("The previous run's order40Stock+30This run's order70")
    assert [row["Sales"] for row in rows(card(page, "Inferred stock-outs"))] == ["0", "0", "10"]


def test_goods_made_each_day_are_a_grid(tmp_path, visit):
    shop = Shop(tmp_path, {"bun": [30] * 42, "rye": [4] * 42}, stock={"made_daily": True}, forecast={"horizon": 2})
    shop.run()
    assert rows(card(visit(report_of(shop), "plan"), "To make")) == [
        {"Item": "bun", "Mon 13 Feb": "30", "Tue 14 Feb": "30"},
        {"Item": "rye", "Mon 13 Feb": "4", "Tue 14 Feb": "4"},
    ]
