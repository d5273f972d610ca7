"""`csrl orders`: issues the last run's orders once, as files and in the log."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

import duckdb
import pyarrow as pa

from csrl_duck.commands.job import Job, open_job
from csrl_duck.commands.orders.edits import match_edits, read_edits
from csrl_duck.commands.orders.files import Kind, Order, file_names, orders_in, write_order
from csrl_duck.config import Config
from csrl_duck.engine.workspace import Workspace
from csrl_duck.errors import CsrlError, InputError, one_line
from csrl_duck.progress import Progress
from csrl_duck.store import order_log
from csrl_duck.store.migrations import view_in_current_format
from csrl_duck.store.runs import Run, current
from csrl_duck.store.swapping import swapped_in
from csrl_duck.store.warehouse import attached

_NO_ORDERS = "There are no orders yet. Give the config a [stock], and run `csrl run`."


@dataclass(frozen=True)
class Request:
    folder: Path
    kind: Kind = "csv"
    edits: Path | None = None
    cancel: Sequence[int] = ()
    copy: bool = False
    dry: bool = False
    force: bool = False


@dataclass(frozen=True)
class Outcome:
    files: list[tuple[Order, Path]] = field(default_factory=list)
    """The orders that were written, or in a dry run would be."""
    standing: list[int] = field(default_factory=list)
    """Those that were issued before, and stay as they are."""
    struck_out: int = 0
    """The lines that csrl proposed, and that the planner's file does not order."""


@contextmanager
def issuing(config: Config, request: Request, progress: Progress | None = None) -> Iterator[Outcome]:
    """The log is published when the block ends. So the caller can tell what was issued even if publishing fails."""
    if bool(request.edits) + bool(request.cancel) + request.copy > 1:
        raise InputError("Give only one of --from, --cancel and --copy.")
    with open_job("orders", config, 1, progress, dry=request.dry) as job:
        if not (run := current(job.earlier, "run")):
            raise InputError(_NO_ORDERS)
        work = job.work.about(run)
        if request.edits:
            read_edits(work, config, run, request.edits)
        with attached(work, config, read_only=True):
            view_in_current_format(work)
            is_unfinished = bool(work.db.execute("from csrl_store.unfiled_orders").fetchall())
        if is_unfinished and not request.dry:
            order_log.file_orders(work, config)
        done = replace(job.run, is_current=True, origin=run.origin)
        outcome, is_logged = (_cancel if request.cancel else _issue)(work, job, run, request, done)
        # Whoever watches `run_status` should see that a failure is over.
        latest = next((each for each in job.earlier if each.command == "orders"), None)
        if latest and not (latest.is_current or is_logged or request.dry):
            order_log.cancel_orders(work, config, done, ())
        job.landed = not request.dry
        yield outcome


def _issue(work: Workspace, job: Job, run: Run, request: Request, done: Run) -> tuple[Outcome, bool]:
    with attached(work, job.config, read_only=True):
        _choose_lines(work, job, run, request)
        orders = orders_in(work, run, "standing_lines" if request.copy else "new_lines")
        logged = work.db.execute("select distinct lower(file) from csrl_store.order_log").fetchall()
    files = list(zip(orders, _paths(run, orders, request, {file for (file,) in logged}), strict=True))
    if request.copy:
        for order, path in () if request.dry else files:
            with _writing_in(request.folder), swapped_in(path, work.progress) as partial:
                write_order(order, partial, request.kind)
        return Outcome(files), False
    [(standing, struck_out)] = work.rows("store/orders/summary")
    if is_logged := not (request.dry or work.is_empty("new_lines")):
        _log(work, job.config, files, request, done)
    return Outcome(files, standing, struck_out if request.edits else 0), is_logged


