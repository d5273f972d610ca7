"""How fast csrl is: against another version, with more history, on more cores, and on a cluster.

Run as `python -m benchmarks.speed WHAT` on an idle machine, after one run has compiled the kernels.
Runs that are compared take turns, and each figure is the median of `--repeats`.
"""

import argparse
import os
import resource
import statistics
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta
from functools import partial
from itertools import count
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

import csrl_duck
from benchmarks.timing import CSRL, Timing, timed_run

_LAST_DAY, _HORIZON = date(2024, 6, 30), 7
_CONFIG = f"""
sales = {{ source = "sales.parquet", item = "item", date = "date", demand = "units", known = ["promo"] }}
costs = {{ over = 1, under = 3 }}
forecast = {{ horizon = {_HORIZON} }}
"""
_databases = (Path(f"results_{number}.duckdb") for number in count())


def generated(items: int, days: int) -> Path:
    """A project of Poisson demand with weekdays, a season and promotions."""
    random, t = np.random.default_rng(0), np.arange(1 - days, _HORIZON + 1)
    promo = random.random((items, len(t))) < 0.1
    waves = (1 + 0.3 * np.sin(2 * np.pi * t / 7)) * (1 + 0.3 * np.sin(2 * np.pi * t / 365))
    units = random.poisson(random.gamma(2, 3, (items, 1)) * waves * (1 + promo))
    sales = {
        "item": np.repeat(np.arange(items), len(t)),
        "date": np.tile(np.datetime64(_LAST_DAY) + t, items),
        "units": pa.array(units.ravel(), mask=np.tile(t > 0, items)),
        "promo": promo.ravel().astype(int),
    }
    folder = Path(tempfile.mkdtemp(dir=".")).resolve()
    pq.write_table(pa.table(sales), folder / "sales.parquet")
    (folder / "csrl.toml").write_text(_CONFIG, encoding="utf-8")
    return folder / "csrl.toml"


def first_run(config: Path, *options: str, csrl: Path = CSRL) -> Timing:
    return timed_run(config, next(_databases).resolve(), *options, csrl=csrl)


