"""`run`, `train`, `backtest`, `simulate` and `compare`, as Python functions."""

from collections.abc import Mapping
from contextlib import nullcontext
from datetime import date
from typing import Any, Unpack

import polars as pl

from csrl_duck.api import arguments, steps
from csrl_duck.api.band import check_level, set_band
from csrl_duck.api.interrupts import in_workspace
from csrl_duck.api.messages import LoggedProgress
from csrl_duck.api.options import Options
from csrl_duck.api.requests import Request, Source, read_request
from csrl_duck.api.results import Results, collect
from csrl_duck.commands.job import open_job
from csrl_duck.commands.run import forecast_and_land
from csrl_duck.engine.workspace import Workspace
from csrl_duck.errors import InputError

_STEPS: dict[str, steps.Step] = {
    "run": steps.forecast,
    "train": steps.train,
    "backtest": steps.backtest,
    "simulate": steps.simulate,
    "compare": steps.compare,
}


def run(source: Source | Mapping[str, Any] = "csrl.toml", /, **options: Unpack[Options]) -> Results:
    """Forecasts. The results include `forecasts`, `totals`, `quantiles`, `items` and `checks`.

    `source` is a config, as a .toml file or a mapping, or else the sales, as a frame or a file. The options are those
    of the SQL function `csrl_forecast`, and override a config. Given a config file, or a mapping with a `database`,
    the results are also stored and published as by the command, unless `store=False`.
    """
    return _command("run", source, **options)


def train(source: Source | Mapping[str, Any] = "csrl.toml", /, **options: Unpack[Options]) -> pl.DataFrame:
    """Fits a model, and returns it as a table for `model_table`. It stores nothing.

    The arguments are those of `run`.
    """
    return _command("train", source, **(options | {"store": False})).model


def backtest(source: Source | Mapping[str, Any] = "csrl.toml", /, **options: Unpack[Options]) -> Results:
    """Forecasts from earlier origins, and prices the forecasts in `costs`. The arguments are those of `run`."""
    return _command("backtest", source, **options)


def simulate(source: Source | Mapping[str, Any] = "csrl.toml", /, **options: Unpack[Options]) -> Results:
    """Replays the ordering over past periods, in `simulation` and `simulation_summary`. It needs a [stock]."""
    return _command("simulate", source, **options)


def compare(source: Source | Mapping[str, Any] = "csrl.toml", /, **options: Unpack[Options]) -> Results:
    """Compares feature sets, learners and losses, in `comparison`. The arguments are those of `run`."""
    return _command("compare", source, **options)


def _command(
    command: str,
    source: Source | Mapping[str, Any],
    /,
    as_of: date | str | None = None,
    settings: Mapping[str, Any] | None = None,
    workers: int | None = None,
    store: bool | None = None,
    confidence_level: float | None = None,
    **named: Any,
) -> Results:
    if workers is not None and workers < 1:
        raise InputError(f"workers is {workers}, and must be at least 1.")
    if confidence_level is not None and command != "run":
        raise InputError(f"confidence_level is an argument of run, and not of {command}.")
    if named.get("model_table") is not None and command in ("simulate", "compare"):
        raise InputError(f"{command} fits its own models, and takes no model_table.")
    check_level(confidence_level)
    with arguments.naming_arguments() if named.keys() & {"item_col", "model_table"} else nullcontext():
        origin = arguments.origin(as_of)
        request = read_request(source, settings or {}, named, origin)
        stored = request.has_database if store is None else store
        return (_as_job if stored else _in_memory)(command, request, origin, workers, confidence_level)


def _as_job(command: str, request: Request, as_of: date | None, workers: int | None, level: float | None) -> Results:
    with open_job(command, request.config, workers, LoggedProgress()) as job:
        inputs = job.read_inputs(request.frames, request.model)
        if command == "run":
            done = forecast_and_land(job, inputs, as_of).done
        else:
            job.land(done := _STEPS[command](inputs, request.config, as_of), as_of)
        set_band(done.tables, level)  # After landing, since every stored band must mean the same.
        return collect(*done, command)


def _in_memory(command: str, request: Request, as_of: date | None, workers: int | None, level: float | None) -> Results:
    def task(work: Workspace) -> Results:
        return collect(*steps.answer(_STEPS[command], work, request, as_of, level), command)

    return in_workspace(task, workers, LoggedProgress())
