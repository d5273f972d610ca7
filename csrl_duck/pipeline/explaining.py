"""Finds the SQL that a config leads to. Steps are rendered from what earlier ones found, so it takes a rehearsal."""

from contextlib import suppress
from dataclasses import replace
from datetime import date
from difflib import get_close_matches
from importlib.resources import files
from pathlib import Path
from types import MappingProxyType
from typing import Any

from csrl_duck.config import Config
from csrl_duck.engine.workspace import Workspace
from csrl_duck.errors import InputError, suggest
from csrl_duck.pipeline.orders import build_orders
from csrl_duck.pipeline.staging import read_inputs
from csrl_duck.pipeline.stock import stage_for_orders
from csrl_duck.store.landing import land
from csrl_duck.store.runs import Run

_ITEMS = 10


class _Found(BaseException):
    """Ends the rehearsal. It is no Exception, so that no step's handler takes it for a failure."""


class _Rehearsal(Workspace):
    """Stops at the wanted step. All the data decides what the features are, but only a few items are fitted."""

    def __init__(self, wanted: str | None) -> None:
        super().__init__()
        self._wanted = wanted
        self.context = MappingProxyType({"rehearsed": _ITEMS})

    def render(self, template: str, /, **context: Any) -> str:
        # Stopping here also shows a step that would fail, which is the one most worth reading.
        sql = super().render(template, **context)
        if self._wanted in self.rendered:
            raise _Found
        return sql


def steps(config: Config, as_of: date | None = None) -> dict[str, str]:
    """Each step of a run, in order, with its first comment."""
    rendered = _rehearse(config, as_of, None)
    return {step: _summary(sql) for step, sql in rendered.items()}


def step_sql(config: Config, written: str, as_of: date | None = None) -> str:
    """A step's SQL, as it is when the step first runs."""
    step = _step_named(written)
    rendered = _rehearse(config, as_of, step)
    if step not in rendered:
        raise InputError(f"--step {step}: a run with this config has no such step. `csrl explain` lists those it has.")
    return rendered[step]


def _rehearse(config: Config, as_of: date | None, wanted: str | None) -> dict[str, str]:
    with _Rehearsal(wanted) as work, suppress(_Found):
        inputs = read_inputs(work, config)
        panel = stage_for_orders(work, config, inputs, as_of)
        # The models' libraries are slow to load, and a staging step has been found by now.
        from csrl_duck.pipeline import backtesting, comparing, forecasting

        if wanted and wanted.startswith("backtest/"):
            backtesting.backtest_savings(work, config, as_of, None)
        elif wanted and wanted.startswith("compare/"):
            comparing.compare(work, config, inputs, as_of)
        else:
            forecasted = forecasting.forecast(work, config, panel, lands=True)
            if config.stock:
                build_orders(forecasted, config.stock)
            scratch = config.model_copy(update={"database": str(Path(work.folder.name) / "rehearsal.duckdb")})
            run = replace(Run.begin("run", config).with_input(work, panel), is_current=True, is_live=True)
            land(forecasted, scratch, panel, run)
    return work.rendered


def _step_named(written: str) -> str:
    """A step may be named by its file, or without its folder if that leaves no doubt."""
    name = written.removeprefix("sql/").removesuffix(".sql")
    known = sorted(
        f"{folder.name}/{file.name.removesuffix('.sql')}"
        for folder in files("csrl_duck.sql").iterdir()
        if folder.is_dir()
        for file in folder.iterdir()
        if file.name.endswith(".sql")
    )
    matches = [step for step in known if name in (step, step.partition("/")[2])]
    if len(matches) > 1:
        raise InputError(f"--step {written}: several steps have that name. Choose from: {', '.join(matches)}.")
    if not matches:
        names = known if "/" in name else [step.partition("/")[2] for step in known]
        hint = suggest(name, names) if get_close_matches(name, names) else "`csrl explain` lists the steps."
        raise InputError(f"--step {written}: there is no such step. {hint}")
    return matches[0]


def _summary(sql: str) -> str:
    return sql.partition("\n")[0].removeprefix("-- ") if sql.startswith("--") else ""
