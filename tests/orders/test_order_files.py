import csv

import openpyxl
import pytest
from typer.testing import CliRunner

from csrl_duck.cli import app
from csrl_duck.commands import run as job
from csrl_duck.commands.orders import Request, issuing
from csrl_duck.errors import InputError
from tests.orders.project import day, project, query, steady_sales

SUPPLIERS = ["../Müller & Co", "A/B", "A?B", "CON", "=cmd()", None, "../Müller & Co"]


def write_order_files(config, folder, kind):
    with issuing(config, Request(folder, kind)) as outcome:
        return outcome.files


@pytest.fixture
def config(tmp_path_factory):
    skus = [f"00{n}" for n in range(len(SUPPLIERS))]
    tables = {
        "sales": steady_sales(skus=skus),
        "stock": [{"sku": sku, "supplier": name} for sku, name in zip(skus, SUPPLIERS, strict=True)],
        "items": [{"sku": sku, "Description": f"=1+{sku}", "cost": 2.5} for sku in skus],
    }
    config = project(
        tmp_path_factory.mktemp("shop"),
        tables,
        items={"source": "items.parquet"},
        costs={"over": None, "under": None, "price": 9, "unit_cost": "cost"},
        stock={"source": "stock.parquet", "on_hand": 7, "lead_time": 0, "pack_size": 12},
    )
    job.run(config, workers=1)
    return config


def test_purchase_orders_have_packs_value_and_dates(config):
    lines = "select item_description, order_quantity, packs, value, arrival_date from csrl.purchase_orders order by sku"
    assert query(config, lines) == [(f"=1+00{n}", 24, 2, 60, day(30)) for n in range(7)]


def test_each_supplier_gets_one_file_and_text_stays_text(config, tmp_path):
    files = write_order_files(config, tmp_path, "csv")
    assert sorted(tmp_path.glob("*/*")) == sorted(path for _, path in files) and len(files) == 6
    assert "con" not in {path.stem.casefold() for _, path in files}
    order, path = files[0]
    assert (path.name, order.value) == ("Müller_Co.csv", 120)
    first, second = csv.DictReader(path.read_text("utf-8").splitlines())
    assert (first["supplier"], first["description"], first["packs"], second["sku"]) == (
        SUPPLIERS[0],
        "'=1+000",
        "2",
        "006",
    )

    path.write_text("changed by the buyer")
    assert not write_order_files(config, tmp_path, "csv") and path.read_text() == "changed by the buyer"


def test_the_command_writes_workbooks(config):
    (config.folder / "csrl.toml").write_text("""
        sales = { source = "sales.parquet", item = "sku", date = "day", demand = "units" }
        costs = { over = 1, under = 4 }
        forecast.horizon = 3
    """)
    result = CliRunner().invoke(app, ["orders", str(config.folder / "csrl.toml"), "--format", "xlsx"])
    assert "cmd.xlsx: 1 line, worth 60.00" in result.stdout
    [book] = config.folder.glob("orders/*/cmd.xlsx")
    cells = openpyxl.load_workbook(book).active[2]
    assert [(cell.value, cell.data_type) for cell in cells[:3]] == [("=cmd()", "s"), ("004", "s"), ("=1+004", "s")]
    assert (cells[4].value.date(), cells[9].value) == (day(30), 60)


def test_without_a_run_there_are_no_files(tmp_path):
    with pytest.raises(InputError, match="`csrl run`"):
        write_order_files(project(tmp_path, {}), tmp_path, "csv")
