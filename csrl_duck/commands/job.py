"""A job: one command's way from the lock on the database to published results. It lands whole or not at all."""

import signal
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

import duckdb
import pyarrow as pa

from csrl_duck.commands.guards import is_backfill
from csrl_duck.config import Config
from csrl_duck.engine.workspace import Workspace
from csrl_duck.errors import BusyError, CsrlError, InputError, one_line
from csrl_duck.installation import refuse_broken_library
from csrl_duck.panel import Done
from csrl_duck.pipeline.faults import note_faults
from csrl_duck.pipeline.findings import refuse_warnings, tell_findings
from csrl_duck.pipeline.model_table import ModelTable
from csrl_duck.pipeline.stage import Inputs, read_inputs
from csrl_duck.progress import Progress
from csrl_duck.publish import publish, publish_failure
from csrl_duck.store import landing
from csrl_duck.store.lock import sole_job
from csrl_duck.store.memory import recall
from csrl_duck.store.runs import Run, current
from csrl_duck.store.snapshot import keep_work_tables

# A failure is recorded where possible, but its message should not be held up for long.
_RECORD_WAIT_SECONDS = 2


@dataclass
class Job:
    work: Workspace
    config: Config
    run: Run
    earlier: list[Run]
    """The runs recorded before this one, the newest first."""
    dry: bool = False
    """Nothing is stored or published."""
    landed: bool = False

    @property
    def previous(self) -> Run | None:
        """The run of this command that schema `csrl` showed when the job began."""
        return current(self.earlier, self.run.command)

    def read_inputs(self, frames: Mapping[str, pa.Table] | None = None, model: ModelTable | None = None) -> Inputs:
        """The user's tables, with what earlier runs remember of their items."""
        inputs = read_inputs(self.work, self.config, frames, model)
        recall(self.work, self.config, inputs.keys, current(self.earlier, "run"))
        return inputs

    def land(self, done: Done, as_of: date | None = None) -> Run:
        """Stores the work tables that this command fills; those of a backfill only as history."""
        panel = done.panel
        note_faults(self.work)
        refuse_warnings(self.work, self.config)
        if self.dry:
            return replace(self.run, status="dry")
        self.work.progress.step("Storing results")
        shown = not is_backfill(self.previous, panel, as_of)
        live = shown and self.run.command == "run"
        run = replace(self.run.with_input(panel), is_current=shown, is_live=live)
        self.run, self.landed = landing.land(done.tables, self.config, panel, run), True
        self.work.progress.recorded(self.run.run_id)
        if not shown and self.run.command != "run":  # The summary of `run` says so itself.
            self.work.progress.warn(f"Schema csrl shows a later {run.command}, so this one is only in csrl_history.")
        return self.run


def republish(config: Config, progress: Progress | None = None) -> None:
    """Publishes the stored results again, with no refit."""
    if not config.publish.targets:
        raise InputError('publish: no target is set. Add one, such as snapshot = "bi.duckdb" under [publish].')
    with open_job("publish", config, progress=progress) as job:
        if not job.earlier:
            raise InputError(f"database: {config.path(config.database)} holds no results yet. Run `csrl run` first.")
        publish(job.work, config)


@contextmanager
def open_job(
    command: str,
    config: Config,
    workers: int | None = None,
    progress: Progress | None = None,
    refresh: bool = False,
    keep_work: Path | None = None,
    dry: bool = False,
) -> Iterator[Job]:
    """Gives the block a workspace, as the only job on its database.

    What the block lands with `Job.land` is published when it ends; a failure is recorded in `csrl.runs`.
    """
    progress = progress or Progress()
    if keep_work and (keep_work.exists() or keep_work.resolve() == config.path(config.database).resolve()):
        raise InputError(f"--keep-work: {keep_work} is taken. Name a new file.")
    with nullcontext() if dry else sole_job(config, progress):
        begun = Run.begin(command, config, refresh)
        scheduler = None if command in ("publish", "orders") else config.job.scheduler
        job = None
        try:
            with _storage_errors(), Workspace(workers, progress, scheduler) as work, _stoppable(work):
                job = Job(work, config, begun, landing.earlier_runs(work, config), dry)
                try:
                    yield job
                finally:
                    with suppress(duckdb.Error):  # Whatever stopped the job may have broken the workspace.
                        tell_findings(work)
                    if keep_work and not work.cancelled.is_set():
                        keep_work_tables(work, keep_work)
                if job.landed and config.publish.targets:
                    publish(work, config)
        except BaseException as failure:
            if job and not dry and not isinstance(failure, BusyError):
                failed = _record(config, Run.begin("publish", config) if job.landed else job.run, failure)
                progress.recorded(job.run.run_id if job.landed else failed)
                if failed and not job.landed and isinstance(failure, Exception):
                    with suppress(OSError), Workspace(1) as work:
                        publish_failure(work, config)
            raise


def _record(config: Config, run: Run, failure: BaseException) -> int | None:
    status = "interrupted" if isinstance(failure, KeyboardInterrupt) else "failed"
    error = str(failure) if isinstance(failure, CsrlError) else repr(failure)
    brief = config.model_copy(update={"job": config.job.model_copy(update={"wait_seconds": _RECORD_WAIT_SECONDS})})
    # The job's own workspace may be cancelled or broken; and whatever stopped the job may stop this too.
    with suppress(CsrlError, OSError, duckdb.Error), Workspace(1) as work:
        return landing.record_failure(work, brief, replace(run, status=status, error=error))
    return None


@contextmanager
def _stoppable(work: Workspace) -> Iterator[None]:
    """Makes Ctrl-C and a scheduler's SIGTERM stop the UDFs too, and end as KeyboardInterrupt."""

    def stop(*_: object) -> None:
        work.cancelled.set()
        raise KeyboardInterrupt

    signals = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
    before = {number: signal.signal(number, stop) for number in signals}
    try:
        yield
    except Exception:
        if work.cancelled.is_set():  # DuckDB reports an interrupt as an error of its own.
            raise KeyboardInterrupt from None
        raise
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


@contextmanager
def _storage_errors() -> Iterator[None]:
    try:
        yield
    except (OSError, duckdb.IOException, duckdb.FatalException, duckdb.TransactionException) as error:
        refuse_broken_library(error)
        raise CsrlError(
            f"A file could not be read or written: {one_line(error)} "
            "No results are half written. Check the free disk space and permissions, and run again."
        ) from error
    except duckdb.OutOfMemoryException as error:
        raise CsrlError(
            f"The work outgrew memory and the temporary folder: {one_line(error)} "
            "No results are half written. Set TMPDIR to a folder with more space, and run again."
        ) from error
