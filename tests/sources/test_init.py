import tomllib
from contextlib import contextmanager
from datetime import date, timedelta
from importlib import import_module
from types import SimpleNamespace

import duckdb
import pytest
from typer.testing import CliRunner

from csrl_duck.cli import app
from csrl_duck.errors import InputError

DAYS = [date(2024, 1, 1) + timedelta(days) for days in range(20)]
COSTS = ("--over", "1", "--under", "4")


@pytest.fixture(autouse=True)
def _in_folder(folder, monkeypatch):
    monkeypatch.chdir(folder.path)


def init(*arguments, typed=None):
    result = CliRunner().invoke(app, ["init", *arguments], input=typed, catch_exceptions=False)
    file = arguments[arguments.index("--config") + 1] if "--config" in arguments else "csrl.toml"
    with open(file, "rb") as written:  # noqa: PTH123
        return tomllib.load(written), result.stdout


@contextmanager
def at_a_terminal(monkeypatch):
    with monkeypatch.context() as patch:
        terminal = SimpleNamespace(stdin=SimpleNamespace(isatty=lambda: True), stderr=None)
        patch.setattr(import_module("csrl_duck.cli.init"), "sys", terminal)
        yield


def test_an_export_gets_its_roles_and_rules(folder):
    header = [
        "Date",
        "Store",
        "SKU",
        "Product name",
        "Category",
        'Price "net"',
        "Revenue",
        "Units",
        "Promo",
        "In stock",
    ]
    rows = [
        [day, store, sku, f"Name of {sku}", f"c{sku % 2}", 2 + i % 3, *([2.5 * i, i] if i < 17 else [None, None]),
         ["no", "yes"][i % 2] if i < 17 else None, i != 3]
        for i, day in enumerate(DAYS) for store in (1, 2) for sku in (1001, 1002, 1003)
    ]  # fmt: skip
    name = folder.workbook({"Notes": [["About", "this"]], "Export": [["Sales report"], [], header, *rows]})
    values, printed = init(name, *COSTS)
    assert values == {
        "database": "warehouse.duckdb",
        "sales": {
            "source": "sales.xlsx",
            "sheet": "Export",
            "item": ["Store", "SKU"],
            "date": "Date",
            "demand": "Units",
            "available": "In stock",
            "known": ['Price "net"'],
            "price": 'Price "net"',
            "past": ["Revenue", "Promo"],
            "aggregate": {'Price "net"': "mean", "Revenue": "sum", "Promo": "max"},
        },
        "items": {"source": "sales.xlsx", "sheet": "Export", "attributes": ["Category"]},
        "costs": {"over": 1, "under": 4},
        "forecast": {"horizon": 3},
        "publish": {"snapshot": "bi.duckdb", "xlsx": "csrl-results.xlsx"},
    }
    assert "Revenue (sum), Promo (max)" in printed
    assert "Point BI tools" in (folder.path / "csrl.toml").read_text()


def test_order_lines_in_a_database(folder):
    with duckdb.connect("shop.duckdb") as db:
        db.execute("""
            create table articles as select 'A' as sku, 1 as cost;
            create schema till;
            create table till.lines as select
                i as order_id, 'c' || i % 50 as customer, 'P' || i % 3 as product_code,
                ['cash', 'card'][1 + i % 2] as paid, timestamp '2024-01-01' + to_hours(i) as ordered_at,
                date '2024-01-05' + i::int // 24 as ship_date, 1 + i % 4 as qty
            from range(300) as numbers (i)
        """)
    (folder.path / "job").mkdir()
    values, _ = init("shop.duckdb", "--service-level", "0.9", "--horizon", "5", "--config", "job/shop.toml")
    sales = values["sales"]
    assert values["database"] == "../shop.duckdb"
    assert (sales["source"], sales["item"]) == ("till.lines", ["product_code"])
    assert (sales["date"], sales["demand"], sales["past"]) == ("ordered_at", "qty", [])
    assert "sum_rows" not in sales
    assert (values["costs"], values["forecast"]) == ({"service_level": 0.9}, {"horizon": 5})


def test_a_file_with_no_item_column_is_one_item(folder):
    name = folder.write("Date,Loaves sold,Visitors\n" + "".join(f"{day},{day.day},{day.day * 9}\n" for day in DAYS))
    values, _ = init(name, *COSTS, "--set", "forecast.frequency=week")
    sales = values["sales"]
    assert values["forecast"] == {"frequency": "week", "horizon": 8}
    assert (sales["item"], sales["demand"], sales["past"]) == ([], "Loaves sold", ["Visitors"])


