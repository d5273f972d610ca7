"""Reads and validates the data, with no fitting and no writing."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

import pyarrow as pa

from csrl_duck.commands.guards import guard
from csrl_duck.commands.incumbent import read_incumbent
from csrl_duck.config import Config
from csrl_duck.engine.workspace import Workspace
from csrl_duck.errors import InputError
from csrl_duck.members.pretrained import pretrained_name
from csrl_duck.panel import Panel
from csrl_duck.pipeline.findings import findings, refuse_warnings
from csrl_duck.pipeline.stage import stage
from csrl_duck.pipeline.stage.inputs import read_readable
from csrl_duck.progress import Finding, Progress
from csrl_duck.store.landing import earlier_runs
from csrl_duck.store.memory import recall
from csrl_duck.store.runs import Run, current


@dataclass(frozen=True)
class Checked:
    """What a run would work from."""

    panel: Panel
    rows: int
    first_date: date
    last_date: date
    first_forecast: date
    last_forecast: date
    states: dict[str, int]
    """How many items are selling, new and so on."""
    findings: list[Finding]
    """The warnings come first."""


def check(
    config: Config,
    as_of: date | None = None,
    progress: Progress | None = None,
    frames: Mapping[str, pa.Table] | None = None,
    force: bool = False,
) -> Checked:
    """Raises one InputError with every problem that can be found, and whenever `run` would refuse the data."""
    with Workspace(progress=progress) as work:
        inputs = read_readable(work, config, frames)
        if not work.has("raw_overrides"):  # Staging knows of the other side tables only if they were read.
            config = config.model_copy(update={"overrides": None})
        try:
            previous = current(earlier_runs(work, config), "run")
            recall(work, config, inputs.keys, previous)
            panel = stage(inputs, config, as_of)
            pretrained_name(config.model, config.folder)
            read_incumbent(inputs, config)
        except InputError as error:
            raise InputError(*inputs.problems, *error.problems) from None
        if inputs.problems:
            raise InputError(*inputs.problems)
        guard(panel, Run.begin("run", config).with_input(panel), previous, as_of, force)
        refuse_warnings(work, config)
        [(rows, first, last, first_forecast, last_forecast, states)] = panel.tables.rows("checks/overview")
        return Checked(panel, rows, first, last, first_forecast, last_forecast, states, findings(work))
