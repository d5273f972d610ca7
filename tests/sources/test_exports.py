"""Files modelled on real exports go through `csrl init`, and are then read as a run reads them."""

import csv
import random
from contextlib import chdir
from datetime import date, timedelta

import pytest
import xlwt
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import Table, TableCell, TableRow
from odf.text import P

from csrl_duck.cli.init import init
from csrl_duck.config import load_config
from csrl_duck.errors import InputError
from csrl_duck.pipeline.stage import read_inputs

DAYS = [date(2025, 1, 1) + timedelta(days) for days in range(30)]
MONTHS = [f"{date(2024, month, 1):%b %Y}" for month in range(1, 7)]
SKUS = ("P0", "P1", "P2")


class Export:
    """What `init` makes of some rows."""

    def __init__(self, folder, rows, *settings, name=None):
        if name is None:
            with (folder.path / (name := "sales.csv")).open("w", encoding="utf-8", newline="") as file:
                csv.writer(file).writerows(rows)
        with chdir(folder.path):
            init(folder.path / name, over=1, under=4, settings=list(settings))
        config = load_config(folder.path / "csrl.toml")
        read_inputs(folder.work, config)
        self.sales, self.db = config.sales, folder.work.db
        facts = "select count(distinct item), sum(demand), min(date), max(date) from raw_sales"
        [(self.items, self.units, *self.span)] = self.db.execute(facts).fetchall()


def test_local_midnights_keep_their_days(folder):
    rows = [(sku, f"{day}T00:00:00+01:00", 100 if day.weekday() == 5 else 10) for sku in SKUS for day in DAYS]
    export = Export(folder, [("sku", "date", "units"), *rows])
    assert export.db.execute("select distinct dayname(date) from raw_sales where demand = 100").fetchall() == [
        ("Saturday",)
    ]


def test_a_zone_written_as_an_abbreviation(folder):
    rows = [(sku, f"Jan {day.day}, 2025 11:04:05 PM PST", 3) for sku in SKUS for day in DAYS]
    export = Export(folder, [("sku", "date/time", "quantity"), *rows])
    assert (export.units, export.span) == (270, [DAYS[0], DAYS[-1]])


def test_a_pivot_table_with_grand_totals(folder):
    rows = [[sku, *[units] * 6, 6 * units] for sku, units in zip(SKUS, (10, 20, 30), strict=True)]
    export = Export(folder, [["Row Labels", *MONTHS, "Grand Total"], *rows, ["Grand Total", *[60] * 6, 360]])
    assert (export.sales.item, export.items, export.units) == (("Row Labels",), 3, 360)


@pytest.mark.parametrize(
    ("products", "keys"), [(("Beans", "Pods"), ("Product",)), (("Green", "Black"), ("Group", "Product"))]
)
def test_a_pivot_table_with_subtotals_and_labels_shown_once(folder, products, keys):
    lines = [("Tea", "Green", 10), (None, "Black", 20), ("Tea Total", None, 30)]
    lines += [
        ("Coffee", products[0], 5),
        (None, products[1], 40),
        ("Coffee Total", None, 45),
        ("Grand Total", None, 75),
    ]
    rows = [["Group", "Product", *MONTHS, "Grand Total"], *([*line[:2], *[line[2]] * 6, 6 * line[2]] for line in lines)]
    export = Export(folder, (), name=folder.workbook({"Pivot": rows}))
    assert (export.sales.item, export.items, export.units) == (keys, 4, 450)


def test_a_column_for_each_product(folder):
    draw = random.Random(0)
    rows = [(day, *(draw.randint(100, 900) / 100 for _ in range(3)), day.year, f"{day:%A}") for day in DAYS]
    export = Export(folder, [("datum", "AX1", "BX2", "CX3", "Year", "Weekday Name"), *rows])
    assert (export.items, export.units) == (3, pytest.approx(sum(sum(row[1:4]) for row in rows)))


