"""Runs the pipeline from earlier origins, and prices its forecasts against what then happened."""

from dataclasses import replace
from datetime import date
from typing import NamedTuple

from csrl_duck.config import Config
from csrl_duck.database.workspace import Workspace
from csrl_duck.errors import InputError
from csrl_duck.panel import Panel
from csrl_duck.pipeline.forecasting import forecast
from csrl_duck.pipeline.job import open_job
from csrl_duck.pipeline.staging import Inputs, read_inputs, stage
from csrl_duck.progress import Progress


class Score(NamedTuple):
    method: str
    items: int
    origins: int
    overstock: float
    shortage: float
    covered: float
    """The share of periods whose demand the quantity covered."""

    @property
    def cost(self) -> float:
        return self.overstock + self.shortage


def run_backtest(
    config: Config, as_of: date | None = None, workers: int | None = None, progress: Progress | None = None
) -> list[Score]:
    """Backtests, and stores the costs. The configured method's score comes first."""
    with open_job("backtest", config, workers, progress) as job:
        job.land(backtest(job.work, config, read_inputs(job.work, config), as_of))
        return [Score(*row) for row in job.work.rows("backtest/summary")]


def backtest(work: Workspace, config: Config, inputs: Inputs, as_of: date | None = None) -> Panel:
    """Leaves `costs`, and the staged tables of the latest origin, whose panel it returns."""
    latest = stage(work, config, inputs, as_of, horizon=0)
    work.create("backtest/outcomes")
    horizon = config.forecast.horizon
    cutoffs = work.rows(
        "backtest/cutoffs", horizon=horizon, origins=config.backtest.origins, spacing=config.backtest.spacing or horizon
    )
    work.drop("costs")
    for number, (cutoff,) in enumerate(cutoffs, 1):
        work.progress.info(f"Origin {number} of {len(cutoffs)}: {cutoff}")
        forecast(work, config, stage(work, config, inputs, cutoff))
        work.append("backtest/costs")
    if not cutoffs or not work.db.execute("from costs limit 1").fetchall():
        raise InputError(
            f"The backtest has nothing to score: it needs history before the last {horizon} {latest.frequency}s, "
            "and known demand in them. Shorten forecast.horizon, or give more history."
        )
    return replace(stage(work, config, inputs, as_of, horizon=0), horizon=horizon)
