"""Times a project's full run and refresh beside AutoETS and mlforecast.

Run as `python -m benchmarks.scale CONFIG` in the environment of `make bench`, on an idle machine.
The full run is from one horizon before the end of the sales. The refresh is from the end, and so prices the full run.
"""

import argparse
import tempfile
from pathlib import Path

import duckdb

from benchmarks.contest.contest import Contest
from benchmarks.timing import timed_run
from csrl_duck.engine.workspace import Workspace

_SAMPLE_ITEMS = 300


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.scale", description=__doc__)
    parser.add_argument("config", type=Path)
    config = parser.parse_args().config
    with Workspace() as work:
        contest = Contest(work, config, ["backtest.origins=1"], _SAMPLE_ITEMS)
        ets, ml = (score.cpu for score in contest.run(["auto_ets", "mlforecast"]))
    print(f"AutoETS, scaled from {_SAMPLE_ITEMS} items: {ets:.1f} CPU s; mlforecast: {ml:.1f} CPU s", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        database = Path(scratch, "results.duckdb")
        full = timed_run(config, database, "--as-of", str(contest.origins[0]))
        print(f"full run {full}  {full.cpu / ets:.2f} of AutoETS, {full.cpu / ml:.2f} of mlforecast")
        refresh = timed_run(config, database, "--refresh")
        print(f"refresh  {refresh}  {refresh.cpu / ml:.2f} of mlforecast")
        with duckdb.connect(database, read_only=True) as results:
            costs = results.sql("select method, avg(cost) from csrl.costs group by all order by all").fetchall()
    print("cost a period:", ", ".join(f"{method} {cost:.4f}" for method, cost in costs))


if __name__ == "__main__":
    main()
