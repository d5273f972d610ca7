import re

import duckdb
import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from csrl_duck.commands import run as job
from csrl_duck.commands.backtest import run_backtest
from csrl_duck.commands.compare import run_compare
from csrl_duck.commands.simulate import run_simulation
from csrl_duck.report import write_report
from tests.orders.project import day, project, query
from tests.report.pages import card, figures, go, item, rows, traces

MARKUP = "</script><img src=x onerror=alert(1)><b>{{ 7 * 7 }} &amp; 销量"
PROMOTION = "<a href='x'>deal</a>"
SKUS = [MARKUP, "apple", "bread", "cheese"]
VIEWS = ["overview", "items", item(MARKUP), "groups", "adjustments", "accuracy", "simulation", "method"]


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
    sales[75 + 41]["units"] = 9000  # A freak sale of apples.
    tables = {
        "items": [{"sku": sku, "aisle": "a / b" if sku == "apple" else PROMOTION} for sku in SKUS],
        "overrides": [{"sku": "apple", "start": day(71), "end": day(72), "factor": 2.0, "reason": MARKUP}],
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
        items={"source": "items.parquet", "attributes": "aisle"},
        forecast={"groups": ["aisle"]},
        overrides={"source": "overrides.parquet"},
        scenarios={"deal": {"set": {PROMOTION: "1"}}},
        backtest={"origins": 1},
        simulation={"periods": 6},
        compare={"methods": ["all_features", "icpf"], "learners": "linear"},
    )
    run_backtest(config, workers=1)
    only_backtest = write_report(config, config.path("backtest.html"))
    job.run(config, workers=1)
    run_compare(config, workers=1)
    run_simulation(config, workers=1)
    return config, write_report(config, currency="usd"), only_backtest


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
    expect(money).to_contain_text(f"${over + short:,.0f} savedagainst your current rule from 10 Mar to 12 Mar 2023")
    expect(money).to_contain_text(f"On overstock+${over:,.0f}")
    expect(money).to_contain_text("against the recent-quantile rule")
    expect(card(page, "Service level")).to_contain_text(f"{served:.0%} achievedIntended by the costs80%")
    [(units,)] = query(config, "select sum(order_quantity) from csrl.orders")
    expect(card(page, "To order now")).to_contain_text(f"{units:,.0f} units")
    expect(card(page, "Data warnings")).to_contain_text("Items with no stock figure")
    expect(card(page, "Needs attention").locator("tbody tr").first).to_contain_text("cheeseNo stock figure")


def test_items_can_be_sorted_searched_and_opened_and_markup_stays_text(shop, visit):
    config, report, _ = shop
    page = visit(report, "items")
    with duckdb.connect(config.path(config.database), read_only=True) as db:
        ascending = [sku for (sku,) in db.sql("select sku from csrl.totals order by expected").fetchall()]
    page.get_by_role("button", name="Demand").click()
    expect(page.locator("tbody a")).to_have_text(ascending[::-1])
    page.get_by_role("button", name="Demand").click()
    expect(page.locator("tbody a")).to_have_text(ascending)
    page.get_by_role("searchbox").fill("<IMG 销量")
    page.locator("tbody a").click()
    expect(page.locator(".title")).to_have_text(MARKUP)
    drawn = traces(page)
    stored = query(config, "select round(expected, 2) from csrl.forecasts where sku like '<%' order by date")
    assert drawn["Expected"]["y"] == [expected for (expected,) in stored]
    assert drawn["Out of stock"]["x"] == [str(day(52))]
    assert drawn["Promotion"]["x"] == [str(day(n)) for n in range(0, 70, 5)]
    assert all(np.less(drawn["80% range"]["y"], drawn["95% range"]["y"]))
    expect(card(page, "Each model's share")).to_contain_text("own model100%")
    expect(card(page, "What its own model looks at")).to_contain_text(PROMOTION)
    [(features,)] = query(config, "select count(distinct description) from csrl.selected_features where sku like '<%'")
    expect(card(page, "What its own model looks at").locator("li")).to_have_count(features)
    page.get_by_role("link", name="Method").click()
    expect(card(page, "Clusters")).to_contain_text(re.compile(r"\d: .*about \d+ a day"))
    expect(card(page, "Features by cluster").locator(".ytick", has_text=PROMOTION).first).to_be_visible()
    assert page.locator("main img, svg a").count() == 0


