"""The report of the example under warehouse/chain."""

import shutil

from playwright.sync_api import expect

from tests.examples.test_chain import EXAMPLE
from tests.examples.test_chain import rows as stored
from tests.report.pages import card, go, item, rows
from tests.shell.project import csrl


def test_it_shows_transfers_shortages_kits_and_lead_times(tmp_path, visit):
    shutil.copytree(EXAMPLE, tmp_path, dirs_exist_ok=True, ignore=shutil.ignore_patterns("*.duckdb*"))
    assert csrl(tmp_path, "run", "--workers", 1).code == csrl(tmp_path, "report").code == 0
    [(bought, sent)] = stored(
        tmp_path,
        "select sum(order_quantity), (select sum(order_quantity) from csrl.transfers) from csrl.purchase_orders",
    )
    page = visit(tmp_path / "report.html")
    expect(card(page, "To order now")).to_contain_text(f"{bought:,.0f}")
    expect(card(page, "To order now")).to_contain_text(f"Units to transfer{sent:,.0f}")

    go(page, item("mug / depot"))
    supplied = {row["Item"]: (row["Gets"], row["Withheld"]) for row in rows(card(page, "The places that it supplies"))}
    lines = (
        "select item_key, order_quantity, withheld from csrl.transfers where product = 'mug' and supplied_by = 'depot'"
    )
    assert supplied == {label: (f"{units:g}", f"{cut:g}") for label, units, cut in stored(tmp_path, lines)}

    go(page, item("mug / centre"))
    expect(page.locator(".story")).to_contain_text("There is not enough at depot")
    page.get_by_label("Order of mug / centre").fill("400")
    expect(card(page, "Your quantity")).to_contain_text("more than there is at depot")
    go(page, item("gift set / centre"))
    expect(page.locator("main")).to_contain_text("It is a kit, so its components are ordered.")

    go(page, "plan")
    assert [(row["Supplier"], row["Promised"]) for row in rows(card(page, "Lead times"))] == [
        ("Pottery", "10.0"),
        ("Roastery", "4.0"),
    ]
