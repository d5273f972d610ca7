"""The example under warehouse/chain, used as its README says."""

import shutil
from pathlib import Path

import duckdb
import pytest

from tests.orders.nights import lines_of
from tests.shell.project import csrl
from warehouse.chain import generate

EXAMPLE = Path(generate.__file__).parent


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("chain")
    for path in [*EXAMPLE.glob("*.csv"), EXAMPLE / "csrl.toml"]:
        shutil.copy(path, folder)
    done = csrl(folder, "run", "--workers", 1)
    assert done.code == 0 and "Transfer " in done.out and "warning" not in done.out, done
    return folder


def rows(folder, sql):
    with duckdb.connect(folder / "warehouse.duckdb", read_only=True) as db:
        return db.execute(sql).fetchall()


def test_its_tables_are_those_that_the_script_writes(tmp_path):
    generate.write(tmp_path)
    written = {path.name: path.read_text() for path in tmp_path.iterdir()}
    assert written == {path.name: path.read_text() for path in EXAMPLE.glob("*.csv")}


def test_no_place_sends_more_than_it_has_and_every_term_holds(folder):
    sources = """
        select source.item_key, source.on_hand, sum(sent.order_quantity), sum(sent.withheld)
        from csrl.orders as sent join csrl.orders as source on sent.supplied_by_item = source.item_key group by all
    """
    found = {label: figures for label, *figures in rows(folder, sources)}
    assert len(found) == 8 and all(sent <= held for held, sent, _ in found.values())
    assert found["mug / depot"][2] > 0 == found["coffee / depot"][2]
    assert rows(folder, "select distinct order_quantity % pack_size from csrl.orders where status = 'ok'") == [(0,)]
    assert rows(folder, "select distinct product from csrl.orders where status = 'kit'") == [("gift set",)]
    bought = rows(
        folder, "select place, supplier, sum(value) >= 300 from csrl.purchase_orders group by all order by all"
    )
    assert bought == [("depot", "Pottery", True), ("depot", "Roastery", True)]


def test_the_late_supplier_shows_in_the_record(folder):
    record = "select mean - promised, lateness_cost from csrl.lead_times order by supplier"
    (pottery, its_cost), (roastery, other_cost) = rows(folder, record)
    assert pottery > 3 > 0.5 > roastery >= 0 and its_cost > other_cost


def test_each_route_and_each_supplier_gets_a_file(folder):
    assert csrl(folder, "orders").code == 0
    files = {path.stem: lines_of(path) for path in folder.glob("orders/*/*.csv")}
    routes = ("depot_to_centre", "depot_to_harbour", "depot_to_station", "station_to_kiosk")
    assert set(files) == {"Pottery", "Roastery", *(f"Transfer_from_{route}" for route in routes)}
    sent = sum(float(line["order_quantity"]) for route in routes for line in files[f"Transfer_from_{route}"])
    assert [(sent,)] == rows(folder, "select sum(order_quantity) from csrl.transfers")
