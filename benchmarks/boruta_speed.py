"""Time the Boruta kernel against BorutaPy on real items, and compare what they mark.

    python benchmarks/boruta_speed.py --work FILE [--items 10] [--trees 100] [--rounds 40]

FILE is a work database with the tables `examples` and `features`. Both sides get the same rows, trees, depth,
features per split, rounds and shuffled shadows, and run with two seeds. Overlap is Jaccard's, averaged over items.
The targets are 50 times faster, and an overlap within 0.10 of BorutaPy's with itself.
"""

import argparse
import time
from collections.abc import Iterator
from itertools import product

import duckdb
import numpy as np
from threadpoolctl import threadpool_limits

from csrl_duck.selection.selectors import SelectorSettings, select

SEEDS = (0, 1)
FEWEST_ROWS = 50

Item = tuple[np.ndarray, np.ndarray]


def read_items(path: str, count: int) -> Iterator[Item]:
    """The rows that selection sees, one a period, for a fixed random sample of items."""
    with duckdb.connect(path, read_only=True) as work:
        names = [name for (name,) in work.table("features").order("position").select("name").fetchall()]
        rows = work.table("examples").filter("split = 'train' and draw = 0 and target is not null")
        sizes = rows.aggregate("item, count(*)").order("item").fetchall()
        items = [item for item, size in sizes if size >= FEWEST_ROWS]
        for item in np.random.default_rng(0).permutation(items)[:count]:
            table = rows.filter(f"item = {item}").order("t").to_arrow_table()
            x = np.column_stack([table[name].cast("float64").to_numpy() for name in names])
            yield x.astype(np.float32), table["target"].to_numpy()


def run(items: list[Item], settings: SelectorSettings) -> tuple[float, list[list[np.ndarray]]]:
    """CPU seconds for one selection, and each seed's marks for each item."""
    select(*items[0], SelectorSettings(settings.name, trees=1, rounds=1), 0)  # Import and compile.
    with threadpool_limits(1):
        start = time.process_time()
        marks = [[select(x, y, settings, seed).marked for x, y in items] for seed in SEEDS]
        return (time.process_time() - start) / len(SEEDS) / len(items), marks


def overlap(first: list[np.ndarray], second: list[np.ndarray]) -> float:
    """Mean Jaccard overlap. Two empty selections agree."""
    pairs = zip(first, second, strict=True)
    return float(np.mean([(a & b).sum() / (a | b).sum() if (a | b).any() else 1 for a, b in pairs]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--work", required=True, metavar="FILE")
    parser.add_argument("--items", type=int, default=10)
    parser.add_argument("--trees", type=int, default=100)
    parser.add_argument("--rounds", type=int, default=40)
    options = parser.parse_args()

    items = list(read_items(options.work, options.items))
    if not items:
        parser.error(f"no item in {options.work} has {FEWEST_ROWS} training rows")
    rows, features = np.mean([x.shape for x, _ in items], axis=0)
    print(f"{len(items)} items of {rows:.0f} rows and {features:.0f} features")
    seconds, marks = {}, {}
    for name in ("boruta", "boruta_py"):
        seconds[name], marks[name] = run(items, SelectorSettings(name, "shuffled", options.trees, options.rounds))
        print(
            f"{name:<10}{1000 * seconds[name]:9.1f} CPU ms an item, {np.sum(marks[name], axis=2).mean():.1f} marked, "
            f"overlap with itself {overlap(*marks[name]):.2f}"
        )
    between = np.mean([overlap(ours, theirs) for ours, theirs in product(*marks.values())])
    print(f"{seconds['boruta_py'] / seconds['boruta']:.0f} times faster, overlap with BorutaPy {between:.2f}")


if __name__ == "__main__":
    main()