def in_turns(repeats: int, *runs: Callable[[], Timing]) -> list[Timing]:
    timings = zip(*([run() for run in runs] for _ in range(repeats)), strict=True)
    return [sorted(each, key=lambda timing: timing.cpu)[repeats // 2] for each in timings]


def refreshing(config: Path, day_before: date, csrl: Path) -> Callable[[], Timing]:
    database = next(_databases).resolve()
    full = timed_run(config, database, "--as-of", str(day_before), csrl=csrl)
    print(f"full run by {csrl}: {full}\n  {full.shares}", flush=True)
    return partial(timed_run, config, database, "--refresh", csrl=csrl)


def tell(names: Sequence[str], timings: Sequence[Timing]) -> None:
    for name, timing in zip(names, timings, strict=True):
        ratios = f"{timing.cpu / timings[0].cpu:.2f} CPU, {timing.wall / timings[0].wall:.2f} wall"
        print(f"{name:>24} {timing}  {ratios}", flush=True)


def against(options: argparse.Namespace) -> None:
    """Each config's run, or ten generated items of 200 days, by another install's `csrl` and by this one."""
    for config in options.configs or [generated(10, 200)]:
        if options.refresh_from:
            runs = [refreshing(config, options.refresh_from, csrl) for csrl in (options.other, CSRL)]
        else:
            runs = [partial(first_run, config, csrl=csrl) for csrl in (options.other, CSRL)]
        tell([f"{config.parent.name}, {who}" for who in ("other", "this")], in_turns(options.repeats, *runs))


def function(options: argparse.Namespace) -> None:
    """`csrl_forecast` on ten items and one connection, fitting and from a stored model, beside `csrl run`."""
    config = generated(10, 200)
    columns = "item_col := 'item', date_col := 'date', demand_col := 'units', known_cols := ['promo']"
    arguments = f"{columns}, horizon := {_HORIZON}, over_cost := 1, under_cost := 3"
    with duckdb.connect() as db:
        csrl_duck.register(db)
        db.read_parquet(str(config.with_name("sales.parquet"))).create("sales")

        def seconds(given: str) -> float:
            began = time.perf_counter()
            db.sql(f"from csrl_forecast('sales', {given})").fetchall()
            return time.perf_counter() - began

        first = seconds(arguments)
        db.execute(f"create table model as from csrl_train('sales', {arguments})")
        turns = [(seconds(arguments), seconds("model_table := 'model'")) for _ in range(options.repeats)]
    fitting, stored = map(statistics.median, zip(*turns, strict=True))
    [run] = in_turns(options.repeats, partial(first_run, config))
    print(f"first call {first:.2f} s, later calls {fitting:.2f} s, csrl run {run.wall:.2f} s")
    print(f"from a stored model {stored:.2f} s, which is {stored / fitting:.2f} of the call that fits")


def history(options: argparse.Namespace) -> None:
    """A refresh of 2,000 generated items with one more day, after 150 days and after 1,500."""
    runs = [refreshing(generated(2000, days), _LAST_DAY - timedelta(1), CSRL) for days in (150, 1500)]
    timings = in_turns(options.repeats, *runs)
    tell(["150 days", "1,500 days"], timings)
    print(timings[1].shares)


def workers(options: argparse.Namespace) -> None:
    """One worker and two. Two separate runs at once show what the machine's second core is worth."""
    one, two = (partial(first_run, options.configs[0], "--workers", number) for number in "12")

    def side_by_side() -> Timing:
        with ThreadPoolExecutor(2) as threads:
            return max((run.result() for run in [threads.submit(one), threads.submit(one)]), key=lambda run: run.wall)

    alone, spread, both = timings = in_turns(options.repeats, one, two, side_by_side)
    tell(["1 worker", "2 workers", "one of two runs at once"], timings)
    print(f"{alone.wall / spread.wall:.2f} times as fast; the machine allows {2 * alone.wall / both.wall:.2f}")
    print(spread.shares)


def local(options: argparse.Namespace) -> None:
    """Each config's run, against the first's."""
    runs = [partial(first_run, config) for config in options.configs]
    tell([config.name for config in options.configs], in_turns(options.repeats, *runs))


def cluster(options: argparse.Namespace) -> None:
    """Each config's run on a local Dask cluster, and the share of the CPU time that is spent by `csrl` itself."""
    from distributed import Client, LocalCluster

    with LocalCluster(n_workers=2, threads_per_worker=1, dashboard_address=None) as local, Client(local) as client:
        for config in options.configs:
            before = sum(client.run(time.process_time).values())
            run = first_run(config, "--scheduler", local.scheduler_address)
            theirs = sum(client.run(time.process_time).values()) - before
            peak = max(client.run(lambda: resource.getrusage(resource.RUSAGE_SELF).ru_maxrss).values()) / 2**20
            print(f"{config.name}: csrl {run}, workers {theirs:.1f} CPU s and at most {peak:.2f} GiB each")
            print(f"  its share is {run.cpu / (run.cpu + theirs):.1%}: {run.shares}", flush=True)


def main() -> None:
    commands = {command.__name__: command for command in (against, function, history, workers, local, cluster)}
    about = "\n".join(f"{name}: {command.__doc__}" for name, command in commands.items())
    parser = argparse.ArgumentParser(
        "python -m benchmarks.speed", None, __doc__, about, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("what", choices=commands)
    parser.add_argument("configs", nargs="*", type=lambda path: Path(path).resolve())
    parser.add_argument("--other", type=lambda path: Path(path).absolute(), help="for `against`: the other csrl")
    parser.add_argument("--refresh-from", type=date.fromisoformat, help="for `against`: time a refresh after this date")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_intermixed_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        commands[options.what](options)


if __name__ == "__main__":
    main()
