from datetime import date, timedelta

import pyarrow as pa
import pytest

from csrl_duck.sources import delimited
from tests.sources.reading import FACTS

MONTHS = "Jan 2024,Feb 2024,Mar 2024"
ITEMS = {"Green": (1, 5, 2), "Black": (3, 4, 9), "Beans": (7, 0, 6), "Colgate Total": (2, 8, 8)}
GROUPS = {"Tea": ("Green", "Black"), "Coffee": ("Beans",), "Bath": ("Colgate Total",)}


def row(label, *items):
    return ",".join([label, *(str(sum(month)) for month in zip(*(ITEMS[item] for item in items), strict=True))]) + "\n"


def group(name, below=False):
    rows = [row(name + " Total" * below, *GROUPS[name]), "".join(row(item, item) for item in GROUPS[name])]
    return "".join(rows[::-1] if below else rows)


PIVOTS = {
    "subtotals above": "".join(map(group, GROUPS)) + row("Grand Total", *ITEMS),
    "subtotals below": "".join(group(name, below=True) for name in GROUPS),
    "two levels": row("Drinks", "Green", "Black", "Beans")
    + group("Tea")
    + group("Coffee")
    + row("Home", "Colgate Total")
    + group("Bath"),
    "no subtotals": "".join(row(item, item) for item in ITEMS),
}


@pytest.mark.parametrize("form", PIVOTS)
def test_subtotals_among_the_items_are_known_by_their_numbers(folder, form):
    rows = folder.read(folder.write(f"sku,{MONTHS}\n{PIVOTS[form]}"), layout="wide")
    assert rows == sorted((item, date(2024, m + 1, 1), units[m]) for item, units in ITEMS.items() for m in range(3))


def test_one_row_that_adds_up_the_others_may_be_an_item(folder):
    name = folder.write(f"sku,{MONTHS}\n" + "".join(row(item, item) for item in ITEMS) + row("Buns", *ITEMS))
    assert {sku for sku, *_ in folder.read(name, layout="wide")} == {*ITEMS, "Buns"}
    assert folder.notes() == {"sales: a row that adds up the others": 1}


def test_quarters_and_years_are_subtotals_among_months_and_periods_on_their_own(folder):
    def dates(header):
        return [day for _, day, _ in folder.read(folder.write(f"{header}\nA,1,2,3,4\n"), layout="wide")]

    assert dates("sku,Feb 2024,Mar 2024,Q1 2024,2024") == [date(2024, 2, 1), date(2024, 3, 1)]
    assert dates("sku,Q3 2023,Q4 2023,2023,Q1 2024") == [date(2023, 7, 1), date(2023, 10, 1), date(2024, 1, 1)]
    assert dates("sku,2021,2022,2023,Total") == [date(year, 1, 1) for year in (2021, 2022, 2023)]
    years_above = ",2023,,2023 Total,2024\nsku,Nov,Dec,,Jan"
    assert dates(years_above) == [date(2023, 11, 1), date(2023, 12, 1), date(2024, 1, 1)]


def test_labels_shown_once_in_a_long_table_are_repeated_but_forgotten_ones_are_not(folder):
    once = "sku,day,units\nA,2024-01-01,1\n,2024-01-02,2\n,2024-01-03,3\nA Total,,6\nB,2024-01-01,4\n,2024-01-02,5\n"
    assert [(sku, units) for sku, _, units in folder.read(folder.write(once))] == list(
        zip("AAABB", range(1, 6), strict=True)
    )
    assert "row 3, column 'sku': an empty cell" in folder.refusal(folder.write(once + "A,2024-01-04,1\n"))


def test_a_column_for_each_item_in_files_and_frames(folder):
    settings = {"layout": "column_per_item", "ignore": "Year"}
    name = folder.write("day,007,Café,Total,Year\n2024-01-31,1234.5,,1234.5,2024\n2024-02-01,,2,2,2024\nTotal,1,2,3,\n")
    assert folder.read(name, **settings) == FACTS
    frame = pa.table({"day": [day for _, day, _ in FACTS], "007": [1234.5, None], "Café": [None, 2], "Year": [1, 1]})
    assert folder.read("f", frames={"f": frame}, **settings) == FACTS


def test_a_date_in_parts(folder):
    name = folder.write("sku,Y,M,W,Q,D,units\nA,2024,March,KW 5,Q2,7,1\nTotal,,,,,,1\n")
    parts = {"month": "M", "week": "W", "quarter": "Q"}
    days = [folder.read(name, date_parts={"year": "Y", part: column})[0][1] for part, column in parts.items()]
    assert days == [date(2024, 3, 1), date(2024, 1, 29), date(2024, 4, 1)]
    frames = {"f": pa.table({"sku": ["A"], "Y": [2024.0], "M": [3], "D": [7]})}
    settings = {"date_parts": {"year": "Y", "month": "M", "day": "D"}, "count_rows": True}
    assert folder.read("f", frames=frames, **settings) == [("A", date(2024, 3, 7), 1)]
    assert "give `year` with one of" in folder.refusal(name, date_parts={"month": "M"})


def test_a_file_with_very_many_columns_is_read_a_few_at_a_time(folder, monkeypatch):
    monkeypatch.setattr(delimited, "_COLUMNS_AT_ONCE", 4)
    days = [date(2024, 1, 1) + timedelta(days) for days in range(10)]
    name = folder.write(f"sku,{','.join(map(str, days))}\nA,{','.join(str(day.day) for day in days)}\n")
    assert folder.read(name, layout="wide") == [("A", day, day.day) for day in days]