def test_the_comparison_agrees_with_the_database(shop, visit):
    config, report, _ = shop
    page = visit(report, "method")
    expect(page.locator(".boxlayer .box")).to_have_count(2)
    counts, boxes = (
        card(page, title).locator(".chart").evaluate("chart => chart.data")
        for title in ("Features per item", "Cost per item")
    )
    assert [sum(trace["y"]) for trace in counts] == [len(SKUS)] * 2
    medians = query(config, "select test_mdc from csrl.comparison order by method")
    assert [trace["median"][0] for trace in boxes] == pytest.approx([median for (median,) in medians])


def test_every_view_fits_a_phone_passes_axe_has_its_own_title_and_tables_its_charts(shop, visit):
    page, titles = visit(shop[1], size=(360, 800)), set()
    for view in VIEWS:
        go(page, view)
        titles.add(page.title())
        page.evaluate("document.querySelectorAll('details').forEach(details => { details.open = true })")
        expect(page.locator(".chart + details table")).to_have_count(page.locator(".chart").count())
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, view
        found = Axe().run(page)
        assert found.violations_count == 0, found.generate_report()
        assert page.locator("main img, svg a").count() == 0
        assert not re.search(r"undefined|NaN|null|(?<![\d.,])1 (units|items|days)", page.inner_text("body")), view
    assert len(titles) == len(VIEWS)


def test_an_item_shows_its_drivers_stock_override_anomaly_and_scenario(shop, visit):
    config, report, _ = shop
    page = visit(report, item("apple"))

    def stored(columns, table, rest=""):
        return query(config, f"select {columns} from csrl.{table} where sku = 'apple' {rest}")

    [(overridden,)] = stored("sum(units)", "drivers", "and driver = 'overrides'")
    expect(card(page, "Why the forecast is what it is")).to_contain_text(f"overrides+{round(overridden, 1):g}")
    projected = stored("printf('%.1f', round(expected_stock, 1))", "stock_projection", "order by date")
    assert [(row["Expected stock"],) for row in figures(card(page, "Stock ahead"))] == projected
    expect(card(page, "Overrides")).to_contain_text(MARKUP)
    assert traces(page)["Before overrides"]["x"] == [str(day(71)), str(day(72))]
    assert traces(page)["Anomaly"]["x"] == [str(day(41))]
    assert [(row["Kind"], row["Sales"]) for row in rows(card(page, "Anomalies"))] == [("Freak sale", "9,000")]
    [(demand,)] = stored("sum(expected)", "scenarios")
    assert rows(card(page, "Scenarios"))[0]["Demand, 3 days"] == f"{demand:.1f}"
    [(cost,)] = stored("sum(cost)", "simulation", "and policy = 'csrl'")
    assert rows(card(page, "In the simulation"))[0]["Cost"] == f"${cost:,.2f}"
    go(page, "adjustments")
    assert rows(card(page, "Overrides"))[0]["Change in demand"] == f"+{round(overridden, 1):g}"
    expect(card(page, "Anomalies").get_by_role("link")).to_have_text("apple")


def test_groups_accuracy_and_the_simulation_agree_with_the_database(shop, visit):
    config, report, _ = shop
    page = visit(report, "groups")
    page.get_by_role("link", name="a / b").click()
    group = card(page, "Demand for aisle a / b")
    stored = query(config, "select expected from csrl.group_forecasts where group_name = 'a / b' order by date")
    assert [row["Expected"] for row in figures(group)] == [f"{expected:.1f}" for (expected,) in stored]
    group.get_by_role("link", name="See the items").click()
    expect(page.locator("tbody a")).to_have_text(["apple"])

    go(page, "accuracy")
    errors = (
        "select sum(absolute_error) / sum(actual) from csrl.accuracy where method = 'icpf' group by date order by date"
    )
    assert traces(page)["Backtest, forecast"]["y"] == pytest.approx([e for (e,) in query(config, errors)], abs=5e-4)

    go(page, "simulation")
    costs = query(config, "select cost from csrl.simulation_summary order by policy desc")
    assert [row["Cost"] for row in rows(card(page, "Each way of ordering"))] == [f"${cost:,.2f}" for (cost,) in costs]
    expect(card(page, "Following these orders")).to_contain_text(
        "against the best cover rule from 7 Mar to 12 Mar 2023"
    )


def test_a_backtest_alone_makes_a_report(shop, visit):
    page = visit(shop[2])
    expect(card(page, "Orders")).to_contain_text("no forecast yet")
    page.get_by_role("link", name="Items", exact=True).click()
    page.get_by_role("link", name="apple").click()
    expect(page.locator(".title")).to_have_text("apple")
    assert len(traces(page)["Backtest quantity"]["y"]) == 3
