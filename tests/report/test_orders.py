"""Getting an order out of the report: filters, the CSV file, paper, and the reason for each number."""

from playwright.sync_api import expect

from csrl_duck.report import contents, write_report
from tests.orders.project import query
from tests.report.chain import DAYS, NAMES
from tests.report.pages import card, exported, figures, go, item, rows, traces

NARROWEST_NAME = "Math.min(...[...document.querySelectorAll('td.name')].map(cell => cell.offsetWidth))"


def test_the_filters_combine_and_the_file_has_the_purchase_orders(chain, visit):
    page = visit(chain.report)
    page.get_by_role("link", name="See the orders").click()
    page.get_by_label("Supplier", exact=True).select_option(label="Mill")
    page.get_by_label("Category").select_option(label="bread")
    stored = query(
        chain.config,
        """select sku, order_quantity, packs, value, arrival_date::varchar from csrl.purchase_orders
        join csrl.items using (sku) where supplier = 'Mill' and category = 'bread'""",
    )
    assert len(stored) > 3
    expect(page.get_by_role("status")).to_contain_text(f"worth €{sum(line[3] for line in stored):,.2f}")
    assert sorted(row["Item"] for row in rows(page)) == sorted(line[0] for line in stored)
    name, lines = exported(page)
    assert name == "2023-04-01-to-order-supplier-mill-category-bread.csv"
    numbers = ("Order", "Packs", "Order value")
    assert {(row["Item"], *(float(row[each]) for each in numbers), row["Arrives"]) for row in lines} == set(stored)


def test_a_search_finds_attributes_and_ignores_accents_and_a_filter_finds_the_items_with_none(chain, visit):
    page = visit(chain.report, "items")
    page.get_by_role("searchbox").fill("Soft Drinks")
    assert {row["Item"] for row in rows(page)} == set(NAMES[::4])
    page.get_by_role("searchbox").fill("creme")
    expect(page.locator("tbody a")).to_have_text(["Crème 销量"])
    page.get_by_role("link", name="Clear filters").click()
    expect(page.get_by_role("searchbox")).to_be_empty()
    page.get_by_label("Category").select_option(label="(none)")
    assert {row["Item"] for row in rows(page)} == set(NAMES[3::4])


def test_the_file_has_rows_that_are_not_on_screen_and_no_formula(chain, visit):
    _, lines = exported(visit(chain.report, "items"))
    assert sorted(row["Item"] for row in lines) == sorted(f"'{name}" if name[0] in "=@" else name for name in NAMES)
    assert {row["Supplier"] for row in lines} == {"Mill", "'+Dairy", "Farm"}
    assert {row["category"] for row in lines} == {"soft drinks", "bread", "'-frozen", ""}


def test_paper_gets_every_row_and_column_on_few_pages(chain, visit):
    page = visit(chain.report, "items?show=order&sort=label")
    [(orders,)] = query(chain.config, "select count(*) from csrl.purchase_orders")
    assert orders > 50
    page.evaluate(
        "addEventListener('beforeprint', () => { window.printed = document.querySelector('tbody').rows.length })"
    )
    assert page.pdf(format="A4").count(b"/Type /Page\n") in range(2, 5)
    assert page.evaluate("printed") == orders
    expect(page.locator("tbody tr")).to_have_count(50)
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 688, "height": 1000})  # A4, less its margins.
    for view in ("items?show=order", "items"):
        go(page, view)
        assert page.evaluate("document.documentElement.scrollWidth") <= 688
        assert page.evaluate(NARROWEST_NAME) >= 170


def test_names_stay_readable_on_phones_and_tablets(chain, visit):
    page = visit(chain.report, "items")
    for width, height in [(360, 740), (667, 375), (844, 390), (768, 1024)]:
        page.set_viewport_size({"width": width, "height": height})
        for view in ("items?show=order", "items"):
            go(page, view)
            assert page.evaluate(NARROWEST_NAME) >= 150, (width, view)
            assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_each_order_is_one_number_with_its_reason(chain, visit):
    page = visit(chain.report, item("packed"))
    expect(page.locator(".figure")).to_have_text("28 units")
    expect(page.locator(".story")).to_have_text(
        "You have 26 units on hand. Delivery takes 2 days, in which demand should be about 20. "
        "About 6 units should be left. An order must last 3 days, in which demand should be about 30. "
        "A unit too few costs €4.00, and one too many €1.00, so 24 units would be best. "
        "Allowing for the pack of 14, the order is 28."
    )
    expect(page.locator("main")).not_to_contain_text("Best quantity")
    for key, words in {
        "huge pack": "Running out You have 0 units on hand. Demand before a new order can arrive is about 2. "
        "The pack of 500 would cost more than it saves, so nothing is ordered.",
        "plenty": "Stock and open orders cover the time after delivery, so nothing is ordered.",
        "one": "so 1 unit would be best",
        "fraction": "Demand, next 3 days23.2",
    }.items():
        go(page, item(key))
        expect(page.locator("main")).to_contain_text(words)


def test_the_whole_history_can_be_drawn_and_read_without_a_mouse(chain, visit):
    page = visit(chain.report, item("packed"))
    assert len(traces(page)["Sales"]["y"]) == 70
    page.get_by_label("History").select_option(label=f"All {DAYS} days")
    assert len(traces(page)["Sales"]["y"]) == DAYS
    sales = card(page, "Sales and forecast")
    assert figures(sales)[0]["Expected"] == "10"
    sales.get_by_role("button", name="Show more").press("Enter")
    assert rows(sales)[-1] == {"Day": "2 Jan 2023", "Sales": "10", "Expected": "–", "80% range": "–", "Remarks": ""}


def test_a_report_that_omits_items_says_so_and_keeps_the_orders_longest(chain, visit, monkeypatch, tmp_path):
    monkeypatch.setattr(contents, "MOST_LISTED", 20)
    monkeypatch.setattr(contents, "MOST_DETAILED", 1)
    page = visit(write_report(chain.config, tmp_path / "cut.html"), "items?show=order")
    [(orders,)] = query(chain.config, "select count(*) from csrl.purchase_orders")
    warning = f"lists 20 of {len(NAMES)} items. It leaves out {orders - 20} items to order"
    expect(page.get_by_role("alert")).to_contain_text(warning)
    name, lines = exported(page)
    assert name.endswith("-incomplete.csv")
    assert len(lines) == 21
    assert warning in lines[-1]["Item"]
    page.locator("tbody a").last.click()
    expect(card(page, "Sales and forecast")).to_contain_text("charts for the 1 item that matters most")
    expect(card(page, "Order")).to_contain_text("would be best")
