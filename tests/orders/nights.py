"""A shop that runs csrl night after night, through the command line and its own files."""

import csv

import duckdb
import numpy as np
import tomlkit

from tests.orders.project import day
from tests.shell.project import csrl


class Shop:
    def __init__(self, folder, sales, stock=None, /, **sections):
        """`sales` has each item's units by day. `stock` has its columns of stock.csv."""
        self.folder, self.sales, self.stock = folder, {sku: list(units) for sku, units in sales.items()}, stock
        usual = {
            "sales": {"source": "sales.csv", "item": "sku", "date": "day", "demand": "units"},
            "costs": {} if "costs" in sections else {"over": 1, "under": 4},
            "forecast": {"horizon": 7},
            "model": {"method": "recent_quantile"},
        } | ({"stock": {"source": "stock.csv", "on_hand": "on_hand"}} if stock else {})
        self.config = {name: usual.get(name, {}) | sections.get(name, {}) for name in usual | sections}

    @property
    def today(self):
        """The first day with no sales."""
        return day(len(next(iter(self.sales.values()))))

    def sell(self, days=1, **units):
        """An item that is not named sells what it last did."""
        for sku, sold in self.sales.items():
            sold += np.broadcast_to(units.get(sku, sold[-1]), days).tolist()

    def write(self, name, rows):
        with (self.folder / name).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)

    def run(self, *options, code=0):
        rows = [(sku, day(n), units) for sku, sold in self.sales.items() for n, units in enumerate(sold)]
        self.write("sales.csv", [("sku", "day", "units"), *rows])
        if self.stock:
            names = list(next(iter(self.stock.values())))
            held = [(sku, *map(row.get, names)) for sku, row in self.stock.items()]
            self.write("stock.csv", [("sku", *names), *held])
        (self.folder / "csrl.toml").write_text(tomlkit.dumps(self.config))
        return self.csrl("run", "--workers", 1, *options, code=code)

    def orders(self, *options, code=0):
        return self.csrl("orders", *options, code=code)

    def csrl(self, *arguments, code=0):
        done = csrl(self.folder, *arguments)
        assert done.code == code, done.err
        return done.err if code else done.out

    def rows(self, sql, database="warehouse.duckdb"):
        with duckdb.connect(self.folder / database, read_only=True) as db:
            return db.execute(sql).fetchall()

    @property
    def proposed(self):
        return dict(self.rows("select sku, order_quantity from csrl.orders"))

    @property
    def log(self):
        return self.rows("select order_id, sku, issued_quantity, status from csrl.order_log order by all")

    @property
    def files(self):
        return sorted(path for path in (self.folder / "orders").rglob("*") if path.is_file())


def steady_shop(folder, skus="a", lead_time=7, **sections):
    """Each item sells 10 a day and has an empty shelf, and an order lasts 7 days."""
    sections["stock"] = {"lead_time": lead_time, "review": 7} | sections.get("stock", {})
    return Shop(folder, {sku: [10] * 40 for sku in skus}, {sku: {"on_hand": 0} for sku in skus}, **sections)


def lines_of(path):
    return list(csv.DictReader(path.read_text("utf-8").splitlines()))
