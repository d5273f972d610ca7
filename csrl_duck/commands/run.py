"""`csrl run`: all four calls, for the latest origin."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import pyarrow as pa

from csrl_duck.commands.guards import guard, is_backfill
from csrl_duck.commands.job import Job, open_job
from csrl_duck.config import Config
from csrl_duck.errors import InputError
from csrl_duck.panel import Done, Panel
from csrl_duck.pipeline.decide import Orders, decide
from csrl_duck.pipeline.findings import refuse_warnings
from csrl_duck.pipeline.fit import model_for, refreshed
from csrl_duck.pipeline.model import Model
from csrl_duck.pipeline.predict import predict
from csrl_duck.pipeline.predict.explaining import explain
from csrl_duck.pipeline.predict.parts import split_into_parts
from csrl_duck.pipeline.predict.scenarios import try_scenarios
from csrl_duck.pipeline.stage import Inputs, stage
from csrl_duck.pipeline.stage.recipe import recipe_of
from csrl_duck.progress import Progress
from csrl_duck.store.memory import recall_positions
from csrl_duck.store.runs import Run
from csrl_duck.store.stored_models import read_model_rows


@dataclass(frozen=True)
class Outcome:
    """What `run` did."""

    run: Run
    done: Done
    orders: Orders | None
    items: int
    units: float
    quantity: float
    expected_cost: float
    warnings: int
    anomalies: int


def run(
    config: Config,
    as_of: date | None = None,
    workers: int | None = None,
    progress: Progress | None = None,
    refresh: bool = False,
    force: bool = False,
    keep_work: Path | None = None,
    frames: Mapping[str, pa.Table] | None = None,
    dry: bool = False,
) -> Outcome:
    """Forecasts, stores the results and publishes them. `force` overrides the guards."""
    with open_job("run", config, workers, progress, refresh, keep_work, dry) as job:
        return forecast_and_land(job, job.read_inputs(frames), as_of, refresh, force)


def forecast_and_land(
    job: Job, inputs: Inputs, as_of: date | None = None, refresh: bool = False, force: bool = False
) -> Outcome:
    config = job.config
    panel = stage(inputs, config, as_of)
    job.run = job.run.with_input(panel)
    guard(panel, job.run, job.previous, as_of, force)
    refuse_warnings(job.work, config)
    model = refreshed(_stored_model(job), panel, config.model) if refresh else model_for(panel, inputs.model)
    model.pack(recipe_of(model, inputs, panel))
    if config.stock and not is_backfill(job.previous, panel, as_of):
        recall_positions(job.work, config, job.run, job.earlier)
    done, orders = results_of(model, panel)
    run = job.land(done, as_of)
    return Outcome(run, done, orders, *done.tables.rows("store/landing/summary")[0])


def forecast(inputs: Inputs, config: Config, as_of: date | None = None) -> Done:
    """A run that neither reads nor writes a database."""
    panel = stage(inputs, config, as_of)
    return results_of(model_for(panel, inputs.model), panel)[0]


def bare_forecast(inputs: Inputs, config: Config, as_of: date | None = None) -> Done:
    """Only its forecasts, totals and distributions."""
    panel = stage(inputs, config, as_of)
    return Done(predict(model_for(panel, inputs.model), panel).tables, panel)


def train(inputs: Inputs, config: Config, as_of: date | None = None) -> Done:
    """Only its model. One that was given is refreshed."""
    panel = stage(inputs, config, as_of)
    model = refreshed(inputs.model.model(panel) if inputs.model else None, panel, config.model)
    model.pack(recipe_of(model, inputs, panel))
    return Done(panel.tables.schema("trained", model.tables), panel)


def results_of(model: Model, panel: Panel) -> tuple[Done, Orders | None]:
    """All of a run's tables."""
    forecast = predict(model, panel)
    explain(forecast)
    split_into_parts(forecast)
    try_scenarios(forecast)
    orders = decide(forecast, panel.config.stock) if panel.config.stock else None
    return Done((orders or forecast).tables, panel), orders


def _stored_model(job: Job) -> Model | None:
    try:
        if reason := read_model_rows(job.work, job.config, job.run, job.previous):
            job.work.progress.info(f"{reason}, so all are fitted afresh.")
            return None
        return Model.load(job.work, "model_rows")
    except InputError as error:
        job.work.progress.info(str(error))
        return None
    finally:
        job.work.drop("model_rows")
