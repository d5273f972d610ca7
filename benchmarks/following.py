"""Lets a shop follow csrl for half a year, with a stock flag and without, and adds up what each pays.

The till shows only what was on the shelf. `baker` makes each day's quantity and throws out what is left. `store` issues
csrl's orders once a week, keeps what is left, and gives csrl its counts but no open orders.

    python -m benchmarks.following baker
    python -m benchmarks.following store --sales sales.parquet   # with the columns item_id, date and demand
"""

import argparse
import tempfile
from datetime import date, timedelta
from pathlib import Path
from typing import Any, NamedTuple

import duckdb
import numpy as np
import pyarrow as pa

import csrl_duck
from csrl_duck.commands.run import run
from csrl_duck.config import parse_config

WEEKS = 26
# A unit too many and one too few: for bread, and for a week in store.
WASTE, LOST_LOAF, HOLDING, LOST_SALE = 1.0, 1.5, 0.2, 1.0


class Demand(NamedTuple):
    units: np.ndarray
    """(periods, items)."""
    dates: list[date]

    @property
    def week(self) -> int:
        """In periods."""
        return 7 // (self.dates[1] - self.dates[0]).days


def generated(items: int, seed: int) -> Demand:
    random, t = np.random.default_rng(seed), np.arange(200 + 7 * WEEKS)[:, None]
    weekdays = random.normal(0, 0.2, (7, items))[t[:, 0] % 7]
    drift = random.normal(0, 0.015, (len(t), items)).cumsum(axis=0)
    mean = np.geomspace(1, 80, items) * np.exp(weekdays + drift)
    return Demand(
        random.negative_binomial(10, 10 / (10 + mean)), [date(2024, 1, 1) + timedelta(n) for n in range(len(t))]
    )


def read(file: Path, items: int, seed: int) -> Demand:
    """A sample of the items that sold before the half year. A date with no row sold nothing."""
    rows = duckdb.execute("select item_id::varchar, date, coalesce(demand, 0) from read_parquet(?)", [str(file)])
    names, days, sold = map(np.array, zip(*rows.fetchall(), strict=True))
    step = np.diff(np.unique(days)).min()
    period, column = ((days - days.min()) // step).astype(int), np.unique(names, return_inverse=True)[1]
    units = np.zeros((period.max() + 1, column.max() + 1))
    units[period, column] = sold.clip(0)
    known = np.flatnonzero(units[: -WEEKS * 7 // step.days].any(axis=0))
    chosen = np.random.default_rng(seed).permutation(known)[:items]
    return Demand(units[:, chosen], [days.min() + n * step for n in range(len(units))])


def play(shop: str, demand: Demand, flagged: bool, folder: Path) -> tuple[float, float]:
    """The costs of leftovers and of lost sales."""
    units, week, bakes = demand.units, demand.week, shop == "baker"
    start, names = len(units) - WEEKS * week, [f"{item:05}" for item in range(units.shape[1])]
    # Three days, or one week.
    lead = 3 if week > 1 else 1
    values: dict[str, Any] = {
        "database": str(folder / f"{flagged}.duckdb"),
        "sales": {"source": "sales", "item": "sku", "date": "day", "demand": "units"}
        | ({"available": "available"} if flagged else {}),
        "costs": {"over": WASTE, "under": LOST_LOAF},
        "forecast": {"horizon": week},
    }
    if not bakes:
        values["costs"] = {"price": 1 + LOST_SALE, "unit_cost": 1, "holding": HOLDING / week}
        values["stock"] = {"source": "stock", "on_hand": "on_hand", "lead_time": lead, "review": week}
    sold, available = units.astype(float), np.ones(units.shape, bool)
    arrivals = np.zeros((len(units) + week + lead, len(names)))
    shelf = np.ceil(units[start - 4 * week : start].mean(axis=0) * lead) * (not bakes)
    leftovers = lost = 0.0
    for t in range(start, len(units)):
        if (t - start) % week == 0:
            sales = {"sku": names * t, "day": np.array(demand.dates[:t]).repeat(len(names)), "units": sold[:t].ravel()}
            frames = {"sales": pa.table(sales | {"available": available[:t].ravel()})}
            frames["stock"] = pa.table({"sku": names, "on_hand": shelf})
            run(parse_config(values), workers=1, refresh=True, force=True, frames=frames)
            asked = (
                "quantity from csrl.forecasts order by date," if bakes else "order_quantity from csrl.orders order by"
            )
            with duckdb.connect(values["database"], read_only=True) as db:
                answer = np.reshape(db.execute(f"select {asked} sku").fetchall(), (-1, len(names)))
            arrivals[t + lead * (not bakes) :][: len(answer)] += answer
            if not bakes:
                csrl_duck.orders(values, output=folder / str(flagged))
        shelf = shelf + arrivals[t]
        sold[t], available[t] = np.minimum(units[t], shelf), shelf > units[t]
        shelf = (shelf - sold[t]).round(6)
        leftovers += (WASTE if bakes else HOLDING / week) * shelf.sum()
        lost += (LOST_LOAF if bakes else LOST_SALE) * (units[t] - sold[t]).sum()
        shelf *= not bakes
    return leftovers, lost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("shop", choices=["baker", "store"])
    parser.add_argument("--sales", type=Path, help="daily or weekly; generated if left out")
    parser.add_argument("--items", type=int, default=40)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    demand = read(given.sales, given.items, given.seed) if given.sales else generated(given.items, given.seed)
    with tempfile.TemporaryDirectory() as folder:
        costs = {flagged: play(given.shop, demand, flagged, Path(folder)) for flagged in (True, False)}
    for flagged, (leftovers, lost) in costs.items():
        print(f"{'With' if flagged else 'Without'} the flag: {leftovers:,.0f} on leftovers, {lost:,.0f} on lost sales")
    print(f"Without it, the shop pays {sum(costs[False]) / sum(costs[True]):.3f} times as much.")


if __name__ == "__main__":
    main()
