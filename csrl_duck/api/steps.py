"""What each function runs in its workspace. The pipeline is imported late, so that registering is quick."""

from collections.abc import Mapping
from datetime import date

import pyarrow as pa

from csrl_duck.config import Config
from csrl_duck.database.workspace import Workspace
from csrl_duck.panel import Panel

Frames = Mapping[str, pa.Table]


def check(work: Workspace, config: Config, frames: Frames, as_of: date | None) -> Panel:
    from csrl_duck.pipeline.staging import read_inputs, stage

    return stage(work, config, read_inputs(work, config, frames), as_of)


def forecast(work: Workspace, config: Config, frames: Frames, as_of: date | None) -> Panel:
    from csrl_duck.pipeline import forecasting

    panel = check(work, config, frames, as_of)
    forecasting.forecast(work, config, panel)
    return panel


def backtest(work: Workspace, config: Config, frames: Frames, as_of: date | None) -> Panel:
    from csrl_duck.pipeline import backtesting, staging

    return backtesting.backtest(work, config, staging.read_inputs(work, config, frames), as_of)
