"""Runs the pipeline from earlier origins, and prices its forecasts against what then happened."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

import pyarrow as pa
from scipy.special import stdtrit

from csrl_duck.commands.incumbent import match_incumbent, price_incumbent, read_incumbent
from csrl_duck.commands.job import open_job
from csrl_duck.commands.origins import earlier_panel
from csrl_duck.config import Config
from csrl_duck.engine.workspace import Workspace
from csrl_duck.errors import InputError
from csrl_duck.panel import Done
from csrl_duck.pipeline.fit import model_for
from csrl_duck.pipeline.predict import predict
from csrl_duck.pipeline.stage import Inputs, stage
from csrl_duck.progress import Progress


@dataclass(frozen=True)
class Saving:
    """The method beside one rival. sql/store/schema/backtest_summary.toml describes the fields."""

    rival: str
    method: str
    items: int
    origins: int
    periods: int
    overstock_cost: float
    shortage_cost: float
    covered: float
    rival_overstock_cost: float
    rival_shortage_cost: float
    rival_covered: float
    saving: float
    saving_low: float | None
    saving_high: float | None


def run_backtest(
    config: Config,
    as_of: date | None = None,
    workers: int | None = None,
    progress: Progress | None = None,
    frames: Mapping[str, pa.Table] | None = None,
) -> list[Saving]:
    """Backtests, and stores the costs. The saving against the recent-quantile rule comes first."""
    with open_job("backtest", config, workers, progress) as job:
        done = backtest(job.read_inputs(frames), config, as_of)
        job.land(done, as_of)
        return savings_in(done.tables)


def backtest(inputs: Inputs, config: Config, as_of: date | None = None) -> Done:
    """Leaves `costs`, `accuracy` and `backtest_summary`."""
    incumbent = read_incumbent(inputs, config)
    latest = stage(inputs, config, as_of, ahead=False)
    work = latest.tables.about(config.model)
    work.create("commands/backtest/outcomes")
    cutoffs = [cutoff for (cutoff,) in work.rows("commands/backtest/cutoffs")]
    if incumbent and cutoffs:
        match_incumbent(work, latest, cutoffs)
    # An early origin has too few dates to tell the frequency by.
    earlier = config.for_earlier_origins(frequency=latest.frequency.name)
    for number, cutoff in enumerate(cutoffs, 1):
        work.progress.info(f"Origin {number} of {len(cutoffs)}: {cutoff}")
        with earlier_panel(inputs, earlier, cutoff) as panel, (model := model_for(panel, inputs.model)).tables:
            forecast = predict(model, panel)
            for table in ("costs", "accuracy"):
                forecast.tables.append(f"commands/backtest/{table}", into=work, outcomes=work.located("outcomes"))
    if not cutoffs or work.is_empty("costs"):
        raise InputError(
            f"The backtest has nothing to score: it needs history before the last {latest.horizon} "
            f"{latest.frequency}s, and known demand in them. Shorten forecast.horizon, or give more history."
        )
    if incumbent:
        price_incumbent(work, incumbent)
    work.create("commands/backtest/pairs")
    find_margins(work, latest.horizon)
    work.create("commands/backtest/backtest_summary")
    return Done(work, latest)


def find_margins(work: Workspace, horizon: int) -> None:
    """From `pairs` to `margins`: for each rival, half the width of the saving's 95% interval."""
    errors = work.rows("commands/backtest/standard_errors", horizon=horizon)
    margins = [error and error * stdtrit(freedom, 0.975) for _, error, freedom in errors]
    work.load("margins", pa.table({"rival": [row[0] for row in errors], "margin": pa.array(margins, pa.float64())}))


def savings_in(work: Workspace) -> list[Saving]:
    return [Saving(**row) for row in work.table("backtest_summary").to_arrow_table().to_pylist()]
