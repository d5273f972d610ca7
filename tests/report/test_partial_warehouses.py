"""A report needs only one command's results, from any version."""

import re

import pytest
from playwright.sync_api import expect

from csrl_duck.commands import run as job
from csrl_duck.commands.simulate import run_simulation
from csrl_duck.config import load_config
from csrl_duck.errors import InputError
from csrl_duck.report import write_report
from tests.orders.project import project, query, steady_sales
from tests.report.pages import card, go, item, rows
from tests.warehouse.released import unpack


def sound_tabs(page):
    """Opens every tab, and returns their names."""
    tabs = page.locator(".tabs a").all_inner_texts()
    for tab in tabs:
        go(page, tab.lower())
        assert not re.search("undefined|NaN|null", page.inner_text("body")), tab
    return tabs


def test_a_warehouse_of_the_first_release_is_shown_and_left_as_it_is(tmp_path, visit):
    config = load_config(unpack("0.1.0", tmp_path) / "csrl.toml")
    before = config.path(config.database).read_bytes()
    page = visit(write_report(config))
    assert config.path(config.database).read_bytes() == before
    assert sound_tabs(page) == ["Overview", "Items", "Accuracy", "Method"]
    go(page, "items")
    page.get_by_label("Store").select_option(label="south")
    stored = query(config, "select 'south / ' || sku, order_quantity from csrl.orders where store = 'south'")
    assert {row["Item"]: float(row["Order"]) for row in rows(page)} == dict(stored)
    go(page, item("south / 2"))
    expect(page.locator(".story")).to_contain_text("You have 9 units on hand.")


def test_a_run_without_stock_gives_the_best_quantity(tmp_path, visit):
    config = project(tmp_path, {"sales": steady_sales()})
    job.run(config, workers=1)
    page = visit(write_report(config))
    expect(card(page, "Money saved or lost")).to_contain_text("Nothing has been scored yet")
    assert sound_tabs(page) == ["Overview", "Items", "Groups", "Method"]
    go(page, item("a"))
    expect(page.locator(".figure")).to_have_text("30 units for 3 days")


def test_a_simulation_alone_makes_a_report(tmp_path, visit):
    config = project(tmp_path, {"sales": steady_sales(40)}, stock={"on_hand": 5}, simulation={"periods": 4})
    run_simulation(config, workers=1)
    page = visit(write_report(config))
    assert sound_tabs(page) == ["Overview", "Items", "Simulation", "Method"]
    go(page, item("a"))
    assert [row["Policy"] for row in rows(card(page, "In the simulation"))] == ["These orders", "The best cover rule"]


def test_a_report_needs_results_and_a_real_currency_and_replaces_only_a_web_page(tmp_path):
    config = project(tmp_path, {})
    with pytest.raises(InputError, match="no results yet"):
        write_report(config)
    with pytest.raises(InputError, match=r"ends in \.html"):
        write_report(config, tmp_path / "sales.csv")
    with pytest.raises(InputError, match="such as USD"):
        write_report(config, currency="$")
    assert list(tmp_path.iterdir()) == []
