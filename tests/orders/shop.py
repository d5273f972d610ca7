"""Whole runs of a shop that sells a steady amount of each item, from text files as users have them."""

from types import SimpleNamespace

import duckdb
import numpy as np

from csrl_duck.commands import run as job
from tests.orders.project import day, project

DAYS = 70
LAST = day(DAYS - 1)


def selling(units, skus=("a",), days=DAYS, stride=1, **others):
    """`units` is a number, or one for each period up to the last."""
    amounts = np.broadcast_to(np.asarray(units, float), days).tolist()
    return [
        {"sku": sku, "day": day(DAYS - 1 - stride * (days - 1 - n)), "units": amount, **others}
        for sku in skus
        for n, amount in enumerate(amounts)
    ]


def ordered(folder, sales, files, **sections):
    """`files` are CSV texts by section, and each is that section's source. An order lasts 7 periods."""
    for name, text in files.items():
        (folder / f"{name}.csv").write_text(text, encoding="utf-8")
        sections[name] = {"source": f"{name}.csv"} | sections.get(name, {})
    sections["stock"] = {"on_hand": "on_hand" if "stock" in files else 0} | sections.get("stock", {})
    sections["sales"] = sections.pop("columns", {})
    config = project(folder, {"sales": sales}, **{"forecast": {"horizon": 7}} | sections)
    job.run(config, workers=1, force=True)
    with duckdb.connect(str(config.path(config.database)), read_only=True) as db:
        tables = {name: db.sql(f"from csrl.{name}").to_arrow_table().to_pylist() for name in ("orders", "checks")}

    def found(words):
        return [(row["severity"], row["examples"]) for row in tables["checks"] if words in row["finding"]]

    orders = {row["item_key"]: SimpleNamespace(**row) for row in tables["orders"]}
    quantities = {key: row.order_quantity for key, row in orders.items()}
    return SimpleNamespace(orders=orders, quantities=quantities, found=found, config=config)
