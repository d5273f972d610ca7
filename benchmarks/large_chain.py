"""Writes a generated chain for `benchmarks.speed`: `python -m benchmarks.large_chain FOLDER`.

One depot supplies all the stores, and holds from none to three weeks of each product. Its suppliers are often late.
"""

import argparse
from datetime import date
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

DAYS, SUPPLIERS, FIRST = 90, 20, np.datetime64(date(2024, 1, 1))
FORECASTS = """\
sales = { source = "sales.parquet", item = ["product", "place"], date = "date", demand = "units" }
costs = { source = "places.parquet", by = "place", price = 5, unit_cost = 3, holding = "holding" }
forecast.horizon = 14
"""
ORDERS = """\
stock = { source = "stock.parquet", on_hand = "on_hand" }
network.source = "places.parquet"
receipts.source = "receipts.parquet"
"""


def write(folder: Path, stores: int, products: int) -> None:
    random = np.random.default_rng(0)
    rates = random.lognormal(0.5, 1, (products, 1)) * random.lognormal(0, 0.5, (products, stores))
    moods = random.gamma(20, 1 / 20, (products, 1, DAYS)) * (1 + 0.3 * (np.arange(DAYS) % 7 > 4))
    places = np.array([f"store {number}" for number in range(stores)] + ["depot"])
    product, store, day = np.indices((products, stores, DAYS)).reshape(3, -1)
    stocked, place = np.indices((products, stores + 1)).reshape(2, -1)
    at_depot, daily = place == stores, np.column_stack([rates, rates.sum(axis=1)]).ravel()
    supplier, weeks_ago = np.indices((SUPPLIERS, 52)).reshape(2, -1)
    ordered = FIRST + DAYS - 30 - 7 * weeks_ago
    tables = {
        "sales": {
            "product": product,
            "place": places[store],
            "date": FIRST + day,
            "units": random.poisson(rates[..., None] * moods).ravel(),
        },
        "places": {"place": places, "supplied_by": ["depot"] * stores + [None], "holding": [0.02] * stores + [0.005]},
        "stock": {
            "product": stocked,
            "place": places[place],
            "on_hand": np.round(daily * random.uniform(0, np.where(at_depot, 21, 6))),
            "lead_time": np.where(at_depot, 7, 1),
            "review": np.where(at_depot, 7, 3),
            "pack_size": np.where(at_depot, 48, 6),
            "supplier": pa.array(np.char.mod("supplier %d", stocked % SUPPLIERS), mask=~at_depot),
        },
        "receipts": {
            "supplier": np.char.mod("supplier %d", supplier),
            "ordered": ordered,
            "received": ordered + 6 + random.geometric(1 / (1 + supplier / 8)),
        },
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, columns in tables.items():
        pq.write_table(pa.table(columns), folder / f"{name}.parquet")
    (folder / "forecasts.toml").write_text(FORECASTS, encoding="utf-8")
    (folder / "orders.toml").write_text(FORECASTS + ORDERS, encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--stores", type=int, default=100)
    parser.add_argument("--products", type=int, default=500)
    args = parser.parse_args()
    write(args.folder, args.stores, args.products)


if __name__ == "__main__":
    main()
