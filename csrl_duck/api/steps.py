"""What each function does with its inputs. The commands are imported late, so that registering is quick."""

from collections.abc import Callable
from datetime import date
from importlib import import_module

from csrl_duck.api.band import set_band
from csrl_duck.api.requests import Request
from csrl_duck.config import Config
from csrl_duck.engine.workspace import Workspace
from csrl_duck.panel import Done
from csrl_duck.pipeline.faults import note_faults
from csrl_duck.pipeline.findings import refuse_warnings, tell_findings
from csrl_duck.pipeline.stage import Inputs, read_inputs, stage

Step = Callable[[Inputs, Config, date | None], Done]


def answer(step: Step, work: Workspace, request: Request, as_of: date | None, level: float | None = None) -> Done:
    """Does the step, with nothing stored, and tells of its findings. `level` is that of the forecasts' band."""
    config = request.config
    done = step(read_inputs(work, config, request.frames, request.model), config, as_of)
    note_faults(work)
    refuse_warnings(work, config)
    tell_findings(work)
    set_band(done.tables, level)
    return done


def check(inputs: Inputs, config: Config, as_of: date | None) -> Done:
    panel = stage(inputs, config, as_of)
    return Done(panel.tables, panel)


def history(inputs: Inputs, config: Config, as_of: date | None) -> Done:
    panel = stage(inputs, config, as_of, ahead=False)
    return Done(panel.tables, panel)


def _command(module: str, name: str) -> Step:
    return lambda *given: getattr(import_module(f"csrl_duck.commands.{module}"), name)(*given)


forecast, bare_forecast, train = (_command("run", name) for name in ("forecast", "bare_forecast", "train"))
backtest, simulate, compare = (_command(name, name) for name in ("backtest", "simulate", "compare"))
