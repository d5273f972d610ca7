"""Changes the log of orders, and keeps it and the orders' files in step whenever the process is killed.

A file is first written under a hidden name. One transaction then logs its order, and notes that it is unfiled. The file
is renamed into place, and the note is dropped. So a file never shows without its order, and the next command finishes
any order that has no file yet.
"""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from csrl_duck.config import Config
from csrl_duck.engine.workspace import Workspace
from csrl_duck.store.migrations import migrate
from csrl_duck.store.runs import Run, add_run, now
from csrl_duck.store.views import define_views
from csrl_duck.store.warehouse import attached, transaction

_WAITING_ROOM = ".csrl-unfiled"


def waiting_path(folder: Path, order_id: int) -> Path:
    """It has no ending, so that nothing which sends the folder's files takes it for one."""
    return folder / _WAITING_ROOM / str(order_id)


def clear_waiting_room(folder: Path) -> None:
    """Of files whose orders were never logged. Call `file_orders` first."""
    shutil.rmtree(folder / _WAITING_ROOM, ignore_errors=True)


def log_orders(work: Workspace, config: Config, run: Run) -> None:
    """Logs the work table `new_lines`, whose `new_files` are waiting, and puts those in place."""
    with attached(work, config, read_only=False):
        with _changing(work, run):
            work.execute("store/orders/log", now=now())
        _file(work)


def cancel_orders(work: Workspace, config: Config, run: Run, order_ids: Sequence[int]) -> None:
    """With no orders, it records only that the command has worked."""
    with attached(work, config, read_only=False), _changing(work, run):
        named = "status = 'issued' and list_contains(?::integer[], order_id)"
        cancel = f"update csrl_store.order_log set status = 'cancelled', retired_at = ? where {named}"
        work.db.execute(cancel, [now(), list(order_ids)])


def file_orders(work: Workspace, config: Config) -> None:
    """Finishes what a command left when it was killed."""
    with attached(work, config, read_only=False):
        for order_id, path in _file(work):
            work.progress.warn(f"Order {order_id} was issued by a command that did not finish. Its file is {path}.")


@contextmanager
def _changing(work: Workspace, run: Run) -> Iterator[None]:
    with transaction(work, "warehouse"):
        migrate(work, "warehouse")
        yield
        add_run(work, run)
        define_views(work, "warehouse", with_history=True)


def _file(work: Workspace) -> list[tuple[int, Path]]:
    """Returns the files that it moved. One that has left the waiting room was moved before, and may have been sent."""
    unfiled = work.db.execute("select order_id, folder, file from warehouse.csrl_store.unfiled_orders").fetchall()
    moved = []
    for order_id, folder, file in sorted(unfiled):
        waiting, path = waiting_path(Path(folder), order_id), Path(folder) / file
        if waiting.exists():
            path.parent.mkdir(exist_ok=True)
            waiting.rename(path)
            moved.append((order_id, path))
        elif not waiting.parent.exists() and not path.exists():
            work.progress.warn(
                f"Order {order_id} is in the log, but {folder} was cleared before csrl knew that its file was there. "
                "If it was not sent, write it with `csrl orders --copy`, or take it back with --cancel."
            )
    work.db.execute("delete from warehouse.csrl_store.unfiled_orders")
    for folder in {folder for _, folder, _ in unfiled}:
        clear_waiting_room(Path(folder))
    return moved
