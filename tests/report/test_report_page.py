import numpy as np
import pytest
from playwright.sync_api import expect

from csrl_duck.errors import InputError
from csrl_duck.pipeline import job
from csrl_duck.pipeline.backtesting import run_backtest
from csrl_duck.pipeline.comparing import run_compare
from csrl_duck.report import contents, write_report
from tests.orders.project import day, project, query, steady_sales

MARKUP = "</script><img src=x onerror=alert(1)><b>{{ 7 * 7 }} &amp; 销量"
PROMOTION = "<a href='x'>deal</a>"
SKUS = [MARKUP, "apple", "bread", "cheese"]


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    random = np.random.default_rng(0)
    sales = [
        {
            "sku": sku,
            "day": day(n),
            "units": int(random.poisson(10 * size * (1 + 2 * (n % 5 == 0)))) if n < 70 else None,
            PROMOTION: int(n % 5 == 0),
            "in_stock": n != 52,
        }
        for size, sku in enumerate(SKUS, 1)
        for n in range(75)
    ]
    tables = {
        "sales": sales,
        "stock": [{"sku": sku, "held": 3} for sku in SKUS[:3]],
        "own": [{"sku": sku, "plan": 200} for sku in SKUS],
    }
    config = project(
        tmp_path_factory.mktemp("shop"),
        tables,
        sales={"known": PROMOTION, "available": "in_stock"},
        model={"method": "icpf", "selector": "correlation", "learner": "linear"},
        stock={"source": "stock.parquet", "on_hand": "held", "lead_time": 2},
        incumbent={"source": "own.parquet", "quantity": "plan"},
        backtest={"origins": 1},
        compare={"methods": ["all_features", "icpf"], "learners": "linear"},
    )
    run_backtest(config, workers=1)
    only_backtest = write_report(config, config.path("backtest.html"))
    job.run(config, workers=1)
    run_compare(config, workers=1)
    return config, write_report(config), only_backtest


def card(page, title):
    return page.locator(".card", has=page.get_by_role("heading", name=title, exact=True))


def traces(page):
    page.wait_for_selector(".js-plotly-plot .main-svg")
    return page.evaluate("Object.fromEntries(document.querySelector('.js-plotly-plot').data.map(t => [t.name, t]))")


def test_the_first_screen_agrees_with_the_database(shop, visit):
    config, report, _ = shop
    page = visit(report)
    [(over, short, served)] = query(
        config,
        """select sum(theirs.overstock_cost - own.overstock_cost), sum(theirs.shortage_cost - own.shortage_cost),
            avg((own.quantity >= own.actual)::int)
        from csrl.costs as own join csrl.incumbent_costs as theirs using (sku, date) where method = 'icpf'""",
    )
    money = card(page, "Money saved or lost")
    expect(money).to_contain_text(f"{over + short:,.0f} savedagainst your current rule")
    expect(money).to_contain_text(f"On overstock+{over:,.0f}")
    expect(money).to_contain_text("against the recent-quantile rule")
    expect(card(page, "Service level")).to_contain_text(f"{served:.0%} achievedIntended by the costs80%")
    [(units,)] = query(config, "select sum(order_quantity) from csrl.orders")
    expect(card(page, "To order now")).to_contain_text(f"{units:,.0f} units")
    expect(card(page, "Data warnings")).to_contain_text("Items with no stock figure")
    expect(card(page, "Needs attention").locator("tbody tr").first).to_contain_text("cheeseNo stock figure")


def test_items_can_be_sorted_searched_and_opened_and_markup_stays_text(shop, visit):
    config, report, _ = shop
    page = visit(report)
    page.get_by_role("link", name="Items", exact=True).click()
    page.get_by_role("button", name="Demand").click()
    expect(page.locator("tbody a")).to_have_text(SKUS[::-1])
    page.get_by_role("button", name="Demand").click()
    expect(page.locator("tbody a")).to_have_text(SKUS)
    page.get_by_role("searchbox").fill("<IMG 销量")
    page.locator("tbody a").click()
    expect(page.locator(".title")).to_have_text(MARKUP)
    drawn = traces(page)
    stored = query(config, "select quantity from csrl.forecasts where sku like '<%' order by date")
    assert drawn["Best quantity"]["y"] == [quantity for (quantity,) in stored]
    assert drawn["Out of stock"]["x"] == [str(day(52))]
    assert drawn["Promotion"]["x"] == [str(day(n)) for n in range(0, 70, 5)]
    assert all(np.less(drawn["80% range"]["y"], drawn["95% range"]["y"]))
    expect(card(page, "Each model's share")).to_contain_text("own model100%")
    expect(card(page, "What its own model looks at")).to_contain_text(PROMOTION)
    page.get_by_role("link", name="Method").click()
    expect(card(page, "Features by cluster").locator(".ytick", has_text=PROMOTION).first).to_be_visible()
    assert page.locator("main img, svg a").count() == 0


def test_a_phone_shows_the_comparison_and_no_view_is_too_wide(shop, visit):
    config, report, _ = shop
    page = visit(report, width=360)
    page.get_by_role("link", name="Method").click()
    expect(page.locator(".boxlayer .box")).to_have_count(2)
    counts, boxes = (
        card(page, title).locator(".chart").evaluate("chart => chart.data")
        for title in ("Features per item", "Cost per item")
    )
    assert [sum(trace["y"]) for trace in counts] == [len(SKUS)] * 2
    medians = query(config, "select test_mdc from csrl.comparison order by method")
    assert [trace["median"][0] for trace in boxes] == pytest.approx([median for (median,) in medians])
    for view, sign in {"item/0": ".legend", "items": "input", "method": ".hm", "overview": ".legend"}.items():
        page.evaluate("view => { location.hash = view }", view)
        page.wait_for_selector(sign)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, view


def test_a_backtest_alone_makes_a_report(shop, visit):
    page = visit(shop[2])
    expect(card(page, "Orders")).to_contain_text("no forecast yet")
    page.get_by_role("link", name="Items", exact=True).click()
    page.get_by_role("link", name="apple").click()
    expect(page.locator(".title")).to_have_text("apple")
    assert len(traces(page)["Backtest quantity"]["y"]) == 3


def test_a_run_alone_makes_a_report_that_details_the_items_that_matter_most(tmp_path, visit, monkeypatch):
    monkeypatch.setattr(contents, "MOST_DETAILED", 1)
    sales = [row | {"units": row["day"].day % 7 * (9 if row["sku"] == "b" else 1)} for row in steady_sales()]
    config = project(tmp_path, {"sales": sales})
    job.run(config, workers=1)
    page = visit(write_report(config))
    expect(card(page, "Money saved or lost")).to_contain_text("Nothing has been scored yet")
    page.get_by_role("link", name="Items", exact=True).click()
    page.get_by_role("link", name="a", exact=True).click()
    expect(card(page, "Sales and forecast")).to_contain_text("that matter most, of 3")
    page.go_back()
    page.get_by_role("link", name="b", exact=True).click()
    assert max(traces(page)["Sales"]["y"]) == 54


def test_a_report_needs_results_and_replaces_only_a_web_page(tmp_path):
    config = project(tmp_path, {})
    with pytest.raises(InputError, match="no results yet"):
        write_report(config)
    with pytest.raises(InputError, match=r"ends in \.html"):
        write_report(config, tmp_path / "sales.csv")
    assert list(tmp_path.iterdir()) == []