def test_rows_with_no_quantity_are_offered_as_one_unit_each(folder):
    sizes = [("300ml", 5), ("500ml", 8), ("500ml", 8)]
    rows = [("id_pedido", "data", "loja", "tamanho", "preco")]
    rows += [(f"PED{n}", DAYS[n // 8], f"Loja {n % 2}", *sizes[n % 3]) for n in range(200)]
    with pytest.raises(InputError, match=r"--set sales\.count_rows=true"):
        Export(folder, rows)
    export = Export(folder, rows, "sales.count_rows=true")
    assert (export.sales.item, export.units) == (("loja", "tamanho"), 200)


def test_a_file_with_no_header_is_asked_for_one(folder):
    rows = [(DAYS[n // 5], f"{9 + n % 5}:38:{n % 60:02}", n + 1, ("Pie", "Bun", "Tea")[n % 3]) for n in range(100)]
    with pytest.raises(InputError, match=r"has no header row.*sales\.header="):
        Export(folder, rows)
    header = 'sales.header=["date", "clock", "slip", "what"]'
    with pytest.raises(InputError, match=r"units sold\? Add one of:\n  --set sales\.count_rows=true"):
        Export(folder, rows, header)
    assert Export(folder, rows, header, "sales.count_rows=true").sales.item == ("what",)


def test_a_web_shops_orders(folder):
    rows = [
        ("Name", "Paid at", "Created at", "Lineitem quantity", "Lineitem name", "Lineitem sku", "Billing Zip", "Id")
    ]
    for order in range(90):
        moment = f"{DAYS[order // 3]} 20:15:00 -0700"
        rows.append((f"#{order}", moment, moment, 2, f"Mug {order % 2}", f"SKU-{order % 2}", 10000 + 97 * order, order))
        rows += [(f"#{order}", "", moment, 1, "Bag", "SKU-2", "", "")] * (order % 3 == 0)
    export = Export(folder, rows)
    sales = export.sales
    assert (sales.item, sales.date, sales.demand) == (("Lineitem sku",), "Created at", "Lineitem quantity")
    assert (sales.past, export.units, export.span) == ((), 210, [DAYS[0], DAYS[-1]])


def test_invoice_lines(folder):
    draw = random.Random(0)
    rows = [("InvoiceNo", "StockCode", "Description", "Quantity", "InvoiceDate", "UnitPrice", "CustomerID", "Country")]
    for line in range(400):
        code, invoice = draw.choice(["85123A", "71053", "22752", "21730", "22633"]), line // 4
        day, country = f"1/{1 + invoice // 4}/2011 8:26", ("France", "Spain", "EIRE")[invoice % 3]
        rows.append((536365 + invoice, code, f"MUG {code}", draw.randint(1, 12), day, 2.55, 17850 + invoice, country))
    sales = Export(folder, rows).sales
    assert (sales.item, sales.date, sales.demand, sales.sum_rows) == (("StockCode",), "InvoiceDate", "Quantity", None)


def test_in_an_unknown_language_a_price_is_told_from_a_count_or_asked_about(folder):
    def rows(price):
        lines = [(day, sku, price(n, day), 1 + day.day * n % 7) for day in DAYS for n, sku in enumerate(SKUS, 1)]
        return [("Päivä", "Tuote", "Hinta", "Määrä", "Myynti"), *((*line, line[2] * line[3]) for line in lines)]

    with pytest.raises(InputError, match=r"(?s)sales\.demand=Määrä.*sales\.demand=Hinta"):
        Export(folder, rows(lambda n, day: n + day.day / 4))
    sales = Export(folder, rows(lambda n, _: 2 + n)).sales
    assert (sales.item, sales.date, sales.demand) == (("Tuote",), "Päivä", "Määrä")


def test_a_number_that_tells_series_apart_is_a_key(folder):
    rows = [(store, dept, day, day.day * 1.5 + dept) for store in (1, 2) for dept in (1, 2, 3) for day in DAYS]
    sales = Export(folder, [("Store", "Dept", "Date", "Daily_Sales"), *rows]).sales
    assert (sales.item, sales.demand) == (("Store", "Dept"), "Daily_Sales")


def test_labels_that_make_the_rows_differ_only_by_chance_are_asked_about(folder):
    rows = [(DAYS[n // 5], f"ANON-{n // 2 % 47}", ("Latte", "Tea", "Mocha")[n % 3], 1) for n in range(150)]
    with pytest.raises(InputError, match=r"(?s)what was sold.*sales\.item=drink"):
        Export(folder, [("date", "card", "drink", "qty"), *rows])


def save_xls(file, rows):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Orders")
    for line, row in enumerate(rows):
        for column, value in enumerate(row):
            sheet.write(line, column, value, xlwt.easyxf(num_format_str="D/M/YY" if column == 1 else "General"))
    book.save(file)


def save_ods(file, rows):
    book, sheet = OpenDocumentSpreadsheet(), Table(name="Orders")
    for values in rows:
        sheet.addElement(row := TableRow())
        for value in values:
            kinds = {date: {"valuetype": "date", "datevalue": value}, int: {"valuetype": "float", "value": value}}
            row.addElement(cell := TableCell(**kinds.get(type(value), {"valuetype": "string"})))
            cell.addElement(P(text=str(value)))
    book.spreadsheet.addElement(sheet)
    book.save(file)


@pytest.mark.parametrize(("name", "save"), [("sales.xls", save_xls), ("sales.ods", save_ods)])
def test_other_kinds_of_workbook(folder, name, save):
    save(str(folder.path / name), [("sku", "date", "units"), *((sku, day, 2) for sku in SKUS for day in DAYS)])
    export = Export(folder, (), name=name)
    assert (export.items, export.units, export.span) == (3, 180, [DAYS[0], DAYS[-1]])


@pytest.mark.parametrize(
    ("part", "values", "last"),
    [("Month", range(1, 13), date(2024, 12, 1)), ("Week", range(1, 13), date(2024, 3, 18))],
)
def test_the_year_in_a_column_of_its_own(folder, part, values, last):
    rows = [(2024, value, make, 50) for value in values for make in "AB"]
    export = Export(folder, [("Year", part, "Make", "Quantity"), *rows])
    assert (export.items, export.units, export.span) == (2, 1200, [date(2024, 1, 1), last])


@pytest.mark.parametrize("weeks", [78, 8])
def test_years_and_weeks_run_together(folder, weeks):
    mondays = [date(2020, 1, 6) + timedelta(weeks=week) for week in range(weeks)]
    export = Export(folder, [("sku", "week", "units"), *((sku, f"{day:%G%V}", 50) for sku in SKUS for day in mondays)])
    assert export.span == [mondays[0], mondays[-1]]


def test_quarters_by_their_labels(folder):
    rows = [(sku, f"{year}-Q{quarter}", 300) for sku in SKUS for year in (2019, 2020) for quarter in range(1, 5)]
    export = Export(folder, [("sku", "quarter", "units"), *rows])
    assert (export.units, export.span) == (7200, [date(2019, 1, 1), date(2020, 10, 1)])