def _choose_lines(work: Workspace, job: Job, run: Run, request: Request) -> None:
    """Leaves `standing_lines`, and `new_lines` for what is to be issued."""
    work.create("store/orders/proposed_lines")
    # Orders from before there were purchase orders have no order date.
    if not work.db.execute("from proposed_lines where order_date is not null limit 1").fetchall():
        raise InputError(_NO_ORDERS)
    if request.edits:
        names_orders = match_edits(work, run, job.earlier, request.force)
    else:
        names_orders = False
        work.create("store/orders/standing_lines", with_listed=request.copy)
        if not (request.force or request.copy):
            _refuse_after_failure(run, job.earlier)
            _refuse_after_change(work, run)
    work.create("store/orders/wanted_lines", edited=bool(request.edits), names_orders=names_orders)
    work.create("store/orders/new_lines")
    if not (request.force or request.copy or work.is_empty("new_lines")):
        _refuse_overdrawn(work)


def _refuse_after_failure(run: Run, earlier: Sequence[Run]) -> None:
    later = (each for each in earlier if each.command == "run" and each.run_id > run.run_id)
    if failed := next((each for each in later if each.status in ("failed", "interrupted")), None):
        raise InputError(
            f"Nothing was issued, since the latest run ({failed.run_id}) did not finish: {failed.error}",
            f"The stored orders are those of run {run.run_id}, on sales up to {run.origin}. Run `csrl run` again, "
            "or pass --force to issue any of those that have not been issued.",
        )


def _refuse_after_change(work: Workspace, run: Run) -> None:
    if changed := work.rows("store/orders/changed_since"):
        raise InputError(
            f"Nothing was issued, since run {run.run_id} counted on order {changed[0][0]} as it was before you changed "
            "it. Run `csrl run` again, or pass --force."
        )


def _refuse_overdrawn(work: Workspace) -> None:
    if overdrawn := [example for (example,) in work.rows("store/orders/overdrawn")]:
        raise InputError(
            f"Nothing was issued, since the transfers would take more than there is of {', '.join(overdrawn[:5])}. "
            "Lower another place's quantity with --from, or pass --force."
        )


def _paths(run: Run, orders: Sequence[Order], request: Request, logged: set[str]) -> list[Path]:
    """Each run has a subfolder. No name is used twice, even if the first file has been moved away."""
    subfolder = "copies" if request.copy else f"{run.origin}_run{run.run_id}"
    paths = []
    for order, name in zip(orders, file_names(run, orders), strict=True):
        file = f"{subfolder}/{name}.{request.kind}"
        if request.copy or order.replaces or file.lower() in logged or (request.folder / file).exists():
            file = f"{subfolder}/{name}.{order.order_id}.{request.kind}"
        paths.append(request.folder / file)
    return paths


def _log(work: Workspace, config: Config, files: list[tuple[Order, Path]], request: Request, done: Run) -> None:
    """Every file is whole before any order is logged."""
    folder = request.folder
    order_log.clear_waiting_room(folder)
    try:
        with _writing_in(folder):
            for order, path in files:
                if path.exists():
                    raise FileExistsError(f"{path} is there already, from another database.")
                write_order(order, order_log.waiting_path(folder, order.order_id), request.kind)
    except BaseException:
        order_log.clear_waiting_room(folder)
        raise
    rows = [(order.order_id, str(folder.resolve()), path.relative_to(folder).as_posix()) for order, path in files]
    schema = pa.schema({"order_id": pa.int32(), "folder": pa.string(), "file": pa.string()})
    work.load("new_files", pa.Table.from_pylist([dict(zip(schema.names, row, strict=True)) for row in rows], schema))
    order_log.log_orders(work, config, done)


def _cancel(work: Workspace, job: Job, run: Run, request: Request, done: Run) -> tuple[Outcome, bool]:
    with attached(work, job.config, read_only=True):
        found = {row[0]: row[1:] for row in work.rows("store/orders/states", order_ids=list(request.cancel))}
    for order_id in request.cancel:
        if order_id not in found:
            raise InputError(f"--cancel: there is no order {order_id}. csrl.order_log lists them.")
        if successor := found[order_id][1]:
            raise InputError(f"--cancel: order {order_id} has been replaced by order {successor}. Cancel that one.")
    if is_logged := not request.dry and any(stands for stands, _ in found.values()):
        order_log.cancel_orders(work, job.config, done, request.cancel)
    return Outcome(), is_logged


@contextmanager
def _writing_in(folder: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, duckdb.IOException) as error:
        raise CsrlError(f"Cannot write in {folder}: {one_line(error)} Name another folder with --output.") from None
