"""Finds the SQL that a config leads to. Steps are rendered from what earlier ones found, so it takes a rehearsal."""

import re
from contextlib import suppress
from dataclasses import replace
from datetime import date
from difflib import get_close_matches
from importlib.resources import files
from pathlib import Path
from typing import Any

from csrl_duck.config import Config
from csrl_duck.engine.workspace import Workspace, table_of
from csrl_duck.errors import InputError, suggest
from csrl_duck.panel import Panel
from csrl_duck.pipeline.stage import read_inputs, stage
from csrl_duck.store.landing import land
from csrl_duck.store.runs import Run

_ITEMS = 10


class _Found(BaseException):
    """Ends the rehearsal. It is no Exception, so that no step's handler takes it for a failure."""


class _Rehearsal(Workspace):
    """Stops at the wanted step."""

    def __init__(self, wanted: str | None) -> None:
        super().__init__()
        self._wanted = wanted

    def render(self, template: str, /, **values: Any) -> str:
        # Stopping here also shows a step that would fail, which is the one most worth reading.
        sql = super().render(template, **values)
        if self._wanted in self.rendered:
            raise _Found
        return sql


def steps(config: Config, as_of: date | None = None) -> dict[str, str]:
    """Each step of a run, in order, with its first comment."""
    return {step: summary(sql) for step, sql in _rehearse(config, as_of, None).items()}


def step_sql(config: Config, written: str, as_of: date | None = None) -> str:
    """A step's SQL, as it is when the step first runs."""
    step = _step_named(written)
    rendered = _rehearse(config, as_of, step)
    if step not in rendered:
        raise InputError(f"--step {step}: a run with this config has no such step. `csrl explain` lists those it has.")
    return rendered[step]


def summary(sql: str) -> str:
    """The opening comment, as far as the first line that ends a sentence."""
    opening = re.match(r"(-- .*[^.\n]\n)*-- .*", sql)
    return opening[0].removeprefix("-- ").replace("\n--", "") if opening else ""


def _rehearse(config: Config, as_of: date | None, wanted: str | None) -> dict[str, str]:
    with _Rehearsal(wanted) as work, suppress(_Found):
        inputs = read_inputs(work, config)
        panel = stage(inputs, config, as_of)
        # The models' libraries are slow to load, and a step of the staging has been found by now.
        from csrl_duck.commands import backtest, compare

        if wanted and wanted.startswith("commands/backtest/"):
            backtest.backtest(inputs, config, as_of)
        elif wanted and wanted.startswith("commands/compare/"):
            compare.compare(inputs, config, as_of)
        else:
            _rehearse_run(panel)
    return work.rendered


def _rehearse_run(panel: Panel) -> None:
    """All the data decides what the features are, but only a few items are fitted and forecast."""
    from csrl_duck.commands.run import results_of
    from csrl_duck.pipeline.fit import features_for, fit

    config, work = panel.config, panel.tables.schema("few")
    features = features_for(panel, config.model)
    work.store("items", f"from items order by periods desc, item asc limit {_ITEMS}")
    work.store("series", "from series semi join items using (item)")
    few = replace(panel, tables=work)
    model = fit(few, config.model, features)
    model.pack({})
    scratch = config.model_copy(update={"database": str(Path(work.folder.name) / "rehearsal.duckdb")})
    run = replace(Run.begin("run", config).with_input(panel), is_current=True, is_live=True)
    land(results_of(model, few)[0].tables, scratch, panel, run)


def _step_named(written: str) -> str:
    """A step may be named by its file, or by as much of the end of that as leaves no doubt."""
    name, root = written.removeprefix("sql/").removesuffix(".sql"), Path(str(files("csrl_duck.sql")))
    known = sorted(file.relative_to(root).with_suffix("").as_posix() for file in root.rglob("*.sql"))
    matches = [step for step in known if f"/{step}".endswith(f"/{name}")]
    if len(matches) > 1:
        raise InputError(f"--step {written}: several steps have that name. Choose from: {', '.join(matches)}.")
    if not matches:
        names = known if "/" in name else [table_of(step) for step in known]
        hint = suggest(name, names) if get_close_matches(name, names) else "`csrl explain` lists the steps."
        raise InputError(f"--step {written}: there is no such step. {hint}")
    return matches[0]
