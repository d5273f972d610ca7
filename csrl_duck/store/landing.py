"""Moves a run's results from the workspace into the user's database, in one transaction."""

from dataclasses import replace

from csrl_duck.config import Config
from csrl_duck.engine.workspace import Workspace
from csrl_duck.errors import InputError
from csrl_duck.panel import Panel
from csrl_duck.store.catalog import per_run_tables
from csrl_duck.store.memory import remember
from csrl_duck.store.migrations import migrate, stored_format
from csrl_duck.store.runs import Run, add_run, read_runs
from csrl_duck.store.views import define_views, refuse_clashes
from csrl_duck.store.warehouse import attached, transaction


def earlier_runs(work: Workspace, config: Config) -> list[Run]:
    """The recorded runs, the newest first. Refuses a database that could not take results, before any work is done."""
    if not config.path(config.database).exists():
        return []
    with attached(work, config, read_only=True):
        return read_runs(work, "warehouse") if _check(work) else []


def land(work: Workspace, config: Config, panel: Panel, run: Run) -> Run:
    """Stores the work tables that `run`'s command fills, and returns the run as it was recorded."""
    written = work.holders()
    arrived = [table for table in per_run_tables() if table.command == run.command and table.work_table in written]
    with attached(work, config, read_only=False), transaction(work, "warehouse"):
        _check(work)
        migrate(work, "warehouse")
        earlier = read_runs(work, "warehouse")
        kept = [each for each in earlier if (each.command, each.status) == (run.command, "finished")]
        twins = [each for each in kept if each.fingerprint == run.fingerprint]
        if twins and not run.is_current:
            return add_run(work, replace(run, status="repeated"))

        run = add_run(work, run)
        work.execute("store/landing/item_keys", run=run, keys=panel.keys)
        work.execute("store/landing/results", run=run, tables=arrived)
        if run.is_live:
            for template in ("actuals", "live_forecasts", "models"):
                work.execute(f"store/landing/{template}", run=run, written=written)
            remember(work, run, earlier)
        _retire(work, twins, "repeated")
        if limit := config.history.keep_runs:
            older = [each for each in kept if each not in twins][limit - 1 :]
            _retire(work, [each for each in older if run.is_current or not each.is_current], "expired")
        define_views(work, "warehouse", with_history=True)
        return run


def record_failure(work: Workspace, config: Config, run: Run) -> int | None:
    """Adds a run that landed nothing, and gives its number. A database that has no results yet is left as it is."""
    if earlier_runs(work, config):
        with attached(work, config, read_only=False), transaction(work, "warehouse"):
            migrate(work, "warehouse")
            return add_run(work, run).run_id
    return None


def _check(work: Workspace) -> int:
    version, kind = stored_format(work, "warehouse")
    if kind == "snapshot":
        raise InputError("database: it is a published snapshot, which runs replace. Name the warehouse instead.")
    refuse_clashes(work, "warehouse", has_results=version > 0)
    return version


def _retire(work: Workspace, runs: list[Run], status: str) -> None:
    if runs:
        work.execute(
            "store/landing/retire", run_ids=[run.run_id for run in runs], status=status, tables=per_run_tables()
        )
