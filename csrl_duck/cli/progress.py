"""How the commands tell their progress on standard error: bars on a terminal, else plain lines or JSON."""

import json
import sys
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from typing import Annotated, Any

import typer

from csrl_duck.cli.failures import system_faults
from csrl_duck.errors import CsrlError
from csrl_duck.progress import Finding, Progress

_SECONDS_BETWEEN_COUNTS = 30


class LogStyle(StrEnum):
    auto = "auto"
    plain = "plain"
    json = "json"


Log = Annotated[
    LogStyle,
    typer.Option(help="Progress on standard error. auto draws bars on a terminal, and elsewhere leaves out the steps."),
]


@contextmanager
def show_progress(style: LogStyle = LogStyle.auto) -> Iterator[Progress]:
    if style is LogStyle.json:
        log, code = _JsonLines(), 0
        try:
            with system_faults():
                yield log
        except (Exception, KeyboardInterrupt) as error:
            code, message = _explained(error)
            log.write("error", message, exit_code=code)
            log.outcome["status"] = "interrupted" if code == 130 else "failed"
        log.write("result", f"Exit code {code}.", **log.outcome, exit_code=code)
        if code:
            raise typer.Exit(code)
    elif style is LogStyle.auto and sys.stderr.isatty():
        bars = _Bars()
        with bars.display:
            yield bars
            bars.finish_step()
    else:
        yield _Lines(every_step=style is LogStyle.plain)


def _explained(error: BaseException) -> tuple[int, str]:
    if isinstance(error, CsrlError):
        return error.exit_code, str(error)
    return (130, "Stopped by a signal.") if isinstance(error, KeyboardInterrupt) else (1, traceback.format_exc())


class _Lines(Progress):
    def __init__(self, every_step: bool) -> None:
        self.every_step = every_step
        self.name, self.done, self.begun_at, self.told_at = "", 0, 0.0, 0.0
        self.total: int | None = None

    def step(self, name: str, total: int | None = None) -> None:
        self.name, self.total, self.done = name, total, 0
        self.begun_at = self.told_at = time.monotonic()
        if self.every_step:
            self.write("info", name)

    def advance(self, count: int) -> None:
        self.done += count
        if self.total and time.monotonic() - self.told_at > _SECONDS_BETWEEN_COUNTS:
            self.told_at = time.monotonic()
            left = timedelta(seconds=round((self.told_at - self.begun_at) * (self.total / self.done - 1)))
            self.write("info", f"{self.name}: {self.done:,} of {self.total:,}, about {left} left")

    def info(self, message: str) -> None:
        self.write("info", message)

    def warn(self, message: str) -> None:
        self.write("warning", message)

    def write(self, level: str, message: str) -> None:
        print(f"{_timestamp()} {level}: {message}", file=sys.stderr, flush=True)


class _JsonLines(_Lines):
    def __init__(self) -> None:
        super().__init__(every_step=True)
        self.outcome: dict[str, Any] = {"run_id": None, "status": "finished", "findings": 0, "warnings": 0}

    def found(self, finding: Finding) -> None:
        self.outcome["findings"] += 1
        self.outcome["warnings"] += finding.severity == "warning"
        name, severity, count, examples, action = finding
        self.write(severity, str(finding), finding=name, count=count, examples=examples, action=action)

    def recorded(self, run_id: int | None, **outcome: object) -> None:
        self.outcome |= {"run_id": run_id, **outcome}

    def write(self, level: str, message: str, **details: object) -> None:
        record = {"time": _timestamp(), "level": level, "step": self.name, "message": message, **details}
        print(json.dumps(record), file=sys.stderr, flush=True)


class _Bars(Progress):
    """One bar for the step in hand, which becomes a line when it is done."""

    def __init__(self) -> None:
        from rich import progress
        from rich.console import Console

        self.display = progress.Progress(
            progress.SpinnerColumn(),
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.TaskProgressColumn(),
            progress.TimeElapsedColumn(),
            progress.TimeRemainingColumn(),
            speed_estimate_period=3600,
            console=Console(stderr=True, markup=False, emoji=False, highlight=False),
            transient=True,
            redirect_stdout=False,
            refresh_per_second=4,
        )

    def step(self, name: str, total: int | None = None) -> None:
        self.finish_step()
        self.display.add_task(name, total=total)

    def advance(self, count: int) -> None:
        for task in self.display.task_ids:
            self.display.advance(task, count)

    def info(self, message: str) -> None:
        self.display.console.print(message)

    def warn(self, message: str) -> None:
        self.display.console.print(f"warning: {message}", style="yellow")

    def finish_step(self) -> None:
        for task in self.display.tasks:
            self.display.remove_task(task.id)
            self.display.console.print(f"{task.description} ({task.elapsed:.1f} s)", style="dim")


def _timestamp() -> str:
    return f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"
