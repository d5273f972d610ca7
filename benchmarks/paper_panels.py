"""Run the paper's experiment on generated panels of its shape, varying one condition at a time.

    python benchmarks/paper_panels.py [CONDITION ...] [--clusters 12] [--seed 0] [--workers N] [--set KEY=VALUE]

The data is generated, so it shows when ICPF can help and says nothing of how often real data is like that.
A panel has 189 items in 12 known clusters. Their lengths, sizes and costs follow table 2 of the paper.
Each item has nine channels of visitors. Some of them drive the next day's carts, which become orders and then sales.
Decoys are channels that move with a driver and have no effect. The other channels are unrelated to demand.
"""

import argparse
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from scipy.signal import lfilter

from csrl_duck.commands.compare import Comparison, run_compare
from csrl_duck.config import apply_setting, parse_config

ITEMS, CLUSTERS, DAYS = 189, 12, 444
LAST_DAY = np.datetime64("2015-12-27")
CHANNELS = [f"channel_{number}" for number in range(9)]
PERSISTENCE = 0.8  # the correlation of a channel's traffic with the day before
LIKENESS = 0.8  # the correlation of a decoy with its driver
SPREAD = 0.6  # the standard deviation of log demand about the item's level and weekday
ORDERED, PAID = 0.4, 0.85  # the share of carts that are ordered, and of orders that are paid for


@dataclass(frozen=True)
class Condition:
    shortest: int = 51
    longest: int = DAYS
    signal: float = 0.5
    """The share of the variance of log demand that the drivers explain. Counting adds noise of its own."""
    shared: float = 1.0
    """The share of items whose drivers and decoys are their cluster's. Each of the others draws its own."""
    drivers: int = 3
    decoys: int = 3


CONDITIONS = {
    "base": Condition(),
    "short": Condition(longest=100),
    "long": Condition(shortest=DAYS),
    "weak_signal": Condition(signal=0.2),
    "strong_signal": Condition(signal=0.8),
    "half_shared": Condition(shared=0.5),
    "not_shared": Condition(shared=0),
    "no_decoys": Condition(decoys=0),
    "six_decoys": Condition(decoys=6),
}


def item_days(
    condition: Condition, roles: np.ndarray, week: np.ndarray, random: np.random.Generator
) -> dict[str, np.ndarray]:
    """One item's columns. `roles` lists the channels: drivers first, then decoys, then the unrelated ones."""
    shocks = random.standard_normal((len(CHANNELS), 2 * DAYS))
    traffic = lfilter([np.sqrt(1 - PERSISTENCE**2)], [1, -PERSISTENCE], shocks)[:, -DAYS - 1 :]
    drivers, decoys = roles[: condition.drivers], roles[condition.drivers :][: condition.decoys]
    traffic[decoys] = LIKENESS * traffic[np.resize(drivers, len(decoys))] + np.sqrt(1 - LIKENESS**2) * traffic[decoys]

    interest = traffic[drivers, :-1].sum(axis=0) / np.sqrt(len(drivers))
    swing = np.sqrt(condition.signal) * interest + np.sqrt(1 - condition.signal) * random.standard_normal(DAYS)
    level = np.clip(random.lognormal(2.7, 0.93), 3, 206)
    expected = level * np.exp(SPREAD * swing - SPREAD**2 / 2 + np.resize(week, DAYS))
    visits = random.poisson(5 * level * np.exp(traffic[:, 1:] / 2))
    carts = random.poisson(expected / ORDERED / PAID)
    ordered = random.binomial(carts, ORDERED)
    funnel = {
        "visitors": visits.sum(axis=0),
        "carts": carts,
        "ordered": ordered,
        "paid": random.binomial(ordered, PAID),
    }
    return {"day": LAST_DAY - np.arange(DAYS)[::-1], **dict(zip(CHANNELS, visits, strict=True)), **funnel}


