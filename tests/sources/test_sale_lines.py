"""Exports in which not every line is a sale of one product in one unit. The right totals are counted here."""

import random
import re
import shlex
import zipfile
from contextlib import chdir
from typing import ClassVar

import duckdb
import polars as pl
import pytest

import csrl_duck
from csrl_duck.commands.check import check
from csrl_duck.config import load_config
from csrl_duck.errors import InputError
from tests.sources.test_exports import DAYS, MONTHS, Export

GOODS = ("Mug", "Jug", "Bowl", "Plate")


def lines(count=120):
    """The number, day, product and units of each."""
    draw = random.Random(1)
    return [(n, DAYS[n * len(DAYS) // count], draw.choice(GOODS), draw.randint(1, 4)) for n in range(count)]


def first_answer(folder, rows, question, name=None):
    """What `init` makes of the rows when it is given the first option that it offers."""
    with pytest.raises(InputError, match=question) as asked:
        Export(folder, rows, name=name)
    assert not (folder.path / "csrl.toml").exists()
    return Export(
        folder, rows, *shlex.split(re.search(r"^  (--set .*?)  for ", str(asked.value), re.M)[1])[1::2], name=name
    )


def warnings(folder, *settings):
    with chdir(folder.path):
        return [
            str(each)
            for each in check(load_config(folder.path / "csrl.toml", settings)).findings
            if each.severity == "warning"
        ]


@pytest.mark.parametrize(
    ("column", "sold", "undone"),
    [
        ("Void?", "FALSE", "TRUE"),
        ("Is cancelled", "0", "1"),
        ("Storniert am", "", "2025-02-01"),
        ("order-status", "Shipped", "Cancelled"),
        ("Status", "partially_refunded", "wc-failed"),
        ("Transaction type", "Order", "Refund"),
        ("Tila", "ok", "VOIDED"),
    ],
)
def test_lines_that_were_undone_are_left_out(folder, capsys, column, sold, undone):
    rows = [(day, good, units, undone if n % 9 == 0 else sold) for n, day, good, units in lines()]
    export = Export(folder, [("date", "product", "qty", column), *rows])
    lost = sum(row[2] for row in rows if row[3] == undone)
    assert (export.units, export.sales.past) == (sum(row[2] for row in rows) - lost, ())
    assert f"({lost} units)" in capsys.readouterr().out
    assert not [each for each in warnings(folder) if column in each]
    if column != "Tila":  # A run goes by names.
        assert [
            each
            for each in warnings(folder, "sales.where=1 = 1")
            if f"units that {column} says may be no sales ({lost})" in each
        ]
        assert not [each for each in warnings(folder, "sales.where=1 = 1", f"sales.ignore={column}") if column in each]


@pytest.mark.parametrize(
    ("column", "values"),
    [
        ("Order type", ["Dine in", "Takeaway"]),
        ("State", ["NY", "CA"]),
        ("Status", ["Not cancelled", "paid"]),
        ("Free cancellation", ["yes"] * 3 + ["no"]),
    ],
)
def test_columns_that_only_sound_alike_leave_every_line_in(folder, column, values):
    rows = [(day, good, units, values[n % len(values)]) for n, day, good, units in lines()]
    assert Export(folder, [("date", "product", "qty", column), *rows]).sales.where is None


def test_a_status_on_an_orders_first_line_holds_for_all_its_lines(folder):
    rows, sold = [("Name", "Payment", "Created", "Line quantity", "Line name", "Line sku", "Cancelled at")], 0
    for order, day, *_ in lines(60):
        for place, good in enumerate(GOODS[: 1 + order % 3]):
            about = ("card", day if order % 7 == 0 else "") if place == 0 else ("", "")
            rows.append((f"#{order}", about[0], day, 2, good, "" if good == "Bowl" else good[0] + "1", about[1]))
            sold += 2 * (order % 7 != 0)
    export = Export(folder, rows)
    assert (export.sales.item, export.items, export.units, export.sales.past) == (("Line name",), 3, sold, ())


def test_kinds_of_movement_are_asked_about(folder):
    rows = [(good, units, (601, 601, 101, 321)[n % 4], day) for n, day, good, units in lines()]
    export = first_answer(
        folder, [("Material", "Quantity", "Movement type", "Date"), *rows], "Which values of Movement type"
    )
    assert export.units == sum(row[1] for row in rows if row[2] == 601)


def test_a_ledger_in_which_sales_are_negative(folder):
    rows = [(good, *((-units, "Sale") if n % 5 else (40, "Purchase")), day) for n, day, good, units in lines()]
    export = first_answer(folder, [("Item No.", "Quantity", "Entry Type", "Date"), *rows], r"only sale \(-\d+ units")
    assert export.units == -sum(row[1] for row in rows if row[2] == "Sale")


def test_an_orders_date_and_status_on_its_first_line_alone(folder):
    rows = [("Order", "Customer", "Order Date", "Status", "Lines/Product", "Lines/Quantity")]
    for order, day, *_ in lines(60):
        head = (f"S{order}", "Ann", day, "Sales Order" if order % 6 else "Quotation")
        rows += [(*(head if place == 0 else [""] * 4), good, 2) for place, good in enumerate(GOODS[:3])]
    export = first_answer(folder, rows, "120 lines have no Order Date")
    assert (export.items, export.units) == (3, 50 * 3 * 2)


@pytest.mark.parametrize("plain", ["Regular", ""])
def test_variants_are_items(folder, plain):
    rows = [("Date", "Item", "Variant", "Qty", "Table")]
    rows += [
        (day, good, ("Small", "Large")[n % 2] if good in GOODS[:2] else plain, units, n % 9)
        for n, day, good, units in lines()
    ]
    export = Export(folder, rows) if plain else first_answer(folder, rows, "tells variants of one Item apart")
    assert (export.items, export.sales.past) == (6, ())


def test_the_item_is_what_recurs_and_is_complete_and_no_identifier_is_a_feature(folder):
    header = (
        "Order #",
        "Sent Date",
        "Order Date",
        "Item Selection Id",
        "Item Id",
        "SKU",
        "Menu Item",
        "Item Tax",
        "Item Total",
        "Slip",
        "PLZ",
        "Qty",
    )
    rows = [
        (
            n % 4,
            day,
            day,
            7 * 10**17 + n,
            8 * 10**17 + GOODS.index(good),
            "",
            good,
            "" if good == "Mug" else "A",
            5 * units,
            300 + n,
            10115 + n % 7,
            units,
        )
        for n, day, good, units in lines()
    ]
    export = Export(folder, [header, *rows])
    assert (export.sales.item, export.items, export.sales.past) == (("Menu Item",), 4, ("Item Total",))


def test_a_code_that_many_products_share_is_no_item(folder):
    rows = [(day, 8400 + GOODS.index(good) % 2, good, units, units) for _, day, good, units in lines()]
    assert Export(folder, [("Date", "Item HSN", "Item Name", "Actual Quantity", "Billed Quantity"), *rows]).items == 4


def test_a_listing_that_was_renamed_is_one_item(folder):
    rows = [
        (day, good + " (new)" * (day > DAYS[15] and good == "Mug"), units, 111 + GOODS.index(good))
        for _, day, good, units in lines()
    ]
    export = Export(folder, [("Sale Date", "Item Name", "Quantity", "Listing ID"), *rows])
    assert (export.sales.item, export.items) == (("Listing ID",), 4)


def test_a_few_lines_with_no_date_are_left_out_with_a_warning(folder):
    rows = [("" if n in (3, 9) else day, good, units, "Pcs") for n, day, good, units in lines(30)]
    export = Export(folder, [("Delivery Date", "Description", "Quantity", "Unit of Measure"), *rows])
    assert (export.items, export.units) == (4, sum(row[2] for row in rows if row[0]))
    assert [each for each in warnings(folder) if f"with their {rows[3][2] + rows[9][2]} units" in each]


@pytest.mark.parametrize("spell", ["{0} 星期二", "{0}(火)", "Dienstag, {0:%d.%m.%Y}", "{0:%d/%m/%Y} mardi"])
def test_a_weekday_beside_the_date(folder, spell):
    rows = [(spell.format(day), good, units) for _, day, good, units in lines()]
    assert Export(folder, [("date", "product", "qty"), *rows]).span == [DAYS[0], DAYS[-1]]


def test_units_of_measure_are_converted_by_a_table_or_refused(folder):
    rows = [("date", "product", "qty", "UoM", "price")]
    rows += [(day, "egg", *((2, "Dozen", 6) if day.day % 3 else (24, "Units", 0.5))) for day in DAYS]
    rows += [(day, "roll", 5, ("pc", "Pcs.")[day.day % 2], 1) for day in DAYS]
    with pytest.raises(
        InputError, match=r"one item, which cannot be added up: egg \(Dozen, Units\)\. Set units\.source"
    ):
        Export(folder, rows)
    folder.write("unit,factor\ndozen,12\n", "units.csv")
    assert Export(folder, rows, "units.source=units.csv").units == 29 * len(DAYS)
    settings = {"sales": {"known": "price", "past": [], "price": "price"}}
    actuals = csrl_duck.run(folder.path / "csrl.toml", settings=settings, method="recent_quantile", store=False).actuals
    assert set(actuals.filter(product="egg")["revenue"]) == {12}
    folder.write("product,unit,factor\nroll,dozen,12\n", "units.csv")
    with pytest.raises(InputError, match="egg"):
        warnings(folder)


@pytest.mark.parametrize("counted", [True, False])
def test_products_in_one_cell_get_a_query_that_splits_them(folder, counted):
    draw, names = random.Random(0), [f"{good}, large" for good in GOODS] if counted else GOODS
    baskets = [(DAYS[n // 4], draw.sample(names, draw.randint(1, 3))) for n in range(120)]
    rows = [(day, ", ".join(f"2× {good}" if counted else good for good in basket), 9) for day, basket in baskets]
    name = folder.workbook({"Till": [("Date", "Product(s)", "Total"), *rows]})
    export = first_answer(folder, (), "several products", name)
    assert (export.items, export.units) == (4, (1 + counted) * sum(len(basket) for _, basket in baskets))


def test_measures_under_each_month_get_a_query_that_takes_one(folder):
    rows = [
        ["Report"],
        ["", "", *(cell for month in MONTHS for cell in (month, ""))],
        ["SKU", "Store", *["Revenue", "Quantity"] * 6],
    ]
    rows += [
        ["North", "", *[90, 30] * 6],
        ["A", "North", *[30, 10] * 6],
        ["B", "North", *[60, 20] * 6],
        ["Total", "", *[90, 30] * 6],
    ]
    export = first_answer(folder, rows, "several measures under each date")
    assert (export.items, export.units) == (2, 180)


def test_a_config_that_check_would_refuse_is_not_written(folder):
    rows = [("date", "product", "qty"), *((day, good if n else "", units) for n, day, good, units in lines())]
    with pytest.raises(InputError, match=r"1 lines with \d units have no product"):
        Export(folder, rows)
    with pytest.raises(InputError, match=r"(?s)absent\.csv.*Nothing was written"):
        Export(folder, rows, "sales.where=product is not null", "stock.source=absent.csv", "stock.on_hand=left")
    assert not (folder.path / "csrl.toml").exists()


@pytest.mark.parametrize("encoding", ["cp850", "cp852", "mac_roman", "cp1252"])
@pytest.mark.parametrize("names", [["Müsli"], ["Müsli", "Käse", "Brötchen"], ["Café", "Gâteau"]])
def test_old_encodings_give_the_right_text_or_a_question_that_offers_it(folder, encoding, names):
    name = folder.write("".join(["sku,day,units\n", *(f"{each},2024-01-31,3\n" for each in names)]).encode(encoding))
    try:
        assert {sku for sku, *_ in folder.read(name)} == set(names)
    except InputError as question:
        assert [each for each in names if f"if it means {each!r}" in str(question)]


def test_a_spilled_formula_is_named(folder):
    book = folder.path / folder.workbook({"a": [["sku", "day", "units"], ["A", DAYS[0], 77]]})
    with zipfile.ZipFile(book) as whole, zipfile.ZipFile(folder.path / "spilt.xlsx", "w") as spilt:
        for member in whole.namelist():
            spilt.writestr(member, re.sub(rb'<c r="C2"[^>]*><v>77', b'<c r="C2" t="e"><v>#SPILL!', whole.read(member)))
    assert "C2" in (said := folder.refusal("spilt.xlsx")) and "password" not in said


def test_a_time_of_day_is_offered_as_parts(folder, capsys):
    rows = [(day, f"{8 + n % 9}:{n % 60:02}:00", good, units) for n, day, good, units in lines()]
    sales = Export(folder, [("Date", "Time", "Item", "Qty"), *rows]).sales
    assert (sales.item, sales.time, sales.past) == (("Item",), "Time", ())
    assert 'forecast.parts = "hour"' in capsys.readouterr().out


class TestWhere:
    SALES = pl.DataFrame(
        [
            (
                day,
                good,
                units if day < DAYS[-2] else None,
                None if n % 10 == 0 or day >= DAYS[-2] else ("Paid", "cancelled")[n % 2],
                n,
            )
            for n, day, good, units in lines()
        ],
        ["day", "sku", "units", "status", "line no"],
        orient="row",
    )
    NAMED: ClassVar = {
        "item_col": "sku",
        "date_col": "day",
        "demand_col": "units",
        "horizon": 2,
        "sum_rows": True,
        "method": "recent_quantile",
    }

    @pytest.mark.parametrize("kind", ["frame", "csv"])
    def test_it_keeps_the_sales_and_the_plans(self, tmp_path, kind):
        self.SALES.write_csv(tmp_path / "sales.csv")
        where = """status = 'paid' and "line no"::integer >= 4"""
        source = self.SALES if kind == "frame" else tmp_path / "sales.csv"
        results = csrl_duck.run(source, **self.NAMED, known_cols="line no", settings={"sales": {"where": where}})
        assert (
            results.actuals["demand"].sum() == self.SALES.filter(pl.col("line no") >= 4, status="Paid")["units"].sum()
        )
        assert "sales: rows for which `where` is NULL" in results.checks.filter(severity="warning")["finding"]

    @pytest.mark.parametrize(
        ("where", "message"),
        [
            ("state = 'paid'", '"state"'),
            ("status = ", "syntax"),
            ("status", "Paid|cancelled"),
            ("false", "no rows|no row"),
        ],
    )
    def test_a_mistake_is_named(self, where, message):
        with pytest.raises(InputError, match=message):
            csrl_duck.run(self.SALES, **self.NAMED, settings={"sales": {"where": where}})

    def test_a_sql_function_hears_of_cancelled_lines_too(self):
        with duckdb.connect() as db:
            csrl_duck.register(db)
            db.register("sales", self.SALES)
            columns = "item_col := 'sku', date_col := 'day', demand_col := 'units', horizon := 1"
            call = f"select finding from csrl_checks('sales', {columns}{{}})"
            finding = ("sales: units that status says may be no sales",)
            assert finding in db.sql(call.format("")).fetchall()
            assert (
                finding
                not in db.sql(call.format(""", settings := {'sales': {'where': $$status = 'paid'$$}}""")).fetchall()
            )
