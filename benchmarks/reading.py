"""CPU time to read and check sales, at one size and at ten times the rows.

Usage: python benchmarks/reading.py [ITEMS]     (each item has 500 days; the default is 200 items)
       python benchmarks/reading.py --against CHECKOUT     (a million CSV rows, in turn here and in another checkout)
"""

import argparse
import subprocess
import tempfile
import time
from pathlib import Path

import duckdb
import numpy as np
import xlsxwriter

from csrl_duck.config import parse_config
from csrl_duck.engine.workspace import Workspace
from csrl_duck.pipeline.stage import read_inputs, stage

DAYS = 500
ROUNDS = 5
# Runs in either checkout, with that one's own copy of this file. It reads the clocks before each stage and at the end.
TIMER = """
import pathlib, sys, time
from benchmarks import reading
def clocked(stage):
    return lambda *arguments: print(time.process_time(), time.perf_counter()) or stage(*arguments)
reading.read_inputs, reading.stage = clocked(reading.read_inputs), clocked(reading.stage)
reading.cpu_seconds(pathlib.Path(sys.argv[1]), {"source": "sales.csv", "past": "price"})
print(time.process_time(), time.perf_counter())
"""
SALES = """
    select 'S' || item as sku, date '2023-01-01' + day::integer as day, (hash(item, day) % 20)::integer as units,
        (hash(day, item) % 5000)::integer / 100 as price
    from range($items) as items (item), range($days) as days (day)
"""


def write_forms(folder: Path, items: int) -> dict[str, dict[str, object]]:
    """Saves the same sales in each form, and returns the settings that read it."""
    sales = duckdb.sql(SALES, params={"items": items, "days": DAYS})
    assert sales is not None
    sales.write_parquet(str(folder / "sales.parquet"))
    sales.write_csv(str(folder / "sales.csv"))
    lines = "sku, (day + to_seconds(hash(sku, day) % 86400))::timestamptz as day, units, price"
    sales.select(lines).write_csv(str(folder / "lines.csv.gz"), compression="gzip")
    wide = duckdb.sql("pivot (select sku, day, units from sales) on day using sum(units)")
    assert wide is not None
    with xlsxwriter.Workbook(folder / "wide.xlsx") as book:
        sheet = book.add_worksheet()
        for line, row in enumerate([wide.columns, *wide.fetchall()]):
            sheet.write_row(line, 0, row)
    long = ("sales.parquet", "sales.csv", "lines.csv.gz")
    forms: dict[str, dict[str, object]] = {name: {"source": name, "past": "price"} for name in long}
    return forms | {"wide.xlsx": {"source": "wide.xlsx", "layout": "wide"}}


def cpu_seconds(folder: Path, settings: dict[str, object]) -> float:
    sales = {"item": "sku", "date": "day", "demand": "units", **settings}
    config = parse_config({"sales": sales, "costs": {"over": 1, "under": 4}, "forecast": {"horizon": 14}}, folder)
    start = time.process_time()
    with Workspace() as work:
        stage(read_inputs(work, config), config)
    return time.process_time() - start


def measure(items: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        return {name: cpu_seconds(Path(folder), form) for name, form in write_forms(Path(folder), items).items()}


def main(items: int) -> None:
    measure(2)  # Pays for imports and templates.
    small, large = measure(items), measure(10 * items)
    print(f"{'CPU seconds':<16}{items * DAYS:>12,}{10 * items * DAYS:>12,}{'ratio':>8}")
    for name in small:
        print(f"{name:<16}{small[name]:>12.2f}{large[name]:>12.2f}{large[name] / small[name]:>8.1f}")


def compare(other: Path) -> None:
    checkouts = (Path(__file__).resolve().parents[1], other.resolve())
    with tempfile.TemporaryDirectory() as folder:
        duckdb.execute(f"copy ({SALES}) to '{folder}/sales.csv'", {"items": 1_000_000 // DAYS, "days": DAYS})
        rounds = np.array([[clock_readings(checkout, folder) for checkout in checkouts] for _ in range(ROUNDS)])
    medians = np.median(rounds - rounds[:, :, :1], axis=0)
    print(f"{'Median seconds':<24}{'here':>8}{'there':>8}{'ratio':>8}")
    for moment, done in ((1, "read"), (2, "read and check")):
        for clock, name in enumerate(("CPU", "wall")):
            ours, theirs = medians[:, moment, clock]
            print(f"{f'{done}, {name}':<24}{ours:>8.2f}{theirs:>8.2f}{ours / theirs:>8.2f}")


def clock_readings(checkout: Path, folder: str) -> np.ndarray:
    printed = subprocess.check_output([checkout / ".venv/bin/python", "-c", TIMER, folder], cwd=checkout, text=True)
    return np.loadtxt(printed.splitlines())


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("items", type=int, nargs="?", default=200)
    parser.add_argument("--against", type=Path, metavar="CHECKOUT")
    arguments = parser.parse_args()
    if arguments.against:
        compare(arguments.against)
    else:
        main(arguments.items)