def generate(condition: Condition, seed: int, clusters: int = CLUSTERS) -> tuple[pa.Table, pa.Table]:
    """The sales and items of the first few clusters. With one seed, conditions have the same traffic shocks."""
    random = np.random.default_rng(seed)
    cluster_roles = [random.permutation(len(CHANNELS)) for _ in range(CLUSTERS)]
    weeks = random.normal(0, 0.1, (CLUSTERS, 7))
    sales, items = [], []
    for item, own in enumerate(random.spawn(ITEMS)):
        cluster, own_roles = item % CLUSTERS, own.permutation(len(CHANNELS))
        if cluster >= clusters:
            continue
        roles = cluster_roles[cluster] if own.random() < condition.shared else own_roles
        # About one item in ten has the longest history.
        days = round(condition.shortest + min(own.uniform(0, 1.1), 1) * (condition.longest - condition.shortest))
        ratio = np.clip(own.lognormal(0.07, 0.63), 0.22, 3.94)
        items.append({"item": item, "cluster": cluster, "over": 84 * ratio / (1 + ratio), "under": 84 / (1 + ratio)})
        columns = {"item": np.full(DAYS, item), **item_days(condition, roles, weeks[cluster], own)}
        sales.append(pa.table(columns).slice(DAYS - days))
    return pa.concat_tables(sales), pa.Table.from_pylist(items)


def compare(sales: pa.Table, items: pa.Table, settings: list[str], workers: int | None) -> Comparison:
    past = [*CHANNELS, "visitors", "carts", "ordered"]
    values = {
        "sales": {"source": "sales.parquet", "item": "item", "date": "day", "demand": "paid", "past": past},
        "items": {"source": "items.parquet", "cluster": "cluster"},
        "costs": {"source": "items.parquet", "over": "over", "under": "under"},
        "forecast": {"frequency": "day", "horizon": 1},
        "features": {"funnel": ["visitors", "carts", "ordered", "paid"], "lost_sales": {"ordered": "paid"}},
        "compare": {
            "protocol": "paper",
            "methods": ["primary", "icpf"],
            "learners": ["network", "plain_network", "forest", "xgboost"],
            "losses": ["llc"],
        },
    }
    for setting in settings:
        apply_setting(setting, values)
    with tempfile.TemporaryDirectory() as folder:
        pq.write_table(sales, Path(folder, "sales.parquet"))
        pq.write_table(items, Path(folder, "items.parquet"))
        return run_compare(parse_config(values, Path(folder)), workers=workers)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("conditions", nargs="*", metavar="CONDITION", help=f"{', '.join(CONDITIONS)}; all if left out")
    parser.add_argument("--clusters", type=int, default=CLUSTERS, help="take only so many, to save time")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--workers", type=int)
    parser.add_argument("--set", action="append", default=[], metavar="SECTION.KEY=VALUE")
    options = parser.parse_args()
    if unknown := [name for name in options.conditions if name not in CONDITIONS]:
        parser.error(f"no condition is named {unknown[0]}. Choose from {', '.join(CONDITIONS)}.")

    for name in options.conditions or CONDITIONS:
        sales, items = generate(CONDITIONS[name], options.seed, options.clusters)
        found = compare(sales, items, options.set, options.workers)
        print(f"\nGenerated panel {name}, {len(items)} items: {CONDITIONS[name]}")
        for row in found.sizes.to_pylist():
            print(f"  {row['method']} keeps a mean of {row['mean']:.1f} features, and none for {row['0']} items")
        for row in found.costs.to_pylist():
            line = "  {learner:15}{loss:5}{method:17}test ADC {test_adc:.0f}, MDC {test_mdc:.0f}"
            print(line.format(**row))
        for row in found.tests.to_pylist():
            line = "  {learner:15}{loss:5}{method} against {baseline}: {change:+.1%}, p = {p_value:.2g}"
            print(line.format(**row), flush=True)


if __name__ == "__main__":
    main()
