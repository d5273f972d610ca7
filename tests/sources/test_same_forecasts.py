"""The same facts, however they are saved, give the same forecasts."""

import gzip
import random
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from typer.testing import CliRunner

from csrl_duck.cli import app
from csrl_duck.commands.run import forecast
from csrl_duck.config import parse_config
from csrl_duck.engine.workspace import Workspace
from csrl_duck.pipeline.stage import read_inputs
from tests.sources.reading import Folder

HEADER = ("sku", "day", "units", "price")
SKUS = ("007", "1.50", "Café")
DAYS = [date(2024, 3, 1) + timedelta(days) for days in range(45)]
HORIZON = 3
_random = random.Random(0)
ROWS = [
    (sku, day, _random.randint(1, 2000) if day < DAYS[-HORIZON] else None, _random.choice([1.25, 2.5]))
    for sku in SKUS
    for day in DAYS
]
SOLD = [row for row in ROWS if row[2]]


def lines(rows, delimiter=","):
    return "".join(delimiter.join("" if cell is None else str(cell) for cell in row) + "\r\n" for row in rows)


def with_plans(folder, **sales):
    plans = folder.write(lines([("sku", "day", "price"), *((sku, day, price) for sku, day, _, price in ROWS)]), "p.csv")
    return {"sales": {"known": [], **sales}, "plans": {"source": plans, "known": "price"}}


def parquet(folder):
    pq.write_table(pa.table(list(zip(*ROWS, strict=True)), names=HEADER), folder.path / "sales.parquet")
    return {"sales": {"source": "sales.parquet"}}


def german_csv(folder):
    rows = [
        (sku, f"{day:%d.%m.%Y}", units and f"{units:,}".replace(",", "."), f"{price} €".replace(".", ","))
        for sku, day, units, price in ROWS
    ]
    text = lines([["Absatz"], HEADER, *rows, ("Summe", "", 1, "")], ";")
    return {"sales": {"source": folder.write(text.encode("cp1252")), "decimal": ","}}


def glob_of_gzipped_tsv(folder):
    folder.write(gzip.compress(lines([HEADER, *ROWS[:70]], "\t").encode()), "a.tsv.gz")
    folder.write(gzip.compress(lines([row[::-1] for row in (HEADER, *ROWS[:69:-1])], "\t").encode()), "b.tsv.gz")
    return {"sales": {"source": "*.tsv.gz"}}


def table(folder):
    parquet(folder)
    with duckdb.connect(folder.path / "warehouse.duckdb") as db:
        db.read_parquet(str(folder.path / "sales.parquet")).create("sales")
    return {"sales": {"source": "sales"}}


def order_lines(folder):
    """Two orders a day in Sydney, across a change of the clocks, stamped in UTC."""
    rows = [
        (sku, datetime.combine(day, time(hour, 30), ZoneInfo("Australia/Sydney")).astimezone(UTC).isoformat(), part)
        for sku, day, units, _ in SOLD
        for hour, part in ((0, units // 2), (23, units - units // 2))
    ]
    return with_plans(folder, source=folder.write(lines([HEADER[:3], *rows])), timezone="Australia/Sydney")


def wide_sheet(folder):
    rows = [[sku, *(row[2] for row in SOLD if row[0] == sku)] for sku in SKUS]
    return with_plans(folder, source=folder.workbook({"Sales": [["sku", *DAYS[:-HORIZON]], *rows]}), layout="wide")


def results(path, work, form):
    values = form(Folder(path, work))
    values["sales"] = {"item": "sku", "date": "day", "demand": "units", "known": "price"} | values["sales"]
    rest = {"costs": {"over": 1, "under": 4}, "forecast": {"horizon": HORIZON}, "model": {"method": "recent_quantile"}}
    config = parse_config(values | rest, path)
    work = forecast(read_inputs(work, config), config).tables
    # This method ignores price, so the series that any method would be given are compared too.
    queries = ("from series", "select key_0, date, quantity, expected from forecasts join item_keys using (item)")
    return [work.db.execute(f"{query} order by all").fetchall() for query in queries]


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    with Workspace(workers=1) as work:
        series, forecasts = results(tmp_path_factory.mktemp("parquet"), work, parquet)
    assert [row[:2] for row in forecasts] == [(sku, day) for sku in SKUS for day in DAYS[-HORIZON:]]
    return [series, forecasts]


@pytest.mark.parametrize("form", [german_csv, glob_of_gzipped_tsv, table, order_lines, wide_sheet])
def test_each_form_gives_the_forecasts_of_parquet(tmp_path, expected, form):
    with Workspace(workers=1) as work:
        assert results(tmp_path, work, form) == expected


def test_from_a_workbook_to_those_forecasts_in_two_commands(folder, expected, monkeypatch):
    monkeypatch.chdir(folder.path)
    rows = [(*row, "drinks" if row[0] == "Café" else "food") for row in ROWS]
    name = folder.workbook({"Export": [["Sales"], [], (*HEADER, "category"), *rows, ["Total", None, 1]]})
    for command in (f"init {name} --over 1 --under 4", "run --set model.method=recent_quantile --workers 1"):
        assert CliRunner().invoke(app, command, catch_exceptions=False).exit_code == 0
    with duckdb.connect("bi.duckdb", read_only=True) as db:
        assert (
            db.execute("select sku, date, quantity, expected from csrl.forecasts order by all").fetchall()
            == expected[1]
        )
