"""The CPU seconds that orders add to a run of your config: `python -m benchmarks.order_speed csrl.toml`.

It times reading the stock and working out the orders, and stores nothing.
"""

import argparse
import time
from itertools import pairwise
from pathlib import Path

from csrl_duck.config import load_config
from csrl_duck.engine.workspace import Workspace
from csrl_duck.pipeline.decide import decide
from csrl_duck.pipeline.fit import fit
from csrl_duck.pipeline.predict import predict
from csrl_duck.pipeline.stage import read_inputs, stage


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("config", type=Path)
    parser.add_argument("--set", action="append", default=[], metavar="SECTION.KEY=VALUE")
    args = parser.parse_args()
    config = load_config(args.config, args.set)
    if not config.stock:
        parser.error("the config has no [stock]")
    with Workspace() as work:
        inputs = read_inputs(work, config)
        times = [time.process_time()]
        stage(inputs, config.model_copy(update={"stock": None}))
        times.append(time.process_time())
        panel = stage(inputs, config)
        times.append(time.process_time())
        forecast = predict(fit(panel, config.model), panel)
        times.append(time.process_time())
        ordered = decide(forecast, config.stock)
        times.append(time.process_time())
    alone, with_stock, forecasting, ordering = (after - before for before, after in pairwise(times))
    print(f"Staging {alone:.1f} s, with the stock {with_stock:.1f} s. Forecasting {forecasting:.1f} s.")
    print(f"Orders {ordering:.1f} s, for {ordered.units:,.0f} units of {ordered.items:,} items.")


if __name__ == "__main__":
    main()
