"""How much the selected features change when a full run gets one more period, or another seed.

Run as `python -m benchmarks.steadiness CONFIG DATE EARLIER_DATE`.
"""

import argparse
from datetime import date
from pathlib import Path
from statistics import fmean

from csrl_duck.commands.run import forecast
from csrl_duck.config import load_config
from csrl_duck.engine.workspace import Workspace
from csrl_duck.pipeline.stage import read_inputs

Selections = dict[str, set[str]]


def selected(file: Path, as_of: date, seed: int) -> tuple[Selections, Selections]:
    """Each item's features, and its anchors alone."""
    config = load_config(file, [f"model.seed={seed}"])
    with Workspace() as work:
        work = forecast(read_inputs(work, config), config, as_of).tables
        found = "select label, list(feature), list(feature) filter (role = 'anchor') from selected_features"
        rows = work.db.execute(f"{found} join item_keys using (item) group by label").fetchall()
    return {item: set(every) for item, every, _ in rows}, {item: set(anchors) for item, _, anchors in rows}


def kept(before: Selections, after: Selections) -> float:
    return fmean(len(before[item] & after[item]) / len(before[item]) for item in before.keys() & after.keys())


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.steadiness", description=__doc__)
    parser.add_argument("config", type=Path)
    parser.add_argument("dates", nargs=2, type=date.fromisoformat)
    options = parser.parse_args()
    later, earlier = options.dates
    first = selected(options.config, earlier, 0)
    for change, as_of, seed in (("one more period", later, 0), ("another seed", earlier, 1)):
        features, anchors = map(kept, first, selected(options.config, as_of, seed))
        print(f"{change}: {features:.0%} of the features stay, and {anchors:.0%} of the anchors")


if __name__ == "__main__":
    main()