def test_a_wide_sheet_whose_dates_need_a_setting(folder):
    name = folder.write("Artikel;01.01.2024;01.02.2024;01.03.2024\n7;1;2;3\n8;4;5;6\nSumme;5;7;9\n")
    with pytest.raises(InputError, match=r"(?s)date_order.*--set sales\.KEY"):
        init(name, *COSTS)
    values, printed = init(name, *COSTS, "--set", "sales.date_order=dmy")
    assert (values["sales"]["layout"], values["sales"]["item"]) == ("wide", ["Artikel"])
    assert (values["sales"]["date_order"], values["forecast"]) == ("dmy", {"horizon": 6})
    assert "frequency     month" in printed


def test_costs_are_asked_for_and_never_invented_and_no_file_is_overwritten(folder, monkeypatch):
    name = folder.write("what,when,many\n" + "".join(f"A,{day},1\n" for day in DAYS[::7]))
    with pytest.raises(InputError, match="Costs are needed"):
        init(name)
    with at_a_terminal(monkeypatch):
        values, _ = init(name, typed="n\n95\n0.95\n")
    assert (values["costs"], values["forecast"]) == ({"service_level": 0.95}, {"horizon": 8})
    before = (folder.path / "csrl.toml").read_text()
    with pytest.raises(InputError, match="already exists"):
        init(name, *COSTS)
    assert (folder.path / "csrl.toml").read_text() == before


def test_what_is_unsure_is_listed_all_at_once_or_asked_at_a_terminal(folder, monkeypatch):
    rows = [f"{sku},0{day}/01/2024,0{day}/02/2024,{day},{day + 1}\n" for sku in "AB" for day in range(1, 10)]
    name = folder.write("sku,order date,invoice date,qty ordered,qty shipped\n" + "".join(rows))
    with pytest.raises(
        InputError, match=r"""(?s)--set 'sales.date="invoice date"'.*--set 'sales.demand="qty shipped"'"""
    ):
        init(name, *COSTS)
    with at_a_terminal(monkeypatch):
        values, printed = init(name, *COSTS, typed="3\n2\n1\n1\n")
    sales = values["sales"]
    assert (sales["date"], sales["demand"], sales["date_order"]) == ("invoice date", "qty ordered", "dmy")
    assert "items         2: A, B\ndates         2024-02-01 to 2024-02-09\nunits         90\n" in printed


def test_sheets_that_are_alike_are_asked_about(folder):
    rows = [["sku", "date", "units"], *(["A", day, 1] for day in DAYS)]
    name = folder.workbook({"2023": rows, "2024": rows})
    with pytest.raises(InputError, match=r"""(?s)Which sheet.*--set 'sales\.sheet="2024"'"""):
        init(name, *COSTS)


def test_a_guessed_covariate_that_would_stop_a_run_is_left_out(folder):
    rows = [f"A,{day},{day.day},{'call us' if day.day == 5 else day.day / 4},{day.day % 3}\n" for day in DAYS]
    values, printed = init(folder.write("sku,date,units,price,visits\n" + "".join(rows)), *COSTS)
    assert (values["sales"]["past"], values["sales"]["aggregate"]) == (["visits"], {"visits": "sum"})
    assert "price, because of this: [sales] sales.csv, row 6" in printed


def test_formulas_with_no_result_stop_init_only_in_a_column_that_it_needs(folder):
    rows = [["A", day, day.day, "=2*C2"] for day in DAYS]
    with pytest.raises(InputError, match="formula with no saved result"):
        init(folder.workbook({"a": [["sku", "date", "price", "units"], *rows]}), *COSTS)
    values, _ = init(folder.workbook({"a": [["sku", "date", "units", "revenue"], *rows]}), *COSTS)
    assert values["sales"]["past"] == []


@pytest.mark.parametrize(("names", "price"), [("cost price,Unit Price", "Unit Price"), ("net price,gross price", None)])
def test_the_selling_price_is_named_only_if_one_column_can_be_it(folder, names, price):
    rows = [f"A,{day},{day.day if day.day < 18 else ''},{2 + day.day % 3},{5 + day.day % 2}\n" for day in DAYS]
    values, _ = init(folder.write(f"sku,date,units,{names}\n" + "".join(rows)), *COSTS)
    assert (values["sales"]["known"], values["sales"].get("price")) == (names.split(","), price)
