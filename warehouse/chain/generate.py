"""Writes this example's tables. Every name and figure is made up. Give it another folder to write them there."""

import csv
import sys
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, timedelta
from pathlib import Path
from random import Random
from typing import NamedTuple

FIRST, DAYS = date(2024, 1, 1), 168
TODAY = FIRST + timedelta(DAYS)
WEEKDAY_SHARES = (0.8, 0.8, 0.9, 1.0, 1.2, 1.5, 0.8)


class Place(NamedTuple):
    supplied_by: str
    lead_time: int | None
    order_days: str
    size: float


class Product(NamedTuple):
    supplier: str
    unit_cost: float
    price: float | None
    daily: float
    """The units that a place of size 1 sells."""


class Supplier(NamedTuple):
    lead_time: int
    delays: Sequence[int]
    """In days, and equally likely."""


PLACES = {
    "depot": Place("", None, "", 0.0),
    "centre": Place("depot", 1, "Mon, Thu", 1.5),
    "harbour": Place("depot", 2, "Mon, Thu", 1.0),
    "station": Place("depot", 1, "Mon, Thu", 0.8),
    "kiosk": Place("station", 0, "Mon-Sun", 0.4),
}
PRODUCTS = {
    "coffee": Product("Roastery", 5.0, 9.0, 9.0),
    "tea": Product("Roastery", 2.0, 4.5, 6.0),
    "mug": Product("Pottery", 3.0, 8.0, 3.0),
    "gift box": Product("Pottery", 0.5, None, 0.0),
    "gift set": Product("", 8.5, 22.0, 2.0),
}
SUPPLIERS = {"Roastery": Supplier(4, (0, 0, 0, 0, 0, 0, 0, 1)), "Pottery": Supplier(10, (0, 0, 1, 2, 4, 6, 9, 14))}
KIT, PARTS = "gift set", {"mug": 2, "tea": 1, "gift box": 1}
# The days of demand that each shelf holds. The depot is short of mugs.
COVER, AT_DEPOT = 2, {"coffee": 8, "tea": 8, "mug": 2, "gift box": 20}

Rows = Iterable[Sequence[object]]


def sales(random: Random) -> Iterator[Sequence[object]]:
    yield "product", "place", "date", "units"
    for name, product in PRODUCTS.items():
        for number in range(DAYS if product.daily else 0):
            day, mood = FIRST + timedelta(number), random.uniform(0.75, 1.25)
            for place, each in PLACES.items():
                mean = product.daily * each.size * WEEKDAY_SHARES[day.weekday()] * mood
                if each.size:
                    yield name, place, day, sum(random.random() < mean / 100 for _ in range(100))


def daily_use(name: str, size: float) -> float:
    return size * (PRODUCTS[name].daily + PARTS.get(name, 0) * PRODUCTS[KIT].daily)


def stock() -> Iterator[Sequence[object]]:
    yield "product", "place", "on_hand", "supplier", "pack_size"
    everywhere = sum(place.size for place in PLACES.values())
    for name, days in AT_DEPOT.items():
        yield name, "depot", round(days * daily_use(name, everywhere)), PRODUCTS[name].supplier, 24
        for place, each in list(PLACES.items())[1:]:
            yield name, place, round(COVER * daily_use(name, each.size)), "", 1 if place == "kiosk" else 4


def purchases(random: Random) -> tuple[Rows, Rows]:
    """Those that have come, and the lines of those that have not."""
    receipts: list[Sequence[object]] = [("supplier", "ordered", "received")]
    coming: list[Sequence[object]] = [("product", "place", "quantity", "ordered")]
    everywhere = sum(place.size for place in PLACES.values())
    for ordered in (FIRST + timedelta(number) for number in range(0, DAYS, 7)):
        for name, supplier in SUPPLIERS.items():
            received = ordered + timedelta(supplier.lead_time + random.choice(supplier.delays))
            if received < TODAY:
                receipts.append((name, ordered, received))
            else:
                lines = (product for product in AT_DEPOT if PRODUCTS[product].supplier == name)
                coming += [(each, "depot", 24 * round(7 * daily_use(each, everywhere) / 24), ordered) for each in lines]
    return receipts, coming


def costs() -> Iterator[Sequence[object]]:
    """A day's holding costs less at the depot."""
    yield "product", "place", "price", "unit_cost", "holding"
    for name, product in PRODUCTS.items():
        for place in PLACES:
            holding = round(product.unit_cost * (0.002 if place == "depot" else 0.008), 4)
            yield name, place, product.price, product.unit_cost, holding


def write(folder: Path) -> None:
    random = Random(0)
    receipts, open_orders = purchases(random)
    tables: dict[str, Rows] = {
        "sales": sales(random),
        "costs": costs(),
        "stock": stock(),
        "receipts": receipts,
        "open_orders": open_orders,
        "places": [("place", *Place._fields[:3]), *((name, *place[:3]) for name, place in PLACES.items())],
        "kits": [("kit", "component", "quantity"), *((KIT, *part) for part in PARTS.items())],
        "suppliers": [
            ("supplier", "lead_time", "order_days", "minimum_value"),
            *((name, supplier.lead_time, "Mon", 300) for name, supplier in SUPPLIERS.items()),
        ],
    }
    for name, rows in tables.items():
        with (folder / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, lineterminator="\n").writerows(rows)


if __name__ == "__main__":
    write(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent)
