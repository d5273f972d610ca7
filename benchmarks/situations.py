"""How the default does where forecasters often fail: young items, stock-outs, months, and nights of refresh.

Run as `python -m benchmarks.situations SITUATION [CONFIG]`. CONFIG is a daily project, by default the demo.
"""

import argparse
import tempfile
from collections.abc import Callable
from datetime import date, timedelta
from importlib.resources import files
from pathlib import Path

import duckdb
import numpy as np
import polars as pl

import csrl_duck
from csrl_duck.commands import run as job
from csrl_duck.commands.backtest import backtest
from csrl_duck.config import Config, load_config
from csrl_duck.engine.workspace import Workspace
from csrl_duck.pipeline.stage import read_inputs, stage

_YOUNG_DAYS, _NIGHTS = 14, 14


def young(file: Path) -> None:
    """Cuts every fifth item to 14 days before each origin, and prices just those items."""
    config = load_config(file, ["backtest.origins=1"])
    horizon, totals = config.forecast.horizon, np.zeros(2)
    for back in range(load_config(file).backtest.origins):
        with Workspace() as work:
            inputs = read_inputs(work, config)
            end = stage(inputs, config, ahead=False).origin - timedelta(back * horizon)
            start = end - timedelta(horizon + _YOUNG_DAYS)
            work.db.execute("delete from raw_sales where item % 5 = 0 and date <= ?", [start])
            work = backtest(inputs, config, end).tables
            by_method = "select sum(cost) from costs where item % 5 = 0 group by method order by method"
            totals += [cost for (cost,) in work.db.execute(by_method).fetchall()]
    print(f"young items cost {totals[0] / totals[1]:.3f} of the recent-quantile rule's")


def months(file: Path) -> None:
    config = load_config(file, ["forecast.frequency=month", "forecast.horizon=1", "backtest.origins=4"])
    with Workspace() as work:
        work = backtest(read_inputs(work, config), config).tables
        [(own,), (rule,)] = work.db.execute("select sum(cost) from costs group by method order by method").fetchall()
    print(f"summed to months, the default costs {own / rule:.3f} of the recent-quantile rule's")


def stockouts(_: Path) -> None:
    """Generated demand, which exceeds a varying stock in a third of the days."""
    random, items, days = np.random.default_rng(0), 60, 200
    mean = random.uniform(5, 60, (items, 1)) * (1 + 0.3 * np.sin(2 * np.pi * np.arange(days + 7) / 7))
    demand = random.poisson(mean[:, :days] * random.gamma(10, 0.1, (items, days)))
    stock = np.round(mean.mean(axis=1, keepdims=True) * random.uniform(0.55, 1.8, demand.shape))
    sales = pl.DataFrame(
        {
            "item": np.repeat(np.arange(items), days),
            "date": np.tile(np.datetime64("2024-01-01") + np.arange(days), items),
            "sold": np.minimum(demand, stock).ravel(),
            "in_stock": (demand <= stock).ravel(),
        }
    )
    print(f"demand exceeds stock on {(demand > stock).mean():.0%} of days")
    for name, settings in (("without", {}), ("with", {"sales": {"available": "in_stock"}})):
        results = csrl_duck.run(
            sales, item_col="item", date_col="date", demand_col="sold", horizon=7, service_level=0.5, settings=settings
        )
        bias = results.forecasts["expected"].to_numpy().sum() / mean[:, days:].sum() - 1
        print(f"{name} `available`, expected is biased by {bias:+.1%}")


def nights(file: Path) -> None:
    """The same nights twice, refitting and refreshing. Each period is priced by its last forecast."""
    config = load_config(file, ["publish={}"])
    with Workspace() as work:
        end = stage(read_inputs(work, config), config, ahead=False).origin
    origins = [end - timedelta(back) for back in range(_NIGHTS, -1, -1)]
    refits, refreshes = (_live_cost(config, origins, refresh) for refresh in (False, True))
    print(f"{_NIGHTS} nights of refresh cost {refreshes / refits:.4f} of full refits")


def _live_cost(config: Config, origins: list[date], refresh: bool) -> float:
    with tempfile.TemporaryDirectory() as scratch:
        config = config.model_copy(update={"database": str(Path(scratch, "nights.duckdb"))})
        for origin in origins:
            job.run(config, origin, refresh=refresh)
        with duckdb.connect(config.database, read_only=True) as results:
            live = "select sum(cost) from csrl.costs where kind = 'live' and method = ?"
            return results.execute(live, [config.model.method]).fetchall()[0][0]


SITUATIONS: dict[str, Callable[[Path], None]] = {run.__name__: run for run in (young, months, stockouts, nights)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.situations", description=__doc__)
    parser.add_argument("situation", choices=SITUATIONS)
    parser.add_argument("config", nargs="?", type=Path, default=Path(str(files("csrl_duck.demo_data") / "csrl.toml")))
    options = parser.parse_args()
    SITUATIONS[options.situation](options.config)
