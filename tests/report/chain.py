"""A range of products that is longer than a page of the list, with the reports of two successive runs."""

from pathlib import Path
from typing import NamedTuple

from csrl_duck.commands import run as job
from csrl_duck.config import Config
from csrl_duck.report import write_report
from tests.orders.project import day, project

ODD_NAMES = ["=1+1", "@SUM(A1)", "007", 'a "b", c\nd', "50% & more #1?key=x/y+z", "Crème 销量"]
CATEGORIES = ["soft drinks", "bread", "-frozen", None]
DAYS = 90
# Each has the units that it sells a day, its stock and its pack size.
CASES = {"packed": (10, 26, 14), "huge pack": (1, 0, 500), "plenty": (10, 900, 1), "one": (1, 4, 1)}
CASES["fraction"] = (23.249 / 3, 0, 1)
NAMES = [*ODD_NAMES, *CASES, *(f"Product number {number} with a long name, 12 oz" for number in range(109))]


class Chain(NamedTuple):
    config: Config
    earlier: Path
    report: Path


def build(folder: Path) -> Chain:
    """Between the runs, the ranks turn round and the item "gone" leaves."""
    earlier = write_report(_run(folder, [*reversed(NAMES), "gone"], DAYS - 1), folder / "earlier.html")
    config = _run(folder, NAMES, DAYS)
    return Chain(config, earlier, write_report(config, currency="EUR"))


def _run(folder: Path, names: list[str], days: int) -> Config:
    terms = {name: CASES.get(name, (10, place % 70, 6)) for place, name in enumerate(names)}
    tables = {
        "sales": [{"sku": sku, "day": day(n), "units": float(terms[sku][0])} for sku in names for n in range(days)],
        "items": [{"sku": sku, "category": CATEGORIES[place % 4]} for place, sku in enumerate(names)],
        "stock": [
            {"sku": sku, "held": held, "pack": pack, "supplier": ["Mill", "+Dairy", "Farm"][place % 3], "paid": 1.25}
            for place, (sku, (_, held, pack)) in enumerate(terms.items())
        ],
    }
    stock = {"source": "stock.parquet", "on_hand": "held", "pack_size": "pack", "unit_cost": "paid", "lead_time": 2}
    config = project(folder, tables, items={"source": "items.parquet", "attributes": "category"}, stock=stock)
    job.run(config, workers=1)
    return config
